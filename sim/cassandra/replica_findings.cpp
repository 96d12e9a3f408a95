// Replicas that lack writes, though the writes completed.

#include <algorithm>
#include <map>

#include "spillway/sim/cassandra/examiner.hpp"
#include "spillway/sim/judge/causes.hpp"

namespace spillway::cassandra {
namespace {

/// A ring usually has three racks, and a longer list would bury the sentence.
constexpr std::size_t most_places_named = 3;

/// The writes missing on each host, or on each rack of several hosts that all lack some. Most
/// first.
Named<double> missing_by_place(const Platform& platform, const Results& ring) {
  std::map<std::string, std::vector<const NodeResults*>> racks;
  for (const NodeResults& node : ring.nodes)
    racks[platform.hosts_in({node.host}).front()->group + "/" + node.rack].push_back(&node);
  Named<double> places;
  for (const auto& [rack, nodes] : racks) {
    const auto lacks = [](const auto* node) { return node->missed_writes > 0; };
    const bool all_lack = racks.size() > 1 && nodes.size() > 1 && std::ranges::all_of(nodes, lacks);
    if (all_lack) places.emplace_back(rack, 0);
    for (const NodeResults* node : nodes) {
      if (!lacks(node)) continue;
      if (!all_lack) places.emplace_back(node->host, 0);
      places.back().second += static_cast<double>(node->missed_writes);
    }
  }
  std::ranges::stable_sort(places, std::greater(), [](const auto& place) { return place.second; });
  return places;
}

}  // namespace

void Examiner::find_missing_writes(judge::Charges& charges) const {
  const Named<double> places = missing_by_place(evidence.scenario.platform, ring());
  if (places.empty()) return;
  std::vector<Phrase> parts;
  double missing = 0;
  for (const auto& [place, count] : places) {
    missing += count;
    if (parts.size() < most_places_named)
      parts.push_back(
          {"missing_on", {{"writes_roughly", count}, {"first", parts.empty()}, {"place", place}}});
  }
  if (places.size() > parts.size())
    parts.push_back({"missing_elsewhere", {{"places", places.size() - parts.size()}}});
  const Phrase remedy = spec_.hinted_handoff_enabled
                            ? Phrase{"repair", {{"window_s", spec_.max_hint_window}}}
                            : Phrase{"repair_without_hints"};
  charges.push_back({{.kind = FindingKind::needs_repair,
                      .effect = {"needs_repair", {{"places", parts}}},
                      .cause = {{}, remedy},
                      .from = start_of(&Condition::missed_writes),
                      .messages = missing}});
}

void Examiner::find_dropped_copies(judge::Charges& charges) const {
  const judge::Stretch lately{evidence.moments[evidence.moment_at(evidence.closing().from)].time,
                              evidence.end()};
  const double copies = at(lately.to).dropped - at(lately.from).dropped;
  const bool known = std::ranges::any_of(charges, &judge::Charge::unstable);
  if (copies < 1 || known || evidence.last_event_change() >= lately.from) return;
  charges.push_back({{.kind = FindingKind::overload,
                      .effect = {"copies_dropped", {{"dropped_per_s", copies / lately.length()}}},
                      .cause = cause_of_delay(evidence, lately),
                      .from = start_of(&Condition::dropped),
                      .messages = at(lately.to).dropped},
                     RunVerdict::degraded});
}

void Examiner::find_pending_hints(judge::Charges& charges) const {
  const double left = conditions_.back().hints_pending;
  if (left < 1) return;
  const auto owing = [&](std::size_t i) { return conditions_[i].hints_pending >= 1; };
  const auto add = [&](const Cause& cause, bool stuck, std::optional<Seconds> more) {
    const Phrase effect{
        "hints_pending",
        {{"pending", left}, {"hinted", ring().hinted}, {"stuck", stuck}, {"more_s", more}}};
    charges.push_back(
        {{FindingKind::hints_pending, effect, cause, evidence.stretches_where(owing).back().from,
          more ? std::optional(evidence.end() + *more) : std::nullopt}});
  };

  for (const Event& event : evidence.events) {
    const auto is_away = [&](const NodeResults& node) {
      return evidence.keeps_away(event, node.host);
    };
    if (std::ranges::none_of(ring().nodes, is_away)) continue;
    const Phrase away{"still_away",
                      {{"subject", event.subject()},
                       {"hosts", event.hosts.size()},
                       {"cut_off", event.is<event::Isolate>()}}};
    return add({away, {"hint_window"}}, false, {});
  }
  const auto top = std::ranges::max_element(evidence.moments, {}, &judge::Moment::repair_owed);
  const bool gains = left < at(top->time).hints_pending;
  const std::vector<OperationResults>& steps = ring().operations;
  if (!gains && !steps.empty() && steps.back().action == "restart" && !steps.back().to)
    return add({{"being_restarted", {{"host", steps.back().host}}}}, false, {});
  const Cause throttle{{}, {"replay_faster"}};
  if (!gains) return add(throttle, true, {});
  // The holders begin one by one, so only the later pace counts.
  const Seconds halfway =
      evidence.moments[evidence.moment_at((top->time + evidence.end()) / 2)].time;
  const Seconds from = at(halfway).hints_pending > left ? halfway : top->time;
  add(throttle, false, (evidence.end() - from) * (left / (at(from).hints_pending - left)));
}

}  // namespace spillway::cassandra
