#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "spillway/io/yaml/yaml.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

struct LoadedScenario {
  Scenario scenario;
  /// With every default, the platform and the costs written out, and absolute paths. Loading
  /// it from any folder gives the same run. It leaves out `plan` and `sweep`.
  Node resolved;
  /// A hash of `resolved`, seed included, with each file that it names stood for by its content.
  std::string fingerprint;
  /// The file behind each path in `resolved`. Behind a payload's `files` is their profile.
  std::map<std::string, std::filesystem::path> inputs;
};

/// Loads a file, or the shipped scenario of that name. Throws BadInput with all that is wrong.
///
/// A setting is KEY=VALUE. KEY is a dotted path, which may reach into a named platform, a cost
/// profile or a list (`events[0].at`; one past the end appends). VALUE is YAML: `null` removes the
/// key, and a map is merged into a section. The paths in settings start from the current folder.
[[nodiscard]] LoadedScenario load_scenario(const std::string& file_or_name,
                                           const std::vector<std::string>& settings = {});

/// Loads YAML as if it were the content of `file`.
[[nodiscard]] LoadedScenario load_scenario_text(
    std::string_view yaml, const std::vector<std::string>& settings = {},
    const std::filesystem::path& file = "scenario.yaml");

/// The file that `load_scenario` would read. Throws BadInput if there is none.
[[nodiscard]] std::filesystem::path find_scenario(const std::string& file_or_name);

}  // namespace spillway
