#pragma once

#include "spillway/models/arion/capacity.hpp"

namespace spillway::arion {

/// For streams whose rows may lie anywhere: the use that nine random placements in ten stay within.
/// The streams are dealt in turn to the client hosts.
[[nodiscard]] Utilization use_of_unplaced(Store store, std::span<const Demand> demands);

}  // namespace spillway::arion
