#include "spillway/analysis/plan/uncertainty.hpp"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/normal.hpp>
#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// A draw goes no further into a tail than this share of draws, which no plan can tell from none.
constexpr double thinnest_tail = 0.005;

std::string parent_key(const std::string& key) {
  return key.substr(0, key.rfind('.'));
}

/// The model's error moves all of a system's times together. A cost is drawn apart from them if
/// it is no such time, or if its own range is the wider.
void add_cost(const Scenario& scenario, const CostOrigin& cost, std::vector<Factor>& factors) {
  const std::string section = parent_key(cost.key);
  const auto found = scenario.model_errors.find(parent_key(section));
  if (found == scenario.model_errors.end() || !cost.is_above_zero()) return;
  const ModelError& error = found->second;
  const double reach = cost.within_factor.value_or(1);
  const bool by_fit = reach > std::max(1 / error.capacity_low, error.capacity_high) ||
                      (reach > 1 && !cost.sets_capacity());
  if (!by_fit && (!cost.sets_capacity() || error.is_exact())) return;
  const auto [value, unit] = split_unit(cost.value);
  const Input input{
      {cost.key, cost.key, std::string(unit), value / (by_fit ? reach : error.capacity_high),
       value * (by_fit ? reach : 1 / error.capacity_low), value},
      by_fit ? Input::Basis::fit : Input::Basis::validation};
  const bool alone = by_fit && !cost.scaled_together;
  const auto shared = std::ranges::find_if(factors, [&](const Factor& factor) {
    return !alone && factor.name == section && factor.inputs.front().basis == input.basis;
  });
  if (shared != factors.end()) return shared->inputs.push_back(input);
  factors.push_back({alone ? cost.key : section, {input}});
}

/// Why the scenario does not take these settings. Empty if it does.
std::string refusal_of(const Question& question, const Settings& settings) {
  const auto valid = std::ranges::find(question.candidates().all(), "", &Candidate::fault);
  try {
    std::ignore = question.scenario(valid->point, 1, settings);
    return "";
  } catch (const BadInput& faults) {
    const Problem& first = faults.problems().front();
    return Problem{{.key = first.where.key}, first.cause}.text();
  }
}

/// A cost's range ends at its value on a side where the scenario refuses it, as a share above 1.
void check_end(const Question& question, std::vector<Factor>& factors, double Uncertain::*end) {
  Settings together;
  for (const Factor& factor : factors) {
    for (const Input& input : factor.inputs) together.push_back(input.set_to(input.*end));
  }
  if (refusal_of(question, together).empty()) return;
  for (Factor& factor : factors) {
    for (Input& input : factor.inputs) {
      const std::string refusal = refusal_of(question, {input.set_to(input.*end)});
      if (refusal.empty()) continue;
      if (input.basis == Input::Basis::user)
        throw BadInput(input.where, "at " + input.text_of(input.*end) + ", " + refusal);
      input.*end = input.value;
    }
  }
}

bool takes_only_whole_numbers(const Question& question, const Input& input) {
  return input.unit.empty() && input.low == std::floor(input.low) && input.high >= input.low + 1 &&
         !refusal_of(question, {fmt::format("{}={}", input.setting, input.low + 0.5)}).empty();
}

void refuse_chosen_inputs(const Question& question) {
  for (const Axis& axis : question.grid().axes()) {
    for (const Uncertain& input : question.as_written().uncertain) {
      if (axis.key() == input.name || axis.key() == input.setting ||
          (axis.key().ends_with(".costs") && axis.key() == parent_key(input.name))) {
        throw BadInput(axis.where(), "cannot be chosen, since " + input.name + " has a range");
      }
    }
  }
}

}  // namespace

double Input::at(double quantile) const {
  if (whole) return std::min(high, low + std::floor(quantile * (high - low + 1)));
  if (basis == Basis::user) return std::lerp(low, high, quantile);
  if (basis == Basis::validation) {
    const double deviations = boost::math::quantile(
        boost::math::normal(), std::clamp(quantile, thinnest_tail, 1 - thinnest_tail));
    quantile = (1 + deviations / deviations_of_90) / 2;
  }
  return low * std::pow(high / low, quantile);
}

std::string Input::text_of(double number) const {
  if (whole) return fmt::format("{:.0f}", number);
  const int digits = basis == Basis::user ? 6 : 4;
  return exact_text(rounded_to_digits(number, digits)) + unit;
}

std::string Input::set_to(double number) const {
  if (basis == Basis::user) return setting + "=" + text_of(number);
  return fmt::format("{}*={:.6g}", setting, number / value);
}

Settings Factor::settings_for(double first) const {
  Settings settings{inputs.front().set_to(first)};
  for (const Input& input : std::span(inputs).subspan(1)) {
    const double in_proportion = input.value * first / inputs.front().value;
    settings.push_back(input.set_to(std::clamp(in_proportion, input.at(0), input.at(1))));
  }
  return settings;
}

std::vector<Factor> factors_of(const Question& question) {
  const Scenario& scenario = question.as_written();
  std::vector<Factor> factors;
  for (const Uncertain& stated : scenario.uncertain) {
    Input input{stated};
    input.whole = takes_only_whole_numbers(question, input);
    factors.push_back({input.name, {input}});
  }
  for (const CostOrigin& cost : scenario.cost_origins) {
    const bool stated = std::ranges::count(scenario.uncertain, cost.key, &Uncertain::name) > 0;
    if (!stated) add_cost(scenario, cost, factors);
  }
  refuse_chosen_inputs(question);
  check_end(question, factors, &Uncertain::low);
  check_end(question, factors, &Uncertain::high);
  for (Factor& factor : factors) {
    std::ranges::stable_sort(factor.inputs, {}, [](const Input& input) {
      return input.low == input.value || input.high == input.value;
    });
    if (factor.inputs.size() == 1) factor.name = factor.inputs.front().name;
  }
  return factors;
}

double known_error(const Scenario& scenario) {
  double worst = factor_of_own_figures;
  for (const auto& [system, error] : scenario.model_errors)
    worst = std::max(worst, 1 / error.capacity_low);
  return std::round((worst - 1) * 100) / 100;
}

std::string costs_taken_as_exact(const Scenario& scenario) {
  std::vector<std::string> names;
  for (const auto& cost : outline_of(scenario).user_costs) {
    const auto is_its_range = [&](const Uncertain& it) { return it.name.starts_with(cost.second); };
    if (std::ranges::none_of(scenario.uncertain, is_its_range)) names.push_back(cost.first);
  }
  if (names.empty()) return "";
  return fmt::format("the `cost` of {} is taken as exact; a range under `uncertain` would test it",
                     joined(names, ", "));
}

}  // namespace spillway::plan
