#include "spillway/sim/engine/network.hpp"

#include <algorithm>
#include <utility>

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/Link.hpp>

namespace spillway {
namespace {

/// Small messages that have queued up leave together, as they would in one write to a socket.
constexpr Seconds longest_bundle = microseconds(50);
/// Large ones go in pieces, so that meters keep up with them and a crash stops them.
constexpr Seconds longest_piece = milliseconds(10);
/// A large cluster has far more pairs of hosts than it has busy connections.
constexpr std::size_t most_idle_connections = 1 << 16;

}  // namespace

struct Network::Parcel : Pooled {
  Parcel(Bytes size, const Host& from, const Host& to, Callback&& then)
      : delivered(std::move(then)),
        unsent(size),
        sender(from.life().token()),
        receiver(to.life().token()) {}

  [[nodiscard]] bool lost() const { return !sender.alive() || !receiver.alive(); }

  Callback delivered;
  Bytes unsent;
  LifeToken sender;
  LifeToken receiver;
  Parcel* next = nullptr;
};

struct Network::Connection {
  Flow flow;
  Host& sender;
  Host& receiver;
  bool watches_partitions = false;
  Seconds latency;
  /// One list of all undelivered parcels. Those before `first_unsent` are on the wire or leaving.
  Parcel* oldest = nullptr;
  Parcel* first_unsent = nullptr;
  Parcel* newest = nullptr;
  int leaving = 0;  ///< How many parcels the present transfer completes.
  std::vector<Link*> route;

  [[nodiscard]] Bandwidth narrowest() const {
    Bandwidth bandwidth = Bandwidth::infinite();
    for (const Link* link : route) bandwidth = std::min(bandwidth, link->bandwidth);
    return bandwidth;
  }
};

Network::Network(Activities& activities, Scheduler& scheduler, std::vector<s4u::Host*> hosts,
                 const NewMeter& new_meter)
    : activities_(activities),
      scheduler_(scheduler),
      flows_(activities, scheduler),
      hosts_(std::move(hosts)),
      nics_(hosts_.size()),
      connections_from_(hosts_.size() * 2) {
  for (s4u::Link* link : s4u::Engine::get_instance()->get_all_links()) {
    const Bandwidth rated(link->get_bandwidth());
    const bool shared = link->get_sharing_policy() != s4u::Link::SharingPolicy::FATPIPE;
    links_[link] = {link, rated, rated, shared ? &new_meter(link->get_name()) : nullptr};
  }
}

Network::~Network() {
  for (const auto& used : connections_) {
    while (used->oldest != nullptr) delete std::exchange(used->oldest, used->oldest->next);
  }
}

void Network::send(Host& from, Host& to, Bytes size, Callback&& delivered, Lane lane) {
  if (!from.up() || !to.up()) return;
  if (&from == &to) return scheduler_.clock(lane).after({}, to.life().guard(std::move(delivered)));

  Connection& used = connection(from, to, lane);
  auto* parcel = new Parcel(size, from, to, std::move(delivered));
  (used.oldest == nullptr ? used.oldest : used.newest->next) = parcel;
  used.newest = parcel;
  if (used.first_unsent == nullptr) used.first_unsent = parcel;
  if (used.flow.state == Flow::State::idle) start_transfer(used);
}

Network::Connection*& Network::place_of(const Host& from, const Host& to, Lane lane) {
  auto& known = connections_from_[from.index() * 2 + static_cast<std::size_t>(lane)];
  if (known.size() <= to.index()) known.resize(to.index() + 1);
  return known[to.index()];
}

Network::Connection& Network::connection(Host& from, Host& to, Lane lane) {
  Connection*& found = place_of(from, to, lane);
  if (found != nullptr) return *found;
  if (connections_.size() >= kept_connections_ + most_idle_connections) forget_idle_connections();
  found = &connect(from, to, lane);
  return *found;
}

void Network::forget_idle_connections() {
  std::erase_if(connections_, [this](const std::unique_ptr<Connection>& used) {
    if (used->oldest != nullptr || used->watches_partitions) return false;
    place_of(used->sender, used->receiver, used->flow.lane) = nullptr;
    return true;
  });
  kept_connections_ = connections_.size();
}

Network::Connection& Network::connect(Host& from, Host& to, Lane lane) {
  Connection& made =
      *connections_.emplace_back(new Connection{{.from = hosts_[from.index()],
                                                 .to = hosts_[to.index()],
                                                 .lane = lane,
                                                 .timer = Timer(scheduler_.calendar())},
                                                from,
                                                to});
  made.flow.sent = [this, &made] { finish_transfer(made); };

  std::vector<s4u::Link*> links;
  double latency = 0;
  made.flow.from->route_to(made.flow.to, links, &latency);
  made.latency = Seconds(latency);
  for (const s4u::Link* link : links) {
    made.route.push_back(&links_.at(link));
    if (made.route.back()->meter != nullptr) made.flow.shared_links.push_back(made.route.back());
  }
  made.flow.narrowest = made.narrowest();
  if (links.empty()) return made;

  for (const auto& [host, link] :
       {std::pair{&from, made.route.front()}, {&to, made.route.back()}}) {
    Nic& nic = nics_[host->index()];
    if (std::ranges::find(nic.links, link) != nic.links.end()) continue;
    nic.links.push_back(link);
    if (nic.changed_to) apply(nic);
  }
  return made;
}

void Network::wait_for_healing(Connection& connection) {
  if (std::exchange(connection.watches_partitions, true)) return;
  for (Host* end : {&connection.sender, &connection.receiver}) {
    end->on_partition([this, &connection] {
      const bool held =
          connection.flow.state == Flow::State::idle && connection.first_unsent != nullptr;
      if (held) start_transfer(connection);
    });
  }
}

void Network::start_transfer(Connection& connection) {
  if (connection.sender.parted_from(connection.receiver)) return wait_for_healing(connection);
  const Bandwidth bandwidth = connection.flow.narrowest;
  Bytes size;
  for (Parcel*& next = connection.first_unsent; next != nullptr; next = next->next) {
    if (next->lost()) next->unsent = {};
    if (size > Bytes() && size + next->unsent > bandwidth * longest_bundle) break;
    const Bytes piece = std::min(next->unsent, bandwidth * longest_piece);
    size += piece;
    next->unsent -= piece;
    if (next->unsent > Bytes()) break;
    ++connection.leaving;
  }
  flows_.start(connection.flow, size);
}

void Network::finish_transfer(Connection& connection) {
  if (const int count = std::exchange(connection.leaving, 0); count > 0) {
    scheduler_.clock(connection.flow.lane).after(connection.latency, [&connection, count] {
      deliver(connection, count);
    });
  }
  if (connection.first_unsent != nullptr) start_transfer(connection);
}

void Network::deliver(Connection& connection, int count) {
  for (; count > 0; --count) {
    const std::unique_ptr<Parcel> parcel(std::exchange(connection.oldest, connection.oldest->next));
    if (!parcel->lost()) parcel->delivered();
  }
}

void Network::set_nic(const Host& host, std::optional<Bandwidth> bandwidth) {
  nics_[host.index()].changed_to = bandwidth;
  apply(nics_[host.index()]);
}

void Network::apply(const Nic& nic) {
  bool changed = false;
  for (Link* link : nic.links) {
    const Bandwidth bandwidth = nic.changed_to.value_or(link->rated);
    if (std::exchange(link->bandwidth, bandwidth) == bandwidth) continue;
    activities_.set_bandwidth(link->simgrid, bandwidth);
    changed = true;
  }
  if (!changed) return;
  // SimGrid never lets a flow outrun the bandwidth that it started with, so flows start again.
  for (const auto& used : connections_) {
    if (std::ranges::find_first_of(used->route, nic.links) == used->route.end()) continue;
    flows_.suspend(used->flow);
    used->flow.narrowest = used->narrowest();
    flows_.resume(used->flow);
  }
}

void Network::freeze_traffic() {
  for (const auto& used : connections_) {
    if (used->flow.lane == Lane::traffic) flows_.suspend(used->flow);
  }
}

void Network::thaw_traffic() {
  for (const auto& used : connections_) flows_.resume(used->flow);
}

}  // namespace spillway
