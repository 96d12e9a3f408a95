#pragma once

#include <list>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "spillway/sim/skip/stalls.hpp"
#include "spillway/sim/skip/window.hpp"

namespace spillway {

/// `fidelity: auto`. It lets the run go on exactly until a window has measured steady traffic. Then
/// it freezes the traffic lane and moves sources and counters on as they moved in that window,
/// until something changes. The background lane is simulated throughout.
class FastForward {
 public:
  struct Plan {
    /// How many messages a batch needs, so that every host sees a fair sample.
    double batch_messages = 0;
    /// Traffic's longest rhythm, such as a tumbling window. A batch spans whole periods of it.
    Seconds cycle;
    Seconds shortest_jump;  ///< On average.
    Seconds end_of_run;
    std::vector<Seconds> events;  ///< When each begins.
    /// Stretches of time in which nothing may be skipped.
    std::vector<std::pair<Seconds, Seconds>> exact_during;
    std::vector<Seconds> p99_limits;  ///< Of each of the ledger's accounts.
  };

  FastForward(Engine& engine, Ledger& ledger, SkippableParts parts, Plan plan);
  FastForward(const FastForward&) = delete;
  FastForward& operator=(const FastForward&) = delete;

  [[nodiscard]] Seconds skipped() const { return skipped_; }
  /// The error of what was skipped, as a share of the whole run so far.
  [[nodiscard]] SamplingError error() const;
  /// The rare paths that skips went ahead without.
  [[nodiscard]] const std::set<std::string>& unsampled() const { return unsampled_; }

 private:
  void step_at(Seconds time);
  void step();
  /// Returns whether it has changed.
  bool note_regime();
  [[nodiscard]] bool forbidden() const;
  [[nodiscard]] Seconds next_change_of_rate() const;
  [[nodiscard]] Seconds last_stop_in_step() const;

  void discard_measurements();
  void start_over();
  void simulate_on();
  void wait_for_first_batch();
  void open_window();
  void close_batch();

  /// Starts or continues a skip with a measurement that fits, if there is one.
  bool try_to_skip();
  /// Until when `measured` holds, if it does for a while.
  [[nodiscard]] std::optional<Seconds> horizon(const Measurement& measured) const;
  void skip_with(const Measurement& measured, Seconds until);
  void catch_up();
  void end_skip();

  void meet(Stall stall);
  /// Stops a skip for the first stall that it cannot pass over.
  void stop_for_stall();

  Engine& engine_;
  Ledger& ledger_;
  Clock& calendar_;
  SkippableParts parts_;
  Plan plan_;
  Timer next_step_{calendar_};
  Timer next_review_{calendar_};
  Timer next_stall_{calendar_};
  Stalls stalls_{engine_, ledger_, parts_, plan_.batch_messages};

  Regime regime_;
  Seconds regime_since_;

  Seconds exact_since_;
  std::uint64_t finished_before_ = 0;
  Seconds batch_length_;  ///< The time that `batch_messages` take.
  std::optional<Window> window_;
  std::list<Measurement> measurements_;  ///< Newest first.

  const Measurement* skipping_with_ = nullptr;
  Seconds jumped_to_;
  Seconds earliest_landing_;  ///< Where the latest jumps would end if all were the shortest.
  bool landing_ = false;      ///< The parts are hearing of a jump.
  std::vector<double> room_used_per_second_;
  Seconds skipped_;
  SamplingError error_by_time_;
  std::set<std::string> unsampled_;
};

}  // namespace spillway
