#pragma once

#include <span>

#include "spillway/sim/judge/evidence.hpp"

namespace spillway::judge {

/// Null if none is of these kinds.
[[nodiscard]] const ResourceUse* busiest(std::span<const ResourceUse> uses,
                                         std::initializer_list<ResourceKind> kinds);

/// The busiest resource, but cause before effect: full hardware also fills the threads that wait
/// on it, and both fill any window. So does a disk that has no room left. `uses` is not empty.
[[nodiscard]] const ResourceUse& find_bottleneck(std::span<const ResourceUse> uses,
                                                 bool disk_full = false);

/// Twentieths of the run after its warm-up, or longer stretches if those have too few messages.
[[nodiscard]] std::vector<Stretch> short_stretches(const Evidence& evidence);
/// The bottleneck of the busiest of those.
[[nodiscard]] ResourceUse find_peak(const Evidence& evidence);

}  // namespace spillway::judge
