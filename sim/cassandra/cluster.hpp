#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "spillway/models/cassandra/quorum.hpp"
#include "spillway/sim/cassandra/deadlines.hpp"
#include "spillway/sim/cassandra/membership.hpp"
#include "spillway/sim/cassandra/node.hpp"

namespace spillway::cassandra {

/// One ring: its nodes, who holds what, and who is believed alive.
class Cluster {
 public:
  /// The nodes of `joiners` come last, and stay outside the ring until an operation adds them.
  Cluster(Context& context, const std::vector<Host*>& hosts, const std::vector<Host*>& joiners);

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const Ring& ring() const { return membership_.ring(); }
  [[nodiscard]] Membership& membership() { return membership_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  [[nodiscard]] Node& node(NodeId id) const { return *nodes_[id]; }
  /// Destroys a node with all that it holds, and starts an empty one on the same host and tokens.
  void replace(NodeId id);

  /// Stops a node in good order: it tells its peers and clients, and finishes its requests.
  void shut_down(Node& node);
  /// It runs again once its host is up and it has replayed its commit log.
  void start_up(Node& node);
  /// The next ring takes over: nodes that have gained tokens have joined, and those without left.
  void finish_move();
  /// Hears when a node stops or starts, joins or leaves, or changes sides in a partition.
  void on_change(Function<void(NodeId)> listener);

  /// The client's own datacenter if that holds replicas, and otherwise the first that does.
  [[nodiscard]] std::size_t datacenter_for(const Host& client) const;
  [[nodiscard]] Quorum quorum(Consistency level, const Node& coordinator) const {
    return {level, copies_, coordinator.datacenter};
  }
  /// A row on its way between two nodes: its size with the header, and the cost to each end.
  [[nodiscard]] codec::Encoding on_the_wire(const Row& row, const Node& from, const Node& to) const;

  [[nodiscard]] Deadlines& write_deadlines() { return write_deadlines_; }
  [[nodiscard]] std::size_t writes_under_way() const { return write_deadlines_.waiters().size(); }
  [[nodiscard]] Deadlines& read_deadlines() { return read_deadlines_; }
  /// A running estimate of the 99th percentile of read latency, after which reads speculate.
  [[nodiscard]] Seconds slow_read() const { return slow_read_; }
  void record_read(Seconds latency);
  /// Whether a read goes to all local replicas, by dclocal_read_repair_chance.
  [[nodiscard]] bool draw_read_repair() {
    const double chance = context_.spec.dclocal_read_repair_chance;
    return chance > 0 && random_.fraction() < chance;
  }
  /// Snitches are reset by the traffic clock, which a skip stops. This makes sure of the first
  /// reset after `time`, which ends the scores of a fault that is over.
  void reset_snitches_after(Seconds time);
  void record_drop(Node& replica);

  /// Tells `fidelity: auto` that liveness changed, of which the effects take a timeout to show.
  void unsettle();
  /// Whether the effects of a change have yet to show.
  [[nodiscard]] bool unsettled() const;

 private:
  void announce(NodeId id);
  void disconnect(NodeId id);
  void discard_hints_of(Node& gone);
  void notice_crash(Node& node);
  void mark_dead(Node& node);
  void notice_recovery(Node& node);
  void resume(Node& node);
  void notice_partition(Node& node);
  void believe_in_partition(Node& node);

  Context& context_;
  Membership membership_;
  std::vector<Function<void(NodeId)>> listeners_;
  std::vector<std::string> datacenters_;
  std::vector<int> copies_;  ///< In each datacenter.
  std::vector<std::unique_ptr<Node>> nodes_;
  Deadlines write_deadlines_;
  Deadlines read_deadlines_;
  RandomStream random_ = context_.engine.random("cassandra/read-repair");
  Seconds slow_read_ = milliseconds(10);
  Seconds last_drop_ = Seconds() - Seconds::infinite();
  Seconds settled_at_;  ///< On the traffic clock.
};

}  // namespace spillway::cassandra
