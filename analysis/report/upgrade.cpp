#include "spillway/analysis/report/upgrade.hpp"

#include <algorithm>

#include "spillway/analysis/report/report.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/full.hpp"

namespace spillway {

/// Release 0.1 stored no verdicts, and called a run stable whose backlog grew slowly.
static RunVerdict verdict_from_totals(bool stable, bool lost_any, double utilization) {
  if (!stable) return RunVerdict::not_held;
  if (lost_any) return RunVerdict::degraded;
  return utilization < full_utilization ? RunVerdict::held : RunVerdict::inconclusive;
}

/// Releases up to 0.2 stored only a name: "HOST/PART", "OWNER[N]" or "OWNER[N]/PART".
static void identify(ResourceUse& use) {
  if (!use.owner.empty()) return;
  const std::size_t slash = use.name.rfind('/');
  const std::size_t bracket = use.name.rfind('[');
  if (slash != std::string::npos) use.part = use.name.substr(slash + 1);
  (bracket == std::string::npos ? use.host : use.owner) =
      use.name.substr(0, std::min(slash, bracket));
}

/// Releases up to 0.2 stored only a finding's text. Its first sentence stands alone.
static void take_apart(Finding& finding) {
  if (!finding.effect.empty() || finding.text.empty()) return;
  const std::string text = finding.text + " ";
  const std::size_t stop = std::min(text.find(". "), finding.text.size());
  finding.effect.name = lower_case(text.substr(0, 1)) + text.substr(1, stop - 1);
  finding.cause.remedy.name = text.substr(stop + 1);
}

void upgrade(Summary& summary) {
  std::ranges::for_each(summary.findings, take_apart);
  std::ranges::for_each(summary.resources, identify);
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

Details stored_details(const std::filesystem::path& file) {
  return exists(file) ? read_stored<Details>(file) : Details();
}

}  // namespace spillway
