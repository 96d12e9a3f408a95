#pragma once

#include "spillway/sim/cassandra/subsystem.hpp"
#include "spillway/sim/control/results.hpp"

namespace spillway::control {

/// Counts the rows that additional servers keep at fewer replicas than the ring, or have lost.
void count_rows_at_risk(cassandra::Subsystem& stores, const Scenario& scenario,
                        ArionResults& results);

}  // namespace spillway::control
