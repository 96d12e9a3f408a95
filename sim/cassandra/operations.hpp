#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "spillway/sim/cassandra/operation_results.hpp"
#include "spillway/sim/cassandra/streaming.hpp"
#include "spillway/sim/scenario/event.hpp"

namespace spillway::cassandra {

/// What an operator does to a ring: restarts, adds and removes nodes. Cassandra lets one node move
/// at a time, so each waits its turn, in the order they were asked for.
class Operations {
 public:
  explicit Operations(Cluster& cluster);

  /// Calls `done` when the last of the event's nodes is through. `event` must outlive the run.
  void request(const Event& event, Callback done);
  [[nodiscard]] std::vector<OperationResults> results() const;

 private:
  struct Turn {
    const Event* event = nullptr;
    NodeId node = 0;
    Callback done;  ///< Set in the last turn of an event.
  };

  [[nodiscard]] Node& subject() const { return cluster_.node(turns_.front().node); }
  /// Looks every second, as an operator's script does.
  void once(Function<bool()> holds, Callback then);
  void begin_turn();
  void end_turn();

  void drain();
  void start_again();
  void join();
  void leave();
  void stream(std::optional<NodeId> dead);
  void hand_over_ranges();

  Cluster& cluster_;
  const CassandraSpec& spec_;
  Clock& calendar_;
  std::deque<Turn> turns_;
  std::unique_ptr<Streaming> streaming_;
  std::vector<OperationResults> log_;
};

}  // namespace spillway::cassandra
