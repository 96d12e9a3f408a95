// What became of the messages: outages and loss.

#include <algorithm>

#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/causes.hpp"
#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

/// Stretches in which messages were waiting or failing, none completed, and nothing was at work.
std::vector<Stretch> outages_of(const Evidence& evidence, const Flow& flow) {
  // Under exponential service, one message in 16 takes four times the median.
  constexpr double slow_beside_median = 4;
  const bool completes = evidence.quickest_latency < Seconds::infinite();
  const Seconds ordinary_gap =
      2 * evidence.scenario.longest_cycle() +
      (completes ? slow_beside_median * evidence.quickest_latency : Seconds());
  std::vector<Stretch> found = evidence.stretches_where([&](std::size_t i) {
    const Counts& before = flow.counts[i - 1];
    const Counts& after = flow.counts[i];
    return after.completed == before.completed &&
           (before.pending() > 0 || after.lost > before.lost);
  });
  std::erase_if(found, [&](Stretch stretch) {
    const double lost = evidence.counts_in(flow, stretch).lost;
    const double affected = evidence.counts_at(flow, stretch.to).pending() + lost;
    if (stretch.length() < std::max(ordinary_gap, noticeable_stall)) return true;
    if (affected < 2 * few_messages && !flow.closed_loop) return true;
    using enum ResourceKind;
    const std::vector<ResourceUse> uses = evidence.uses_in(stretch);
    return lost == 0 && busiest(uses, {cpu, network, thread})->utilization >= full_utilization;
  });
  return found;
}

/// The second half of the closing stretch, but only its last interval if an event has just ended.
Stretch closing_stretch(const Evidence& evidence) {
  const Seconds end = evidence.end();
  const Seconds last_interval = evidence.moments[evidence.moments.size() - 2].time;
  const Seconds from = std::min(evidence.closing(0.5).from, last_interval);
  return {evidence.last_event_change() > evidence.closing().from ? last_interval : from, end};
}

/// Loss that comes and goes with no event or change of load to explain it has not ended, unless
/// it has now stayed away for longer than before.
bool keeps_returning(const Evidence& evidence, std::vector<Stretch> losses) {
  const Seconds settled = evidence.last_event_change();
  std::erase_if(losses, [&](Stretch loss) { return loss.from < settled; });
  if (evidence.scenario.peak.varies || losses.size() < fewest_for_a_pattern) return false;
  Seconds longest_gap;
  for (std::size_t i = 1; i < losses.size(); ++i) {
    longest_gap = std::max(longest_gap, losses[i].from - losses[i - 1].to);
  }
  return evidence.end() - losses.back().to <= 2 * longest_gap;
}

/// Whether any source lost more than its SLO allows in the stretch.
bool loses_too_much(const Evidence& evidence, Stretch stretch) {
  const Slo slo = evidence.scenario.slo.value_or(Slo());
  return std::ranges::any_of(evidence.flows, [&](const Flow& flow) {
    const Counts counts = evidence.counts_in(flow, stretch);
    return counts.lost > slo.of(flow.name).loss.value_or(0) * counts.finished();
  });
}

}  // namespace

void find_outage(const Evidence& evidence, Charges& charges) {
  struct Outage {
    Stretch stretch;
    const Flow* flow;
  };
  std::vector<Outage> outages;
  const Flow all = evidence.total();
  for (const Stretch stretch : outages_of(evidence, all)) outages.push_back({stretch, &all});
  if (outages.empty() && evidence.flows.size() > 1) {
    for (const Flow& flow : evidence.flows) {
      for (const Stretch stretch : outages_of(evidence, flow)) outages.push_back({stretch, &flow});
    }
  }
  if (outages.empty()) return;

  const auto [stretch, flow] = std::ranges::max(outages, {}, [&](const Outage& outage) {
    return std::pair(outage.stretch.to == evidence.end(), outage.stretch.length());
  });
  const bool lasts = stretch.to == evidence.end();
  const Phrase effect{
      lasts ? "outage_goes_on" : "outage",
      {{"source", flow->name}, {"length_s", stretch.length()}, {"from_s", stretch.from}}};
  charges.push_back({{FindingKind::outage, effect, cause_of_delay(evidence, stretch), stretch.from,
                      lasts ? std::nullopt : std::optional(stretch.to)},
                     lasts ? RunVerdict::not_held : RunVerdict::degraded,
                     lasts});
}

void find_loss(const Evidence& evidence, Charges& charges) {
  const Flow all = evidence.total();
  const std::vector<Stretch> losses = evidence.stretches_where(
      [&](std::size_t i) { return all.counts[i].lost > all.counts[i - 1].lost; });
  if (losses.empty()) return;

  const Stretch closing = closing_stretch(evidence);
  const bool returns = keeps_returning(evidence, losses);
  const Counts at_the_end = evidence.counts_in(all, closing);
  const bool lasts = returns || at_the_end.lost >= 2;
  const Stretch of_late = returns ? Stretch{evidence.last_event_change(), closing.to} : closing;
  const Counts lately = evidence.counts_in(all, of_late);
  const double share = lately.lost / std::max(lately.finished(), 1.0);
  const bool too_much = lasts && loses_too_much(evidence, of_late);
  const bool sheds = at_the_end.overflowed >= 1;
  const bool unstable = sheds || (too_much && !all.closed_loop && share > negligible_share);

  const Counts& total = all.counts.back();
  const Stretch whole{losses.front().from, losses.back().to};
  const Phrase when = lasts || sheds
                          ? Phrase{"loss_goes_on"}
                          : Phrase{spoken(whole.from) == spoken(whole.to) ? "at" : "between",
                                   {{"from_s", whole.from}, {"to_s", whole.to}}};
  const Phrase effect{
      "lost",
      {{"lost_fraction", total.lost / total.offered}, {"lost", total.lost}, {"when", when}}};
  // What began a loss that goes on may not be what keeps it going.
  const Seconds recent = lasts ? (whole.from + whole.to) / 2 : Seconds();
  const Stretch worst = std::ranges::max(losses, {}, [&](Stretch stretch) {
    return std::pair(stretch.to > recent, evidence.counts_in(all, stretch).lost);
  });
  charges.push_back({{FindingKind::loss,
                      effect,
                      cause_of_loss(evidence, worst),
                      whole.from,
                      lasts || sheds ? std::nullopt : std::optional(whole.to),
                      {},
                      total.lost},
                     unstable || too_much ? RunVerdict::not_held : RunVerdict::degraded,
                     unstable});
}

}  // namespace spillway::judge
