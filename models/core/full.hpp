#pragma once

namespace spillway {

/// A resource that is this busy is full: it can be what holds a load back, and has no headroom.
/// Under random arrivals, work then waits nine times as long as it is served (M/M/1).
inline constexpr double full_utilization = 0.9;

}  // namespace spillway
