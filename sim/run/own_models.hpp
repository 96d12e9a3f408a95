#pragma once

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

/// The scenario, with the models that it leaves to Arion trained or read from the cache. Training
/// runs in child processes, so this one must not have simulated yet. Throws RunFailed.
[[nodiscard]] Scenario with_own_models(Scenario scenario);

}  // namespace spillway
