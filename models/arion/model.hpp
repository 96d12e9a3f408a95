#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spillway/models/control/streams.hpp"

/// Arion: Nguyen, Khan, Albayram, Wang and Gokhale, "Arion: A Model-driven Middleware for
/// Minimizing Data Loss in Stream Data Storage". Equations and sections are that paper's.
namespace spillway::arion {

/// A stream, as the load that it puts on a store.
struct Demand {
  Rate rate;
  Bytes size;
  int substreams = 1;
  bool one_row = true;
};

/// Eq. 1 and the σ of Eq. 2. The defaults are the published values.
struct Regression {
  double streams = -0.145;      ///< θ1
  double log_size = -0.324;     ///< θ2
  double replication = -0.141;  ///< θ3
  double intercept = 11.811;    ///< ε
  double sigma = 0.8;

  /// Eq. 1, in natural logarithms: the most that each of `count` equal streams can send.
  [[nodiscard]] Rate predicted_rate(int count, Bytes size, int replication_factor) const;
};

/// The time for which one message occupies a serial resource.
struct ServiceTime {
  Seconds per_message;
  SecondsPerByte per_byte;
  Seconds per_replica;  ///< For each replica after the first, as is the next.
  SecondsPerByte per_replica_byte;

  struct AtOneFactor {
    Seconds per_message;
    SecondsPerByte per_byte;
  };
  /// For 1, 2, … replicas, in place of the above. At QUORUM two replicas may be slower than three,
  /// since both must answer.
  std::vector<AtOneFactor> by_replication;

  [[nodiscard]] ServiceTime operator*(double factor) const;
  [[nodiscard]] Seconds of(Bytes size, int replication_factor) const;
};

/// The share of each limit that some streams need. Above 1 is overload.
struct Utilization {
  double stream = 0;     ///< Of the busiest client.
  double partition = 0;  ///< Of the busiest row.
  double ring = 0;       ///< Of the store, or of the streams' replicas if that is higher.
  double host = 0;  ///< Of the busiest client host, which neither splitting nor redirecting lifts.

  [[nodiscard]] double highest() const;
  /// As in "118% of a client's".
  [[nodiscard]] std::string readable_highest() const;
};

/// The adaptive policy's capacity model. Splitting lifts only the first limit, and redirecting only
/// the last.
struct Limits {
  ServiceTime stream;
  ServiceTime partition;
  ServiceTime ring;

  [[nodiscard]] Utilization utilization(const Demand& demand, int replication_factor) const;
  [[nodiscard]] Utilization utilization(std::span<const Demand> demands,
                                        int replication_factor) const;
};

/// Further limits, for a store on which it matters which streams share a host.
struct HostLimits {
  ServiceTime client;       ///< Of the host that a stream's clients run on.
  ServiceTime replica;      ///< Of a row's least busy replica, which can answer for the rest.
  ServiceTime coordinator;  ///< Of its busiest, to which the driver may send any write.
  int clients = 1;          ///< The client hosts.
  int nodes = 1;            ///< The store's hosts.
};

/// What training learns about a store. The paper published no limits.
struct Model {
  Regression regression;
  std::optional<Limits> limits;
  std::optional<HostLimits> hosts;
};

/// The home ring or an additional server, as the controller knows it.
struct Store {
  Model model;
  int replication_factor = 1;
  /// By stream. One that is not listed, or has no `replicas`, is spread evenly over the nodes.
  std::vector<Placement> placements;
};

}  // namespace spillway::arion
