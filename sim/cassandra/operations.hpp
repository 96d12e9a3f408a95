#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "spillway/sim/cassandra/repair.hpp"
#include "spillway/sim/scenario/event.hpp"

namespace spillway::cassandra {

/// What an operator does to a ring: restarts, adds, removes, replaces and repairs nodes. Cassandra
/// lets one node move at a time, so each waits its turn, in the order they were asked for.
class Operations {
 public:
  explicit Operations(Cluster& cluster);

  /// Calls `done` when the last of the event's nodes is through. `event` must outlive the run.
  void request(const Event& event, Callback done);
  [[nodiscard]] std::vector<OperationResults> results() const;
  /// Sets each node's `ownership_to_come`.
  void foresee_ownership() const;

 private:
  struct Turn {
    const Event* event = nullptr;
    NodeId node = 0;
    Callback done;  ///< Set in the last turn of an event.
  };

  [[nodiscard]] Node& subject() const { return cluster_.node(turns_.front().node); }
  [[nodiscard]] NodeId node_on(const std::string& host) const;
  [[nodiscard]] NodeId replaced_in(const Turn& turn) const;
  void begin_turn();
  void end_turn();

  void drain();
  void start_again();
  void join();
  void leave();
  void take_over(NodeId dead);
  void repair();
  void stream(std::optional<NodeId> dead);
  void hand_over_ranges();

  Cluster& cluster_;
  const CassandraSpec& spec_;
  Clock& calendar_;
  std::deque<Turn> turns_;
  std::unique_ptr<Streaming> streaming_;
  std::unique_ptr<Repair> repair_;
  std::vector<OperationResults> log_;
};

}  // namespace spillway::cassandra
