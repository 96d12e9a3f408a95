#pragma once

#include "spillway/sim/engine/clock.hpp"

namespace spillway {

class Activities;

/// Fires both lanes' timers in order, and lets SimGrid run whenever an activity may end first.
class Scheduler {
 public:
  [[nodiscard]] Clock& clock(Lane lane) { return lane == Lane::traffic ? traffic_ : calendar_; }
  [[nodiscard]] Clock& calendar() { return calendar_; }

  /// Runs until stop() is called, or nothing is left to do.
  void run(Activities& activities);
  void stop() { stopped_ = true; }

  [[nodiscard]] bool frozen(Lane lane) const { return frozen_ && lane == Lane::traffic; }
  void freeze_traffic() { frozen_ = true; }
  void thaw_traffic();

 private:
  void run_background(Activities& activities);

  Clock traffic_;
  Clock calendar_;
  Seconds skipped_;  ///< How far the traffic clock is behind the calendar.
  bool frozen_ = false;
  bool stopped_ = false;
};

}  // namespace spillway
