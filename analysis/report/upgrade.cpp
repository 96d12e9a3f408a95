#include "spillway/analysis/report/upgrade.hpp"

#include <algorithm>

#include "spillway/sim/judge/bottleneck.hpp"

namespace spillway {

/// Release 0.1 stored no verdicts, and called a run stable whose backlog grew slowly.
static RunVerdict verdict_from_totals(bool stable, bool lost_any, double utilization) {
  if (!stable) return RunVerdict::not_held;
  if (lost_any) return RunVerdict::degraded;
  return utilization < judge::saturated ? RunVerdict::held : RunVerdict::inconclusive;
}

void upgrade(Summary& summary) {
  if (summary.peak) return;  // Every release that stores it stores a verdict.
  if (summary.partial || summary.messages.offered == 0) {
    summary.verdict = RunVerdict::inconclusive;
  } else if (summary.messages.completed == 0) {
    summary.verdict = RunVerdict::not_held;
  } else if (has_closed_loop(summary)) {
    summary.verdict = RunVerdict::saturated;
  } else {
    summary.verdict = verdict_from_totals(summary.stable, summary.messages.lost > 0,
                                          summary.bottleneck.utilization);
  }
}

void upgrade(SweepResult& sweep) {
  for (SweepPoint& point : sweep.points) {
    if (!point.verdicts.empty() || point.runs == 0) continue;
    const RunVerdict of_all = verdict_from_totals(
        point.unstable == 0, point.mean("loss_fraction").mean > 0, point.mean("utilization").mean);
    point.verdicts.assign(std::min<std::size_t>(point.runs, sweep.seeds.size()), of_all);
  }
}

}  // namespace spillway
