#pragma once

#include "spillway/sim/run/simulate.hpp"

// A minute on a new store says nothing of its second day. Its subsystem foresees the hardest state
// that it will reach, and a second run then sends messages to a store that is held in that state.

namespace spillway {

/// Runs the scenario's peak on each aged store, if the load that `summary` holds could be lost
/// there, and adds the finding `will_not_last` if it is.
void look_ahead(const Scenario& scenario, Summary& summary, const Progress& progress = {});

}  // namespace spillway
