#pragma once

#include <vector>

#include "spillway/io/yaml/yaml.hpp"

// Each step rewrites what an earlier release stored as this one would have written it.

namespace spillway {

/// For a change that can be made only once the section has been read.
[[nodiscard]] bool resolved_by_an_old_release(const Node& storm);

/// Returns a warning for each change that alters the run.
[[nodiscard]] std::vector<Problem> upgrade_scenario(Node& scenario);

/// One cost of a profile, or of a resolved scenario.
void upgrade_cost(Node& cost);

}  // namespace spillway
