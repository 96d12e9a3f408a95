#include "spillway/sim/storm/transport.hpp"

#include <algorithm>
#include <utility>

#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {
namespace {

// From defaults.yaml. The transfer queue holds 1,024 in 0.10.
constexpr std::size_t transfer_queue_size = 1000;
constexpr Bytes netty_batch = kibibytes(256);
constexpr Bytes netty_high_watermark = mebibytes(16);
constexpr Bytes netty_low_watermark = mebibytes(8);
// Netty 3's own default, which Storm leaves alone.
constexpr Bytes netty_3_high_watermark = kibibytes(64);
// Linux's largest socket send buffer, from net.ipv4.tcp_wmem.
constexpr Bytes socket_buffer = mebibytes(4);
// Linux's TCP_RTO_MIN and TCP_RTO_MAX. The wait doubles from one retransmission to the next.
constexpr Seconds first_retransmission = milliseconds(200);
constexpr Seconds longest_between_retransmissions = seconds(120);

ResourceId thread_in(const Worker& worker, const char* part) {
  return ResourceId{.name = worker.name(), .owner = "storm"}.with_part(part, ResourceKind::thread,
                                                                       "storm.workers");
}

}  // namespace

Transport::Transport(Worker& worker)
    : worker_(worker),
      calendar_(worker.cluster().engine().calendar()),
      writer_(worker, thread_in(worker, "transfer"), Thread::Role::transfer),
      reader_(worker, thread_in(worker, "receive")) {
  if (!worker.cluster().is_v2()) netty_.emplace(worker, thread_in(worker, "netty"));
}

void Transport::send(OwnedParcel parcel) {
  ++backlog_;
  worker_.hold(*parcel);
  queue_.push_back(std::move(parcel));
  writer_.notify([this] { pack(); });
}

void Transport::stop() {
  writer_.stop();
  if (netty_) netty_->stop();
  reader_.stop();
  writing_.clear();
  arrived_.clear();
  reading_.clear();
  senders_ = {};
  worker_.drop(queue_);
  for (auto& connection : connections_) reset(connection);
  stalled_on_ = nullptr;
  backlog_ = 0;
}

void Transport::disconnect(Worker& peer) {
  if (!worker_.up() || half_open(peer)) return;
  if (hears_nothing_from(peer.host())) {
    Connection& connection = connection_to(peer);
    connection.unanswering = &peer.host();
    connection.life.end();
    retransmit(connection, first_retransmission, worker_.cluster().spec().tcp_timeout);
  } else if (peer.index() < connections_.size()) {
    reset(connections_[peer.index()]);
  }
  pack();
}

/// A host that is back answers the next retransmission with a reset.
void Transport::retransmit(Connection& connection, Seconds wait, Seconds left) {
  connection.retransmission.set_after(std::min(wait, left), [this, &connection, wait, left] {
    if (left <= wait || !hears_nothing_from(*connection.unanswering)) return give_up_on(connection);
    retransmit(connection, std::min(2 * wait, longest_between_retransmissions), left - wait);
  });
}

void Transport::give_up_on(Connection& connection) {
  worker_.cluster().engine().slow_state().disturb();
  if (stalled_on_ == &connection) {
    stalled_on_ = nullptr;
    worker_.cluster().supervision().note(worker_, "resumed");
  }
  reset(connections_[connection.peer.index()]);
  refresh_connections();
}

void Transport::stall_on(const Connection& connection) {
  if (std::exchange(stalled_on_, &connection) == nullptr)
    worker_.cluster().supervision().note(worker_, "stalled");
}

void Transport::refresh_connections() {
  if (stalled_on_ != nullptr) return;
  for (auto& connection : connections_) {
    if (!connection || connection->unanswering == nullptr) continue;
    const Worker& peer = connection->peer;
    if (peer.up() && &peer.host() != connection->unanswering) reset(connection);
  }
  pack();
}

bool Transport::writes_in_vain() const {
  return stalled_on_ == nullptr && std::ranges::any_of(connections_, [](const auto& connection) {
           return connection && connection->unanswering != nullptr;
         });
}

bool Transport::half_open(const Worker& peer) const {
  return peer.index() < connections_.size() && connections_[peer.index()] &&
         connections_[peer.index()]->unanswering != nullptr;
}

bool Transport::hears_nothing_from(const Host& host) const {
  return worker_.host().up() && (host.silent() || host.parted_from(worker_.host()));
}

double Transport::load_towards(const Worker& peer) const {
  if (peer.index() >= connections_.size() || !connections_[peer.index()]) return 0;
  return std::min(static_cast<double>(connections_[peer.index()]->parcels_unsent) / 1024, 1.0);
}

bool Transport::full() const {
  return queue_.size() >= transfer_queue_size;
}

Transport::Connection& Transport::connection_to(Worker& peer) {
  if (connections_.size() <= peer.index()) connections_.resize(peer.index() + 1);
  std::unique_ptr<Connection>& connection = connections_[peer.index()];
  if (!connection) connection = std::make_unique<Connection>(*this, peer, calendar_);
  return *connection;
}

Seconds Transport::socket_cost(const Frame& frame) const {
  const StormCosts& costs = worker_.cluster().costs();
  return costs.network_cpu + costs.network_cpu_per_byte * frame.size;
}

/// Netty 4, in version 2, keeps what it has yet to send outside the heap, and deserialises what it
/// receives.
void Transport::give_to_netty(OwnedParcel parcel, Frame& frame) {
  if (Cluster& cluster = worker_.cluster(); cluster.is_v2()) {
    worker_.release(*parcel);
    cluster.count_records(parcel->length);
    frame.cost_to_deserialize += cluster.serialization_cost(*parcel);
  }
  frame.parcels.push_back(std::move(parcel));
}

void Transport::forget(const Frame& frame) {
  SPILLWAY_CHECK(backlog_ >= frame.parcels.size(), "a parcel leaves its transport once");
  backlog_ -= frame.parcels.size();
  Cluster& cluster = worker_.cluster();
  for (const Parcel& parcel : frame.parcels)
    cluster.is_v2() ? cluster.count_records(-parcel.length) : worker_.release(parcel);
}

void Transport::reset(std::unique_ptr<Connection>& connection) {
  if (!connection) return;
  const std::unique_ptr<Connection> lost = std::move(connection);
  std::erase(writing_, lost.get());
  to_write_.remove(lost.get());
  if (lost->filling) lost->unsent.push_back(std::move(lost->filling));
  for (const OwnedQueue<Frame>* frames : {&lost->sent, &lost->unsent, &lost->unwritten}) {
    for (Frame& frame : *frames) {
      forget(frame);
      abandon_all(frame.parcels);
    }
  }
}

/// Takes what has accumulated, as one frame for each peer. Only version 2 heeds the watermark.
void Transport::pack() {
  if (queue_.empty() || writer_.busy()) return;
  const Cluster& cluster = worker_.cluster();
  for (Bytes taken; !queue_.empty() && taken < netty_batch;) {
    Parcel& parcel = queue_.front();
    Worker& peer = parcel.to->executor->worker();
    if (!peer.up() && !half_open(peer)) {
      --backlog_;
      worker_.release(parcel);
      queue_.pop_front()->abandon();
      continue;
    }
    Connection& connection = connection_to(peer);
    if (cluster.is_v2() && !connection.writable) {
      if (connection.unanswering != nullptr) stall_on(connection);
      break;
    }
    if (!connection.filling) {
      connection.filling = std::make_unique<Frame>();
      writing_.push_back(&connection);
    }
    const Bytes size = parcel.sent + cluster.costs().tuple_header;
    taken += size;
    connection.filling->size += size;
    give_to_netty(queue_.pop_front(), *connection.filling);
  }

  Seconds cost;
  if (!netty_) {
    for (const Connection* connection : writing_) cost += socket_cost(*connection->filling);
  }
  if (!writing_.empty()) writer_.run(cost, [this] { write(); });
  senders_.release_while([this] { return !full(); });
}

void Transport::write() {
  for (Connection* connection : writing_) {
    OwnedFrame frame = std::move(connection->filling);
    netty_ ? queue_for_netty(*connection, std::move(frame))
           : put_in_socket(*connection, std::move(frame));
  }
  writing_.clear();
  write_next();
  pack();
}

/// Client.send lets a batch grow only while the channel is not writable.
void Transport::queue_for_netty(Connection& connection, OwnedFrame frame) {
  const bool joins_last = connection.unwritten_size >= netty_3_high_watermark &&
                          connection.unwritten.size() > 1 &&
                          connection.unwritten.back().size < netty_batch;
  connection.unwritten_size += frame->size;
  if (joins_last) {
    Frame& last = connection.unwritten.back();
    last.size += frame->size;
    while (!frame->parcels.empty()) last.parcels.push_back(frame->parcels.pop_front());
  } else {
    connection.unwritten.push_back(std::move(frame));
    to_write_.push_back(&connection);
  }
}

/// Netty 3 makes a system call for each frame, however many wait. The more peers there are, the
/// fewer tuples share a frame, so this thread is what stops a large topology from scaling.
void Transport::write_next() {
  if (to_write_.empty() || netty_->busy()) return;
  netty_->run(socket_cost(to_write_.front()->unwritten.front()), [this] {
    if (to_write_.empty()) return;  // Its connection was reset meanwhile.
    Connection& connection = *to_write_.front();
    to_write_.pop_front();
    connection.unwritten_size -= connection.unwritten.front().size;
    put_in_socket(connection, connection.unwritten.pop_front());
    write_next();
  });
}

void Transport::put_in_socket(Connection& connection, OwnedFrame frame) {
  connection.buffered += frame->size;
  if (connection.buffered > netty_high_watermark) connection.writable = false;
  connection.parcels_unsent += frame->parcels.size();
  connection.unsent.push_back(std::move(frame));
  transmit(connection);
}

void Transport::transmit(Connection& connection) {
  Cluster& cluster = worker_.cluster();
  // Two frames are always allowed, so that the link stays busy while a huge one is being read.
  while (!connection.unsent.empty() &&
         (connection.sent.size() < 2 || connection.on_wire < socket_buffer)) {
    const Frame& frame = connection.unsent.front();
    connection.sent.push_back(connection.unsent.pop_front());
    connection.on_wire += frame.size;
    connection.parcels_unsent -= frame.parcels.size();
    if (connection.unanswering != nullptr) continue;
    const Arrival arrival{
        &connection, connection.life.token(),
        cluster.costs().network_cpu_per_byte * frame.size + frame.cost_to_deserialize};
    cluster.engine().send(worker_.host(), connection.peer.host(), frame.size,
                          connection.life.guard([arrival] {
                            Transport& receiver = arrival.connection->peer.transport();
                            receiver.arrived_.push_back(arrival);
                            receiver.read();
                          }));
  }
}

void Transport::read() {
  if (reader_.busy() || !reading_.empty() || arrived_.empty()) return;
  std::swap(reading_, arrived_);
  Seconds cost;
  ++rounds_of_reads_;
  for (const Arrival& arrival : reading_) {
    if (!arrival.life.alive()) continue;
    cost += arrival.cost;
    // One call reads all that a socket holds.
    if (std::exchange(arrival.connection->last_read, rounds_of_reads_) != rounds_of_reads_)
      cost += worker_.cluster().costs().network_cpu;
  }
  reader_.run(cost, [this] { dispatch(); });
}

void Transport::dispatch() {
  for (const Arrival& arrival : reading_) {
    if (!arrival.life.alive()) continue;
    const OwnedFrame frame = arrival.connection->sender.hand_over(*arrival.connection);
    while (!frame->parcels.empty()) {
      Executor& receiver = *frame->parcels.front().to->executor;
      receiver.receive(frame->parcels.pop_front());
    }
  }
  reading_.clear();
  read();
}

Transport::OwnedFrame Transport::hand_over(Connection& connection) {
  OwnedFrame frame = connection.sent.pop_front();
  connection.on_wire -= frame->size;
  connection.buffered -= frame->size;
  if (connection.buffered < netty_low_watermark) connection.writable = true;
  forget(*frame);
  transmit(connection);
  if (connection.sent.empty() && connection.unwritten.empty() && !connection.filling &&
      connection.unanswering == nullptr)
    connections_[connection.peer.index()].reset();
  pack();
  return frame;
}

}  // namespace spillway::storm
