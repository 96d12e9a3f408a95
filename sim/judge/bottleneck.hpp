#pragma once

#include <span>

#include "spillway/sim/judge/evidence.hpp"

namespace spillway::judge {

/// More of a resource that is idle most of the time would help nothing.
inline constexpr double half_busy = 0.5;
/// A resource that is less busy than this is not what holds a load back.
inline constexpr double nearly_full = 0.85;
/// One that is this busy has had work waiting all along.
inline constexpr double saturated = 0.97;

/// Null if none is of these kinds.
[[nodiscard]] const ResourceUse* busiest(std::span<const ResourceUse> uses,
                                         std::initializer_list<ResourceKind> kinds);

/// The busiest resource, but cause before effect: full hardware also fills the threads that wait
/// on it, and both fill any window. So does a disk that has no room left. `uses` is not empty.
[[nodiscard]] const ResourceUse& find_bottleneck(std::span<const ResourceUse> uses,
                                                 bool disk_full = false);

/// The name of a host whose disk was full within the stretch, or an empty one.
[[nodiscard]] std::string full_disk_in(const Evidence& evidence, Stretch stretch);
[[nodiscard]] bool has_filled_a_disk(const Evidence& evidence);

/// The bottleneck of the busiest twentieth of the run after its warm-up, or of a longer stretch if
/// that has too few messages.
[[nodiscard]] ResourceUse find_peak(const Evidence& evidence);

}  // namespace spillway::judge
