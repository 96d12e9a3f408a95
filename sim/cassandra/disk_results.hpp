#pragma once

#include <span>

#include "spillway/sim/cassandra/node.hpp"
#include "spillway/sim/cassandra/results.hpp"

namespace spillway::cassandra {

/// Fills in the results of the tables, and the forecast. The warm-up ended `measured`
/// ago.
void add_disk_results(Results& results, const Context& context, std::span<const Node* const> nodes,
                      Seconds measured);

}  // namespace spillway::cassandra
