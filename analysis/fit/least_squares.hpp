#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "spillway/analysis/fit/tolerances.hpp"

namespace spillway::fit {

/// For each parameter, the natural logarithm of its value over its starting value.
using Factors = std::vector<double>;
/// Relative errors, roughly. Absent where the model cannot be run.
using Residuals = std::optional<std::vector<double>>;
/// Takes several points at once, so that it can run them in parallel.
using Model = std::function<std::vector<Residuals>(const std::vector<Factors>&)>;

struct Limits {
  Factors lowest;
  Factors highest;
  int steps = default_steps;
  /// Of the factors before the fit, if more is known than their limits.
  std::vector<Factors> covariance;
};

/// How well the data pin one parameter down.
struct Certainty {
  bool has_effect = true;
  /// With 95% confidence, the value is within this factor of the fitted one, either way.
  double within_factor = 1;
  /// The parameter that best makes up for a change in this one, if only that leaves it open.
  std::optional<std::size_t> trades_with;

  [[nodiscard]] bool determined() const { return has_effect && within_factor < determined_within; }
};

struct Solution {
  Factors factors;
  std::vector<Certainty> certainties;
  bool converged = false;
  std::vector<Factors> covariance;  ///< Of the factors.
};

/// Minimises the sum of squares of a slow and slightly noisy model, from all factors at 0, where
/// it must run. What the data leave open stays as near its start as it can.
[[nodiscard]] Solution least_squares(const Model& model, const Limits& limits);

}  // namespace spillway::fit
