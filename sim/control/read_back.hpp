#pragma once

#include <cstdint>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::arion {

/// Writes `messages` through the scenario's first stream, which is split in two, then in three, and
/// merged again while writes are in flight. At the scenario's end, reads the stream's row from the
/// ring. Returns the IDs that the reads gave, with any that was stored twice listed twice. It makes
/// an Engine, so it works once in a process.
[[nodiscard]] std::vector<std::uint64_t> read_back_split_stream(const Scenario& scenario,
                                                                std::uint64_t messages);

}  // namespace spillway::arion
