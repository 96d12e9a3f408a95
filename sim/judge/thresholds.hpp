#pragma once

#include "spillway/models/core/full.hpp"
#include "spillway/models/core/units.hpp"

// What several findings count as much or little. Chance is left to models/core/trend.hpp.

namespace spillway::judge {

/// A count that is read while messages are under way can be out by about so many.
inline constexpr double few_messages = 5;
/// Twice can be coincidence.
inline constexpr int fewest_for_a_pattern = 3;
/// A shorter stall is a matter for the latency's percentiles: dashboards poll no faster.
inline constexpr Seconds noticeable_stall = seconds(1);
/// "At the end" means this share of a run. Even the shortest timeline has five rows in it.
inline constexpr double closing_share = 0.1;
/// What befalls fewer of the messages does not show in a p99.
inline constexpr double negligible_share = 0.01;
/// What befalls this many is a cause, and not a side effect: it uses up a full resource's margin.
inline constexpr double notable_share = 1 - full_utilization;
/// More of a resource that is idle most of the time would help nothing.
inline constexpr double half_busy = 0.5;

}  // namespace spillway::judge
