#pragma once

#include <utility>

#include "spillway/sim/cassandra/cluster.hpp"

namespace spillway::cassandra {

/// A request in the hands of its coordinator, which keeps a native transport thread on it until it
/// replies. A write and a read differ in what they ask of the replicas.
class Coordination : public Deadlines::Waiter {
 public:
  Coordination(Cluster& cluster, Node& coordinator, Row& row, Reply&& reply);

  /// What the network is to call when the request, of `size`, reaches the coordinator's host.
  [[nodiscard]] auto on_arrival(const Host& client, Bytes size) {
    client_ = client.index();
    size_ = size;
    return coordinator().process.once_running(then([this] {
      coordinator().from_clients.admit(client_, size_, then([this] { pass_network_thread(); }));
    }));
  }

 protected:
  /// When a replica got the request, began on it, and had done.
  struct Visit {
    Seconds received;
    Seconds begun;
    Seconds done;
  };

  /// Adds a step that ends at `end` to the request's trail, if it has one.
  void trace(const char* what, NodeId where, Seconds end) const {
    if (Trail* trail = row_->trail()) trail->add(what, node(where).process.place(), end);
  }
  /// The same for the steps of the replica whose answer has just completed the request.
  void trace(NodeId replica, const Visit& visit) const;

  /// A later step of this request, which keeps the request alive until then.
  template <class Step>
  [[nodiscard]] Keeping<Coordination, Step> then(Step step) {
    return {this, step};
  }
  /// Runs on the request's thread, once enough replicas are believed alive.
  virtual void begin() = 0;
  /// The thread's own work on a request, before it asks the replicas.
  template <class Done>
  void coordinate(Seconds work, Done done) {
    coordinator().process.hand_over();
    coordinator().process.compute(work, then(done));
  }
  /// A thread that needs another node's answer `parks` and is woken, which no other request shares.
  /// That takes a core, but goes on while the replicas work.
  void wait_for_replicas(bool parks) {
    coordinator().process.compute(parks ? context_.spec.costs.wait_cpu : Seconds(), [] {});
  }
  /// Replies and frees the thread, unless that has been done.
  void reply(Outcome outcome);
  /// The same for a request that the answer of `last` has just completed.
  void succeed(NodeId last);
  /// The row's replicas, and then any that are pending.
  template <class Look>
  void each_target(Look visit) const {
    for (const NodeId id : row_->replicas()) visit(node(id));
    for (const NodeId id : pending_) visit(node(id));
  }
  [[nodiscard]] bool replied() const { return !reply_; }
  [[nodiscard]] bool coordinator_died() const { return !coordinator_life_.alive(); }
  [[nodiscard]] Node& node(NodeId id) const { return cluster_.node(id); }
  [[nodiscard]] Node& coordinator() const { return node(coordinator_); }
  [[nodiscard]] Seconds now() const { return context_.clock.now(); }
  /// When a replica drops a message that was `sent` then and has just been received.
  [[nodiscard]] Seconds expiry(Seconds sent, Seconds timeout) const;
  /// Carries a replica's answer to the coordinator. It may be heard early if it would come before
  /// `matters_from`.
  template <class Heard>
  void answer(NodeId replica, Bytes size, Heard heard, Seconds matters_from = {}) {
    if (coordinator_died()) return;
    if (replica == coordinator_) return heard();
    context_.engine.send_ahead(node(replica).host, coordinator().host, size, matters_from,
                               coordinator().process.once_running(std::move(heard)));
  }

  Cluster& cluster_;
  Context& context_;
  NodeId coordinator_;
  Ref<Row> row_;
  Consistency level_;
  Quorum quorum_;
  PooledVector<NodeId> pending_;  ///< Nodes that are taking a written row over from its replicas.

 private:
  void add_pending_replicas(const Ring& next);
  void pass_network_thread();
  void queue_for_thread();
  [[nodiscard]] bool enough_replicas_alive() const;
  [[nodiscard]] const CoordinatorLatency& latencies() const {
    return row_->is_write() ? context_.coordinated_writes : context_.coordinated_reads;
  }

  Reply reply_;
  std::size_t client_ = 0;
  Bytes size_;
  LifeToken coordinator_life_;
  Seconds taken_at_;  ///< By a thread.
};

[[nodiscard]] Ref<Coordination> new_write(Cluster& cluster, Node& coordinator, Row& row,
                                          Reply&& reply);
[[nodiscard]] Ref<Coordination> new_read(Cluster& cluster, Node& coordinator, Row& row,
                                         Reply&& reply);

}  // namespace spillway::cassandra
