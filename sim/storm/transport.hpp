#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "spillway/sim/storm/inbox.hpp"
#include "spillway/sim/storm/thread.hpp"

namespace spillway::storm {

/// A worker's traffic with other workers: the transfer queue, the thread that packs it into socket
/// writes, a Netty connection to each peer, and the thread that reads. Before version 2, Netty's
/// thread makes the writes. Since then the transfer thread's sleeps fill them, and it stands for
/// both.
class Transport {
 public:
  explicit Transport(Worker& worker);

  /// Where a sender must wait, or null if the transfer queue has room.
  [[nodiscard]] WaitList* obstacle() { return full() ? &senders_ : nullptr; }
  void send(OwnedParcel parcel);

  /// Abandons all that is on its way out: this worker has died.
  void stop();
  /// `peer` has died. If its host resets the connection, all that is on its way there is abandoned.
  /// A host that is silent or cut off leaves the connection half-open, so that it fills.
  void disconnect(Worker& peer);
  /// Drops the half-open connections to workers that now run elsewhere. A stalled transfer thread
  /// holds the lock that this needs (WorkerTransfer.flush), so it then waits for the stall to end.
  void refresh_connections();
  /// Whether it is still writing into a half-open connection.
  [[nodiscard]] bool writes_in_vain() const;

  /// The parcels that it has taken and no peer has read yet.
  [[nodiscard]] std::size_t backlog() const { return backlog_; }
  /// Client.getLoad: the messages not yet sent to `peer`, as a share of 1,024.
  [[nodiscard]] double load_towards(const Worker& peer) const;

 private:
  /// One write to a socket.
  struct Frame : Queued {
    Parcels parcels;
    Bytes size;
    Seconds cost_to_deserialize;
  };
  using OwnedFrame = std::unique_ptr<Frame>;

  /// Frames stay here until the peer has read them, so a slow reader holds up the sender. An idle
  /// connection has no state, so one exists only while it holds something or is half-open.
  struct Connection : Pooled {
    Connection(Transport& from, Worker& to, Clock& calendar)
        : sender(from), peer(to), retransmission(calendar) {}

    Transport& sender;
    Worker& peer;
    Timer retransmission;
    const Host* unanswering = nullptr;  ///< Where it leads, if it is half-open.
    OwnedFrame filling;
    OwnedQueue<Frame> unwritten;  ///< Before version 2, they wait for Netty's thread.
    Bytes unwritten_size;
    OwnedQueue<Frame> unsent;
    OwnedQueue<Frame> sent;
    Bytes buffered;  ///< In those two.
    Bytes on_wire;
    std::size_t parcels_unsent = 0;
    bool writable = true;         ///< False from Netty's high watermark until its low one.
    std::uint64_t last_read = 0;  ///< The peer's last round of reads that had one of its frames.
    Lifetime life;
  };

  /// Stands for the oldest unread frame of a connection.
  struct Arrival {
    Connection* connection;
    LifeToken life;  ///< The connection's, which a reset destroys.
    Seconds cost;    ///< Beside that of the system call.
  };

  [[nodiscard]] bool full() const;
  [[nodiscard]] bool half_open(const Worker& peer) const;
  [[nodiscard]] bool hears_nothing_from(const Host& host) const;
  [[nodiscard]] Connection& connection_to(Worker& peer);
  [[nodiscard]] Seconds socket_cost(const Frame& frame) const;
  void give_to_netty(OwnedParcel parcel, Frame& frame);
  void forget(const Frame& frame);
  void reset(std::unique_ptr<Connection>& connection);
  void retransmit(Connection& connection, Seconds wait, Seconds left);
  void give_up_on(Connection& connection);
  void stall_on(const Connection& connection);

  void pack();
  void write();
  void queue_for_netty(Connection& connection, OwnedFrame frame);
  void write_next();
  void put_in_socket(Connection& connection, OwnedFrame frame);
  void transmit(Connection& connection);
  void read();
  void dispatch();
  [[nodiscard]] OwnedFrame hand_over(Connection& connection);

  Worker& worker_;
  Clock& calendar_;
  Parcels queue_;
  WaitList senders_;
  std::size_t backlog_ = 0;
  std::vector<std::unique_ptr<Connection>> connections_;  ///< By the peer's index.
  Thread writer_;
  const Connection* stalled_on_ = nullptr;  ///< A half-open one, for which the writer waits.
  std::vector<Connection*> writing_;
  std::optional<Thread> netty_;                                  ///< Only before version 2.
  std::list<Connection*, PoolAllocator<Connection*>> to_write_;  ///< Once for each frame.
  Thread reader_;
  std::vector<Arrival> arrived_;
  std::vector<Arrival> reading_;
  std::uint64_t rounds_of_reads_ = 0;
};

}  // namespace spillway::storm
