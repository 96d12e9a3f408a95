#pragma once

#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// The state of a run at one moment, as `fidelity: auto` sees it. Each subsystem adds to the lists,
/// and adds as many items each time.
struct TrafficState {
  /// The length of each queue that could grow. Nothing is skipped while one drifts. The list begins
  /// with what waits at each source, and then the messages in flight.
  std::vector<double> queues;
  /// The age of the oldest thing that a timeout is running for. A sample must outlast it.
  Seconds longest_wait;
  /// Nothing is sampled or skipped while this holds, as when a lost tuple awaits its timeout.
  bool unsettled = false;
  /// How long a message may take before it fails.
  Seconds message_timeout = Seconds::infinite();
  /// How often each branch that few messages take should have been taken since the start. A sample
  /// goes on until it holds enough of each, unless the whole run is unlikely to take it.
  std::vector<double> rare_paths;
  /// Recurring conditions that shift how traffic behaves, such as how many nodes are flushing. Each
  /// combination is a stratum, so keep levels few. Call SlowState::review when one changes.
  std::vector<int> regime;
  std::vector<Rate> rates;  ///< Of each source; zero for a closed loop.
};

/// What one subsystem shows `fidelity: auto`, from its skip.cpp. A run is skipped only if all its
/// subsystems have one of these. The defaults suit a subsystem that holds no messages.
class Skippable {
 public:
  virtual ~Skippable() = default;

  virtual void describe(TrafficState& /*state*/) {}
  /// Adds how much more traffic may add to each thing before the subsystem must act, in any unit. A
  /// jump ends when the first is used up.
  virtual void list_room(std::vector<double>& /*room*/) {}
  /// Every Counter has jumped: a memtable may now be full.
  virtual void after_jump() {}
};

}  // namespace spillway
