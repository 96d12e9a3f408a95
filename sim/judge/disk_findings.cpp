// Disks that are full, that will fill, or that leave compaction little room.

#include <algorithm>

#include <fmt/core.h>

#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/findings.hpp"
#include "spillway/sim/judge/remedies.hpp"

namespace spillway::judge {
namespace {

/// A load that fills a disk sooner than this is not held.
constexpr Seconds soon = seconds(3600);
/// A disk that fills later than this is not news.
constexpr Seconds foreseeable = seconds(90 * 86400);
/// Above this share of a disk, the next large compaction may not fit.
constexpr double crowded = 0.8;

Bytes disk_size(const Evidence& evidence, const cassandra::NodeResults& node) {
  return std::ranges::find(evidence.scenario.platform.hosts, node.host, &HostSpec::name)->disk.size;
}

const cassandra::NodeResults& first_to_fill(const Evidence& evidence) {
  return *std::ranges::max_element(evidence.ring->nodes, {}, [&](const auto& node) {
    const Bytes left = disk_size(evidence, node) - Bytes(static_cast<double>(node.disk_used_bytes));
    return node.disk_growth / std::max(left, Bytes(1));
  });
}

/// Why a table keeps its expired rows, and the keys that would end that.
std::string cause_of_expired_rows(const TableSpec& table, const std::string& key) {
  using enum cassandra::CompactionStrategy;
  const cassandra::CompactionRules& rules = table.rules;
  if (rules.strategy == time_window) {
    return fmt::format(
        "a window of {} stays for {} after its last row expires. Shorten `{}.gc_grace` or "
        "`{}.compaction_window`.",
        spoken(rules.window), spoken(rules.gc_grace), key, key);
  }
  return fmt::format(
      "expired rows stay until their SSTable is compacted, which needs free space. Set "
      "`{}.compaction: twcs`, with a short `compaction_window` and `gc_grace`.",
      key);
}

/// What to do about the node's disk. If the rows that have not expired would fit with ease, the
/// fault is compaction's.
std::string disk_advice(const Evidence& evidence, const cassandra::NodeResults& node) {
  const std::vector<TableSpec>& specs = evidence.scenario.cassandra->tables;
  Bandwidth growth;
  Bytes live;
  Bytes lasting;
  Bytes most;
  const TableSpec* largest = nullptr;
  for (const auto& [name, table] : evidence.ring->tables) {
    const TableSpec& spec = *std::ranges::find(specs, name, &TableSpec::name);
    if (table.disk_growth <= Bandwidth()) {
      lasting += Bytes(static_cast<double>(table.disk_used_bytes));
      continue;
    }
    const Bytes its_live = table.disk_growth * spec.rules.ttl;
    growth += table.disk_growth;
    live += its_live;
    if (its_live > most) largest = &spec;
    most = std::max(most, its_live);
  }
  const Bytes on_node = (live + lasting) * (node.disk_growth / growth);
  if (largest == nullptr || !(on_node < disk_size(evidence, node) * crowded)) {
    return more_disk(evidence.scenario, node.host);
  }
  const std::string key = evidence.scenario.cassandra->key_of_table(*largest);
  return fmt::format("The live rows on {} level off at {} of {}, but {}", node.host,
                     readable(on_node), readable(disk_size(evidence, node)),
                     cause_of_expired_rows(*largest, key));
}

void find_little_room_for_compaction(const Evidence& evidence, Charges& charges) {
  const double share = disk_share_within(*evidence.ring, foreseeable);
  if (share < crowded) return;
  const auto first = std::ranges::find_if(evidence.ring->disk_forecast,
                                          [](const auto& use) { return use.share >= crowded; });
  charges.push_back({{FindingKind::compaction_space,
                      fmt::format("The fullest disk reaches {} within {}, compaction included. {}",
                                  whole_percent(share), spoken(foreseeable),
                                  disk_advice(evidence, first_to_fill(evidence))),
                      evidence.end() + first->within}});
}

}  // namespace

void find_full_disk(const Evidence& evidence, Charges& charges) {
  const std::vector<Stretch> full = evidence.stretches_where(
      [&](std::size_t i) { return !evidence.moments[i].ring.full_disk.empty(); });
  if (full.empty()) return;
  const Moment& first = evidence.moments[evidence.moment_at(full.front().from) + 1];
  // Each flush frees a little, so a disk that is out of room is not full at every moment.
  const bool lasts = full.back().to > evidence.end() * 0.9 ||
                     evidence.ring->disk_full_in.value_or(Seconds::infinite()) < soon;
  const std::string& host = first.ring.full_disk;
  const auto node = std::ranges::find(evidence.ring->nodes, host, &cassandra::NodeResults::host);
  charges.push_back(
      {{FindingKind::disk_full,
        fmt::format("The disk of {} is full from {}, which blocks its writes. {}", host,
                    spoken(first.time),
                    node == evidence.ring->nodes.end() ? more_disk(evidence.scenario, host)
                                                       : disk_advice(evidence, *node)),
        first.time, lasts ? std::nullopt : std::optional(full.back().to)},
       lasts ? RunVerdict::not_held : RunVerdict::degraded});
}

void find_filling_disk(const Evidence& evidence, Charges& charges) {
  if (!evidence.ring || has_filled_a_disk(evidence)) return;
  const Seconds left = evidence.ring->disk_full_in.value_or(Seconds::infinite());
  if (left > foreseeable) return find_little_room_for_compaction(evidence, charges);
  const cassandra::NodeResults& node = first_to_fill(evidence);
  charges.push_back(
      {{FindingKind::disk_full,
        fmt::format("The disk of {} fills in another {}; it took {}/s in this run. {}", node.host,
                    spoken(left), readable(node.disk_growth * seconds(1)),
                    disk_advice(evidence, node)),
        evidence.end() + left},
       left < soon ? RunVerdict::not_held : RunVerdict::held});
}

}  // namespace spillway::judge
