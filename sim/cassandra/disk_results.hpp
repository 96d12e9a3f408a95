#pragma once

#include <span>

#include "spillway/sim/cassandra/node.hpp"
#include "spillway/sim/cassandra/results.hpp"

namespace spillway::cassandra {

using Nodes = std::span<const Node* const>;

/// Gives the slow model the nodes that are most at risk, as they are now and with the rates of the
/// last `measured`, and fills in what it says of the future.
void add_forecast(Results& results, const Context& context, Nodes nodes, Seconds measured);
/// The same, with the results of the tables.
void add_disk_results(Results& results, const Context& context, Nodes nodes, Seconds measured);

}  // namespace spillway::cassandra
