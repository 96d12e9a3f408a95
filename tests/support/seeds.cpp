#include "support/seeds.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/models/core/estimate.hpp"

namespace spillway::testing {
namespace {

/// Null where a run lacks the field.
std::vector<Json> values_in(const std::vector<Json>& runs, const std::string& field) {
  const Json::json_pointer place(field);
  std::vector<Json> values;
  values.reserve(runs.size());
  for (const Json& run : runs) values.push_back(run.contains(place) ? run.at(place) : Json());
  return values;
}

}  // namespace

std::vector<Json> run_seeds(std::string_view scenario, std::vector<std::string> settings,
                            int seeds) {
  std::vector<Json> summaries;
  settings.emplace_back();
  for (int seed = 1; seed <= seeds; ++seed) {
    settings.back() = fmt::format("seed={}", seed);
    summaries.push_back(scenario.starts_with('\n')
                            ? run_yaml(scenario, settings).summary
                            : run_scenario(std::string(scenario), settings).summary);
  }
  return summaries;
}

::testing::AssertionResult agree(const std::vector<Json>& runs, const std::vector<Json>& reference,
                                 const std::string& field, Margin margin) {
  const std::vector<Json> found = values_in(runs, field);
  const std::vector<Json> expected = values_in(reference, field);
  std::size_t familiar = 0;
  std::vector<double> differences;
  for (std::size_t seed = 0; seed < found.size(); ++seed) {
    const Json& value = found[seed];
    const auto is_like = [&](const Json& other) {
      return value.is_number() ? other.is_number() : value == other;
    };
    if (std::ranges::any_of(expected, is_like)) ++familiar;
    if (value.is_number() && expected.at(seed).is_number())
      differences.push_back(value.get<double>() - expected[seed].get<double>());
  }
  const Estimate difference = estimate_mean(differences);
  const double allowed = margin.relative * std::abs(mean_over(reference, field)) + margin.absolute;
  const bool apart = std::abs(difference.mean) - difference.margin > allowed;
  if (2 * familiar > found.size() && !apart) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << fmt::format(
             "{} is {} against {}: a difference of {:.4g} ± {:.4g}, where {:.4g} is allowed", field,
             Json(found).dump(), Json(expected).dump(), difference.mean, difference.margin,
             allowed);
}

double mean_over(const std::vector<Json>& runs, const std::string& field) {
  std::vector<double> numbers;
  for (const Json& value : values_in(runs, field)) {
    if (value.is_number()) numbers.push_back(value.get<double>());
  }
  return mean_of(numbers);
}

}  // namespace spillway::testing
