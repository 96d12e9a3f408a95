#pragma once

#include <list>
#include <map>
#include <utility>
#include <vector>

#include "spillway/sim/cassandra/process.hpp"

namespace spillway::cassandra {

/// Writers to one partition take turns at updating it (AtomicBTreeColumns.addAllWithSizeDelta).
class PartitionLocks {
 public:
  PartitionLocks(Context& context, Host& host, Process& process);

  /// Computes `parallel`, and then `serial` while no other writer of the partition does.
  template <class Done>
  void update(std::uint64_t partition, Seconds parallel, Seconds serial, Done done) {
    // Nearly every writer is alone, and then one job does for both parts.
    if (!enter(partition) && serial > Seconds())
      return update_in_turn(partition, parallel, {serial, std::move(done)});
    process_.compute(parallel + serial, [this, partition, done = std::move(done)]() mutable {
      leave(partition);
      done();
    });
  }

 private:
  struct Turn {
    Seconds work;
    Callback done;
  };
  using Turns = std::list<Turn, PoolAllocator<Turn>>;

  /// Returns whether the writer is alone in the partition.
  [[nodiscard]] bool enter(std::uint64_t partition);
  void update_in_turn(std::uint64_t partition, Seconds parallel, Turn&& turn);
  void queue(std::uint64_t partition, Turn turn);
  void take_turn(std::uint64_t partition);
  void leave(std::uint64_t partition);

  Process& process_;
  std::vector<std::uint64_t> being_written_;  ///< Once for each writer, and so for each thread.
  /// Of the partitions whose writers have met. The first turn holds the lock.
  std::map<std::uint64_t, Turns, std::less<>, PoolAllocator<std::pair<const std::uint64_t, Turns>>>
      turns_;
  Meter& meter_;
  std::uint64_t metered_ = 0;  ///< The meter follows the partition with the longest queue.
};

}  // namespace spillway::cassandra
