#pragma once

#include <algorithm>

#include "spillway/models/control/controller.hpp"

namespace spillway::control {

/// The sum of some sources' readings, which says whether they are being kept up with.
struct SourceLoad {
  double offered = 0;
  double completed = 0;
  double lost = 0;
  double backlog = 0;
  double in_flight = 0;
  Seconds p99;  ///< The highest.

  SourceLoad() = default;
  explicit SourceLoad(std::span<const SourceReading> sources) {
    for (const SourceReading& source : sources) add(source);
  }

  void add(const SourceReading& source) {
    offered += source.offered;
    completed += source.completed;
    lost += source.lost;
    backlog += source.backlog;
    in_flight += source.in_flight;
    if (source.p99 > p99) p99 = source.p99;
  }
  /// How long the backlog takes to clear at the pace of the last `period`.
  [[nodiscard]] Seconds wait(Seconds period) const {
    return period * (backlog / std::max({completed, offered / 2, 1.0}));
  }
  /// The messages that left the sources since the reading `before`.
  [[nodiscard]] double taken(const SourceLoad& before) const {
    return offered - lost - (backlog - before.backlog);
  }
  /// Messages are lost, or more wait than a few that have only just arrived.
  [[nodiscard]] bool is_behind() const { return lost > 0 || backlog > 1 + offered / 10; }
};

/// The highest use of the network among Storm's hosts.
[[nodiscard]] inline double busiest_storm_card(std::span<const HostReading> hosts) {
  double busiest = 0;
  for (const HostReading& host : hosts) busiest = std::max(busiest, host.storm ? host.network : 0);
  return busiest;
}

}  // namespace spillway::control
