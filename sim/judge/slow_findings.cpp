// What builds up behind messages that complete: hints and idle executors.

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/causes.hpp"
#include "spillway/sim/judge/findings.hpp"
#include "spillway/sim/judge/remedies.hpp"

namespace spillway::judge {
namespace {

std::string outlook_for_hints(const Evidence& evidence, Finding& finding) {
  const auto hints = [](const Moment& moment) { return moment.ring.hints_pending; };
  const auto top = std::ranges::max_element(evidence.moments, {}, hints);
  const double left = hints(evidence.moments.back());
  for (const Event& event : evidence.events) {
    const auto is_away = [&](const cassandra::NodeResults& node) {
      return keeps_away(evidence, event, node.host);
    };
    if (std::ranges::none_of(evidence.ring->nodes, is_away)) continue;
    return fmt::format(", because {} {} still {}. Hints are kept for `cassandra.max_hint_window`.",
                       event.subject(), event.hosts.size() > 1 ? "are" : "is",
                       event.is<event::Isolate>() ? "cut off" : "down");
  }
  const std::vector<cassandra::OperationResults>& steps = evidence.ring->operations;
  if (left >= hints(*top) && !steps.empty() && steps.back().action == "restart" && !steps.back().to)
    return fmt::format(", because {} is being restarted.", steps.back().host);
  constexpr const char* remedy = "Raise `cassandra.hinted_handoff_throttle`.";
  if (left >= hints(*top)) return fmt::format(", and replay has not gained on them. {}", remedy);
  // The holders begin one by one, so only the later pace counts.
  const Moment& halfway = evidence.moments[evidence.moment_at((top->time + evidence.end()) / 2)];
  const Moment& from = hints(halfway) > left ? halfway : *top;
  const Seconds more = (evidence.end() - from.time) * (left / (hints(from) - left));
  finding.to = evidence.end() + more;
  return fmt::format(", and the throttled replay needs about {} more. {}", spoken(more), remedy);
}

}  // namespace

void find_lagging_replicas(const Evidence& evidence, Charges& charges) {
  if (!evidence.ring) return;
  const Moment& last = evidence.moments.back();
  const Moment& lately = evidence.moments[evidence.moment_at(evidence.end() * 0.9)];
  const double dropped = last.ring.dropped - lately.ring.dropped;
  const bool known = std::ranges::any_of(charges, &Charge::unstable);
  if (dropped >= 1 && !known && last_event_change(evidence) < lately.time) {
    const Stretch stretch{lately.time, last.time};
    const std::string effect = fmt::format("Replicas fall behind and drop {} of copies",
                                           readable(dropped / stretch.length()));
    const auto first = std::ranges::find_if(evidence.moments,
                                            [](const Moment& it) { return it.ring.dropped > 0; });
    charges.push_back(
        {{FindingKind::overload, cause_of_delay(evidence, stretch).of(effect), first->time},
         RunVerdict::degraded,
         false,
         last.ring.dropped});
  }

  if (last.ring.hints_pending < 1) return;
  const std::vector<Stretch> owing = evidence.stretches_where(
      [&](std::size_t i) { return evidence.moments[i].ring.hints_pending >= 1; });
  Finding finding{.kind = FindingKind::hints_pending, .from = owing.back().from};
  finding.text = fmt::format(
      "At the end {} of {} hints are pending{}", amount(last.ring.hints_pending),
      amount(static_cast<double>(evidence.ring->hinted)), outlook_for_hints(evidence, finding));
  charges.push_back({finding});
}

void find_idle_executors(const Evidence& evidence, Charges& charges) {
  if (!evidence.storm) return;
  for (const SpoutSpec& spout : evidence.scenario.storm->spouts) {
    if (!spout.load.kafka || spout.load.kafka->partitions >= spout.task_count()) continue;
    const int partitions = spout.load.kafka->partitions;
    charges.push_back(
        {{FindingKind::idle_executors,
          fmt::format("{} of {} tasks of {} are idle, because Kafka has only {}. Raise "
                      "`storm.spouts.{}.kafka.partitions`.",
                      spout.task_count() - partitions, spout.task_count(), spout.name,
                      counted(partitions, "partition"), spout.name)}});
  }
  for (const BoltSpec& bolt : evidence.scenario.storm->bolts) {
    const std::optional<Imbalance> imbalance = imbalance_of(evidence, bolt);
    if (!imbalance) continue;
    const std::string effect =
        fmt::format("{} of {} executors of {} {} nearly idle", imbalance->idle,
                    find_named(evidence.storm->components, bolt.name)->parallelism, bolt.name,
                    imbalance->idle == 1 ? "is" : "are");
    charges.push_back(
        {{FindingKind::idle_executors, Cause{imbalance->clause, imbalance->remedy}.of(effect)}});
  }
}

}  // namespace spillway::judge
