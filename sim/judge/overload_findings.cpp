// Whether the system keeps up: at the end of the run, and before it.

#include <algorithm>
#include <cmath>

#include "spillway/sim/judge/backlog.hpp"
#include "spillway/sim/judge/causes.hpp"
#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

Charge growing(const Evidence& evidence, const Flow& flow, const Backlog& backlog,
               Stretch stretch) {
  const Counts counts = evidence.counts_in(flow, stretch);
  const Phrase effect{"backlog_grows",
                      {{"completed_per_s", counts.completed / stretch.length()},
                       {"offered_per_s", counts.expected / stretch.length()},
                       {"source", flow.name}}};
  const std::vector<Backlog::Pile> piles = backlog.piles();
  const bool piled = !piles.empty() && !piles.back().cleared;
  return {{FindingKind::overload, effect, cause_of_delay(evidence, stretch),
           piled ? piles.back().rising.from : stretch.from},
          RunVerdict::not_held,
          true};
}

bool is_in_an_outage(Stretch stretch, const Charges& charges) {
  return std::ranges::any_of(charges, [&](const Charge& it) {
    return it.kind == FindingKind::outage && it.from < stretch.to && it.to > stretch.from;
  });
}

/// The highest pile, unless an outage explains it.
std::optional<Charge> piled_up(const Evidence& evidence, const Flow& flow, const Backlog& backlog,
                               const Charges& charges) {
  std::vector<Backlog::Pile> piles = backlog.piles();
  std::erase_if(piles, [&](const Backlog::Pile& pile) {
    return pile.cleared && is_in_an_outage(pile.rising, charges);
  });
  if (piles.empty()) return std::nullopt;
  const auto [rising, height, cleared] = std::ranges::max(piles, {}, &Backlog::Pile::height);
  const Counts counts = evidence.counts_in(flow, rising);
  const Phrase effect{"backlog_piles_up",
                      {{"from_s", rising.from},
                       {"to_s", rising.to},
                       {"completed_per_s", counts.completed / rising.length()},
                       {"offered_per_s", counts.offered / rising.length()},
                       {"source", flow.name},
                       {"height", height}}};
  const Phrase detail{
      "backlog_ends",
      {{"cleared_s", cleared}, {"left", flow.counts.back().pending()}, {"times", piles.size()}}};
  return Charge{{FindingKind::overload, effect, cause_of_delay(evidence, rising), rising.from,
                 cleared, detail},
                RunVerdict::degraded};
}

/// A pile that comes and goes between two moments shows in how long a message waited at its source.
std::optional<Charge> piled_up_unseen(const Evidence& evidence, const Flow& all) {
  const auto worst = std::ranges::max_element(evidence.moments.begin() + 1, evidence.moments.end(),
                                              {}, &Moment::lag);
  const Stretch stretch{(worst - 1)->time, worst->time};
  const Seconds stall = worst->lag - evidence.scenario.longest_cycle();
  // The source that waited is not known, so it is taken to be the slowest.
  double height = HUGE_VAL;
  for (const Flow& flow : evidence.flows)
    height =
        std::min(height, evidence.counts_in(flow, stretch).offered * (stall / stretch.length()));
  const double seen = std::ranges::max(all.counts, {}, &Counts::pending).pending();
  if (stall < noticeable_stall || height < std::max(pile_by_chance, 2 * seen)) return std::nullopt;
  const Phrase effect{"messages_wait",
                      {{"from_s", stretch.from}, {"to_s", stretch.to}, {"lag_s", worst->lag}}};
  return Charge{
      {FindingKind::overload, effect, cause_of_delay(evidence, stretch), stretch.from, stretch.to},
      RunVerdict::degraded};
}

/// The next of 1, 2 and 5 times a power of ten, in seconds, minutes or hours.
Seconds round_duration(Seconds least) {
  const Seconds unit = seconds(least > seconds(3000) ? 3600 : least > seconds(50) ? 60 : 1);
  const double decade = std::pow(10, std::floor(std::log10(least / unit)));
  const double digit = least / unit / decade;
  return unit * decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

Charge too_close(const Evidence& evidence, const Flow& flow, const Backlog& backlog) {
  const Stretch settled = backlog.settled();
  const double finished = evidence.counts_in(flow, settled).finished();
  const Backlog::Demand demand = backlog.demand(settled);
  // A load that is all but at capacity may never be told.
  const double gap = std::max(std::abs(1 - demand.rise), negligible_share);
  const double longer =
      std::isfinite(demand.margin) ? 2 * demand.times_longer(gap) : 1 / negligible_share;
  const auto since = settled.from > Seconds() ? std::optional(settled.from) : std::nullopt;
  const Phrase effect =
      finished * negligible_share < 1
          ? Phrase{"too_few_messages", {{"finished", finished}, {"since_s", since}}}
          : Phrase{"too_near_capacity",
                   {{"load_share", demand.rise},
                    {"resource", demand.resource.name},
                    {"since_s", since},
                    {"length_s", settled.length()}}};
  Charge charge = too_short(evidence, effect, settled.from + settled.length() * longer);
  charge.unstable = backlog.seems_to_grow();
  return charge;
}

/// Below ALL a client does not wait for every replica, so a full link or node may delay no message.
std::optional<Charge> behind_the_replies(const Evidence& evidence, Flow flow) {
  if (evidence.moments.back().half_done < few_messages) return std::nullopt;
  for (std::size_t i = 0; i < flow.counts.size(); ++i)
    flow.counts[i].completed -= evidence.moments[i].half_done;
  const Backlog backlog(evidence, flow);
  const std::optional<Stretch> growth = backlog.final_growth();
  const Stretch stretch = growth.value_or(backlog.settled());
  // A thread that batches is full by design, and a silent node holds writes with nothing full.
  const ResourceUse busiest = backlog.demand(stretch).resource;
  if (busiest.utilization < full_utilization) return std::nullopt;
  if (growth) {
    return Charge{{FindingKind::overload,
                   {"replicas_fall_behind"},
                   cause_of_delay(evidence, stretch),
                   stretch.from},
                  RunVerdict::not_held,
                  true};
  }
  if (busiest.kind == ResourceKind::thread || backlog.stays_bounded()) return std::nullopt;
  return too_close(evidence, flow, backlog);
}

}  // namespace

Charge too_short(const Evidence& evidence, Phrase effect, Seconds needed) {
  const Seconds enough = round_duration(std::max(needed, 2 * evidence.end()));
  const Cause cause{.remedy = {"run_longer", {{"duration_s", enough}}}};
  return {{FindingKind::too_short, std::move(effect), cause, evidence.end(), enough},
          RunVerdict::inconclusive};
}

void find_overload(const Evidence& evidence, Charges& charges) {
  const Flow all = evidence.total();
  const bool failing = std::ranges::any_of(charges, &Charge::unstable);
  if (all.counts.back().offered == 0 || (all.closed_loop && all.counts.back().finished() == 0)) {
    const Phrase effect = all.closed_loop ? Phrase{"none_finishes"} : Phrase{"none_offered"};
    const Seconds needed = std::max(evidence.scenario.peak.at, evidence.end() / negligible_share);
    if (!failing) charges.push_back(too_short(evidence, effect, needed));
    return;
  }

  // A small flow that falls behind is lost in the sum, so each is also looked at alone.
  const Flow scheduled = evidence.total(false);
  std::vector<const Flow*> flows{&scheduled};
  for (const Flow& flow : evidence.flows) {
    if (!flow.closed_loop && evidence.flows.size() > 1) flows.push_back(&flow);
  }
  std::optional<Charge> earlier;
  for (const Flow* flow : flows) {
    const Backlog backlog(evidence, *flow);
    if (const std::optional<Stretch> stretch = backlog.final_growth()) {
      return charges.push_back(growing(evidence, *flow, backlog, *stretch));
    }
    if (!earlier) earlier = piled_up(evidence, *flow, backlog, charges);
  }
  if (failing) return;
  if (!earlier && charges.empty() && !all.closed_loop) earlier = piled_up_unseen(evidence, all);
  if (earlier) charges.push_back(*earlier);
  if (all.closed_loop) return;

  const Backlog backlog(evidence, scheduled);
  std::optional<Charge> last = behind_the_replies(evidence, scheduled);
  if ((!last || last->kind == FindingKind::too_short) && !backlog.stays_bounded())
    last = too_close(evidence, scheduled, backlog);
  if (last) charges.push_back(*last);
}

}  // namespace spillway::judge
