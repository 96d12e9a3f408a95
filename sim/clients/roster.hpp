#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::streams {

/// One of the streams that an entry of the scenario's `streams` describes.
struct Seat {
  const StreamSpec& spec;
  int index = 0;
  const HostSpec& host;

  /// As in "radar[0]".
  [[nodiscard]] std::string name() const;
  /// The row that it writes or reads, unless it has `keys`.
  [[nodiscard]] std::uint64_t own_partition() const;
};

/// Every client, dealt in turn to the hosts that it names. Streams with the same `hosts` share one
/// deal, in the order of their names. `scenario` must outlive them.
[[nodiscard]] std::vector<Seat> roster(const Scenario& scenario);

}  // namespace spillway::streams
