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
    locks_.clear();
    meter_.set_in_use(0);
  });
}

void PartitionLocks::update(std::uint64_t partition, Seconds parallel, Seconds serial,
                            Callback&& done) {
  if (serial <= Seconds()) return process_.compute(parallel, std::move(done));

  // Nearly every writer is alone, and then one activity does for both parts.
  Lock* lock = find(partition);
  if (lock == nullptr) lock = &locks_.emplace_back(Lock{partition});
  if (++lock->writers == 1) {
    return process_.compute(parallel + serial, [this, partition, done = std::move(done)] {
      leave(partition);
      done();
    });
  }
  process_.compute(parallel, [this, partition, turn = Turn{serial, std::move(done)}]() mutable {
    queue(partition, std::move(turn));
  });
}

PartitionLocks::Lock* PartitionLocks::find(std::uint64_t partition) {
  const auto found = std::ranges::find(locks_, partition, &Lock::partition);
  return found == locks_.end() ? nullptr : &*found;
}

void PartitionLocks::queue(std::uint64_t partition, Turn turn) {
  auto& turns = find(partition)->turns;
  turns.push_back(std::move(turn));
  const Lock* metered = find(metered_);
  if (metered == nullptr || turns.size() > metered->turns.size()) metered_ = partition;
  if (metered_ == partition) meter_.set_in_use(1);
  if (turns.size() == 1) take_turn(partition);
}

void PartitionLocks::take_turn(std::uint64_t partition) {
  process_.compute(find(partition)->turns.front().work, [this, partition] {
    auto& turns = find(partition)->turns;
    const Callback done = std::move(turns.front().done);
    turns.pop_front();
    if (!turns.empty()) {
      take_turn(partition);
    } else if (metered_ == partition) {
      meter_.set_in_use(0);
    }
    leave(partition);
    done();
  });
}

void PartitionLocks::leave(std::uint64_t partition) {
  Lock* lock = find(partition);
  SPILLWAY_CHECK(lock != nullptr, "a writer leaves its partition once");
  if (--lock->writers > 0) return;
  if (lock != &locks_.back()) *lock = std::move(locks_.back());
  locks_.pop_back();
}

}  // namespace spillway::cassandra
