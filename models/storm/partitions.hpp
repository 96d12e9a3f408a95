#pragma once

#include <vector>

#include "spillway/models/core/distributions.hpp"

namespace spillway::storm {

/// The share of a Kafka topic's messages that each spout task reads. Producers hash keys to
/// partitions, and RoundRobinManualPartitioner gives partition i to task i mod `tasks`. Tasks that
/// get no partition are left out.
[[nodiscard]] std::vector<double> shares_of_topic(const KeyDistribution& keys, int partitions,
                                                  int tasks);

/// The share of all messages that carry the most common key.
[[nodiscard]] double share_of_hottest_key(const KeyDistribution& keys);

}  // namespace spillway::storm
