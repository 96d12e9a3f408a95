#include "spillway/sim/cassandra/connections.hpp"

#include <algorithm>
#include <utility>

namespace spillway::cassandra {
namespace {

/// A heartbeat is sent after 30 s of silence, and fails 5 s later (reference.conf).
constexpr Seconds heartbeat_fails_after = seconds(35);
/// max-orphan-requests, past which driver 4 replaces a connection.
constexpr int most_orphans = 256;

// DefaultLoadBalancingPolicy.isUnhealthy: this many in flight, and under two answers in this time.
constexpr int busy_in_flight = 10;
constexpr Seconds answers_within = milliseconds(200);

}  // namespace

void Connections::Link::note_answer(Seconds now) {
  --in_flight;
  answer_before = std::exchange(last_answer, now);
}

Connections::Connections(Cluster& cluster, Host& client, std::vector<NodeId> candidates,
                         RandomStream& random, Function<void(NodeId)> broken)
    : cluster_(cluster),
      spec_(cluster.context().spec),
      client_(client),
      datacenter_(cluster.datacenter_for(client)),
      candidates_(std::move(candidates)),
      random_(random),
      broken_(std::move(broken)),
      turn_(random.below(candidates_.size())),
      links_(cluster.nodes().size()),
      open_(links_.size()) {
  connect_to_all();
  client.on_recovery([this] { connect_to_all(); });
  client.on_partition([this] {
    for (const NodeId id : candidates_) review(id);
  });
  cluster.on_change([this](NodeId id) { review(id); });
}

Node* Connections::next_coordinator(std::span<const NodeId> replicas, std::optional<NodeId> last) {
  if (spec_.routing == CassandraSpec::Routing::token_aware && spec_.coordinators == 0) {
    choices_.clear();
    for (const NodeId id : replicas) {
      if (cluster_.node(id).datacenter == datacenter_ && usable(id, last)) choices_.push_back(id);
    }
    if (spec_.driver.version == 4 && choices_.size() > 2) return &cluster_.node(less_busy_of_two());
    if (!choices_.empty()) return &cluster_.node(choices_[random_.below(choices_.size())]);
  }
  for (std::size_t tried = 0; tried < candidates_.size(); ++tried) {
    const NodeId id = candidates_[turn_++ % candidates_.size()];
    if (usable(id, last)) return &cluster_.node(id);
  }
  return nullptr;
}

/// DefaultLoadBalancingPolicy.newQueryPlan. Stalled replicas are left out while they are few.
NodeId Connections::less_busy_of_two() {
  const auto is_stalled = [this](NodeId id) { return stalled(id); };
  if (2 * std::ranges::count_if(choices_, is_stalled) < std::ssize(choices_)) {
    std::erase_if(choices_, is_stalled);
  }
  for (const std::size_t place : {0, 1}) {
    std::swap(choices_[place], choices_[place + random_.below(choices_.size() - place)]);
  }
  return choices_[link(choices_[0]).in_flight > link(choices_[1]).in_flight ? 1 : 0];
}

bool Connections::stalled(NodeId id) {
  const Link& used = link(id);
  return used.in_flight >= busy_in_flight &&
         used.answer_before < cluster_.context().clock.now() - answers_within;
}

bool Connections::usable(NodeId id, std::optional<NodeId> last) const {
  return id != last && open_[id];
}

Connections::Link& Connections::link(NodeId id) {
  if (!links_[id]) {
    links_[id] = std::make_unique<Link>(cluster_.context().engine.calendar(),
                                        cluster_.node(id).process.life().token());
  }
  return *links_[id];
}

void Connections::note_timeout(NodeId id) {
  Link& used = link(id);
  if (spec_.driver.version < 4 || !open_[id] || !used.heartbeat.pending()) return;
  cluster_.unsettle();
  open_[id] = ++used.orphans <= most_orphans;
}

void Connections::review(NodeId id) {
  const Node& node = cluster_.node(id);
  Link& used = link(id);
  if (unheard(node)) {
    if (used.heartbeat.pending() || (!open_[id] && used.in_flight == 0)) return;
    return used.heartbeat.set_after(time_to_notice(), [this, id] {
      cluster_.unsettle();
      close(id);
    });
  }
  used.heartbeat.cancel();
  used.orphans = 0;
  if (!used.process.alive()) close(id);
  open_[id] = node.serving();
}

void Connections::connect_to_all() {
  for (const auto& node : cluster_.nodes()) {
    links_[node->id].reset();
    open_[node->id] = node->serving() && !unheard(*node);
  }
}

void Connections::close(NodeId id) {
  Link& used = link(id);
  open_[id] = false;
  used.life.end();
  used.process = cluster_.node(id).process.life().token();
  if (std::exchange(used.in_flight, 0) > 0) broken_(id);
}

bool Connections::unheard(const Node& node) const {
  return node.host.silent() || node.host.parted_from(client_);
}

/// Driver 4 ignores the ring's notice that a node is down while it has a connection to that node.
Seconds Connections::time_to_notice() const {
  const bool told = spec_.driver.version < 4 && client_.side() == 0;
  return told ? std::min(spec_.failure_detection, heartbeat_fails_after) : heartbeat_fails_after;
}

}  // namespace spillway::cassandra
