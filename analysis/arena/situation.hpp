#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "spillway/models/control/controller.hpp"

namespace spillway::arena {

// The seeds were fixed before any controller was run on them. Tune on the first set alone: a figure
// from the second means something only if nothing was chosen by it.
inline constexpr std::uint64_t first_tuning_seed = 0;
inline constexpr std::uint64_t first_scoring_seed = 1200;
/// In each set: every kind four times saturated, and four times not.
inline constexpr int situations_in_a_set = 48;

/// What a controller could order at time zero, and then leave alone.
struct FixedSetting {
  std::string name;
  control::Orders orders;
  /// The controllers whose own orders are enough to make it, as in "disco".
  std::vector<std::string> within_reach_of;
};

/// A pipeline on the papers' clusters, with a load and events that are drawn from a seed.
struct Situation {
  explicit Situation(std::uint64_t its_seed);

  std::uint64_t seed;
  std::string kind;
  bool saturated;     ///< Whether the peak load is more than the pipeline takes as deployed.
  bool shifts;        ///< Whether its load or its hardware changes during the run.
  std::string stage;  ///< The busiest at that load: network, bolt or store.
  std::string yaml;   ///< A scenario, in which DIsCO and Arion have `policy: fixed`.
  std::vector<FixedSetting> fixed_settings;  ///< The first changes nothing.
};

}  // namespace spillway::arena
