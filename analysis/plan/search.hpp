#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spillway/analysis/plan/trials.hpp"
#include "spillway/analysis/plan/uncertainty.hpp"

namespace spillway::plan {

/// What became of one candidate.
struct Examined {
  std::size_t point = 0;
  Outcome outcome;
  std::map<std::string, double> overloads;  ///< If there are any, it was not simulated.
  std::optional<Finished<Summary>> run;
  bool run_was_short = false;
  std::optional<double> p99_on_fresh_seeds;  ///< If they turned it down.
};

/// What was tried for one load.
struct Search {
  double load = 1;
  std::optional<Winner> winner;
  std::optional<Cheapest> cheapest;
  std::size_t winning_point = 0;
  Summary winning_run;       ///< On the first fresh seed.
  Seconds winning_duration;  ///< The longest that a run of the winner needed.
  /// By rising cost: every candidate up to the winner's cost, and then a few more expensive ones.
  std::vector<Examined> examined;
};

/// Goes through the candidates from the cheapest up, and stops at the first cost at which one is
/// confirmed. It skips only those that a bound or `dominance` rules out.
[[nodiscard]] Search find_cheapest(Trials& trials, double load);

/// That or, with nothing to choose, the highest load that is confirmed. With `plan.confidence` it
/// goes on, to more expensive candidates or to lower loads, until one also passes in that share of
/// draws. Without, it adds the next more expensive value of each of the winner's settings.
[[nodiscard]] Search find_answer(Trials& trials, double load, const std::vector<Factor>& factors);

}  // namespace spillway::plan
