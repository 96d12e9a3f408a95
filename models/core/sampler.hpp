#pragma once

#include <cstddef>
#include <span>

#include "spillway/models/core/distributions.hpp"

namespace spillway {

/// Draws from a TimeDistribution on the path of a message. It interpolates in a table of quantiles,
/// so only the rare draws in the tails need a logarithm or an exponential.
class Sampler {
 public:
  explicit Sampler(const TimeDistribution& distribution);

  [[nodiscard]] Seconds mean() const { return distribution_.mean; }
  [[nodiscard]] Seconds draw(RandomStream& random) const {
    if (quantiles_.empty()) return mean();
    const double place = random.fraction() * cells;
    const auto cell = static_cast<unsigned>(place);
    if (cell < cells_in_a_tail || cell >= cells - cells_in_a_tail)
      return mean() * quantile(distribution_, place / cells);
    const double low = quantiles_[cell];
    return mean() * (low + (quantiles_[cell + 1] - low) * (place - cell));
  }

 private:
  /// These keep the mean within 0.1% for a `cv` of up to 3, and the table in the nearest cache.
  static constexpr unsigned cells = 256;
  static constexpr unsigned cells_in_a_tail = 6;

  /// As a multiple of the mean.
  [[nodiscard]] static double quantile(const TimeDistribution& distribution, double fraction);

  TimeDistribution distribution_;
  std::span<const double> quantiles_;  ///< Shared by all of one shape. Empty for a constant.
};

}  // namespace spillway
