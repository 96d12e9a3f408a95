#pragma once

#include <optional>
#include <string>

#include "spillway/sim/judge/evidence.hpp"

namespace spillway::judge {

/// One partition that makes most of a node's work. It stays on the same few replicas however many
/// nodes there are.
struct HotPartition {
  std::string clause;  ///< As in "one partition takes 16,000/s of the reads of hot".
  std::string remedy;
};

/// Nothing unless the resource is a Cassandra node's, and such a partition loads it in the stretch.
[[nodiscard]] std::optional<HotPartition> hot_partition_behind(const Evidence& evidence,
                                                               const ResourceUse& use,
                                                               Stretch stretch);

}  // namespace spillway::judge
