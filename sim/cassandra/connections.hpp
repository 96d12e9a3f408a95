#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "spillway/sim/cassandra/cluster.hpp"

namespace spillway::cassandra {

/// What one client knows of the nodes: which it is connected to, and which to ask next.
class Connections {
 public:
  struct Link {
    Link(Clock& calendar, LifeToken node_life) : process(node_life), heartbeat(calendar) {}

    void note_answer(Seconds now);

    int in_flight = 0;  ///< Counts a request that timed out until its answer comes.
    int orphans = 0;    ///< Requests that have timed out since the node fell silent.
    Seconds last_answer = Seconds::infinite();
    Seconds answer_before = Seconds::infinite();
    LifeToken process;  ///< Of the node, when the connection was made.
    Timer heartbeat;    ///< Pending while the node is silent and the client has yet to notice.
    Lifetime life;
  };

  /// `candidates` may coordinate. `broken` hears of a connection that closes on requests in flight.
  Connections(Cluster& cluster, Host& client, std::vector<NodeId> candidates, RandomStream& random,
              Function<void(NodeId)> broken);

  /// Null when no node is left.
  [[nodiscard]] Node* next_coordinator(std::span<const NodeId> replicas,
                                       std::optional<NodeId> last);
  [[nodiscard]] Link& link(NodeId id);
  /// A request to this node has timed out in the client.
  void note_timeout(NodeId id);
  /// The node has gone or come back, or the network between them has.
  void review(NodeId id);

 private:
  void connect_to_all();
  void close(NodeId id);
  [[nodiscard]] bool unheard(const Node& node) const;
  [[nodiscard]] Seconds time_to_notice() const;
  [[nodiscard]] bool usable(NodeId id, std::optional<NodeId> last) const;
  [[nodiscard]] bool stalled(NodeId id);
  [[nodiscard]] NodeId less_busy_of_two();

  Cluster& cluster_;
  const CassandraSpec& spec_;
  Host& client_;
  std::size_t datacenter_;
  std::vector<NodeId> candidates_;
  RandomStream& random_;
  Function<void(NodeId)> broken_;
  std::size_t turn_;
  std::vector<std::unique_ptr<Link>> links_;  ///< By node. Null for one that is unused.
  std::vector<bool> open_;                    ///< To new requests, by node.
  std::vector<NodeId> choices_;
};

}  // namespace spillway::cassandra
