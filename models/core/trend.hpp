#pragma once

#include <cmath>
#include <span>

namespace spillway {

/// How often chance alone may pass for a change in one direction. A plan judges hundreds of runs,
/// each over several spans, and should seldom get any of them wrong.
inline constexpr double trend_error_rate = 1.0 / 5000;

/// Whether a level, such as a queue's length, is going anywhere. It is growing, bounded, or unknown
/// until it has been watched for longer. Each question takes the rise that would not matter.
struct Trend {
  double rise = 0;           ///< Over the whole span. A fall is negative.
  double margin = HUGE_VAL;  ///< The true drift gives a rise within this of it.

  [[nodiscard]] bool growing(double tolerated = 0) const { return rise - margin > tolerated; }
  [[nodiscard]] bool bounded(double tolerated = 0) const { return rise + margin < tolerated; }
  /// Whether it is shown to move, up or down.
  [[nodiscard]] bool drifts(double tolerated = 0) const {
    return growing(tolerated) || bounded(-tolerated);
  }
  /// How many times as long the span must be to tell, if the true drift is `gap` a span from what
  /// is tolerated. A rise goes with the length, and a margin with its root.
  [[nodiscard]] double times_longer(double gap) const { return margin * margin / (gap * gap); }
};

/// The method of batch means. `levels` are at equal steps, each a whole number of any cycle. They
/// are averaged in batches, and Student's t is applied to the changes from batch to batch. The
/// margin is that of a random walk, which is how a queue moves at its capacity, so it is generous
/// for a queue that has room.
///
/// A few levels say little of their own spread. If theory gives a variance for the rise, such as
/// the number of arrivals and departures, it stands in for the batches that are missing.
[[nodiscard]] Trend trend_of(std::span<const double> levels, double assumed_variance = 0);

/// What chance adds to a sum of this variance, at the same error rate. A count of independent
/// arrivals has the variance of its mean.
[[nodiscard]] double chance_margin(double variance);

}  // namespace spillway
