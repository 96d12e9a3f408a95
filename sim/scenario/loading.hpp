#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "spillway/io/yaml/field.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

/// The reading of a scenario, with what its forms share.
struct Loading : Reading {
  /// The values of a scenario key that a cost profile was fitted over.
  struct FittedRange {
    std::string costs;  ///< As in "cassandra.costs".
    std::string key;
    std::string low;
    std::string high;
  };

  /// `field` must be part of a scenario.
  [[nodiscard]] static Loading& of(const Field& field) {
    return dynamic_cast<Loading&>(field.reading());
  }

  /// Makes the file's content part of the fingerprint, and returns its absolute path.
  std::filesystem::path depend_on(const std::filesystem::path& file);

  Scenario scenario;
  bool starts_at_peak = false;
  std::map<std::string, std::string> hash_of_file;
  std::map<std::string, std::filesystem::path> inputs;  ///< As in LoadedScenario.
  std::set<std::string> groups_in_use;
  std::vector<FittedRange> fitted_ranges;
};

/// Finds the load's peak, moves the schedules to `start`, and warns if the run misses the peak.
void apply_start(Loading& loading);

/// Warns of each key that is well outside the range that a cost profile was fitted over.
void warn_outside_fitted_ranges(Loading& loading, const Node& resolved);

}  // namespace spillway
