#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "spillway/models/arion/capacity.hpp"

namespace spillway::arion {

/// One training run: the highest loss-free rate for each of some equal streams.
struct Measurement {
  int streams = 1;
  Bytes size;
  int replication_factor = 1;
  int substreams = 1;  ///< Of each stream.
  Rate rate;
  std::vector<Placement> placements;  ///< Of each stream, if they are known.

  [[nodiscard]] std::vector<Demand> demands() const {
    return std::vector(streams, Demand{rate, size, substreams});
  }
};

struct Coefficient {
  double value = 0;
  /// Both are absent when the runs do not vary its variable, and the value is then 0.
  std::optional<double> standard_error;
  std::optional<double> p_value;
};

struct RegressionFit {
  Regression regression;
  std::array<Coefficient, 4> coefficients;  ///< θ1, θ2, θ3, ε.
  double r_squared = 0;
  double p_value = 0;  ///< Of the F test of the whole model.
  /// False if no run in two substreams has its match in two streams. σ is then the paper's.
  bool sigma_measured = false;
};

/// Fits Eq. 1 to the unsplit runs by least squares, and measures σ as Section II-D1 does. Throws
/// std::invalid_argument if the runs cannot determine it.
[[nodiscard]] RegressionFit fit_regression(std::span<const Measurement> runs);

/// Fits the three limits so that each run's rate is set by the tightest, in relative error. Without
/// split runs, a row is taken to carry `sigma` of what the ring does.
[[nodiscard]] Limits fit_limits(std::span<const Measurement> runs, double sigma);

/// What the limits predict for a run like this one.
[[nodiscard]] Rate highest_rate(const Limits& limits, const Measurement& run,
                                const std::optional<HostLimits>& hosts = {});

/// The root mean square, over the runs, of each one's rate over its prediction, less one.
[[nodiscard]] double misfit(std::span<const Measurement> runs, const Limits& limits,
                            const std::optional<HostLimits>& hosts = {});

/// Fits all six limits at once, by least squares, to runs whose placements are known, and then
/// again for each replication factor.
[[nodiscard]] std::pair<Limits, HostLimits> fit_with_hosts(std::span<const Measurement> runs,
                                                           int clients, int nodes);

}  // namespace spillway::arion
