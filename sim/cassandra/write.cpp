#include <algorithm>
#include <utility>

#include "spillway/sim/cassandra/coordination.hpp"

namespace spillway::cassandra {
namespace {

/// StorageProxy.performWrite. It outlives its reply, to hint the replicas that never answer.
class Write final : public Coordination {
 public:
  using Coordination::Coordination;

 private:
  /// A replica that is believed alive, and the node from which it gets the mutation.
  struct Copy {
    Copy(NodeId to, NodeId from) : replica(to), sender(from) {}

    NodeId replica;
    NodeId sender;
    codec::Encoding wire;  ///< Nothing, for the coordinator's own.
    bool acknowledged = false;
    Seconds passing_on;  ///< The work of sending it to the rest of its datacenter.
    Visit visit;
  };

  void begin() override {
    if (std::ranges::any_of(row_->replicas(), [this](NodeId id) {
          return coordinator().hints.overloaded_for(id) && hintable(id);
        })) {
      return reply(Outcome::overloaded);
    }
    plan_copies();
    coordinate(context_.spec.costs.coordinator.of(row_->size()) + cost_to_send(coordinator_),
               [this] { dispatch(); });
  }

  [[nodiscard]] bool own_copy_is_enough() const {
    Quorum alone = quorum_;
    if (std::ranges::count(row_->replicas(), coordinator_) > 0)
      alone.count(coordinator().datacenter);
    return alone.met();
  }

  /// Another datacenter gets one copy, at its first live replica, which passes it on to the rest.
  void plan_copies() {
    copies_.reserve(targets());
    each_target([this](const Node& replica) {
      if (!coordinator().sees(replica)) return;
      const NodeId sender = sender_for(replica);
      Copy& copy = copies_.emplace_back(replica.id, sender);
      if (replica.id != sender) copy.wire = cluster_.on_the_wire(*row_, node(sender), replica);
    });
  }

  [[nodiscard]] std::size_t targets() const { return row_->replicas().size() + pending_.size(); }
  [[nodiscard]] bool hintable(NodeId id) const { return coordinator().hints.accepts(node(id)); }

  [[nodiscard]] NodeId sender_for(const Node& replica) const {
    if (replica.datacenter == coordinator().datacenter) return coordinator_;
    const auto relay = std::ranges::find_if(copies_, [&](const Copy& copy) {
      return node(copy.replica).datacenter == replica.datacenter;
    });
    return relay == copies_.end() ? coordinator_ : relay->replica;
  }

  [[nodiscard]] Seconds cost_to_send(NodeId sender) const {
    Seconds work;
    for (const Copy& copy : copies_) {
      if (copy.sender == sender) work += copy.wire.compress;
    }
    return work;
  }

  void dispatch() {
    sent_at_ = now();
    trace("coordinator's work", coordinator_, sent_at_);
    cluster_.write_deadlines().add(*this);
    if (copies_.size() < targets()) hint_the_dead();
    const bool parks = !own_copy_is_enough();
    send_from(coordinator_);
    // Hearing the answers is paid for with the wait, which saves an event for each.
    for (const Copy& copy : copies_) {
      if (copy.replica != coordinator_) coordinator().process.hand_over();
    }
    wait_for_replicas(parks);
  }

  void hint_the_dead() {
    each_target([this](const Node& replica) {
      if (std::ranges::count(copies_, replica.id, &Copy::replica) > 0) return;
      if (!hint(replica.id)) node(replica.id).missing.miss(*row_, false);
    });
  }

  void send_from(NodeId sender) {
    const Seconds expires = sent_at_ + context_.spec.write_request_timeout;
    for (Copy& copy : copies_) {
      if (copy.sender != sender) continue;
      if (copy.replica == sender) {
        apply(copy, expires);
        continue;
      }
      Node& replica = node(copy.replica);
      node(sender).outbound.send(
          replica, copy.wire.size, expires,
          replica.process.once_running(then([this, &copy] { receive(copy); })));
    }
  }

  void receive(Copy& copy) {
    if (node(copy.replica).datacenter != coordinator().datacenter) {
      send_from(copy.replica);
      copy.passing_on = cost_to_send(copy.replica);
    }
    apply(copy, expiry(sent_at_, context_.spec.write_request_timeout));
  }

  void apply(Copy& copy, Seconds expires) {
    copy.visit.received = now();
    node(copy.replica)
        .mutations.submit(then([this, &copy] { store(copy); }), expires,
                          then([this, &copy] { drop(copy); }));
  }

  void store(Copy& copy) {
    copy.visit.begun = now();
    if (copy.replica != copy.sender) node(copy.replica).process.hand_over();
    node(copy.replica)
        .storage.write(*row_, copy.wire.decompress + copy.passing_on, then([this, &copy] {
          acknowledge(copy);
          node(copy.replica).mutations.release();
          free_message(copy);
        }));
  }

  void free_message(const Copy& copy) {
    if (copy.replica != copy.sender)
      node(copy.replica).from_peers.release(copy.sender, copy.wire.size);
  }

  void drop(Copy& copy) {
    cluster_.record_drop(node(copy.replica));
    if (copy.replica != coordinator_) return free_message(copy);
    coordinator().hints.apply_late(*row_, then([this, &copy] { acknowledge(copy); }));
  }

  void acknowledge(Copy& copy) {
    copy.visit.done = now();
    // Once the client has its reply, an answer matters only if it is too late.
    answer(copy.replica, context_.spec.costs.header, then([this, &copy] { hear_from(copy); }),
           replied() ? sent_at_ + context_.spec.write_request_timeout : Seconds());
  }

  void hear_from(Copy& copy) {
    SPILLWAY_CHECK(!copy.acknowledged, "a replica acknowledges a write once");
    copy.acknowledged = true;
    ++acknowledgements_;
    quorum_.count(node(copy.replica).datacenter);
    if (quorum_.met()) {
      trace(copy.replica, copy.visit);
      succeed(copy.replica);
    }
    if (replied() && acknowledgements_ == copies_.size()) cluster_.write_deadlines().remove(*this);
  }

  /// Returns whether a hint is kept.
  bool hint(NodeId replica) {
    if (!hintable(replica)) return false;
    coordinator().hints.store(replica, *row_, then([this] {
                                if (level_ == Consistency::any) reply(Outcome::acknowledged);
                              }));
    return true;
  }

  void expire() override {
    // A client that heard nothing from a dead coordinator does not take the row for written.
    if (coordinator_died() && !quorum_.met()) return;
    bool hinted = false;
    for (const Copy& copy : copies_) {
      if (copy.acknowledged || (copy.replica == coordinator_ && !coordinator_died())) continue;
      if (!coordinator_died() && hint(copy.replica)) {
        hinted = true;
      } else if (copy.visit.done == Seconds() && row_->on_a_replica()) {
        node(copy.replica).missing.miss(*row_, false);
      }
    }
    if (coordinator_died()) return;
    reply(hinted && level_ == Consistency::any ? Outcome::acknowledged : Outcome::timed_out);
  }

  PooledVector<Copy> copies_;
  std::size_t acknowledgements_ = 0;
  Seconds sent_at_;
};

}  // namespace

Ref<Coordination> new_write(Cluster& cluster, Node& coordinator, Row& row, Reply&& reply) {
  return new Write(cluster, coordinator, row, std::move(reply));
}

}  // namespace spillway::cassandra
