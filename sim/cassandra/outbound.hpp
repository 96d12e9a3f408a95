#pragma once

#include <list>
#include <utility>

#include "spillway/sim/cassandra/intake.hpp"
#include "spillway/sim/engine/by_peer.hpp"

namespace spillway::cassandra {

struct Node;

/// A node's connections to its peers (OutboundTcpConnection). Messages wait for room in the socket,
/// and are dropped if they expire first or, since 4.0, if too much is waiting. The socket fills
/// while the peer's Intake does not read it.
class Outbound {
 public:
  Outbound(Context& context, Process& process, NodeId owner, Counter& dropped);

  /// The peer must release the message from its Intake once it has dealt with it.
  template <class Delivered>
  void send(Node& to, Bytes size, Seconds expires, Delivered delivered) {
    Connection* connection = accept(to, size);
    if (connection == nullptr) return;
    if (connection->waiting.empty() && connection->has_room() && expires >= clock_.now())
      return write_to_socket(*connection, size, std::move(delivered));
    wait_for_room(*connection, {size, expires, std::move(delivered)});
  }
  [[nodiscard]] std::size_t unacknowledged() const { return messages_; }
  /// The peer has died, taking the messages on their way to it.
  void reset(NodeId peer);

 private:
  struct Waiting {
    Bytes size;
    Seconds expires;
    Callback delivered;
  };
  struct Connection : ForPeer<Connection> {
    Host* to = nullptr;
    Intake* intake = nullptr;
    Bytes in_socket;
    std::size_t messages = 0;
    std::list<Waiting, PoolAllocator<Waiting>> waiting;
    Lifetime life;

    /// In the most to which Linux grows a send buffer by default (tcp_wmem).
    [[nodiscard]] bool has_room() const { return in_socket < mebibytes(4); }
  };

  [[nodiscard]] Connection& connection_to(Node& peer);
  /// Counts a message in. Null if it is dropped at once.
  [[nodiscard]] Connection* accept(Node& to, Bytes size);
  void wait_for_room(Connection& connection, Waiting&& message);
  void drain(Connection& connection);
  template <class Delivered>
  void write_to_socket(Connection& connection, Bytes size, Delivered delivered) {
    connection.in_socket += size;
    auto read = [this, &connection, size, delivered = std::move(delivered)]() mutable {
      connection.in_socket -= size;
      forget_one(connection);
      if (!connection.waiting.empty()) drain(connection);
      delivered();
    };
    auto arrive = [this, &connection, size, read = std::move(read)]() mutable {
      connection.intake->admit(owner_, size, connection.life.guard(std::move(read)));
    };
    engine_.send(host_, *connection.to, size, connection.life.guard(std::move(arrive)));
  }
  void forget_one(Connection& connection);

  Engine& engine_;
  const Clock& clock_;
  Host& host_;
  NodeId owner_;
  Counter& dropped_;
  ByteAccount queued_;
  ByPeer<Connection> connections_{engine_.host_count()};
  std::size_t messages_ = 0;
};

}  // namespace spillway::cassandra
