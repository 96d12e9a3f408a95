#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spillway/models/arion/model.hpp"
#include "spillway/models/control/overload.hpp"

namespace spillway::arion {

/// What a controller has to work with, and what it may do.
struct Settings {
  Store home;
  Store spare;  ///< Each additional server.
  int idle_servers = 0;
  bool split = true;
  /// For the adaptive policy: how long load must stay low before it merges or releases.
  Seconds release_after = seconds(60);
  /// For the paper's policy. Eq. 1 takes a mean over the streams, so unequal ones can alarm it on
  /// an idle ring. With this, it acts only where the models' limits agree, or drops last, and moves
  /// no stream to a server that would serve it worse.
  bool confirm_by_limits = false;
  bool declared_rates = true;  ///< If not, every rate is measured from the streams' IDs.
  /// For the adaptive policy. With a deadline, it starts a server only when the streams' wait would
  /// near that before the `startup` had passed.
  std::optional<Seconds> deadline;
  Seconds startup;
  int coordinators = 0;  ///< More nodes than this add nothing to the ring's limit. Zero is all.

  [[nodiscard]] const Store& store(int server) const { return server == 0 ? home : spare; }
};

/// The streams and where each of them goes. Streams are known by their index.
struct Layout {
  std::vector<Demand> demands;
  std::vector<int> servers;

  /// Takes in the present rates. Streams start unsplit, on the home ring.
  void update(std::span<const StreamReport> streams);

  [[nodiscard]] std::vector<std::size_t> streams_on(int server) const;
  [[nodiscard]] std::vector<Demand> demands_on(int server) const;
  /// The additional servers that have a stream, in order.
  [[nodiscard]] std::vector<int> additional_servers() const;
  [[nodiscard]] int highest_server() const;
  [[nodiscard]] std::vector<Route> routes() const;
};

}  // namespace spillway::arion
