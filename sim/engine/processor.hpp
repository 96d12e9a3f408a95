#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "spillway/models/core/hyperthreads.hpp"
#include "spillway/sim/engine/activities.hpp"
#include "spillway/sim/engine/job.hpp"
#include "spillway/sim/engine/meter.hpp"
#include "spillway/sim/engine/scheduler.hpp"

namespace spillway {

/// A host's cores, and the kernel's scheduler.
///
/// A thread that wakes is *fresh*. It waits its turn, and then keeps its core for a slice while it
/// has work. If it outlives the slice it is *lasting* until it sleeps. Lasting threads take turns
/// on the cores that fresh ones leave, and give way at once to a thread that wakes. When that
/// leaves them short of their fair share, they are given whole slices ahead of the fresh ones.
///
/// On hyperthreads, a job's speed is set by the threads that run as it gets its core. The meter
/// then shows the share of the host's greatest work that is done, so use still grows with load.
class Processor {
 public:
  Processor(Activities& activities, Scheduler& scheduler, s4u::Host* host, int threads_per_core,
            Meter& meter);
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  ~Processor();

  /// It owns the job from now on.
  void wake(Job& thread);
  /// Gives the job to the thread that is being called back, which then keeps its core.
  void carry_on(Job& next);

  void set_speed(double speed);
  /// Forgets every thread.
  void crash();
  void freeze_traffic();
  void thaw_traffic();

 private:
  friend class Job;
  using Threads = Job::List;
  /// Runnable threads of one lane.
  struct Census {
    int fresh = 0;
    int lasting = 0;
    int reported = 0;
  };

  void count_uncontended(int change);
  void wake_among_others(Job& thread);
  [[nodiscard]] double slowness_among(int running) const;
  [[nodiscard]] double sharing_slowdown(int running) const;
  void report_use(bool background_changed);
  [[nodiscard]] Seconds next_slice();
  void start(Job& thread, Threads& place);
  void run(Job& thread);
  void run_in_simgrid(Job& thread, Seconds time);
  void pause(Job& thread);
  /// Returns whether its work is done, so that it must be called back.
  [[nodiscard]] bool stopped(Job& thread);
  void interrupt(Job& thread);
  void called_back(Job& thread);
  void end_slice(Job& thread);
  void take_off(Job& thread);
  void remove(Job& thread);

  void settle();
  void share_with_lasting();
  void hand_out_cores();
  [[nodiscard]] bool free_a_core();
  void share_in_simgrid();
  void take_back_from_simgrid();
  template <class Visit>
  void for_each_in(std::initializer_list<Threads*> places, Visit visit);

  static void move(Job& thread, Threads& place);
  [[nodiscard]] int& count_of(const Job& thread);
  [[nodiscard]] int total(int Census::*kind) const { return census_[0].*kind + census_[1].*kind; }
  [[nodiscard]] bool anyone_waits() const { return !woken_.empty() || !resting_.empty(); }
  [[nodiscard]] int running() const;
  [[nodiscard]] bool has_free_core() const { return running() < cores_; }

  Activities& activities_;
  Scheduler& scheduler_;
  Clock& traffic_;
  s4u::Host* host_;
  Meter& meter_;
  int cores_;
  double flops_;     ///< A second, of one core in SimGrid.
  double slowness_;  ///< Seconds alone on a core, for each second of work.
  Hyperthreads hyperthreads_;
  bool shares_cores_ = hyperthreads_.shared();
  std::vector<double> slowdowns_;  ///< By the number of running threads, if it does.
  Seconds base_slice_;
  double tick_phase_ = 0;
  static constexpr int contended = -1;
  /// While nobody waits for a core, a short job needs only this count and its alarm.
  int idle_cores_ = contended;

  Threads woken_;        ///< Fresh, and waiting for a core.
  Threads resting_;      ///< Lasting, and waiting for a core.
  Threads entitled_;     ///< Running, and sure of the rest of its slice.
  Threads spare_;        ///< Running on a core that no fresh thread wants.
  Threads overstaying_;  ///< Running past its slice, because nobody waits.
  Threads shared_;       ///< Sharing all the cores in SimGrid.
  Threads frozen_;
  Job* calling_back_ = nullptr;
  std::array<Census, 2> census_;

  /// Core time by which the lasting threads are short of their fair share, and its growth a second.
  Seconds owed_;
  double owed_growth_ = 0;
  Seconds owed_at_;
  int slices_unchanged_ = 0;  ///< Since a job last began or ended.
};

}  // namespace spillway
