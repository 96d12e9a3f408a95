#pragma once

#include <optional>
#include <vector>

#include "spillway/analysis/plan/draws.hpp"
#include "spillway/analysis/plan/stages.hpp"

// How far one cluster goes. A cluster that fails at one load is taken to fail at all above it.

namespace spillway::plan {

struct Climb {
  std::optional<Entrant> passed;  ///< At the highest load, through every stage.
  std::optional<Entrant> failed;  ///< At the lowest load that was seen to fail.
  std::vector<CurvePoint> curve;
};

/// Finds the highest load to within 3%, from `start`'s load, and never above `most`.
[[nodiscard]] Climb find_highest_load(Trials& trials, const Entrant& start, double most);

/// Adds lighter loads to the curve, and says what breaks first, second and third.
void describe_limits(Trials& trials, const Climb& climb, Level& level);

/// Whether a candidate may be run again for a figure that does not decide the winner, when `spent`
/// events have gone on that figure.
[[nodiscard]] bool can_afford_a_probe(const Question& question, const Entrant& entrant,
                                      double spent = 0);

/// How much more load a winner was seen to hold, in a few runs.
[[nodiscard]] double find_headroom(Trials& trials, const Entrant& winner);

/// The share of draws in which a cluster that falls short of `plan.confidence` was seen to pass. It
/// is known to pass at the severity `passed`.
[[nodiscard]] double find_confidence(Trials& trials, const Entrant& entrant, const Draws& draws,
                                     const std::vector<double>& shares, double passed);

/// Until today's load has grown to that multiple, by the share `growth` a month.
[[nodiscard]] double months_until(double load, double growth);

}  // namespace spillway::plan
