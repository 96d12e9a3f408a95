#pragma once

#include <deque>
#include <map>

#include "spillway/sim/cassandra/background.hpp"
#include "spillway/sim/cassandra/row.hpp"

namespace spillway::cassandra {

struct Node;

/// The writes that one node keeps for replicas that missed them, and their replay.
class Hints {
 public:
  Hints(Context& context, Node& holder);

  /// StorageProxy.shouldHint
  [[nodiscard]] bool accepts(const Node& target) const;
  /// StorageProxy.submitHint: writes one on the mutation stage, and then calls `written` if set.
  void store(NodeId target, Row& row, Callback written = {});
  /// Applies a local mutation that waited too long, which counts as a hint in progress.
  void apply_late(Row& row, Callback applied);
  /// StorageProxy.checkHintOverload
  [[nodiscard]] bool overloaded_for(NodeId target) const;
  /// A node is back. Before 3.0 that starts a replay, and since then the next sweep does.
  void notice_return();
  /// Gives up the delivery to a node that has died.
  void interrupt(NodeId target);
  /// Deletes what it holds for a node. Those hints count as replayed, and their writes as missed.
  void discard(NodeId target);

  [[nodiscard]] double written() const { return written_.value(); }
  [[nodiscard]] double replayed() const { return replayed_; }
  [[nodiscard]] double pending_for(NodeId target) const;
  [[nodiscard]] bool replaying() const { return threads_busy_ > 0; }
  /// Whether it holds hints for a node that is back, and has not yet noticed that.
  [[nodiscard]] bool about_to_replay() const { return sweep_awaited_; }

 private:
  struct Amount {
    Counter& written;
    double replayed = 0;

    [[nodiscard]] double pending() const { return written.value() - replayed; }
  };
  /// How many hints had been written when a sweep came by.
  struct Mark {
    Seconds time;
    double written;
  };
  struct Box {
    Box(NodeId id, SlowState& state)
        : target(id),
          hints{state.new_counter()},
          bytes{state.new_counter()},
          only_copies{state.new_counter()} {}

    NodeId target;
    Amount hints;
    Amount bytes;
    Amount only_copies;      ///< Hints whose row is on no replica.
    std::deque<Mark> marks;  ///< From the oldest pending hint on.
    bool too_old = false;
    int in_progress = 0;
    bool due = false;
    bool replaying = false;
    Lifetime delivery;
  };
  struct Chunk {
    double hints;
    Bytes size;
    double only_copies;
  };

  [[nodiscard]] Box& box_for(NodeId target);
  void count_in_progress(Box& box, int change);
  void sweep();
  void review_age(Box& box);
  void start_deliveries();
  /// Of each delivery thread.
  [[nodiscard]] Bandwidth rate() const;
  void send_chunk(Box& box);
  void finish_chunk(Box& box, const Chunk& chunk);
  void stop_delivery(Box& box);

  Context& context_;
  Node& holder_;
  std::map<NodeId, Box> boxes_;
  Counter& written_;
  double replayed_ = 0;
  int in_progress_ = 0;
  int threads_busy_ = 0;
  bool sweep_awaited_ = false;
  Lifetime existence_;
};

}  // namespace spillway::cassandra
