#pragma once

#include <deque>
#include <string_view>
#include <utility>

#include "spillway/sim/engine/clock.hpp"

namespace spillway {

/// A total that traffic adds to: events, bytes or seconds. Across a skip it grows in step with the
/// messages skipped, as it did while they were simulated.
class Counter {
 public:
  void add(double amount = 1) { value_ += amount; }
  [[nodiscard]] double value() const { return value_; }

 private:
  double value_ = 0;
};

/// A brief stop of one part that recurs with load, such as a garbage collection.
struct Pause {
  std::string_view kind;  ///< Pauses of one kind and length do much the same to traffic.
  Seconds expected;
  /// One of these two is called, unless `count` has been cancelled. This stops the part, for as
  /// long as the token is alive.
  Function<LifeToken()> simulate;
  /// This only counts it, because a skip has allowed for what it does to traffic.
  Callback count;
};

/// The run's counters, and the news that the background lane gives `fidelity: auto`. Under `exact`
/// nobody listens.
class SlowState {
 public:
  /// A counter that lives as long as the run. Totals of the background lane are plain numbers.
  [[nodiscard]] Counter& new_counter() { return counters_.emplace_back(); }
  [[nodiscard]] std::deque<Counter>& counters() { return counters_; }

  /// A skip moves counters in jumps. This makes one up to the present.
  void catch_up() { listener_.catch_up(); }
  /// Says that a recurring condition may have changed, as when a flush starts or ends.
  void review() { listener_.review(); }
  /// Ends any skip and discards what was measured. Call it before the background lane changes how
  /// traffic behaves: a host is marked dead, writes block, a stream is split.
  void disturb() { listener_.disturb(); }
  /// Says that one is due. Outside a skip it is simulated at once.
  void pause(Pause due) { listener_.pause(std::move(due)); }

  struct Listener {
    Callback catch_up = [] {};
    Callback review = [] {};
    Callback disturb = [] {};
    Function<void(Pause)> pause = [](const Pause& due) { (void)due.simulate(); };
  };
  void listen(Listener listener) { listener_ = std::move(listener); }

 private:
  std::deque<Counter> counters_;
  Listener listener_;
};

}  // namespace spillway
