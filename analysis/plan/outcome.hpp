#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "spillway/analysis/runner/runner.hpp"
#include "spillway/models/core/estimate.hpp"
#include "spillway/sim/run/summary.hpp"
#include "spillway/sim/subsystem/planning.hpp"

namespace spillway::plan {

/// What the judgement of its runs means for a candidate.
struct Outcome {
  /// A run that is `too_full` was stopped undecided, because it could not be skipped.
  enum class Kind { passes, too_close, cannot_tell, too_full, misses };

  Kind kind = Kind::passes;
  std::string reason;                      ///< Unless it passes.
  std::optional<Seconds> duration_needed;  ///< If it cannot tell, and a longer run could.
  std::optional<double> disk_share;  ///< If only its disks or their upkeep miss, how full they get.
  std::string advice;                ///< Whole sentences, which name the keys to change.
  /// It lacks replicas, so whatever is busy is so with retries, and is no cause.
  bool lacks_replicas = false;
  /// It rests on so few messages that a smaller cluster might well pass.
  bool by_chance = false;

  [[nodiscard]] bool passes() const { return kind == Kind::passes; }
  [[nodiscard]] bool misses() const { return kind == Kind::misses; }
};

/// The factors by which the luck of one seed may move p99 and loss. They decide only whether a
/// candidate gets more seeds.
constexpr double p99_luck = 1.2;
constexpr double loss_luck = 2;

/// What a plan allows and asks beyond a run's own `slo`.
struct Terms {
  std::optional<Seconds> recovered_by;  ///< Until when a run that loses hosts may be degraded.
  Seconds horizon;                      ///< For how long after the run `slo.disk` must hold.
  /// Another run has shown that the backlog is bounded. Compactions that never end fill a core or a
  /// disk by themselves, so only harm to messages counts in this one.
  bool known_bounded = false;
  /// The run's limit on loss is so many times the plan's, for loss that ends by this time.
  double loss_allowance = 1;
  Seconds loss_ends_by = Seconds::infinite();
};

/// With the loosest limits on p99 and loss that any source has, which all together must then meet.
[[nodiscard]] Slo loosest_limits(Slo slo, const Scenario& scenario);

/// Whether another seed could put the run's p99 or loss over its limit.
[[nodiscard]] bool is_near_a_limit(const Summary& run);

[[nodiscard]] Outcome missed_for(const Finding& finding, const std::string& before = "");

/// Whether the fullest disk stays within `limit`, and compaction and repair keep up.
[[nodiscard]] Outcome outcome_by_disks(const Summary& run, Seconds horizon, double limit);

/// A run passes if it is held and meets its `slo`, on these terms.
[[nodiscard]] Outcome outcome_of(const Finished<Summary>& run, const Terms& terms = {});

/// Runs on several seeds pass if none is ruled out by its verdict, and the 95% intervals of p99 and
/// loss are within their limits. They are too close only if more seeds could decide.
[[nodiscard]] Outcome outcome_on_seeds(std::span<const Finished<Summary>> runs,
                                       const Terms& terms = {});

/// NaN if the run has no such figure.
using FigureOf = std::function<double(const Summary&)>;
constexpr auto p99_of = [](const Summary& run) { return run.latency.p99.value(); };
constexpr auto loss_of = [](const Summary& run) { return run.loss_fraction; };

/// Over the runs that have the figure.
[[nodiscard]] Estimate estimate_of(std::span<const Finished<Summary>> runs, const FigureOf& figure);

}  // namespace spillway::plan
