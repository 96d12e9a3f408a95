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

/// What a plan asks of a candidate that has passed on a new store, with its hosts crashed.
struct WorstCase {
  std::vector<AgedState> aged;
  std::size_t silent_losses = 0;  ///< So many of the last events become silent.
};

/// One run of a plan. Its scenario may differ from `resolved` in being shortened, in being the
/// worst case, and in its `duration`, `seed`, `exact_during` and outlook.
struct Trial : LoadedScenario {
  bool is_short = false;
  bool stops_early = true;  ///< Once it has certainly missed.
  Seconds longest;          ///< That its duration may become.
  std::optional<WorstCase> worst_case;

  /// The same run in the worst case, lengthened until that shows.
  [[nodiscard]] Trial in(const WorstCase& worst) const;
  /// The plan's terms, as they apply to this run.
  [[nodiscard]] Terms on(Terms terms) const;
  [[nodiscard]] std::string id() const;
  /// It works once in a process.
  [[nodiscard]] Summary simulate() const;
};

/// All that another process needs to run it.
void declare(Fields& fields, Trial& trial);

/// Has runs done elsewhere, and returns when their outcomes are in the plan's store.
using Launcher = std::function<void(const std::vector<const Trial*>&)>;

/// Follows a run's counts, and tells when the run misses its `slo` whatever the rest of it brings,
/// by more than luck could explain.
[[nodiscard]] GiveUp early_stop(const Scenario& scenario);

/// The scenario, cut to the least that shows whether it keeps up and what its p99 is. There is none
/// if it changes as it goes, other than by losing hosts for good, or is not much longer than that.
[[nodiscard]] std::optional<Scenario> shortened(Scenario scenario, const Slo& slo);

}  // namespace spillway::plan
