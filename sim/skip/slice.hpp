#pragma once

#include <memory>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"
#include "spillway/sim/skip/skippable.hpp"
#include "spillway/sim/workload/ledger.hpp"

namespace spillway::skip {

/// What is being skipped.
struct Run {
  const Scenario& scenario;
  Engine& engine;
  Ledger& ledger;
  std::vector<std::unique_ptr<Skippable>> parts;
  Seconds timeline_interval;

  [[nodiscard]] Seconds now() const { return engine.calendar().now(); }
  [[nodiscard]] std::vector<Rate> rates_at(Seconds time) const;
  [[nodiscard]] TrafficState state() const;
  [[nodiscard]] std::vector<double> room() const;
};

/// What traffic did in some time that was simulated exactly. Slices add up, with any weights.
struct Slice {
  Seconds length;
  std::vector<SourceSample> sources;
  std::vector<double> counters;
  std::vector<double> queue_growth;
  std::vector<double> rare_paths;
  /// Each meter's load, multiplied by the length.
  std::vector<double> busy;
  std::vector<double> claimed;
  /// Of each of the ledger's accounts. The wait of a saturated source is left out, since a jump
  /// works it out from the backlog.
  std::vector<std::vector<LatencyHistogram::Share>> latencies;
  /// The expected lengths of the pauses that it accounts for.
  Seconds paused;
  Seconds longest_pause;

  /// The run's totals so far, without latencies. A slice is the difference between two.
  [[nodiscard]] static Slice snapshot(const Run& run, const TrafficState& state);

  void add(const Slice& other, double weight = 1);
  /// Joins the latencies that share a bin, which add() only lists one after the other.
  void compact();
  [[nodiscard]] LatencyHistogram histogram(std::size_t account) const;
  [[nodiscard]] double completed(std::size_t account) const;
  [[nodiscard]] double sum(double SourceSample::*count) const;
  [[nodiscard]] double messages() const {
    return sum(&SourceSample::completed) + sum(&SourceSample::failed);
  }
  [[nodiscard]] double failures() const {
    return sum(&SourceSample::failed) + sum(&SourceSample::replayed);
  }
  /// Whether it has so many pauses that no single one stands out.
  [[nodiscard]] bool has_many_pauses() const;
};

}  // namespace spillway::skip
