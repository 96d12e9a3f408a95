// Disks that are full or will fill, and compaction that lacks room or time.

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/findings.hpp"
#include "spillway/sim/judge/remedies.hpp"

namespace spillway::judge {
namespace {

/// A load that fills a disk sooner than this is not held.
constexpr Seconds soon = seconds(3600);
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

Seconds outlook(const Evidence& evidence) {
  return evidence.scenario.outlook;
}

/// The first horizon by which the fullest disk has passed a share, compaction included.
Seconds time_to_pass(const Evidence& evidence, double share) {
  for (const cassandra::DiskUse& use : evidence.ring->disk_forecast) {
    if (use.share > share) return use.within;
  }
  return Seconds::infinite();
}

void find_crowded_disk(const Evidence& evidence, Charges& charges) {
  const double share = disk_share_within(*evidence.ring, outlook(evidence));
  const double limit = evidence.scenario.slo.value_or(Slo()).disk.value_or(1);
  if (share <= std::min(limit, crowded)) return;
  const std::string advice = disk_advice(evidence, first_to_fill(evidence));
  const std::string reaches = fmt::format("reaches {} within {}, compaction included. {}",
                                          whole_percent(share), spoken(outlook(evidence)), advice);
  const Seconds left = time_to_pass(evidence, limit);
  if (share > limit && left > Seconds()) {
    const std::string text =
        limit < 1 ? fmt::format("The fullest disk passes the SLO's {} within {}, and {}",
                                percent(limit), spoken(left), reaches)
                  : fmt::format("A compaction fills a disk within {}. {}", spoken(left), advice);
    charges.push_back({{FindingKind::will_not_last, text, evidence.end() + left}});
  } else if (share > crowded) {
    charges.push_back({{FindingKind::compaction_space, "The fullest disk " + reaches,
                        evidence.end() + time_to_pass(evidence, crowded)}});
  }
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
  if (left > std::max(outlook(evidence), soon)) return find_crowded_disk(evidence, charges);
  const cassandra::NodeResults& node = first_to_fill(evidence);
  const Seconds by_compaction = time_to_pass(evidence, 1);
  const std::string sooner = by_compaction < left && by_compaction > Seconds()
                                 ? ", or within " + spoken(by_compaction) + " during a compaction"
                                 : "";
  charges.push_back(
      {{FindingKind::disk_full,
        fmt::format("The disk of {} fills in another {}{}; it took {}/s in this run. {}", node.host,
                    spoken(left), sooner, readable(node.disk_growth * seconds(1)),
                    disk_advice(evidence, node)),
        evidence.end() + left},
       left < soon ? RunVerdict::not_held : RunVerdict::held});
}

void find_compaction_backlog(const Evidence& evidence, Charges& charges) {
  if (!evidence.ring || has_filled_a_disk(evidence)) return;
  constexpr const char* remedy =
      "Raise `cassandra.compaction_throughput` or `cassandra.concurrent_compactors`.";
  const int compactors = evidence.scenario.cassandra->concurrent_compactors;
  const auto node = std::ranges::max_element(evidence.ring->nodes, {},
                                             &cassandra::NodeResults::pending_compactions);
  const Moment& middle = evidence.moments[evidence.moment_at(evidence.end() / 2)];
  const bool rising = evidence.moments.back().ring.sstables > middle.ring.sstables;
  if (node->pending_compactions > compactors && rising) {
    charges.push_back(
        {{FindingKind::compaction_backlog,
          fmt::format(
              "Compaction falls behind: {} owes {} and has {}, with all its compactors busy. {}",
              node->host, counted(static_cast<double>(node->pending_compactions), "compaction"),
              counted(static_cast<double>(node->sstables), "SSTable"), remedy),
          evidence.end()}});
  } else if (const std::optional<Seconds> left = evidence.ring->compaction_behind_in) {
    charges.push_back({{FindingKind::compaction_backlog,
                        fmt::format("Compaction falls behind within {}, and does not catch up. {}",
                                    spoken(*left), remedy),
                        evidence.end() + *left}});
  }
}

}  // namespace spillway::judge
