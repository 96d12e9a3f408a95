#pragma once

#include <cstddef>
#include <span>

#include "spillway/sim/engine/slow_state.hpp"

namespace spillway {
class Source;
}

namespace spillway::storm {

class Executor;

/// The totals behind one executor's row in Storm's UI.
struct ExecutorTotals {
  explicit ExecutorTotals(SlowState& state)
      : executed(&state.new_counter()),
        execute_time(&state.new_counter()),
        emitted(&state.new_counter()),
        acked(&state.new_counter()),
        failed(&state.new_counter()),
        timed_out(&state.new_counter()),
        complete_time(&state.new_counter()) {}

  Counter* executed;
  Counter* execute_time;
  Counter* emitted;
  Counter* acked;
  Counter* failed;
  Counter* timed_out;
  Counter* complete_time;
};

/// A place in the topology, which only a rebalance can take away. Parcels are addressed to a task,
/// so that its executor can be destroyed while they are on their way.
struct Task {
  std::size_t component;
  int index;
  Source* source = nullptr;  ///< A spout's, unless Kafka has no partition for it.
  Executor* executor = nullptr;
};

/// What one executor is to run.
struct Assignment {
  int index;              ///< Among its component's executors.
  std::span<Task> tasks;  ///< At least one.
  ExecutorTotals& totals;
};

}  // namespace spillway::storm
