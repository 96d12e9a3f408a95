#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "spillway/analysis/plan/outcome.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/subsystem/planning.hpp"

namespace spillway::plan {

/// So many messages take a second or two. A run with fewer is not worth making smaller.
constexpr double affordable_messages = 200'000;

/// A resource that is this busy can be why a run fails. Waits are then four times the work (M/M/1).
constexpr double suspect_utilization = 0.8;

/// What a plan asks of a candidate that has passed on a new store, with its hosts crashed.
struct WorstCase {
  std::vector<AgedState> aged;
  std::size_t silent_losses = 0;  ///< So many of the last events become silent.
};

/// Some messages at each source's mean rate, with no event but the hosts that are down throughout.
struct Sample {
  double messages = 0;
  bool over_whole_schedules = false;  ///< Else the mean is that of the time that the run measures.
  Seconds of_duration;                ///< Of that run. `cut_to` fills it in.
};

/// One run of a plan. Its scenario may differ from `resolved` in being a sample, thinned or the
/// worst case, and in its `duration`, `seed`, `exact_during` and outlook.
struct Trial : LoadedScenario {
  Terms terms;
  bool stops_early = true;  ///< Once it has certainly missed.
  Seconds longest;          ///< That its duration may become.
  bool thinned = false;
  std::optional<Sample> sample;
  std::optional<WorstCase> worst_case;

  /// The same run, cut to a sample that runs to its end.
  [[nodiscard]] Trial cut_to(Sample part) const;
  /// The same recovery with fewer messages, if it has many and its subsystems allow it.
  [[nodiscard]] Trial thinned_out() const;
  /// The same run in the worst case, lengthened until that shows.
  [[nodiscard]] Trial in(const WorstCase& worst) const;
  [[nodiscard]] std::string id() const;
  /// It works once in a process.
  [[nodiscard]] Summary simulate() const;
};

/// All that another process needs to run it.
void declare(Fields& fields, Trial& trial);

/// Has runs done elsewhere, and returns when their outcomes are in the plan's store.
using Launcher = std::function<void(const std::vector<const Trial*>&)>;

/// Follows a run's counts, and tells when the run misses its `slo` whatever the rest of it brings,
/// by more than luck could explain, or is so busy that it cannot be skipped.
[[nodiscard]] GiveUp early_stop(const Scenario& scenario);

}  // namespace spillway::plan
