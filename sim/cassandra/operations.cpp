#include "spillway/sim/cassandra/operations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "spillway/sim/cassandra/poll.hpp"

namespace spillway::cassandra {
namespace {

/// StorageService.RING_DELAY_MILLIS: the wait for every node to learn of the pending ranges.
constexpr Seconds ring_delay = seconds(30);
/// LoadBroadcaster.BROADCAST_INTERVAL: a replacement listens so long, to be sure of the death.
constexpr Seconds wait_for_signs_of_life = seconds(60);

/// The hints that wait for one node, or for any.
double hints_owed(const Cluster& cluster, std::optional<NodeId> target) {
  double owed = 0;
  for (const auto& node : cluster.nodes()) {
    owed +=
        target ? node->hints.pending_for(*target) : node->hints.written() - node->hints.replayed();
  }
  return std::max(0.0, std::round(owed));
}

}  // namespace

Operations::Operations(Cluster& cluster)
    : cluster_(cluster),
      spec_(cluster.context().spec),
      calendar_(cluster.context().engine.calendar()) {}

void Operations::request(const Event& event, Callback done) {
  SPILLWAY_CHECK(!event.nodes.empty(), "an operation has a node");
  const bool idle = turns_.empty();
  for (const std::string& name : event.nodes) turns_.push_back({&event, node_on(name)});
  turns_.back().done = std::move(done);
  if (idle) begin_turn();
}

std::vector<OperationResults> Operations::results() const {
  std::vector<OperationResults> all = log_;
  if (streaming_) all.back().streamed = streaming_->received();
  if (repair_) repair_->report(all.back());
  return all;
}

void Operations::foresee_ownership() const {
  Membership future = cluster_.membership();
  for (const Turn& turn : turns_) {
    if (turn.event->is<event::Restart>() || turn.event->is<event::Repair>()) continue;
    if (future.next_ring() == nullptr) {
      if (turn.event->is<event::Add>()) future.begin_join(turn.node);
      if (turn.event->is<event::Remove>()) future.begin_leave(turn.node);
      if (turn.event->is<event::Replace>()) future.begin_replacement(turn.node, replaced_in(turn));
    }
    future.finish_change();
  }
  if (&future.ring() == &cluster_.ring()) return;
  const std::vector<double> ownership = future.ring().ownership();
  for (const auto& node : cluster_.nodes()) node->ownership_to_come = ownership[node->id];
}

NodeId Operations::replaced_in(const Turn& turn) const {
  const std::vector<std::string>& heirs = turn.event->nodes;
  const auto place = std::ranges::find(heirs, cluster_.node(turn.node).host.name()) - heirs.begin();
  return node_on(turn.event->as<event::Replace>()->dead[place]);
}

NodeId Operations::node_on(const std::string& host) const {
  const auto node = std::ranges::find_if(cluster_.nodes(),
                                         [&](const auto& it) { return it->host.name() == host; });
  SPILLWAY_CHECK(node != cluster_.nodes().end(), "an operation is on a node of the ring");
  return (*node)->id;
}

void Operations::begin_turn() {
  const auto note = [this](const char* action) {
    log_.push_back({action, subject().host.name(), calendar_.now()});
  };
  const Event& event = *turns_.front().event;
  if (event.is<event::Restart>()) {
    note("restart");
    drain();
  } else if (event.is<event::Remove>()) {
    note("remove");
    leave();
  } else if (event.is<event::Repair>()) {
    note("repair");
    repair();
  } else {
    note(event.is<event::Replace>() ? "replace" : "add");
    calendar_.after(spec_.startup_time, [this] { join(); });
  }
}

void Operations::end_turn() {
  log_.back().to = calendar_.now();
  const Callback done = std::move(turns_.front().done);
  turns_.pop_front();
  done();
  if (!turns_.empty()) begin_turn();
}

/// StorageService.drain
void Operations::drain() {
  cluster_.shut_down(subject());
  log_.back().hints_owed = std::llround(hints_owed(cluster_, std::nullopt));
  calendar_.after(shutdown_announcement, [this] {
    cluster_.unsettle();
    subject().storage.flush_all();
    poll_until(
        calendar_, [this] { return !subject().storage.memtables().flushing(); },
        [this] { calendar_.after(spec_.startup_time, [this] { start_again(); }); });
  });
}

void Operations::start_again() {
  cluster_.start_up(subject());
  const auto ready = [this] {
    const bool patient = turns_.front().event->as<event::Restart>()->wait_for_hints;
    return subject().running && (!patient || hints_owed(cluster_, subject().id) == 0);
  };
  poll_until(calendar_, ready, [this] { end_turn(); });
}

/// StorageService.bootstrap
void Operations::join() {
  cluster_.start_up(subject());
  poll_until(
      calendar_, [this] { return subject().running; },
      [this] {
        if (turns_.front().event->is<event::Replace>())
          return take_over(replaced_in(turns_.front()));
        cluster_.unsettle();
        cluster_.membership().begin_join(subject().id);
        calendar_.after(ring_delay, [this] { stream(std::nullopt); });
      });
}

/// StorageService.decommission, or removeNode if it is down.
void Operations::leave() {
  cluster_.unsettle();
  cluster_.membership().begin_leave(subject().id);
  calendar_.after(ring_delay, [this] {
    stream(subject().host.up() ? std::nullopt : std::optional(subject().id));
  });
}

/// cassandra.replace_address, from a new address, so that writes reach the node while it streams.
void Operations::take_over(NodeId dead) {
  calendar_.after(wait_for_signs_of_life, [this, dead] {
    cluster_.unsettle();
    cluster_.membership().begin_replacement(subject().id, dead);
    calendar_.after(ring_delay, [this, dead] { stream(dead); });
  });
}

/// Each range of the event's nodes falls to the first of them that holds it. For all the nodes
/// that is `nodetool repair -pr` on each.
void Operations::repair() {
  std::vector<bool> named(cluster_.nodes().size());
  for (const std::string& host : turns_.front().event->nodes) named[node_on(host)] = true;
  const auto is_named = [&](NodeId id) -> bool { return named[id]; };
  repair_ = std::make_unique<Repair>(cluster_,
                                     cluster_.ring().ranges_led_by(subject().id, is_named), [this] {
                                       std::exchange(repair_, nullptr)->report(log_.back());
                                       end_turn();
                                     });
}

void Operations::stream(std::optional<NodeId> dead) {
  const std::vector<Move> moves =
      cluster_.ring().moves_to(*cluster_.membership().next_ring(), dead);
  // Only SSTables are sent, so each source flushes first.
  cluster_.unsettle();
  for (const Move& move : moves) cluster_.node(move.source).storage.flush_all();
  const auto flushed = [this, moves] {
    return std::ranges::none_of(moves, [this](const Move& move) {
      return cluster_.node(move.source).storage.memtables().flushing();
    });
  };
  poll_until(calendar_, flushed, [this, moves] {
    cluster_.unsettle();
    std::vector<Shipment> shipments;
    for (const Move& move : moves) {
      const double share = move.share / cluster_.node(move.source).storage.tables().ownership();
      shipments.push_back({move.source, move.target,
                           std::vector(spec_.tables.size(), Shipment::Part{share, share, share})});
    }
    streaming_ = std::make_unique<Streaming>(
        cluster_, shipments, [this] { calendar_.after({}, [this] { hand_over_ranges(); }); });
    log_.back().streaming_from = calendar_.now();
    log_.back().to_stream = streaming_->total();
  });
}

void Operations::hand_over_ranges() {
  log_.back().streamed = log_.back().to_stream;
  streaming_.reset();
  const std::vector<double> before = cluster_.ring().ownership();
  cluster_.finish_move();
  const std::vector<double> after = cluster_.ring().ownership();
  for (const auto& node : cluster_.nodes()) {
    // As after `nodetool cleanup`.
    if (after[node->id] < before[node->id] - 1e-12)
      node->storage.cleanup(after[node->id] / before[node->id]);
    node->storage.set_ownership(after[node->id]);
  }
  end_turn();
}

}  // namespace spillway::cassandra
