#include <algorithm>
#include <optional>
#include <utility>

#include <boost/container/small_vector.hpp>

#include "spillway/sim/cassandra/coordination.hpp"

namespace spillway::cassandra {
namespace {

/// AbstractReadExecutor: the row from the best replica, digests from as many more as the level
/// needs, and the row from one more if those are slow. It outlives its reply, so that the snitch
/// hears of the replicas that answer late or never.
class Read final : public Coordination {
 public:
  using Coordination::Coordination;

 private:
  enum class Distance { itself, rack, datacenter, remote };
  using Replicas = boost::container::small_vector<NodeId, 12>;

  struct Asked {
    Asked(NodeId id, bool row, bool for_level) : replica(id), for_row(row), needed(for_level) {}

    NodeId replica;
    bool for_row;
    bool needed;
    bool answered = false;
    bool compared = false;
    bool differs = false;
    Seconds sent;
    codec::Encoding wire;  ///< Of its answer. Nothing, for the coordinator's own.
    Visit visit;
  };

  void begin() override {
    choose_replicas();
    // Its work on the rows is part of the costs of a read.
    coordinate(context_.spec.costs.coordinator.each, [this] { dispatch(); });
  }

  void choose_replicas() {
    const Replicas live = best_first();
    asked_.reserve(live.size());
    Quorum needed = quorum_;
    Replicas others;
    for (const NodeId id : live) {
      if (needed.count(node(id).datacenter)) {
        asked_.emplace_back(id, asked_.empty(), true);
      } else if (Quorum(quorum_).count(node(id).datacenter)) {
        others.push_back(id);
      }
    }
    still_needed_ = asked_.size();
    compares_all_ = level_ != Consistency::each_quorum && cluster_.draw_read_repair();
    for (const NodeId id : others) {
      if (compares_all_ && node(id).datacenter == coordinator().datacenter) {
        asked_.emplace_back(id, false, false);
        asked_[1].for_row = true;
      } else if (!spare_) {
        spare_ = id;
      }
    }
  }

  [[nodiscard]] Replicas best_first() const {
    using enum Distance;
    Replicas live;
    for (const Distance distance : {itself, rack, datacenter, remote}) {
      for (const NodeId id : row_->replicas()) {
        if (distance_to(node(id)) == distance && coordinator().sees(node(id))) live.push_back(id);
      }
    }
    coordinator().snitch.sort({live.data(), live.size()}, now());
    return live;
  }

  [[nodiscard]] Distance distance_to(const Node& replica) const {
    if (replica.id == coordinator_) return Distance::itself;
    if (replica.datacenter != coordinator().datacenter) return Distance::remote;
    return replica.rack == coordinator().rack ? Distance::rack : Distance::datacenter;
  }

  [[nodiscard]] codec::Encoding answer_of(const Asked& asked) const {
    const CassandraCosts& costs = context_.spec.costs;
    if (asked.replica == coordinator_) return {};
    if (asked.for_row) return cluster_.on_the_wire(*row_, node(asked.replica), coordinator());
    return {costs.header, costs.internode.each, costs.internode.each};
  }

  void dispatch() {
    sent_at_ = now();
    trace("coordinator's work", coordinator_, sent_at_);
    cluster_.read_deadlines().add(*this);
    for (Asked& asked : asked_) ask(asked);
    wait_for_replicas(std::ranges::any_of(asked_, [this](const Asked& asked) {
      return asked.needed && asked.replica != coordinator_;
    }));
    if (!spare_ || replied()) return;
    speculation_.set_after(cluster_.slow_read(), [this] {
      if (replied() || coordinator_died() || repairing()) return;
      ask(asked_.emplace_back(*spare_, true, false));
    });
  }

  void ask(Asked& asked) {
    asked.sent = now();
    asked.wire = answer_of(asked);
    tell(asked.replica, context_.spec.costs.header, then([this, &asked] { serve(asked); }));
  }

  template <class Heard>
  void tell(NodeId replica, Bytes size, Heard heard) {
    if (replica == coordinator_) return heard();
    context_.engine.send(coordinator().host, node(replica).host, size,
                         node(replica).process.once_running(std::move(heard)));
  }

  void serve(Asked& asked) {
    asked.visit.received = now();
    node(asked.replica)
        .reads.submit(then([this, &asked] { look_up(asked); }),
                      expiry(sent_at_, context_.spec.read_request_timeout), [] {});
  }

  void look_up(Asked& asked) {
    asked.visit.begun = now();
    node(asked.replica).reads_served.add();
    if (asked.replica != coordinator_) node(asked.replica).process.hand_over();
    node(asked.replica).storage.read(*row_, asked.wire.compress, then([this, &asked] {
      asked.visit.done = now();
      answer(asked.replica, asked.wire.size, then([this, &asked] { take_in(asked); }));
      node(asked.replica).reads.release();
    }));
  }

  /// The snitch's sample includes this work, so a slow node finds its peers slower than itself.
  void take_in(Asked& asked) {
    if (asked.replica == coordinator_) return hear_from(asked);
    coordinator().process.hand_over();
    coordinator().process.compute(asked.wire.decompress,
                                  then([this, &asked] { hear_from(asked); }));
  }

  void hear_from(Asked& asked) {
    if (waiting()) tell_snitch(asked.replica, now() - asked.sent);
    if (std::exchange(asked.answered, true)) return hear_row_again();
    ++answers_;
    // Timing the spare too would raise the threshold without end while a replica is silent.
    if (asked.needed && --still_needed_ == 0) cluster_.record_read(now() - sent_at_);
    has_row_ = has_row_ || asked.for_row;
    quorum_.count(node(asked.replica).datacenter);
    if (repairing() || !waiting() || !has_row_ || !quorum_.met()) return;
    const bool compares = !replied() || (compares_all_ && answers_ == asked_.size());
    if (compares && digests_differ()) return read_again();
    trace(asked.replica, asked.visit);
    finish(asked.replica);
  }

  void finish(NodeId last) {
    if (answers_ == asked_.size()) cluster_.read_deadlines().remove(*this);
    succeed(last);
  }

  void tell_snitch(NodeId replica, Seconds latency) {
    if (context_.spec.dynamic_snitch) coordinator().snitch.record(replica, latency, now());
  }

  [[nodiscard]] bool digests_differ() {
    bool differ = false;
    for (Asked& asked : asked_) {
      if (answers_ < 2 || !asked.answered || std::exchange(asked.compared, true)) continue;
      asked.differs = node(asked.replica).missing.differ_for(*row_);
      differ = differ || asked.differs;
    }
    return differ;
  }

  /// BlockingReadRepair: the row from all that answered, then a write to those that lacked it.
  void read_again() {
    context_.read_repairs.add();
    repair_steps_ = answers_ + 1;
    for (Asked& asked : asked_) {
      if (!asked.answered) continue;
      asked.for_row = true;
      ask(asked);
    }
  }

  [[nodiscard]] bool repairing() const { return repair_steps_ > 0; }

  void hear_row_again() {
    if (--repair_steps_ > 1) return;
    coordinator().process.compute(context_.spec.costs.coordinator.of(row_->size()),
                                  then([this] { write_back(); }));
  }

  void write_back() {
    repair_steps_ = std::ranges::count(asked_, true, &Asked::differs);
    for (Asked& asked : asked_) {
      if (!std::exchange(asked.differs, false)) continue;
      tell(asked.replica, context_.spec.costs.header + row_->size_of_one(),
           then([this, id = asked.replica] {
             node(id).mutations.submit(then([this, id] { mend(id); }));
           }));
    }
  }

  void mend(NodeId replica) {
    const CassandraCosts& costs = context_.spec.costs;
    node(replica).process.compute(costs.mutation.of(row_->size_of_one()), then([this, replica] {
                                    node(replica).missing.mend(*row_);
                                    answer(replica, context_.spec.costs.header,
                                           then([this, replica] { hear_mended(replica); }));
                                    node(replica).mutations.release();
                                  }));
  }

  void hear_mended(NodeId replica) {
    if (--repair_steps_ > 0) return;
    trace("read repair", coordinator_, now());
    finish(replica);
  }

  void expire() override {
    if (coordinator_died()) return;
    for (const Asked& asked : asked_) {
      if (!asked.answered) tell_snitch(asked.replica, context_.spec.read_request_timeout);
    }
    reply(Outcome::timed_out);
  }

  PooledVector<Asked> asked_;  ///< It has room for all, since steps point into it.
  std::optional<NodeId> spare_;
  Timer speculation_{context_.clock};
  std::size_t answers_ = 0;
  std::size_t still_needed_ = 0;
  std::size_t repair_steps_ = 0;
  bool has_row_ = false;
  bool compares_all_ = false;  ///< By dclocal_read_repair_chance, after the reply.
  Seconds sent_at_;
};

}  // namespace

Ref<Coordination> new_read(Cluster& cluster, Node& coordinator, Row& row, Reply&& reply) {
  return new Read(cluster, coordinator, row, std::move(reply));
}

}  // namespace spillway::cassandra
