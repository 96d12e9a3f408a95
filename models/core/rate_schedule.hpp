#pragma once

#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// A rate that varies with time: steps, ramps, bursts, cycles and traces all take this form.
class RateSchedule {
 public:
  struct Point {
    Seconds at;
    Rate rate;
    bool ramp = false;  ///< Reached in a straight line from the point before, not in a step.
  };

  RateSchedule() : RateSchedule(Rate()) {}
  explicit RateSchedule(Rate constant) : RateSchedule({{.rate = constant}}) {}
  /// `points` are in order of time. The rate is zero before the first and holds after the last.
  /// With a finite `period`, which is past the last point, the schedule repeats.
  explicit RateSchedule(std::vector<Point> points, Seconds period = Seconds::infinite());

  [[nodiscard]] Rate at(Seconds time) const;
  [[nodiscard]] Rate peak() const;
  /// The time of the first point after `time`, or infinity.
  [[nodiscard]] Seconds next_point_after(Seconds time) const;

  /// The integral of the rate from 0 to `time`.
  [[nodiscard]] double messages_by(Seconds time) const;
  /// The inverse of messages_by: infinity if that many never come.
  [[nodiscard]] Seconds time_of(double messages) const;
  /// Of one lap, or else up to the last point or `until`, whichever is later. What `from` has cut
  /// off still counts.
  [[nodiscard]] Rate mean(Seconds until) const;

  [[nodiscard]] RateSchedule scaled(double factor) const;
  /// The schedule whose time 0 is this one's `start`.
  [[nodiscard]] RateSchedule from(Seconds start) const;
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] Seconds period() const { return period_; }

 private:
  struct Position {
    double laps;
    Seconds within_lap;
    std::size_t point;  ///< The last one at or before it.
  };
  [[nodiscard]] Position locate(Seconds time) const;
  /// The change of rate a second, from a point to the next.
  [[nodiscard]] double slope_after(std::size_t point) const;
  [[nodiscard]] double messages_since(std::size_t point, Seconds time) const;

  std::vector<Point> points_;
  Seconds period_;
  std::vector<double> messages_by_point_;
  double messages_a_lap_ = 0;
  Seconds time_cut_;
  double messages_cut_ = 0;
};

}  // namespace spillway
