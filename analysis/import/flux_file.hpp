#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/import/properties.hpp"
#include "spillway/analysis/import/topology.hpp"

namespace spillway {

/// A Flux file and its includes, merged as FluxParser merges them.
struct FluxFile {
  std::string name;
  std::map<std::string, Node> config;
  std::vector<Node> beans;  ///< Flux's `components`. These and the next two each have an `id`.
  std::vector<Node> spouts;
  std::vector<Node> bolts;
  std::vector<Node> streams;
  bool names_old_classes = false;  ///< Storm's classes were in backtype.storm before version 1.
  bool lacks_an_include = false;
};

/// Throws BadInput.
[[nodiscard]] FluxFile read_flux(const std::filesystem::path& file, const Properties& properties,
                                 Draft& draft);

/// The text of `name` in `map`; empty if it is not there.
[[nodiscard]] std::string text_of(const Node& map, std::string_view name);

/// Throws BadValue if `value` holds a `${…}` that no property filled in.
void require_substituted(const Node& value);

/// With a warning for each thing approximated. `properties` may be empty. Throws BadInput.
[[nodiscard]] ImportedTopology flux_topology(const std::filesystem::path& file,
                                             const std::filesystem::path& properties, Draft& draft);

}  // namespace spillway
