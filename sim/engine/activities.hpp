#pragma once

#include <memory>
#include <set>
#include <vector>

#include <simgrid/forward.h>

#include "spillway/sim/engine/clock.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway {

namespace s4u = simgrid::s4u;

/// SimGrid rounds a disk's progress to whole bytes at each step, so disks count in millionths.
inline constexpr double disk_units_a_byte = 1e6;
/// The reference core, on which costs are stated, in SimGrid's flop/s.
inline constexpr double reference_speed = 1e9;

/// Work that SimGrid has in hand. A pointer to one holds until it calls back or is cancelled.
struct Activity;

/// Starts SimGrid activities and calls back when they end. There are no actors: a callback is far
/// cheaper than a context switch.
///
/// SimGrid's clock may lag the calendar while none of its activities can end. It is brought up to
/// date before anything in SimGrid is changed.
class Activities {
 public:
  Activities(s4u::Engine& simgrid, Clock& calendar, Dispatch dispatch);
  Activities(const Activities&) = delete;
  Activities& operator=(const Activities&) = delete;
  ~Activities();

  /// Whether work that needs no solver may stay out of SimGrid.
  [[nodiscard]] bool optional() const { return dispatch_ == Dispatch::fast; }

  [[nodiscard]] Activity* execute(s4u::Host* host, double flops, Callback done);
  [[nodiscard]] Activity* transfer(s4u::Host* from, s4u::Host* to, Bytes size, Callback done);
  [[nodiscard]] Activity* access(s4u::Disk* disk, bool writing, Bytes size, Callback done);
  /// Returns what was left to do, in the unit that SimGrid was given.
  double cancel(Activity* activity);
  void set_bandwidth(s4u::Link* link, Bandwidth bandwidth);

  /// No activity ends before this time, so timers that are due by then need not wait for SimGrid.
  [[nodiscard]] Seconds quiet_until() const { return quiet_until_; }
  /// Moves quiet_until() on, towards `time`. An activity that ends becomes a calendar timer.
  void look_ahead(Seconds time);

 private:
  using Idle = std::vector<Activity*>;

  Activity& claim(Idle& idle, Callback done);
  void ended(Activity& activity);
  void catch_up();
  void step(Seconds until);
  void solve();

  s4u::Engine& simgrid_;
  Clock& calendar_;
  Dispatch dispatch_;
  std::vector<std::unique_ptr<Activity>> all_;
  Idle idle_executions_;
  Idle idle_transfers_;
  Idle idle_accesses_;
  std::set<s4u::Activity*> vetoed_{nullptr};
  int running_ = 0;
  Seconds quiet_until_ = Seconds::infinite();
  bool changed_ = false;  ///< Since SimGrid was last asked when the next activity ends.
};

}  // namespace spillway
