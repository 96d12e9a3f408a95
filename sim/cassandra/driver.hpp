#pragma once

#include <map>
#include <memory>
#include <vector>

#include "spillway/sim/cassandra/cluster.hpp"

namespace spillway::cassandra {

/// The DataStax Java driver of every client of one ring: it picks coordinators and retries.
class Driver final : public Sink {
 public:
  explicit Driver(Cluster& cluster);
  ~Driver() override;

  /// Clients on one host share a session, as the threads of a process do.
  [[nodiscard]] Session& connect(Host& client) override;
  /// Rows that a replica has, and whose client has yet to hear.
  [[nodiscard]] std::size_t stored_in_flight() const;
  [[nodiscard]] double acknowledged_writes() const { return acknowledged_writes_.value(); }
  [[nodiscard]] Seconds longest_wait() const { return in_flight_.longest_wait(); }

 private:
  class ClientSession;
  class Call;

  [[nodiscard]] std::vector<Ref<Call>> calls() const;

  Cluster& cluster_;
  /// The nodes that may coordinate, in each datacenter.
  std::vector<std::vector<NodeId>> coordinators_;
  std::map<const Host*, std::unique_ptr<ClientSession>> sessions_;
  Deadlines in_flight_;
  Counter& acknowledged_writes_ = cluster_.context().engine.slow_state().new_counter();
};

}  // namespace spillway::cassandra
