#pragma once

#include <map>
#include <string>

#include "spillway/analysis/plan/sensitivity_result.hpp"
#include "spillway/analysis/plan/trials.hpp"

// A plan finds the cheapest candidate that meets the objective, with as few runs as it can.
//
// The Question lists the candidates and prices them. The search takes them from the cheapest up,
// and rules out on paper those that the utilisation law (bounds) or an earlier run (dominance)
// shows to be overloaded. Trials runs the others: on one seed, then in the worst case, with aged
// stores and silent losses, and then on fresh seeds, since the seed that chose a candidate flatters
// it. Each run's verdict becomes an Outcome. With `plan.confidence`, Odds also runs the draws of
// the uncertain inputs that the Surrogate expects to be hardest.
//
// The planner names no system. What it needs to know of each comes through sim/subsystem.

namespace spillway::plan {

struct Plan {
  PlanResult result;
  std::map<std::string, std::string> winners;  ///< Runnable scenarios, by file name.
  bool has_every_answer = true;
};

[[nodiscard]] Plan make_plan(Trials& trials);
/// On this machine's cores, with no store.
[[nodiscard]] Plan make_plan(const Question& question);

/// The name under which each level's winner is kept.
[[nodiscard]] std::vector<std::string> scenario_files(const Question& question);

/// Runs each uncertain input at both ends of its range, on the cheapest plan or, without
/// `plan.choose`, on the present cluster.
[[nodiscard]] SensitivityResult find_sensitivity(Trials& trials);

}  // namespace spillway::plan
