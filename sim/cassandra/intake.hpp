#pragma once

#include <cstdint>
#include <list>
#include <utility>

#include "spillway/sim/cassandra/process.hpp"

namespace spillway::cassandra {

/// The bytes that messages may hold in a node's queues (ResourceLimits). Each connection has some
/// of its own, and takes more from a reserve that all share.
struct ByteCaps {
  Bytes own = Bytes::infinite();
  Bytes reserve_of_one;
  Bytes reserve_of_all;

  [[nodiscard]] static ByteCaps from_clients(Release release, Bytes heap);
  /// The same for sending and for receiving.
  [[nodiscard]] static ByteCaps between_nodes(Release release);
};

/// What each of a node's connections, which are numbered, holds under its caps.
class ByteAccount {
 public:
  explicit ByteAccount(const ByteCaps& caps) : caps_(caps) {}

  /// A connection that holds nothing has room for any message.
  [[nodiscard]] bool has_room(std::size_t connection, Bytes size) const {
    return held(connection) + size <= caps_.own || reserve_has_room(connection, size);
  }
  void add(std::size_t connection, Bytes change) {
    if (caps_.own == Bytes::infinite()) return;
    if (connection >= held_.size()) held_.resize(connection + 1);
    reserved_ -= over_own(held_[connection]);
    reserved_ += over_own(held_[connection] += change);
  }
  [[nodiscard]] Bytes held(std::size_t connection) const {
    return connection < held_.size() ? held_[connection] : Bytes();
  }
  void clear() {
    held_.clear();
    reserved_ = {};
  }

 private:
  [[nodiscard]] Bytes over_own(Bytes held) const { return std::max(held - caps_.own, Bytes()); }
  [[nodiscard]] bool reserve_has_room(std::size_t connection, Bytes size) const;

  ByteCaps caps_;
  PooledVector<Bytes> held_;
  Bytes reserved_;
};

/// The messages that a node has read from its sockets and not yet dealt with. At a cap it stops
/// reading, so that the sender's messages wait outside its heap (AbstractMessageHandler).
class Intake {
 public:
  Intake(Process& process, const ByteCaps& caps);

  /// Calls `read` once there is room. Unless it is cancelled by then, release() must follow.
  template <class Read>
  void admit(std::size_t connection, Bytes size, Read read) {
    if (!sockets_.empty() || !account_.has_room(connection, size))
      return hold_back(connection, {size, std::move(read)});
    account_.add(connection, size);
    read();
  }
  void release(std::size_t connection, Bytes size) {
    account_.add(connection, Bytes() - size);
    if (!sockets_.empty()) read_sockets();
  }
  [[nodiscard]] std::size_t held_back() const;

 private:
  struct Unread {
    Bytes size;
    Callback read;
  };
  struct Socket {
    std::size_t connection;
    std::list<Unread, PoolAllocator<Unread>> messages;
  };

  void hold_back(std::size_t connection, Unread&& message);
  void read_sockets();

  ByteAccount account_;
  std::list<Socket, PoolAllocator<Socket>> sockets_;  ///< Those with messages, in their turns.
  bool reading_ = false;
};

}  // namespace spillway::cassandra
