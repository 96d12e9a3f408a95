#pragma once

#include "spillway/sim/judge/evidence.hpp"
#include "spillway/sim/judge/verdict.hpp"

// The judge says whether a run held its load, from the evidence alone.
//
// It knows of messages, meters and events, and of no system. From those it finds loss, outages and
// overload. Every question of growth or room is put to a Trend, at one error rate, and a run that
// shows neither is inconclusive. Each part of the simulation has an Examiner among the evidence,
// which is asked for the cause of each harm and then for findings of its own. Each finding carries
// a verdict, and the worst is the run's. Findings are data, and sim/wording puts them into words.

namespace spillway::judge {

struct Judgement {
  RunVerdict verdict = RunVerdict::held;
  bool stable = true;
  std::vector<Finding> findings;  ///< Worst first, so the first is the reason for the verdict.
  ModelError model_error;
};

/// Whether a verdict would mislead without the finding, wherever that ranks.
[[nodiscard]] bool qualifies_verdict(const Finding& finding, Seconds end_of_run);
/// Whether a finding belongs in the first sentence if it ranks first, even when the load is held.
[[nodiscard]] bool is_pressing(const Finding& finding, Seconds end_of_run);
/// Whether it foresees that a load which is held now will not last.
[[nodiscard]] bool ends_the_load(const Finding& finding, Seconds end_of_run);

/// The one judgement, which the terminal, reports, sweeps and plans all use.
[[nodiscard]] Judgement weigh(const Evidence& evidence);

/// Whether another seed might not give the finding at all.
[[nodiscard]] bool is_noise(const Finding& finding);

}  // namespace spillway::judge
