#include "spillway/sim/judge/judge.hpp"

#include <algorithm>

#include "spillway/sim/judge/findings.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::judge {
namespace {

/// What lies further ahead can wait for the next turn on call.
constexpr Seconds pressing_within = seconds(7 * 86400);

Charges charges_of(const Evidence& evidence) {
  Charges charges;
  if (evidence.moments.size() < 2) return charges;
  find_loss(evidence, charges);
  find_outage(evidence, charges);
  find_overload(evidence, charges);
  if (const std::string missed = peak_not_covered(evidence.scenario); !missed.empty()) {
    // In the words of the scenario's own warning. Whoever sets `start` asks about that time of day.
    charges.push_back({{FindingKind::peak_not_covered, missed},
                       evidence.scenario.start ? RunVerdict::held : RunVerdict::inconclusive});
  }
  for (const Examiner* examiner : evidence.examiners) examiner->find(charges);
  if (!evidence.interrupted) find_chance(evidence, charges);
  return charges;
}

}  // namespace

void lead_with(Charge charge, Charges& charges) {
  for (const Charge& other : charges) {
    if (other.harms_messages()) charge.verdict = std::max(charge.verdict, other.verdict);
  }
  charges.insert(charges.begin(), std::move(charge));
}

bool is_noise(const Finding& finding) {
  return finding.messages && within_chance(*finding.messages, 0);
}

bool ends_the_load(const Finding& finding, Seconds end_of_run) {
  return finding.kind == FindingKind::will_not_last ||
         (finding.kind == FindingKind::disk_full && finding.from > end_of_run);
}

bool qualifies_verdict(const Finding& finding, Seconds end_of_run) {
  using enum FindingKind;
  return ends_the_load(finding, end_of_run) || finding.kind == fewer_replicas ||
         finding.kind == tombstones || finding.kind == not_modelled || finding.kind == chance ||
         finding.kind == near_capacity || (finding.kind == needs_repair && !is_noise(finding));
}

bool is_pressing(const Finding& finding, Seconds end_of_run) {
  using enum FindingKind;
  const bool advice = finding.kind == compaction_space || finding.kind == idle_executors ||
                      finding.kind == unsampled || finding.kind == hot_partition;
  return qualifies_verdict(finding, end_of_run) ||
         (!advice && !is_noise(finding) && finding.from < end_of_run + pressing_within);
}

Judgement weigh(const Evidence& evidence) {
  Charges charges = charges_of(evidence);
  const ModelError model_error = find_near_capacity(evidence, charges);
  std::ranges::stable_sort(charges, std::greater(), [&](const Charge& charge) {
    return std::pair(charge.verdict, is_pressing(charge, evidence.end()));
  });

  Judgement judgement{.stable = std::ranges::none_of(charges, &Charge::unstable),
                      .findings = {charges.begin(), charges.end()},
                      .model_error = model_error};
  if (!charges.empty()) judgement.verdict = charges.front().verdict;
  const Flow all = evidence.total();
  if (all.closed_loop && judgement.stable && all.counts.back().completed > 0) {
    judgement.verdict = RunVerdict::saturated;
  }
  if (evidence.interrupted) {
    const Scenario& scenario = evidence.scenario;
    const Phrase effect{"interrupted",
                        {{"in_warmup", evidence.end() <= scenario.warmup},
                         {"at_s", evidence.end()},
                         {"duration_s", scenario.duration}}};
    std::erase_if(judgement.findings,
                  [](const Finding& it) { return it.kind == FindingKind::too_short; });
    judgement.findings.insert(
        judgement.findings.begin(),
        {FindingKind::interrupted, effect, {}, evidence.end(), scenario.duration});
    judgement.verdict = RunVerdict::inconclusive;
  }
  return judgement;
}

}  // namespace spillway::judge
