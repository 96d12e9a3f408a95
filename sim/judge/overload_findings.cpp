// Whether the system keeps up: at the end of the run, and before it.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/sim/judge/backlog.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/causes.hpp"
#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

std::string backlog_of(const Flow& flow) {
  return flow.name.empty() ? "the backlog" : "the backlog of " + flow.name;
}

Charge growing(const Evidence& evidence, const Flow& flow, const Backlog& backlog,
               Stretch stretch) {
  const Counts counts = evidence.counts_in(flow, stretch);
  const std::string effect =
      fmt::format("Only {} of {} completes and {} is still growing",
                  readable(counts.completed / stretch.length()),
                  readable(counts.expected / stretch.length()), backlog_of(flow));
  const std::vector<Backlog::Pile> piles = backlog.piles();
  const bool piled = !piles.empty() && !piles.back().cleared;
  return {{FindingKind::overload, cause_of_delay(evidence, stretch).of(effect),
           piled ? piles.back().rising.from : stretch.from},
          RunVerdict::not_held,
          true};
}

/// The highest pile, unless an outage explains it.
std::optional<Charge> piled_up(const Evidence& evidence, const Flow& flow, const Backlog& backlog,
                               const Charges& charges) {
  std::vector<Backlog::Pile> piles = backlog.piles();
  std::erase_if(piles, [&](const Backlog::Pile& pile) {
    return pile.cleared && std::ranges::any_of(charges, [&](const Charge& charge) {
             const Finding& other = charge.finding;
             return other.kind == FindingKind::outage && other.from < pile.rising.to &&
                    other.to > pile.rising.from;
           });
  });
  if (piles.empty()) return std::nullopt;
  const Backlog::Pile pile = std::ranges::max(piles, {}, &Backlog::Pile::height);
  const Counts counts = evidence.counts_in(flow, pile.rising);
  std::string text = cause_of_delay(evidence, pile.rising)
                         .of(fmt::format("From {} to {} only {} of {} completes and {} reaches {}",
                                         spoken(pile.rising.from), spoken(pile.rising.to),
                                         readable(counts.completed / pile.rising.length()),
                                         readable(counts.offered / pile.rising.length()),
                                         backlog_of(flow), amount(pile.height)));
  text += pile.cleared ? fmt::format(" The backlog is gone at {}.", spoken(*pile.cleared))
                       : fmt::format(" A backlog of {} remains at the end.",
                                     amount(flow.counts.back().pending()));
  if (piles.size() > 1) text += fmt::format(" This happens {} times.", piles.size());
  return Charge{{FindingKind::overload, text, pile.rising.from, pile.cleared},
                RunVerdict::degraded};
}

/// The next of 1, 2 and 5 times a power of ten, in seconds, minutes or hours.
Seconds round_duration(Seconds least) {
  const Seconds unit = seconds(least > seconds(3000) ? 3600 : least > seconds(50) ? 60 : 1);
  const double decade = std::pow(10, std::floor(std::log10(least / unit)));
  const double digit = least / unit / decade;
  return unit * decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

Charge too_short(const Evidence& evidence, const std::string& why, Seconds needed, bool grows) {
  const Seconds enough = round_duration(std::max(needed, 2 * evidence.end()));
  return {{FindingKind::too_short,
           fmt::format("{}. A `duration` of about {} would tell.", why, spoken(enough)),
           evidence.end(), enough},
          RunVerdict::inconclusive,
          grows};
}

Charge too_close(const Evidence& evidence, const Flow& flow, const Backlog& backlog) {
  constexpr double few = 100;
  const Stretch settled = backlog.settled();
  const double finished = evidence.counts_in(flow, settled).finished();
  const Backlog::LoadShare share = backlog.load_share(settled);
  // The margin shrinks with the root of the time. A load within 1% of capacity may never be told.
  const double gap = std::max(std::abs(1 - share.estimate), 0.01);
  const double longer = finished < 1 ? few : 2 * std::pow(share.margin / gap, 2);
  const std::string since = settled.from > Seconds() ? " after " + spoken(settled.from) : "";
  const std::string why =
      finished < few
          ? fmt::format("Too few messages ({}) finish{} to show a trend", amount(finished), since)
          : fmt::format(
                "The load is about {} of what {} can carry, and {} is too short to show "
                "whether a backlog grows",
                whole_percent(share.estimate), evidence.resources[share.resource].name,
                since.empty()
                    ? spoken(settled.length())
                    : fmt::format("the rest of the run{} ({})", since, spoken(settled.length())));
  return too_short(evidence, why, settled.from + settled.length() * longer,
                   backlog.seems_to_grow());
}

/// Memtables hide a disk that is too slow until they have filled, which takes a few flushes.
std::optional<Charge> disk_may_lag(const Evidence& evidence) {
  constexpr std::int64_t enough_flushes = 8;
  if (!evidence.ring) return std::nullopt;
  const std::vector<ResourceUse> uses = evidence.uses_in({evidence.end() * 0.75, evidence.end()});
  const ResourceUse* disk = busiest(uses, {ResourceKind::disk});
  const std::int64_t flushes =
      std::ranges::max(evidence.ring->nodes, {}, &cassandra::NodeResults::flushes).flushes;
  if (disk == nullptr || disk->utilization < saturated || flushes >= enough_flushes) {
    return std::nullopt;
  }
  return too_short(evidence,
                   fmt::format("At the end {} is {} busy, and memtables may still be filling",
                               disk->name, whole_percent(disk->utilization)),
                   evidence.end() * enough_flushes / static_cast<double>(flushes + 1), false);
}

}  // namespace

void find_overload(const Evidence& evidence, Charges& charges) {
  const Flow all = evidence.total();
  const bool failing = std::ranges::any_of(charges, &Charge::unstable);
  if (all.counts.back().offered == 0 || (all.closed_loop && all.counts.back().finished() == 0)) {
    const char* why = all.closed_loop ? "No message finishes" : "No message is offered";
    const Seconds needed = std::max(evidence.scenario.peak.at, evidence.end() * 100);
    if (!failing) charges.push_back(too_short(evidence, why, needed, false));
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
  if (earlier) charges.push_back(*earlier);
  if (all.closed_loop) return;

  const Backlog backlog(evidence, scheduled);
  if (!backlog.stays_bounded()) return charges.push_back(too_close(evidence, scheduled, backlog));
  if (const std::optional<Charge> doubt = disk_may_lag(evidence)) charges.push_back(*doubt);
}

}  // namespace spillway::judge
