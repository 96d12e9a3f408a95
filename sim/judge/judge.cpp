#include "spillway/sim/judge/judge.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/findings.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::judge {
namespace {

void find_missed_peak(const Evidence& evidence, Charges& charges) {
  const Scenario& scenario = evidence.scenario;
  if (covers_peak(scenario)) return;
  std::string text = peak_not_covered(scenario) + ".";
  text[0] = 'T';
  // Whoever sets `start` asks about that time of day.
  charges.push_back({{FindingKind::peak_not_covered, text},
                     scenario.start ? RunVerdict::held : RunVerdict::inconclusive});
}

void find_unsampled(const Evidence& evidence, Charges& charges) {
  if (evidence.unsampled.empty()) return;
  charges.push_back(
      {{FindingKind::unsampled,
        fmt::format("The {} of the run that was simulated had no {}, so rare ones may be missing. "
                    "Set `fidelity: exact` to count them.",
                    whole_percent(evidence.exact_fraction),
                    joined(evidence.unsampled, ", and no "))}});
}

Finding interruption(const Evidence& evidence) {
  const Scenario& scenario = evidence.scenario;
  return {FindingKind::interrupted,
          fmt::format("The run was interrupted {} {} of its `duration` of {}.",
                      evidence.end() <= scenario.warmup ? "in its warm-up, after" : "after",
                      spoken(evidence.end()), spoken(scenario.duration)),
          evidence.end(), scenario.duration};
}

}  // namespace

bool ends_the_load(const Finding& finding, Seconds end_of_run) {
  return finding.kind == FindingKind::will_not_last ||
         (finding.kind == FindingKind::disk_full && finding.from > end_of_run);
}

bool qualifies_verdict(const Finding& finding, Seconds end_of_run) {
  using enum FindingKind;
  return ends_the_load(finding, end_of_run) || finding.kind == needs_repair ||
         finding.kind == fewer_replicas || finding.kind == chance;
}

bool is_pressing(const Finding& finding, Seconds end_of_run) {
  constexpr Seconds week = seconds(7 * 86400);
  using enum FindingKind;
  const bool advice = finding.kind == compaction_space || finding.kind == idle_executors ||
                      finding.kind == unsampled || finding.kind == hot_partition;
  return qualifies_verdict(finding, end_of_run) || (!advice && finding.from < end_of_run + week);
}

Judgement weigh(const Evidence& evidence) {
  Charges charges;
  if (evidence.moments.size() > 1) {
    for (const auto find :
         {find_full_disk, find_loss, find_outage, find_overload, find_troubled_operations,
          find_small_heaps, find_missed_peak, find_filling_disk, find_missing_writes,
          find_lagging_replicas, find_hot_partition, find_compaction_backlog, find_idle_executors,
          find_unsampled, find_fewer_replicas}) {
      find(evidence, charges);
    }
    if (!evidence.interrupted) find_chance(evidence, charges);
  }
  std::ranges::stable_sort(charges, std::greater(), [&](const Charge& charge) {
    return std::pair(charge.verdict, is_pressing(charge.finding, evidence.end()));
  });

  Judgement judgement{.stable = std::ranges::none_of(charges, &Charge::unstable)};
  if (!charges.empty()) judgement.verdict = charges.front().verdict;
  const Flow all = evidence.total();
  if (all.closed_loop && judgement.stable && all.counts.back().completed > 0) {
    judgement.verdict = RunVerdict::saturated;
  }
  if (evidence.interrupted) {
    judgement.verdict = RunVerdict::inconclusive;
    judgement.findings.push_back(interruption(evidence));
  }
  for (Charge& charge : charges) {
    if (evidence.interrupted && charge.finding.kind == FindingKind::too_short) continue;
    judgement.findings.push_back(std::move(charge.finding));
  }
  return judgement;
}

}  // namespace spillway::judge
