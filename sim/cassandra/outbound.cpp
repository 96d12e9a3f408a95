#include "spillway/sim/cassandra/outbound.hpp"

#include <utility>

#include "spillway/sim/cassandra/node.hpp"

namespace spillway::cassandra {
namespace {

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

Outbound::Connection* Outbound::accept(const Node& to, Bytes size) {
  if (!to.answers_peers()) return nullptr;
  Connection& connection = connection_to(to);
  if (connection.queued + size > send_queue_capacity && to.context.spec.version == Version::v5_0) {
    drain(connection);
    if (!connection.waiting.empty() && connection.queued + size > send_queue_capacity) {
      dropped_.add();
      return nullptr;
    }
  }
  ++connection.messages;
  ++messages_;
  return &connection;
}

void Outbound::wait_for_room(Connection& connection, Waiting&& message) {
  connection.queued += message.size;
  connection.waiting.push_back(std::move(message));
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
    } else if (connection.has_room()) {
      write_to_socket(connection, next.size, std::move(next.delivered));
    } else {
      break;
    }
    connection.queued -= next.size;
  }
}

void Outbound::forget_one(Connection& connection) {
  SPILLWAY_CHECK(connection.messages > 0, "a message leaves its connection once");
  --connection.messages;
  --messages_;
}

}  // namespace spillway::cassandra
