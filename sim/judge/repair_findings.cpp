// Writes that a replica missed, and that no hint will bring to it.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

constexpr std::size_t most_places_named = 3;

/// The writes missing on each host, or on each rack of several hosts that all lack some. Most
/// first.
Named<double> missing_by_place(const Evidence& evidence) {
  std::map<std::string, std::vector<const cassandra::NodeResults*>> racks;
  for (const cassandra::NodeResults& node : evidence.ring->nodes) {
    const HostSpec* host = evidence.scenario.platform.hosts_in({node.host}).front();
    racks[host->group + "/" + node.rack].push_back(&node);
  }
  Named<double> places;
  for (const auto& [rack, nodes] : racks) {
    const auto lacks = [](const auto* node) { return node->missed_writes > 0; };
    const bool whole = racks.size() > 1 && nodes.size() > 1 && std::ranges::all_of(nodes, lacks);
    if (whole) places.emplace_back(rack, 0);
    for (const cassandra::NodeResults* node : nodes) {
      if (!lacks(node)) continue;
      if (!whole) places.emplace_back(node->host, 0);
      places.back().second += static_cast<double>(node->missed_writes);
    }
  }
  std::ranges::stable_sort(places, std::greater(), [](const auto& place) { return place.second; });
  return places;
}

std::string roughly(double count) {
  return count < 1e6 ? amount(rounded_to_digits(count, 3))
                     : amount(rounded_to_digits(count / 1e6, 3)) + " million";
}

std::string why_no_hints(const Evidence& evidence) {
  const CassandraSpec& spec = *evidence.scenario.cassandra;
  if (!spec.hinted_handoff_enabled) return "`cassandra.hinted_handoff_enabled` is false";
  return fmt::format(
      "hints cover only the first {} of an outage (`cassandra.max_hint_window`), and only if their "
      "coordinator lives to store them",
      spoken(spec.max_hint_window));
}

}  // namespace

void find_missing_writes(const Evidence& evidence, Charges& charges) {
  if (!evidence.ring) return;
  const Named<double> places = missing_by_place(evidence);
  if (places.empty()) return;
  std::vector<std::string> parts;
  for (const auto& [place, count] : places) {
    if (parts.size() == most_places_named) {
      parts.push_back("fewer in " + counted(static_cast<double>(places.size() - most_places_named),
                                            "other place"));
      break;
    }
    const char* what = !parts.empty() ? ""
                       : count == 1   ? " write is missing"
                                      : " writes are missing";
    parts.push_back(fmt::format("{}{} on {}", roughly(count), what, place));
  }
  const auto first = std::ranges::find_if(
      evidence.moments, [](const Moment& moment) { return moment.ring.missed_writes > 0; });
  charges.push_back({{FindingKind::needs_repair,
                      fmt::format("About {} until you run repair. Run `nodetool repair` there: {}.",
                                  joined(parts, " and "), why_no_hints(evidence)),
                      first == evidence.moments.end() ? evidence.end() : first->time}});
}

}  // namespace spillway::judge
