#pragma once

#include <optional>
#include <string>

#include "spillway/sim/judge/evidence.hpp"

// Each remedy is a sentence that names the key to change.

namespace spillway::judge {

/// What would give more of the resource.
[[nodiscard]] std::string remedy_for(const Evidence& evidence, const ResourceUse& use);
[[nodiscard]] std::string more_hardware(const Scenario& scenario, const ResourceUse& use);
[[nodiscard]] std::string more_disk(const Scenario& scenario, const std::string& host);

/// A bolt that has a busy executor, and half of the others or more nearly idle.
struct Imbalance {
  std::size_t idle = 0;
  std::string clause;  ///< What can follow "because".
  std::string remedy;
};
[[nodiscard]] std::optional<Imbalance> imbalance_of(const Evidence& evidence, const BoltSpec& bolt);

}  // namespace spillway::judge
