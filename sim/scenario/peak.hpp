#pragma once

#include <string>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

/// What all spouts and streams are scheduled to offer together, by the run's clock. Sources with
/// `rate: max` add nothing. The scenario must outlive it.
class TotalLoad {
 public:
  /// With a name, it is the load of that source alone.
  explicit TotalLoad(const Scenario& scenario, std::string source = "");

  [[nodiscard]] Rate at(Seconds time) const;
  [[nodiscard]] double messages_by(Seconds time) const;
  /// Over `length` from `time`.
  [[nodiscard]] Rate mean(Seconds time, Seconds length) const;
  /// The first of the busiest stretches of that length that begin from `from` to `to`.
  [[nodiscard]] BusyStretch peak(Seconds from, Seconds to, Seconds length = {}) const;

  /// The longest period of a schedule that repeats, or zero.
  [[nodiscard]] Seconds period() const { return period_; }
  /// After this time the schedules only hold or repeat.
  [[nodiscard]] Seconds settled() const { return settled_; }
  [[nodiscard]] bool varies() const { return settled_ + period_ > Seconds(); }
  [[nodiscard]] Seconds longest_stagger() const { return longest_stagger_; }

 private:
  /// Sources that follow one schedule at the same delay.
  struct Part {
    const RateSchedule* schedule;
    double copies;
    Seconds delay;
  };

  std::string source_;
  std::vector<Part> parts_;
  Seconds period_;
  Seconds settled_;
  Seconds longest_stagger_;
};

/// Makes every schedule begin at a later time of its own.
void move_start(Scenario& scenario, Seconds later);

/// Whether the run, from its time `from` on, comes within 1% of that stretch's rate for as long.
[[nodiscard]] bool reaches(const Scenario& scenario, const BusyStretch& stretch, Seconds from);

/// The `start` with which the warm-up ends as the stretch begins, or as near as can be.
[[nodiscard]] Seconds start_for(const Scenario& scenario, const BusyStretch& stretch);

/// As in "the load peaks at 900/s at 14 h".
[[nodiscard]] std::string in_words(const BusyStretch& stretch);

/// Of the first busy stretch that the run misses: how far short it falls, and the key that would
/// change that. Empty if it misses none.
[[nodiscard]] std::string peak_not_covered(const Scenario& scenario);

}  // namespace spillway
