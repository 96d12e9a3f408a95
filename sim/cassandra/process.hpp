#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "spillway/models/core/sampler.hpp"
#include "spillway/sim/cassandra/context.hpp"
#include "spillway/sim/jvm/collector.hpp"
#include "spillway/sim/jvm/poller.hpp"

namespace spillway::cassandra {

[[nodiscard]] TimeDistribution distribution_of(const Delay& delay);

/// A node's JVM, as traffic meets it: it runs threads, hears messages, and at times stands still.
class Process {
 public:
  Process(Context& context, Host& host);

  [[nodiscard]] Host& host() const { return host_; }
  [[nodiscard]] Place place() const { return {&host_.name(), &collector_.pause_log()}; }
  /// Ends when its host crashes, and when the node is destroyed.
  [[nodiscard]] const Lifetime& life() const { return life_; }
  /// For the node's other parts, which lose what they held in memory.
  void on_death(Callback listener) { death_listeners_.add(std::move(listener)); }

  [[nodiscard]] jvm::Collector& collector() { return collector_; }
  [[nodiscard]] const jvm::Collector& collector() const { return collector_; }
  void allocate_for_write(Bytes row) {
    const Bytes kept = row + costs_.row_overhead + costs_.memtable_row_overhead;
    collector_.allocate(
        std::max(kept, costs_.write_allocation + row * costs_.gc.allocation_per_byte), kept);
  }
  void allocate_for_read(Bytes row);

  /// A request or an answer passes to another thread, which adds to the next work. The more jobs
  /// wait for each core, the more of them share a switch of threads and a write to a socket. The
  /// square root is what live nodes showed: see docs/jvm.md.
  void hand_over() {
    if (costs_.handover_cpu <= Seconds()) return;
    const double sharing = std::sqrt(1 + computing_ / cores_);
    handover_ += costs_.handover_cpu / sharing;
    least_share_ = sharing / sharing_when_full_;
  }
  /// Work that costs nothing is done at once, inside the call.
  template <class Done>
  void compute(Seconds work, Done done) {
    if (work + handover_ <= Seconds()) return done();
    const double spread = draw_spread(work + handover_);
    const Seconds handover = std::exchange(handover_, {}) * spread;
    if (computing_++ == 0 && spins_) spinner_.stop();
    host_.compute((work * spread + handover) * host_.cpu_use().polling_slowdown(1),
                  life_.guard([this, overhead = handover * (1 - least_share_), began = clock_.now(),
                               done = std::move(done)]() mutable {
                    if (overhead > Seconds()) count_overhead(overhead, began);
                    call_once_running(done);
                    if (--computing_ == 0 && spins_) spinner_.start(host_);
                  }));
  }
  /// A step to take when a message has arrived or a wait has ended: then, or after the pause, or
  /// not at all if the process has died.
  template <class Step>
  [[nodiscard]] auto once_running(Step step) {
    return life_.guard([this, step = std::move(step)]() mutable { call_once_running(step); });
  }
  /// Resumes a thread that was parked.
  template <class Resume>
  void wake(Resume resume) {
    if (wake_delay_.mean() <= Seconds()) return resume();
    clock_.after(wake_delay_.draw(random_), once_running(std::move(resume)));
  }
  /// A traffic timer that its death cancels.
  void after(Seconds delay, Callback&& callback);
  void read(Bytes size, Callback&& done);
  void write(Bytes size, Callback&& done);

 private:
  template <class Step>
  void call_once_running(Step& step) {
    if (!collector_.paused()) return step();
    collector_.after_pause(std::move(step));
  }
  void count_overhead(Seconds overhead, Seconds began);
  [[nodiscard]] double draw_spread(Seconds work);
  void die();

  const CassandraCosts& costs_;
  Host& host_;
  Clock& clock_;
  RandomStream random_;
  Sampler spread_;
  Sampler wake_delay_;
  jvm::Collector collector_;
  jvm::Poller spinner_;
  bool spins_ = costs_.spin_cores > 0;
  double busy_speed_ = host_.spec().busy_speed();
  double cores_ = host_.spec().cores;
  double sharing_when_full_;  ///< With a job for each thread of the mutation stage.
  Seconds handover_;
  double least_share_ = 0;  ///< Of `handover_`, which a full node would pay too.
  int computing_ = 0;
  Listeners death_listeners_;
  Lifetime life_;
  Lifetime existence_;
};

}  // namespace spillway::cassandra
