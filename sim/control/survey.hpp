#pragma once

#include <functional>
#include <string>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::control {

/// The throughput of a scenario. sim/run supplies it, since that depends on this folder.
using Throughput = std::function<Rate(const Scenario&)>;

/// Arion's model of a store on `nodes`, for the survey's rows and clients at the ring's own
/// replication and consistency. Each limit is measured alone, by a few thousand writes that are
/// sent as fast as they are accepted.
[[nodiscard]] arion::Model survey_store(const ArionSurvey& survey,
                                        const std::vector<std::string>& nodes,
                                        const Throughput& throughput);

}  // namespace spillway::control
