#pragma once

#include <optional>
#include <vector>

#include "spillway/analysis/plan/trials.hpp"

// A candidate must pass each stage in turn, and most fail an early, cheap one.
//
// A recovery cannot be skipped, and at a large load it would cost more than all the rest of a plan.
// So only `crash` and `silence` hold one, and it is thinned out. That leaves timers, the share that
// is lost, and how full buffers get as they were. It hides capacity, which `catch_up` tests.

namespace spillway::plan {

enum class Stage {
  sample,      ///< Of a large load, a few messages: is anything full?
  steady,      ///< The scenario's own run and events, long after the hosts were lost.
  aged,        ///< The same on the stores that it foresees, in their hardest state.
  catch_up,    ///< The extra load that clears an outage's backlog within `plan.recovery`.
  crash,       ///< The hosts crash.
  silence,     ///< They go silent, with the stores aged.
  fresh_seeds  ///< With the scenario's own values, since the seed that chose it flatters it.
};

/// A candidate at a load, and how far it has come.
struct Entrant {
  std::size_t point = 0;
  double load = 1;
  std::vector<FreeChange> changes;
  std::vector<Settings> draws{{}};  ///< It must pass in each.
  /// The multiple of the load that catches up, if the recovery is thinned. At first a rival's.
  double catch_up = 1;
  /// It only looks for a limit: it gets no loss of hosts, no longer runs and no more seeds.
  bool rough = false;
  bool patient = false;  ///< Its runs go to their end.

  Stage stage = Stage::sample;  ///< That it takes next, or at which it failed.
  Outcome outcome;
  Finished<Summary> last;     ///< If it has failed, the run that shows why.
  Summary steady;             ///< With the scenario's own values, once it has passed every stage.
  std::size_t busy_time = 0;  ///< Of `steady`: the one at which it is busiest.
  std::vector<AgedState> aged;
  std::vector<Finished<Summary>> fresh;
  double p99 = no_value;  ///< The highest of its stable runs at its own load.
  std::optional<Seconds> outage;
  double events = 0;  ///< That its runs have simulated.

  [[nodiscard]] bool passes() const { return outcome.passes(); }
  [[nodiscard]] Settings settings() const;
  /// The same candidate, rough and not yet run.
  [[nodiscard]] Entrant probe(double at_load, std::vector<Settings> in_draws = {{}}) const;
};

/// Until it fails, or has passed `last`. Returns whether it has.
bool advance(Trials& trials, Entrant& entrant, Stage last = Stage::fresh_seeds);

}  // namespace spillway::plan
