#include "spillway/sim/engine/scheduler.hpp"

#include <algorithm>

#include "spillway/sim/engine/activities.hpp"

namespace spillway {

[[gnu::flatten]] void Scheduler::run(Activities& activities) {
  while (!stopped_) {
    const Seconds traffic_due = traffic_.alarms_.next_due();
    const Seconds due = traffic_due + skipped_;
    if (frozen_ || due >= calendar_.alarms_.next_due() || due > activities.quiet_until()) {
      run_background(activities);
      continue;
    }
    calendar_.now_ = std::max(calendar_.now_, due);
    traffic_.now_ = std::max(traffic_.now_, traffic_due);
    traffic_.alarms_.take_next().ring();
  }
}

/// Whichever comes next: a step of SimGrid, or an alarm of the calendar.
[[gnu::noinline]] void Scheduler::run_background(Activities& activities) {
  const Seconds traffic_due =
      frozen_ ? Seconds::infinite() : traffic_.alarms_.next_due() + skipped_;
  const Seconds due = std::min(calendar_.alarms_.next_due(), traffic_due);
  if (due > activities.quiet_until()) return activities.look_ahead(due);
  if (due == Seconds::infinite()) return stop();

  calendar_.now_ = std::max(calendar_.now_, due);
  if (!frozen_) traffic_.now_ = std::max(traffic_.now_, due - skipped_);
  calendar_.alarms_.take_next().ring();
}

void Scheduler::thaw_traffic() {
  frozen_ = false;
  skipped_ = calendar_.now() - traffic_.now();
}

}  // namespace spillway
