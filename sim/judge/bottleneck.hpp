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

/// The bottleneck of the busiest twentieth of the run after its warm-up, or of a longer stretch if
/// that has too few messages.
[[nodiscard]] ResourceUse find_peak(const Evidence& evidence);

}  // namespace spillway::judge
