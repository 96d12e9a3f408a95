#pragma once

#include <vector>

#include "spillway/io/yaml/keys.hpp"
#include "spillway/sim/scenario/scenario.hpp"

// Each step rewrites what an earlier release stored as this one would have written it.

namespace spillway {

/// Returns a warning for each change that alters the run.
[[nodiscard]] std::vector<Problem> upgrade_scenario(Node& scenario);

// These two can be made only as their section is read.
void upgrade_codecs(const Keys& keys, StormSpec& storm);
void upgrade_coordinators(Keys& costs, CassandraSpec& ring);

/// The costs that a profile must not take from the default one.
[[nodiscard]] std::vector<std::string> absorbed_by(const Node& profile);

/// If a fit wrote the profile. It counts unless the profile states its own.
[[nodiscard]] std::optional<ModelError> error_of_an_old_fit(const Node& profile);

/// One cost of a profile, or of a resolved scenario.
void upgrade_cost(Node& cost);

}  // namespace spillway
