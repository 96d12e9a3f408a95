#include "spillway/sim/cassandra/outbound.hpp"

#include <utility>

#include "spillway/sim/cassandra/node.hpp"

namespace spillway::cassandra {
namespace {

/// The most to which Linux grows a send buffer by default (tcp_wmem).
constexpr Bytes socket_buffer = mebibytes(4);
/// internode_application_send_queue_capacity, with the reserve for one peer.
constexpr Bytes send_queue_capacity = mebibytes(4 + 128);

}  // namespace

Outbound::Outbound(Engine& engine, Process& process, Counter& dropped)
    : engine_(engine), clock_(engine.traffic_clock()), host_(process.host()), dropped_(dropped) {
  process.on_death([this] {
    connections_.clear();
    messages_ = 0;
  });
}

void Outbound::send(const Node& to, Bytes size, Seconds expires, Callback&& delivered) {
  if (!to.answers_peers()) return;
  Connection& connection = connection_to(to);
  if (connection.queued + size > send_queue_capacity && to.context.spec.version == Version::v5_0) {
    drain(connection);
    if (!connection.waiting.empty() && connection.queued + size > send_queue_capacity)
      return dropped_.add();
  }
  ++connection.messages;
  ++messages_;
  if (connection.waiting.empty() && connection.in_socket < socket_buffer &&
      expires >= clock_.now()) {
    return write_to_socket(connection, size, std::move(delivered));
  }
  connection.queued += size;
  connection.waiting.push_back({size, expires, std::move(delivered)});
  drain(connection);
}

void Outbound::reset(NodeId peer) {
  if (peer >= connections_.size() || !connections_[peer]) return;
  messages_ -= connections_[peer]->messages;
  connections_[peer].reset();
}

Outbound::Connection& Outbound::connection_to(const Node& peer) {
  if (connections_.size() <= peer.id) connections_.resize(peer.id + 1);
  std::unique_ptr<Connection>& connection = connections_[peer.id];
  // NOLINTNEXTLINE(modernize-make-unique): it cannot make an aggregate.
  if (!connection) connection = std::unique_ptr<Connection>(new Connection{peer.host});
  return *connection;
}

void Outbound::drain(Connection& connection) {
  for (; !connection.waiting.empty(); connection.waiting.pop_front()) {
    Waiting& next = connection.waiting.front();
    if (next.expires < clock_.now()) {
      dropped_.add();
      forget_one(connection);
    } else if (connection.in_socket < socket_buffer) {
      write_to_socket(connection, next.size, std::move(next.delivered));
    } else {
      break;
    }
    connection.queued -= next.size;
  }
}

void Outbound::write_to_socket(Connection& connection, Bytes size, Callback&& delivered) {
  connection.in_socket += size;
  engine_.send(host_, connection.to, size,
               connection.life.guard([this, &connection, size, delivered = std::move(delivered)] {
                 connection.in_socket -= size;
                 forget_one(connection);
                 if (!connection.waiting.empty()) drain(connection);
                 delivered();
               }));
}

void Outbound::forget_one(Connection& connection) {
  SPILLWAY_CHECK(connection.messages > 0, "a message leaves its connection once");
  --connection.messages;
  --messages_;
}

}  // namespace spillway::cassandra
