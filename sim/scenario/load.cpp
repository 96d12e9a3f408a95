#include "spillway/sim/scenario/load.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/settings.hpp"
#include "spillway/sim/scenario/shipped.hpp"
#include "spillway/sim/scenario/upgrade.hpp"

namespace spillway {
namespace {

/// Outer keys go first, so that `storm.costs=ideal` does not undo `storm.costs.x=1us`.
void apply_settings(Node& document, std::vector<std::string> settings, Reading& reading) {
  std::ranges::stable_sort(settings, {}, [](const std::string& setting) {
    const std::string key = setting.substr(0, setting.find('='));
    return std::ranges::count(key, '.') + std::ranges::count(key, '[');
  });
  for (const std::string& setting : settings) {
    try {
      apply_setting(document, setting);
    } catch (const BadInput& faults) {
      for (const Problem& problem : faults.problems()) reading.error(problem);
    }
  }
}

/// A file stands for its content, so a study keeps its results when its folder moves.
std::string spelling(const Node& node, const Loading& loading) {
  const auto file = loading.hash_of_file.find(node.text);
  if (file != loading.hash_of_file.end()) return file->second;
  if (node.is_scalar()) return fmt::format("{:?}", node.text);
  std::string items;
  for (const Node& item : node.items)
    items += fmt::format("{:?}:{},", item.key, spelling(item, loading));
  return "{" + items + "}";
}

std::string fingerprint_of(Node resolved, const Loading& loading) {
  resolved.erase("uncertain");
  std::string content = spelling(resolved, loading);
  std::multiset<std::string> hashes;
  for (const auto& [file, hash] : loading.hash_of_file) hashes.insert(hash);
  for (const std::string& hash : hashes) content += hash;
  return content_hash(content);
}

LoadedScenario load(Node document, const std::vector<std::string>& settings,
                    const std::filesystem::path& file) {
  if (!document.is_map()) {
    throw BadInput(document.where(),
                   document.kind == Node::Kind::null
                       ? "is empty"
                       : "is not a scenario, which is YAML that starts with `version: 1`");
  }
  Loading loading;
  loading.scenario.name = file.stem();
  apply_settings(document, settings, loading);
  const std::vector<Problem> upgrades = upgrade_scenario(document);

  Field root(loading, &document, "");
  Keys::read(root, [&](Keys& keys) { declare_scenario(keys, loading.scenario); });
  root.attempt([&] { check_scenario(loading, loading.scenario); });
  check_routes(loading);
  loading.throw_errors();
  check_uncertain(loading, root.resolved, loading.scenario.uncertain);
  loading.throw_errors();
  apply_start(loading);
  if (loading.scenario.arion) default_arion_models(loading.scenario, root.resolved);
  root.attempt([&] { warn_outside_fitted_ranges(loading, root.resolved); });
  loading.scenario.warnings = loading.warnings();
  std::ranges::copy(upgrades, std::back_inserter(loading.scenario.warnings));

  root.resolved.erase("plan");
  root.resolved.erase("sweep");
  std::string fingerprint = fingerprint_of(root.resolved, loading);
  return {std::move(loading.scenario), std::move(root.resolved), std::move(fingerprint),
          std::move(loading.inputs)};
}

}  // namespace

std::filesystem::path Loading::depend_on(const std::filesystem::path& file) {
  const auto hash = cached<file_hash>(file);
  std::filesystem::path absolute = std::filesystem::absolute(file).lexically_normal();
  hash_of_file[absolute] = *hash;
  inputs[absolute] = absolute;
  return absolute;
}

std::filesystem::path find_scenario(const std::string& file_or_name) {
  return read_at({}, [&] { return file_or_shipped(file_or_name, "", "scenarios"); });
}

LoadedScenario load_scenario(const std::string& file_or_name,
                             const std::vector<std::string>& settings) {
  const std::filesystem::path file = find_scenario(file_or_name);
  return load(*cached<read_yaml>(file), settings, file);
}

LoadedScenario load_scenario_text(std::string_view yaml, const std::vector<std::string>& settings,
                                  const std::filesystem::path& file) {
  return load(parse_yaml(yaml, file), settings, file);
}

}  // namespace spillway
