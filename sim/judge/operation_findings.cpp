// What went wrong while nodes were restarted, added or removed.

#include <algorithm>

#include <fmt/core.h>

#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

using cassandra::OperationResults;

constexpr const char* stream_faster = "Raise `cassandra.stream_throughput_outbound`";

/// Says how long the restart that is under way will take in all, from the turns that have ended.
void foresee_restart(const Evidence& evidence, Finding& finding) {
  const std::vector<OperationResults>& steps = evidence.ring->operations;
  // Operations take their turns in the order of their starts.
  const Event& event = *std::ranges::min_element(evidence.events, {}, [](const Event& it) {
    return it.is<event::Restart>() && it.duration == Seconds::infinite() ? it.at
                                                                         : Seconds::infinite();
  });
  const auto done = std::ranges::find(event.nodes, steps.back().host) - event.nodes.begin();
  const Seconds began = (steps.end() - 1 - done)->from;
  const Seconds turn =
      done > 0 ? (steps.back().from - began) / static_cast<double>(done)
               : evidence.scenario.cassandra->startup_time + cassandra::shutdown_announcement;
  const Seconds this_turn = std::max(turn, evidence.end() - steps.back().from);
  const auto to_come = static_cast<double>(std::ssize(event.nodes) - done - 1);
  finding.to = steps.back().from + this_turn + (done > 0 ? turn : this_turn) * to_come;
  finding.text += fmt::format(
      ", and the whole restart of {} takes {} {}. Raise `duration` to see it end at {}.",
      counted(static_cast<double>(event.nodes.size()), "node"),
      done == 0 && event.as<event::Restart>()->wait_for_hints ? "at least" : "about",
      spoken(*finding.to - began), spoken(*finding.to));
}

Finding unfinished(const Evidence& evidence, const OperationResults& step) {
  const char* doing = step.action == "restart" ? "restarting"
                      : step.action == "add"   ? "joining the ring"
                                               : "leaving the ring";
  Finding finding{FindingKind::operation,
                  fmt::format("At the end {} is still {}", step.host, doing), step.from};
  const auto is_away = [&](const Event& event) { return keeps_away(evidence, event, step.host); };
  if (step.action != "remove" && std::ranges::any_of(evidence.events, is_away)) {
    finding.text += ". The operation waits for it, as it is down or cut off.";
  } else if (step.action == "restart") {
    foresee_restart(evidence, finding);
  } else if (step.streaming_from && step.streamed > Bytes()) {
    const Seconds more =
        (evidence.end() - *step.streaming_from) * (step.to_stream / step.streamed - 1);
    finding.to = evidence.end() + more;
    finding.text +=
        fmt::format(". {} of {} has been streamed, and the rest needs about {}. {}, or `duration`.",
                    readable(step.streamed), readable(step.to_stream), spoken(more), stream_faster);
  } else {
    finding.text += ". Nothing has been streamed yet. Raise `duration` to see the operation end.";
  }
  return finding;
}

bool came_too_late(const OperationResults& step, const Charges& charges) {
  return step.action == "add" && std::ranges::any_of(charges, [&](const Charge& charge) {
           const Finding& found = charge.finding;
           return found.kind == FindingKind::overload && found.from < *step.to &&
                  found.to.value_or(Seconds::infinite()) > step.from;
         });
}

void find_hasty_restart(const Evidence& evidence, Charges& charges) {
  const std::vector<OperationResults>& steps = evidence.ring->operations;
  const auto waits = [](const Event& event) {
    return !event.is<event::Restart>() || event.as<event::Restart>()->wait_for_hints;
  };
  if (std::ranges::all_of(evidence.events, waits)) return;
  const auto worst = std::ranges::max_element(steps, {}, &OperationResults::hints_owed);
  if (worst == steps.begin() || worst->hints_owed == 0) return;
  charges.push_back(
      {{FindingKind::operation,
        fmt::format(
            "{} was stopped while {} hints were pending, so some rows were missing from "
            "one replica while another was down. Set `wait_for_hints: true` on the restart.",
            worst->host, amount(static_cast<double>(worst->hints_owed))),
        worst->from, worst->to}});
}

}  // namespace

void find_troubled_operations(const Evidence& evidence, Charges& charges) {
  if (!evidence.ring || evidence.ring->operations.empty()) return;
  const std::vector<OperationResults>& steps = evidence.ring->operations;
  const auto late = std::ranges::find_if(
      steps, [&](const OperationResults& step) { return step.to && came_too_late(step, charges); });
  if (late != steps.end()) {
    charges.push_back(
        {{FindingKind::operation,
          fmt::format("{} took {} to join, and relieved no other node until {}. It had {} to "
                      "stream. {}, or add it earlier.",
                      late->host, spoken(*late->to - late->from), spoken(*late->to),
                      readable(late->to_stream), stream_faster),
          late->from, late->to}});
  }
  find_hasty_restart(evidence, charges);
  if (!steps.back().to) charges.push_back({unfinished(evidence, steps.back())});
}

}  // namespace spillway::judge
