#pragma once

#include <string>
#include <vector>

#include "spillway/analysis/plan/question.hpp"

namespace spillway::plan {

/// A number with a range: one of the scenario's `uncertain` keys, or a system's cost.
struct Input : Uncertain {
  enum class Basis { user, fit, validation };

  Basis basis = Basis::user;
  bool whole = false;

  /// The value that this share of draws lies below. The user's ranges are drawn evenly, and a fit's
  /// evenly by factor. The model's error is lognormal, with a tenth of its draws outside the range.
  [[nodiscard]] double at(double quantile) const;
  /// As in "41.27us".
  [[nodiscard]] std::string text_of(double number) const;
  [[nodiscard]] std::string range() const { return text_of(low) + ".." + text_of(high); }
  /// A cost is set in proportion, since candidates of another version have other costs.
  [[nodiscard]] std::string set_to(double number) const;
};

/// Inputs that are drawn together, and keep their proportions. The validation shows the error of
/// the sum of a system's costs, which independent draws would average away.
struct Factor {
  std::string name;  ///< The key of its only input, or the section of its several.
  std::vector<Input> inputs;

  /// Those that give the first input this value.
  [[nodiscard]] Settings settings_for(double first) const;
};

/// Throws BadInput if an end of a user's range is not a valid setting, or is one that the plan
/// chooses.
[[nodiscard]] std::vector<Factor> factors_of(const Question& question);

/// The headroom that would cover the error that the model has shown with costs like these.
[[nodiscard]] double known_error(const Scenario& scenario);

/// Names the costs of the user's own code that have no range. Empty if there are none.
[[nodiscard]] std::string costs_taken_as_exact(const Scenario& scenario);

}  // namespace spillway::plan
