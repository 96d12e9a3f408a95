#include "spillway/sim/cassandra/outbound.hpp"

#include <utility>

#include "spillway/sim/cassandra/node.hpp"

namespace spillway::cassandra {

Outbound::Outbound(Context& context, Process& process, NodeId owner, Counter& dropped)
    : engine_(context.engine),
      clock_(context.clock),
      host_(process.host()),
      owner_(owner),
      dropped_(dropped),
      queued_(ByteCaps::between_nodes(context.spec.release)) {
  process.on_death([this] {
    connections_.clear();
    queued_.clear();
    messages_ = 0;
  });
}

Outbound::Connection* Outbound::accept(Node& to, Bytes size) {
  if (!to.answers_peers()) return nullptr;
  Connection& connection = connection_to(to);
  if (!connection.waiting.empty() && !queued_.has_room(to.id, size)) {
    drain(connection);
    if (!queued_.has_room(to.id, size)) {
      dropped_.add();
      return nullptr;
    }
  }
  ++connection.messages;
  ++messages_;
  return &connection;
}

void Outbound::wait_for_room(Connection& connection, Waiting&& message) {
  queued_.add(connection.peer, message.size);
  connection.waiting.push_back(std::move(message));
  drain(connection);
}

void Outbound::reset(NodeId peer) {
  const Connection* lost = connections_.find(peer);
  if (lost == nullptr) return;
  messages_ -= lost->messages;
  queued_.add(peer, Bytes() - queued_.held(peer));
  connections_.erase(peer);
}

Outbound::Connection& Outbound::connection_to(Node& peer) {
  if (Connection* known = connections_.find(peer.id)) return *known;
  Connection& made = connections_.add(
      peer.id, [](const Connection& it) { return it.messages == 0; },
      [] { return std::make_unique<Connection>(); });
  made.to = &peer.host;
  made.intake = &peer.from_peers;
  return made;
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
    queued_.add(connection.peer, Bytes() - next.size);
  }
}

void Outbound::forget_one(Connection& connection) {
  SPILLWAY_CHECK(connection.messages > 0, "a message leaves its connection once");
  --connection.messages;
  --messages_;
}

}  // namespace spillway::cassandra
