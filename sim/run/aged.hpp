#pragma once

#include <optional>
#include <string>

#include "spillway/sim/run/simulate.hpp"

// A minute on a new ring says nothing of its second day. The slow model gives the hardest regime
// that a run's ring will reach, and a second run then sends messages to a ring that is held in it.

namespace spillway {

/// The least that a run on an aged ring measures: several syncs of the commit log, several of
/// traffic's own cycles, and enough that one collection does not set its p99.
[[nodiscard]] Seconds time_to_feel_a_regime(const Scenario& scenario);

/// As in "with a flush and 2 compactions under way, and reads that look in 12 SSTables".
[[nodiscard]] std::string describe(const cassandra::Regime& regime);

/// Runs the scenario's peak on the aged ring, if the load that `summary` holds could be lost there,
/// and adds the finding `will_not_last` if it is.
void look_ahead(const Scenario& scenario, Summary& summary, const Progress& progress = {});

}  // namespace spillway
