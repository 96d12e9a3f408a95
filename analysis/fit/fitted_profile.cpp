#include "spillway/analysis/fit/fitted_profile.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/fit/result.hpp"
#include "spillway/analysis/import/draft.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/version.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway::fit {
namespace {

constexpr std::string_view signature = "# Written by spillway fit";

/// The keys that say how far the rows reach: those that they set, and the sizes of load and
/// cluster.
std::set<std::string> keys_of_scale(const Observation& row, const Node& resolved) {
  std::set<std::string> keys{"cassandra.replication_factor"};
  for (const std::string& setting : row.settings) keys.insert(setting.substr(0, setting.find('=')));
  for (const auto& [section, key] : {std::pair{"storm.spouts", "rate"},
                                     {"streams", "rate"},
                                     {"streams", "size"},
                                     {"payloads", "size"},
                                     {"platform.groups", "count"}}) {
    const Node* named = find_key(resolved, section);
    if (named == nullptr) continue;
    for (const Node& item : named->items)
      keys.insert(fmt::format("{}.{}.{}", section, item.key, key));
  }
  std::erase_if(keys, [](const std::string& key) {
    return key.find('.') == std::string::npos || key.ends_with(".version");
  });
  return keys;
}

Node fitted_ranges(const Fit& fit) {
  std::map<std::string, std::map<double, std::string>> values;
  for (std::size_t i = 0; i < fit.scenarios.size(); ++i) {
    if (fit.observations.rows[i].held_out) continue;
    const Node& resolved = fit.scenarios[i].resolved;
    for (const std::string& key : keys_of_scale(fit.observations.rows[i], resolved)) {
      const Node* node = find_key(resolved, key);
      if (node == nullptr) continue;
      try {
        const std::string text =
            key.ends_with(".rate")
                ? exact_text(parse<Rate>(node->text) * fit.scenarios[i].scenario.load)
                : node->text;
        values[key][parse_any_quantity(text)] = text;
      } catch (const BadValue&) {
        continue;  // A name or a section has no range.
      }
    }
  }
  Node ranges = Node::map();
  for (const auto& [key, seen] : values) {
    if (seen.empty()) continue;
    ranges.set(key, Node::list()).items = {Node::scalar(seen.begin()->second),
                                           Node::scalar(seen.rbegin()->second)};
  }
  return ranges;
}

std::string data_of(const Fit& fit) {
  std::set<std::string> files;
  for (const Observation& row : fit.observations.rows) {
    files.insert(std::filesystem::path(row.where.file).filename());
  }
  const auto rows = std::ranges::count(fit.observations.rows, false, &Observation::held_out);
  return fmt::format("{} {} of {}", rows, rows == 1 ? "row" : "rows",
                     joined(std::vector(files.begin(), files.end()), ", "));
}

bool was_fitted(const Fit& fit, std::size_t unknown) {
  return fit.solution.certainties[unknown].has_effect || fit.solution.factors[unknown] != 0;
}

Node costs_of(const Fit& fit, const FitResult& result, const std::string& system) {
  Node costs = *find_key(fit.scenarios.front().resolved, system + ".costs");
  costs.erase("extends");
  costs.erase("fitted_over");
  for (std::size_t i = 0; i < fit.parameters.size(); ++i) {
    const Parameter& parameter = fit.parameters[i];
    if (parameter.system() != system) continue;
    Node& cost = *costs.find(parameter.key.substr(parameter.key.rfind('.') + 1));
    cost.set("value", Node::scalar(result.parameters[i].value));
    if (!was_fitted(fit, parameter.unknown)) continue;
    cost.set("origin", Node::scalar("fitted"));
    cost.set("source", Node::scalar(data_of(fit) + "; " + result.parameters[i].certainty));
    for (const char* of_an_earlier_fit : {"within_factor", "scaled_together"})
      cost.erase(of_an_earlier_fit);
    const std::optional<double> factor = result.parameters[i].within_factor;
    if (!factor) continue;
    cost.set("within_factor", Node::scalar(fmt::format("{:.2f}", *factor)));
    if (std::ranges::count(fit.parameters, parameter.unknown, &Parameter::unknown) > 1)
      cost.set("scaled_together", Node::scalar("true"));
  }
  if (Node ranges = fitted_ranges(fit); !ranges.items.empty()) costs.set("fitted_over", ranges);
  costs.set("model_error", as_node(fit.model_errors.at(system)));
  return costs;
}

std::vector<std::string> systems_of(const Fit& fit) {
  std::set<std::string> systems;
  for (const Parameter& parameter : fit.parameters) systems.insert(parameter.system());
  systems.erase("");
  if (systems.empty()) return {fit.scenarios.front().scenario.storm ? "storm" : "cassandra"};
  return {systems.begin(), systems.end()};
}

Settings settings_beside_profile(const Fit& fit) {
  Settings settings;
  // The profile that this one replaces may have been what set it.
  if (const auto& ring = fit.scenarios.front().scenario.cassandra; ring && ring->coordinators > 0) {
    settings.push_back(fmt::format("cassandra.coordinators={}", ring->coordinators));
  }
  for (const Parameter& parameter : fit.parameters) {
    if (!parameter.system().empty()) continue;
    const std::size_t unknown = parameter.unknown;
    const double factor = fit.solution.factors[unknown];
    settings.push_back(parameter.key + "=" + parameter.value_at(factor));
    if (parameter.deviation == 0 || !contains(parameter.key, ".cost")) continue;
    const double reach = deviations_of_90 * std::sqrt(fit.solution.covariance[unknown][unknown]);
    settings.push_back(
        fmt::format("uncertain={{{}: {}..{}}}",
                    as_yaml(parameter.key.substr(0, parameter.key.rfind(".cost")) + ".cost"),
                    parameter.value_at(factor - reach), parameter.value_at(factor + reach)));
  }
  return settings;
}

}  // namespace

void check_profile_path(const std::filesystem::path& file) {
  check_replaceable(file, signature);
}

std::string profile_yaml(const Fit& fit) {
  const FitResult result = result_of(fit);
  const std::vector<std::string> systems = systems_of(fit);
  Node profile = Node::map();
  profile.set("version", Node::scalar("1"));
  for (const std::string& system : systems) {
    Node& section = systems.size() == 1 ? profile : profile.set(system, Node::map());
    for (const Node& cost : costs_of(fit, result, system).items) section.set(cost.key, cost);
  }

  std::string header = fmt::format("{} {}, from {}.\n", signature, version(), data_of(fit));
  for (const auto& [name, error] : result.errors.predict) {
    header +=
        fmt::format("# Median error of {} on the rows held out: {:.1f}{}.\n", name,
                    100 * error.median, unit_of_measure(name) == Unit::fraction ? " points" : "%");
  }
  if (!fit.saturated && !fit.capacity)
    header += fmt::format("# Warning: {}.\n", unsaturated_warning);
  for (const std::string& setting : settings_beside_profile(fit)) {
    header += "# Fitted with these costs, and to be set in the scenario: " + setting + "\n";
  }
  return header + to_yaml(profile);
}

Settings settings_to_use(const Fit& fit, const std::string& file) {
  Settings settings;
  for (const std::string& system : systems_of(fit)) settings.push_back(system + ".costs=" + file);
  return settings + settings_beside_profile(fit);
}

}  // namespace spillway::fit
