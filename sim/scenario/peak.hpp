#pragma once

#include <string>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

/// What all spouts and streams are scheduled to offer together, by the run's clock. Sources with
/// `rate: max` add nothing. The scenario must outlive it.
class TotalLoad {
 public:
  explicit TotalLoad(const Scenario& scenario);

  [[nodiscard]] Rate at(Seconds time) const;
  [[nodiscard]] double messages_by(Seconds time) const;
  /// The highest rate from `from` to `to`, and when it is first reached.
  [[nodiscard]] PeakLoad peak(Seconds from, Seconds to) const;

  /// The longest period of a schedule that repeats, or zero.
  [[nodiscard]] Seconds period() const { return period_; }
  /// After this time the schedules only hold or repeat.
  [[nodiscard]] Seconds settled() const { return settled_; }
  [[nodiscard]] Seconds longest_stagger() const { return longest_stagger_; }

 private:
  /// Sources that follow one schedule at the same delay.
  struct Part {
    const RateSchedule* schedule;
    double copies;
    Seconds delay;
  };

  std::vector<Part> parts_;
  Seconds period_;
  Seconds settled_;
  Seconds longest_stagger_;
};

/// Makes every schedule begin at a later time of its own.
void move_start(Scenario& scenario, Seconds later);

/// Whether the run comes within 1% of `scenario.peak`.
[[nodiscard]] bool covers_peak(const Scenario& scenario);

/// For a run that does not: how far short it falls, and the key that would change that.
[[nodiscard]] std::string peak_not_covered(const Scenario& scenario);

}  // namespace spillway
