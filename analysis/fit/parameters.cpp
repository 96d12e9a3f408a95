#include "spillway/analysis/fit/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "spillway/analysis/fit/tolerances.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway::fit {
namespace {

/// Those that are switched off too.
std::vector<std::string> cost_keys(const Node& resolved) {
  std::vector<std::string> keys;
  for (const std::string section : {"storm.costs", "cassandra.costs"}) {
    const Node* costs = find_key(resolved, section);
    if (costs == nullptr) continue;
    for (const Node& cost : costs->items) {
      if (cost.find("value") != nullptr) keys.push_back(section + "." + cost.key);
    }
  }
  return keys;
}

std::string full_key(const std::string& name, const Node& resolved) {
  if (name.find('.') != std::string::npos) return name;
  std::vector<std::string> names;
  std::vector<std::string> matches;
  for (const std::string& key : cost_keys(resolved)) {
    names.push_back(key.substr(key.rfind('.') + 1));
    if (names.back() == name) matches.push_back(key);
  }
  if (matches.empty())
    throw BadValue("is not one of the scenario's costs" + did_you_mean(name, names));
  if (matches.size() > 1) throw BadValue("could be " + joined(matches, " or "));
  return matches.front();
}

std::string present_value(const std::string& key, const Node& resolved) {
  const Node* node = find_key(resolved, key);
  if (node == nullptr)
    throw BadValue("is not in the scenario" + did_you_mean(key, cost_keys(resolved)));
  if (const Node* value = node->find("value")) node = value;
  if (!node->is_scalar())
    throw BadValue("is " + to_flow_yaml(*node) + "; name one number within it");
  return node->text;
}

Parameter without_limits(const std::string& key, const std::string& value) {
  const auto [number, unit] = split_unit(value);
  if (number <= 0) throw BadValue("is zero, so give its limits, as in " + key + "=LOW..HIGH");
  return {key, number, std::string(unit), number / default_reach, number * default_reach};
}

Parameter with_limits(const std::string& key, const std::string& value, const std::string& range) {
  const auto [lowest, highest, unit] = parse_range(range);
  if (lowest <= 0 || lowest >= highest) throw BadValue("needs limits with 0 < LOW < HIGH");
  const double now = counted_in(unit, value).value_or(0);
  const double start = now >= lowest && now <= highest ? now : std::sqrt(lowest * highest);
  return {key, start, unit, lowest, highest};
}

bool is_a_time(const std::string& value) {
  const std::size_t unit = value.find_first_not_of("0123456789.e+-");
  if (unit == 0 || unit == std::string::npos) return false;
  const std::string above_the_line = value.substr(0, value.find('/'));
  return above_the_line.ends_with('s') && parse_any_quantity(value) > 0;
}

/// Rows seldom tell apart the costs of one kind, so a fit scales each kind together.
const std::vector<std::pair<std::string, std::vector<std::string>>> kinds_of_cost{
    {"storm", {"tuple_cpu"}},
    {"storm", {"wakeup_cpu", "poll_cpu"}},
    {"storm", {"serialize_cpu", "serialize_cpu_per_byte", "network_cpu", "network_cpu_per_byte"}},
    {"cassandra",
     {"network_thread_cpu", "coordinator_cpu", "internode_cpu", "mutation_cpu", "partition_cpu",
      "mutation_cpu_per_row", "mutation_cpu_per_cell", "handover_cpu", "wait_cpu"}},
    {"cassandra",
     {"network_thread_cpu_per_byte", "coordinator_cpu_per_byte", "internode_cpu_per_byte",
      "mutation_cpu_per_byte", "partition_cpu_per_byte"}},
    {"cassandra",
     {"read_cpu", "read_cpu_per_sstable", "read_cpu_per_row", "read_cpu_per_cell",
      "read_cpu_per_byte"}},
    {"cassandra", {"client_cpu", "client_cpu_per_byte", "client_handover_cpu", "client_wait_cpu"}},
    {"cassandra", {"client_delay", "wake_delay"}}};

/// Adds those of `keys` that are times above zero, to be scaled by one factor.
void add_together(const std::vector<std::string>& keys, const Node& resolved,
                  std::vector<Parameter>& parameters) {
  const std::size_t unknown = parameters.empty() ? 0 : parameters.back().unknown + 1;
  for (const std::string& key : keys) {
    const Node* node = find_key(resolved, key);
    if (node != nullptr && node->find("value") != nullptr) node = node->find("value");
    if (node == nullptr || !node->is_scalar() || !is_a_time(node->text)) continue;
    parameters.push_back(without_limits(key, node->text));
    parameters.back().unknown = unknown;
  }
}

std::vector<Parameter> usual_parameters(const LoadedScenario& loaded) {
  std::vector<Parameter> parameters;
  const auto is_known = [&](const std::string& key) {
    const Node* origin = find_key(loaded.resolved, key + ".origin");
    return origin != nullptr && (origin->text == "measured" || origin->text == "documented");
  };
  for (auto [system, keys] : kinds_of_cost) {
    for (std::string& key : keys) key.insert(0, system + ".costs.");
    // Nearly all of Storm's were measured, on a machine that may be unlike the user's.
    if (system == "cassandra") std::erase_if(keys, is_known);
    add_together(keys, loaded.resolved, parameters);
  }
  const Node* bolts = find_key(loaded.resolved, "storm.bolts");
  if (parameters.empty() && bolts != nullptr) {
    for (const Node& bolt : bolts->items)
      add_together({"storm.bolts." + bolt.key + ".cost"}, loaded.resolved, parameters);
  }
  if (parameters.empty()) {
    throw BadInput({}, "the scenario has no cost to fit; name one with --adjust KEY=LOW..HIGH");
  }
  return parameters;
}

/// Assumed: the share of the doubt in a cost that is the machine's, and so common to all costs.
constexpr double share_of_the_machine = 0.5;

enum class CostRole { work, idling, delay, none };

/// What a thread spends to wake or to look for work fades as load rises, and the rest does not.
CostRole role_of(const CostOrigin& cost) {
  if (cost.is_above_zero() &&
      contains_any(cost.key, {"handover_cpu", "spin_cores", "wakeup_cpu", "poll_cpu"}))
    return CostRole::idling;
  if (!cost.sets_capacity()) return CostRole::none;
  return cost.key.ends_with("_delay") ? CostRole::delay : CostRole::work;
}

double deviation_between(double low, double high) {
  return std::log(std::max(high / low, 1 + resolution)) / (2 * deviations_of_90);
}

}  // namespace

std::vector<Parameter> parameters_with_ranges(const LoadedScenario& loaded) {
  const double untested = std::log(factor_of_untested_costs) / deviations_of_90;
  std::vector<Parameter> parameters;
  const auto next_unknown = [&] { return parameters.empty() ? 0 : parameters.back().unknown + 1; };
  for (const auto& [system, error] : loaded.scenario.model_errors) {
    for (const CostRole role : {CostRole::work, CostRole::idling, CostRole::delay}) {
      const std::size_t unknown = next_unknown();
      for (const CostOrigin& cost : loaded.scenario.cost_origins) {
        if (!cost.key.starts_with(system + ".") || role_of(cost) != role) continue;
        Parameter& added = parameters.emplace_back(without_limits(cost.key, cost.value));
        added.unknown = unknown;
        // The model's error is of full clusters, and so says nothing of the other two.
        added.deviation = role == CostRole::work
                              ? deviation_between(error.capacity_low, error.capacity_high)
                              : untested;
      }
    }
  }
  const std::size_t unknown = next_unknown();
  for (const Uncertain& input : loaded.scenario.uncertain) {
    if (!input.name.ends_with(".cost") || input.low <= 0 || input.low == input.high) continue;
    parameters.push_back({input.setting, std::sqrt(input.low * input.high), input.unit, input.low,
                          input.high, unknown, deviation_between(input.low, input.high)});
  }
  if (parameters.empty()) throw BadInput({}, "the scenario has no cost to fit");
  // Without this, a slow network would be taken for work.
  const std::size_t known = parameters.size();
  add_together({"platform.latency"}, loaded.resolved, parameters);
  if (parameters.size() > known) parameters.back().deviation = untested;
  return parameters;
}

std::vector<std::vector<double>> covariance_before(const std::vector<Parameter>& parameters) {
  const std::size_t count = parameters.back().unknown + 1;
  std::vector covariance(count, std::vector<double>(count));
  for (const Parameter& one : parameters) {
    for (const Parameter& other : parameters) {
      const bool of_systems = !one.system().empty() && !other.system().empty();
      const double shared = of_systems ? share_of_the_machine : 0;
      covariance[one.unknown][other.unknown] =
          one.deviation * other.deviation * (one.unknown == other.unknown ? 1 : shared);
    }
  }
  return covariance;
}

std::vector<std::string> settings_at(const std::vector<Parameter>& parameters,
                                     const std::vector<double>& factors) {
  std::vector<std::string> settings;
  for (const Parameter& parameter : parameters)
    settings.push_back(parameter.key + "=" + parameter.value_at(factors[parameter.unknown]));
  return settings;
}

std::string Parameter::value_at(double factor) const {
  return exact_text(rounded_to_digits(start * std::exp(factor), 4)) + unit;
}

std::string Parameter::system() const {
  const std::string first = key.substr(0, key.find('.'));
  return (first == "storm" || first == "cassandra") && key.starts_with(first + ".costs.") ? first
                                                                                          : "";
}

std::vector<Parameter> choose_parameters(const std::vector<std::string>& named,
                                         const LoadedScenario& scenario) {
  if (named.empty()) return usual_parameters(scenario);

  const Node& resolved = scenario.resolved;
  std::vector<Parameter> parameters;
  std::vector<Problem> faults;
  std::size_t unknown = 0;
  const auto add = [&](const std::string& name, const std::optional<std::string>& range) {
    try {
      const std::string key = full_key(name, resolved);
      if (std::ranges::count(parameters, key, &Parameter::key) > 0)
        throw BadValue("is named twice");
      const std::string value = present_value(key, resolved);
      parameters.push_back(range ? with_limits(key, value, *range) : without_limits(key, value));
      parameters.back().unknown = unknown;
    } catch (const BadValue& fault) {
      faults.push_back({{.file = "--adjust", .key = name}, fault.what()});
    }
  };
  for (const std::string& list : named) {
    for (const std::string_view item : split(list, ',')) {
      const std::size_t equals = item.find('=');
      const auto names = split(item.substr(0, equals), '+');
      std::optional<std::string> range;
      if (equals != std::string_view::npos) range = item.substr(equals + 1);
      if (range && names.size() > 1) {
        faults.push_back({{.file = "--adjust", .key = std::string(item)},
                          "keys that are joined by + take no limits"});
        continue;
      }
      for (const std::string_view name : names) add(std::string(trimmed(name)), range);
      ++unknown;
    }
  }
  if (!faults.empty()) throw BadInput(faults);
  return parameters;
}

}  // namespace spillway::fit
