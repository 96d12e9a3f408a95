#include "spillway/sim/cassandra/partition_locks.hpp"

#include <algorithm>
#include <utility>

#include "spillway/sim/cassandra/stage.hpp"

namespace spillway::cassandra {

PartitionLocks::PartitionLocks(Context& context, Host& host, Process& process)
    : process_(process),
      meter_(
          context.engine.new_meter(part_of_node(host, "hottest-partition", ResourceKind::thread))) {
  process.on_death([this] {
    being_written_.clear();
    turns_.clear();
    meter_.set_in_use(0);
  });
}

bool PartitionLocks::enter(std::uint64_t partition) {
  const bool alone = std::ranges::find(being_written_, partition) == being_written_.end();
  being_written_.push_back(partition);
  return alone;
}

void PartitionLocks::update_in_turn(std::uint64_t partition, Seconds parallel, Turn&& turn) {
  process_.compute(parallel, [this, partition, turn = std::move(turn)]() mutable {
    queue(partition, std::move(turn));
  });
}

void PartitionLocks::queue(std::uint64_t partition, Turn turn) {
  Turns& turns = turns_[partition];
  turns.push_back(std::move(turn));
  const auto metered = turns_.find(metered_);
  if (metered == turns_.end() || turns.size() > metered->second.size()) metered_ = partition;
  if (metered_ == partition) meter_.set_in_use(1);
  if (turns.size() == 1) take_turn(partition);
}

void PartitionLocks::take_turn(std::uint64_t partition) {
  Turns& turns = turns_.at(partition);
  process_.compute(turns.front().work, [this, partition, &turns] {
    const Callback done = std::move(turns.front().done);
    turns.pop_front();
    if (!turns.empty()) {
      take_turn(partition);
    } else {
      turns_.erase(partition);
      if (metered_ == partition) meter_.set_in_use(0);
    }
    leave(partition);
    done();
  });
}

void PartitionLocks::leave(std::uint64_t partition) {
  const auto writer = std::ranges::find(being_written_, partition);
  SPILLWAY_CHECK(writer != being_written_.end(), "a writer leaves its partition once");
  *writer = being_written_.back();
  being_written_.pop_back();
}

}  // namespace spillway::cassandra
