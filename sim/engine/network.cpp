#include "spillway/sim/engine/network.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace spillway {
namespace {

/// Assumed: how long one connection may hold a port, or its queued messages leave as one. It is
/// four packets at 1 Gbps. Longer turns hold quiet connections up more than fair sharing would.
constexpr Seconds longest_turn = microseconds(50);

}  // namespace

/// What a connection needs only once a message has had to wait.
struct Network::Queue {
  struct Waiting {
    std::unique_ptr<Transfer> transfer;
    bool lasting;
  };

  Timer next_turn;
  Flow flow;
  std::list<Waiting, PoolAllocator<Waiting>> waiting;
  int leaving = 0;  ///< How many of them the present piece of the flow completes.
  bool watches_partitions = false;
};

struct Network::Connection : ForPeer<Connection> {
  Connection(Host& from, Lane its_lane) : sender(from), lane(its_lane) {}

  /// SimGrid has no route for it, so it is never a flow.
  [[nodiscard]] bool from_outside() const { return &sender == receiver; }

  Path path;
  Bytes turn;    ///< The most that it may book in a turn. Zero if it has only flows.
  Bytes booked;  ///< In its present turn.
  Seconds turn_began_at;
  Seconds turn_ends_at;  ///< When what it booked as the turn began will have left.
  Seconds free_at;       ///< When all that it has booked will have left.
  Host& sender;
  Host* receiver = nullptr;
  Lane lane;
  bool queuing = false;
  std::unique_ptr<Queue> queue;
};

Network::Network(Activities& activities, Scheduler& scheduler, const Platform& platform,
                 std::vector<s4u::Host*> hosts, Crossings& crossings,
                 const Routes::NewMeter& new_meter)
    : activities_(activities),
      scheduler_(scheduler),
      traffic_(scheduler.clock(Lane::traffic)),
      flows_(activities, scheduler),
      routes_(activities, platform, std::move(hosts), crossings, new_meter,
              [this](const std::vector<Link*>& changed) { route_again(changed); }) {
  while (connections_.size() < 2 * routes_.hosts()) connections_.emplace_back(routes_.hosts());
}

Network::~Network() = default;

void Network::send(Host& from, Host& to, Transfer& transfer, Lane lane) {
  if (&from == &to) return deliver_at_once(transfer, lane);
  Connection& used = connection(from, to, lane);
  if (!fits_in_turn(used, transfer.unsent_)) return enqueue(used, transfer);
  transfer.arrive(traffic_, book(used, transfer.unsent_) + used.path.latency);
}

void Network::take_in(Host& to, Transfer& transfer) {
  enqueue(connection(to, to, Lane::traffic), transfer);
}

[[gnu::noinline]] void Network::deliver_at_once(Transfer& transfer, Lane lane) {
  Clock& clock = scheduler_.clock(lane);
  transfer.arrive(clock, clock.now());
}

bool Network::send_in_time(Host& from, Host& to, Bytes size, Seconds deadline) {
  if (&from == &to || !from.up() || !to.up()) return false;
  Connection& used = connection(from, to, Lane::traffic);
  Seconds start = later_of(traffic_.now(), used.free_at);
  for (const Link* link : used.path.shared_links) {
    if (link->flows > 0) return false;
    start = later_of(start, link->free_at());
  }
  if (!fits_in_turn(used, size)) return false;
  if (start + size / used.path.narrowest + used.path.latency >= deadline) return false;
  book(used, size);
  return true;
}

bool Network::fits_in_turn(const Connection& connection, Bytes size) const {
  const Bytes booked = connection.turn_ends_at > traffic_.now() ? connection.booked : Bytes();
  return booked + size < connection.turn && !connection.queuing &&
         !connection.sender.parted_from(*connection.receiver);
}

/// Returns when the bytes will have left.
Seconds Network::book(Connection& connection, Bytes size) {
  const Seconds now = traffic_.now();
  if (connection.turn_ends_at <= now) {
    connection.turn_began_at = now;
    connection.booked = {};
  }
  connection.booked += size;
  if (connection.path.crossed != nullptr) connection.path.crossed->add(size.value());
  const Seconds free_at = later_of(connection.free_at, now);
  Seconds left = free_at + size / connection.path.narrowest;
  for (Link* link : connection.path.shared_links)
    left = later_of(left, link->book(size, now, free_at));
  if (connection.turn_began_at == now) connection.turn_ends_at = left;
  return connection.free_at = left;
}

[[gnu::noinline]] void Network::enqueue(Connection& connection, Transfer& transfer) {
  if (!connection.queue) {
    // NOLINTNEXTLINE(modernize-make-unique): it cannot make an aggregate.
    connection.queue = std::unique_ptr<Queue>(new Queue{
        Timer(traffic_),
        {connection.path, routes_.in_simgrid(connection.sender),
         routes_.in_simgrid(*connection.receiver), connection.lane, Timer(scheduler_.calendar()),
         [this, &connection] { finish_flow(connection); }}});
  }
  const bool lasting = !connection.from_outside() &&
                       (connection.turn == Bytes() ||
                        transfer.unsent_ > connection.path.narrowest * piece_of_a_flow);
  connection.queue->waiting.push_back({std::unique_ptr<Transfer>(&transfer), lasting});
  if (!std::exchange(connection.queuing, true)) send_next(connection);
}

void Network::send_next(Connection& connection) {
  Queue& queue = *connection.queue;
  for (; !queue.waiting.empty(); take_turn(connection)) {
    if (connection.sender.parted_from(*connection.receiver)) return wait_for_healing(connection);
    const bool lasting = queue.waiting.front().lasting;
    const Seconds next = lasting ? connection.free_at : connection.turn_ends_at;
    if (next > traffic_.now())
      return queue.next_turn.set(next, [this, &connection] { send_next(connection); });
    if (lasting) return start_flow(connection);
  }
  connection.queuing = false;
}

void Network::wait_for_healing(Connection& connection) {
  if (std::exchange(connection.queue->watches_partitions, true)) return;
  for (Host* end : {&connection.sender, connection.receiver}) {
    end->on_partition([this, &connection] {
      const Queue& queue = *connection.queue;
      if (queue.flow.state == Flow::State::idle && !queue.next_turn.pending())
        send_next(connection);
    });
  }
}

void Network::take_turn(Connection& connection) {
  auto& waiting = connection.queue->waiting;
  for (Bytes room = connection.turn;
       room > Bytes() && !waiting.empty() && !waiting.front().lasting;) {
    Transfer& next = *waiting.front().transfer;
    if (next.lost()) next.unsent_ = {};
    const Bytes piece = std::min(next.unsent_, room);
    const Seconds left = book(connection, piece);
    room -= piece;
    next.unsent_ -= piece;
    if (next.unsent_ > Bytes()) return;
    waiting.front().transfer.release()->arrive(traffic_, left + connection.path.latency);
    waiting.pop_front();
  }
}

void Network::start_flow(Connection& connection) {
  Queue& queue = *connection.queue;
  const Bandwidth bandwidth = connection.path.narrowest;
  const Bytes largest_piece = flows_.piece_on(connection.path);
  Bytes size;
  for (const auto& [next, lasting] : queue.waiting) {
    if (next->lost()) next->unsent_ = {};
    if (size > Bytes() && size + next->unsent_ > bandwidth * longest_turn) break;
    const Bytes piece = std::min(next->unsent_, largest_piece);
    size += piece;
    next->unsent_ -= piece;
    if (next->unsent_ > Bytes()) break;
    ++queue.leaving;
  }
  flows_.start(queue.flow, size);
}

void Network::finish_flow(Connection& connection) {
  if (connection.path.crossed != nullptr)
    connection.path.crossed->add(connection.queue->flow.size.value());
  Clock& clock = scheduler_.clock(connection.lane);
  for (Queue& queue = *connection.queue; queue.leaving > 0; --queue.leaving) {
    queue.waiting.front().transfer.release()->arrive(clock, clock.now() + connection.path.latency);
    queue.waiting.pop_front();
  }
  send_next(connection);
}

ByPeer<Network::Connection>& Network::connections_from(const Host& host, Lane lane) {
  return connections_[host.index() * 2 + static_cast<std::size_t>(lane)];
}

Network::Connection& Network::connection(Host& from, Host& to, Lane lane) {
  Connection* known = connections_from(from, lane).find(to.index());
  return known != nullptr ? *known : connect(from, to, lane);
}

[[gnu::noinline, gnu::flatten]] Network::Connection& Network::connect(Host& from, Host& to,
                                                                      Lane lane) {
  const auto is_idle = [this](const Connection& it) {
    return !it.queuing && it.free_at <= traffic_.now() &&
           !(it.queue && it.queue->watches_partitions);
  };
  Connection& made = connections_from(from, lane).add(to.index(), is_idle, [&] {
    return std::make_unique<Connection>(from, lane);
  });
  made.receiver = &to;
  made.queue.reset();
  route(made);
  return made;
}

void Network::route(Connection& connection) {
  routes_.find(connection.sender, *connection.receiver, connection.lane, connection.path);
  const bool uses_ports =
      connection.from_outside() || (connection.lane == Lane::traffic && activities_.optional());
  connection.turn = uses_ports ? connection.path.narrowest * longest_turn : Bytes();
}

/// SimGrid never lets a flow outrun the bandwidth that it started with, so flows start again.
void Network::route_again(const std::vector<Link*>& changed) {
  const bool shared = std::ranges::all_of(changed, &Link::meter);
  for (ByPeer<Connection>& of_host : connections_) {
    of_host.for_each([&](Connection& used) {
      const auto& known = used.path.shared_links;
      if (shared && std::ranges::find_first_of(known, changed) == known.end()) return;
      if (used.queue) flows_.suspend(used.queue->flow);
      route(used);
      if (used.queue) flows_.resume(used.queue->flow);
    });
  }
}

void Network::freeze_traffic() {
  for (ByPeer<Connection>& of_host : connections_) {
    of_host.for_each([this](Connection& used) {
      if (used.queuing && used.lane == Lane::traffic) flows_.suspend(used.queue->flow);
    });
  }
}

void Network::thaw_traffic() {
  for (ByPeer<Connection>& of_host : connections_) {
    of_host.for_each([this](Connection& used) {
      if (used.queuing) flows_.resume(used.queue->flow);
    });
  }
}

}  // namespace spillway
