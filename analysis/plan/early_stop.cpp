#include <algorithm>
#include <deque>

#include "spillway/analysis/plan/trial.hpp"
#include "spillway/models/core/trend.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

/// Fewer cost next to nothing, and may be too few to show the cause.
constexpr double least_messages_seen = 10'000;
constexpr double share_above_p99 = 0.01;

/// A busy run that has simulated so many messages is slow to drain each pause's backlog. One with
/// room needs a quarter of them (measured).
constexpr double messages_to_settle = 400'000;
/// It still goes on if all of it would take no more than these.
constexpr double messages_worth_an_answer = 2'000'000;

bool never_settles(double offered, double expected, Effort effort) {
  return effort.busiest >= suspect_utilization &&
         offered * effort.exact_fraction > messages_to_settle &&
         expected * effort.exact_fraction > messages_worth_an_answer;
}

}  // namespace

GiveUp early_stop(const Scenario& scenario) {
  // A run is not skipped after an event or under a controller, however much room it has.
  const bool should_settle =
      !outline_of(scenario).steered &&
      std::ranges::none_of(scenario.events, [](const Event& it) { return it.at > Seconds(); });
  const Slo slo = loosest_limits(scenario.slo.value_or(Slo()), scenario);
  const double expected = TotalLoad(scenario).messages_by(scenario.duration);
  const double most_messages = expected + chance_margin(expected);
  const double may_lose = slo.loss.value_or(1) * loss_luck * most_messages;
  double offered_in_warmup = 0;
  std::deque<std::pair<Seconds, double>> offered_by(1);
  return [=, warmup = scenario.warmup](Seconds now, const MessageCounts& messages,
                                       Effort effort) mutable {
    const auto offered = static_cast<double>(messages.offered);
    if (should_settle && never_settles(offered, expected, effort)) return true;
    if (now <= warmup) offered_in_warmup = offered;
    const Seconds overdue_if_before = now - slo.p99.value_or(Seconds()) * p99_luck;
    offered_by.emplace_back(now, offered);
    while (offered_by.size() > 1 && offered_by[1].first <= overdue_if_before)
      offered_by.pop_front();
    if (offered - offered_in_warmup < least_messages_seen) return false;

    if (static_cast<double>(messages.lost) > may_lose) return true;
    // Each of these will be late or lost. Messages that completed late are left out, so that a
    // candidate that is slow but keeps up runs to its end and has a p99.
    const double overdue = static_cast<double>(messages.pending) - (offered - offered_by[0].second);
    return slo.p99 && overdue > share_above_p99 * most_messages + may_lose;
  };
}

}  // namespace spillway::plan
