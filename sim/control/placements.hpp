#pragma once

#include <vector>

#include "spillway/models/control/streams.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::control {

/// Of each of the scenario's `streams` that writes, on the ring as it starts. It needs no run.
[[nodiscard]] std::vector<Placement> placements(const Scenario& scenario);

}  // namespace spillway::control
