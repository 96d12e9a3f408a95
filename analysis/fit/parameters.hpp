#pragma once

#include <string>
#include <vector>

#include "spillway/sim/scenario/load.hpp"

namespace spillway::fit {

/// A number in the scenario that a fit may change.
struct Parameter {
  std::string key;
  double start = 0;  ///< In `unit`, as are the limits.
  std::string unit;
  double lowest = 0;
  double highest = 0;
  /// Which of the solver's unknowns moves it. Parameters that share one keep their proportions.
  std::size_t unknown = 0;
  /// Of its logarithm before the fit. Zero if only its limits are known.
  double deviation = 0;

  /// Its start times e to the `factor`, to four digits, as in "41.27us".
  [[nodiscard]] std::string value_at(double factor) const;
  /// "storm" or "cassandra" if it is one of that system's costs; otherwise empty.
  [[nodiscard]] std::string system() const;
};

/// From KEY, KEY=LOW..HIGH or KEY+KEY, where a cost may go by its last name. With none named, it is
/// each system's costs of a message, in a few groups. If all of those are zero, it is the bolts'
/// own costs. Throws BadInput.
[[nodiscard]] std::vector<Parameter> choose_parameters(const std::vector<std::string>& named,
                                                       const LoadedScenario& scenario);

/// For rows that are too light to show capacity alone, every time that bears on them, with the
/// range that it has now. A system has one unknown for its work, one for waking and spinning, and
/// one for its delays. The components' costs that are `uncertain` share one more.
[[nodiscard]] std::vector<Parameter> parameters_with_ranges(const LoadedScenario& loaded);

/// Of their unknowns.
[[nodiscard]] std::vector<std::vector<double>> covariance_before(
    const std::vector<Parameter>& parameters);

/// Those that give the parameters their values at these factors.
[[nodiscard]] std::vector<std::string> settings_at(const std::vector<Parameter>& parameters,
                                                   const std::vector<double>& factors);

}  // namespace spillway::fit
