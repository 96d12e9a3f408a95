// Disks that are full, slow or will fill, and compaction that lacks room or time.

#include <algorithm>

#include "spillway/sim/cassandra/examiner.hpp"
#include "spillway/sim/cassandra/table_use.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/causes.hpp"

namespace spillway::cassandra {
namespace {

/// A load that fills a disk sooner than this is not held: a node could not be added in time.
constexpr Seconds too_soon_to_mend = seconds(3600);
/// Above this share of a disk, the next large compaction may not fit. It is the most that
/// DataStax's capacity planning advises.
constexpr double crowded_disk = 0.8;
/// Memtables hide a disk that is too slow until all are full and waiting, which takes a few
/// flushes.
constexpr std::int64_t flushes_to_show_lag = 8;

const HostSpec& host_named(const Scenario& scenario, const std::string& name) {
  return *std::ranges::find(scenario.platform.hosts, name, &HostSpec::name);
}

/// The first horizon by which the fullest disk has passed a share, compaction included.
Seconds time_to_pass(const Results& ring, double share) {
  for (const DiskUse& use : ring.disk_forecast) {
    if (use.share > share) return use.within;
  }
  return Seconds::infinite();
}

}  // namespace

Phrase Examiner::more_disk(const std::string& host) const {
  const Scenario& scenario = evidence.scenario;
  const Phrase ttl = spec_.tables.size() > 1                                ? Phrase{"any_ttl"}
                     : spec_.tables.front().rules.ttl < Seconds::infinite() ? Phrase{"shorten_ttl"}
                                                                            : Phrase{"set_ttl"};
  // Its writers name the same keys again and again, so it may be a table of latest values.
  const TableUse& growing =
      use_of(std::ranges::max_element(ring().tables, {}, [](const auto& named) {
               return named.second.disk_growth;
             })->first);
  const CompactionRules& rules = growing.spec.rules;
  const bool may_overwrite =
      rules.overwrite == 0 && rules.ttl == Seconds::infinite() && !growing.partitions.distinct() &&
      std::ranges::all_of(growing.writers,
                          [](const auto& it) { return it.load->keys.has_value(); });
  return {"more_disk",
          {{"group", scenario.platform.xml.empty() ? host_named(scenario, host).group : ""},
           {"ttl", ttl},
           {"overwritten", may_overwrite ? spec_.key_of_table(growing.spec) : ""}}};
}

/// If the rows that have not expired would fit with ease, the fault is compaction's.
Cause Examiner::disk_advice(const std::string& host) const {
  Bandwidth growth;
  Bytes live;
  Bytes most;
  const TableSpec* largest = nullptr;
  for (const auto& [name, table] : ring().tables) {
    const TableSpec& spec = use_of(name).spec;
    if (table.disk_growth <= Bandwidth() || spec.rules.overwrite >= 1) {
      live += Bytes(static_cast<double>(table.disk_used_bytes));
      continue;
    }
    const Bytes its_live = table.disk_growth * spec.rules.ttl;
    growth += table.disk_growth;
    live += its_live;
    if (its_live > most) largest = &spec;
    most = std::max(most, its_live);
  }
  const auto node = std::ranges::find(ring().nodes, host, &NodeResults::host);
  if (largest == nullptr || node == ring().nodes.end()) return {{}, more_disk(host)};
  const Bytes on_node = live * (node->disk_growth / growth);
  const Bytes size = host_named(evidence.scenario, host).disk.size;
  if (!(on_node < size * crowded_disk)) return {{}, more_disk(host)};

  const Phrase::Value table{"table", spec_.key_of_table(*largest)};
  const CompactionRules& rules = largest->rules;
  const Phrase kept =
      rules.strategy == CompactionStrategy::time_window
          ? Phrase{"windows_stay",
                   {table, {"window_s", rules.window}, {"gc_grace_s", rules.gc_grace}}}
          : Phrase{"expired_rows_stay", {table}};
  return {{},
          {"live_rows_fit",
           {{"host", host}, {"live_bytes", on_node}, {"disk_bytes", size}, {"kept", kept}}}};
}

void Examiner::find_full_disk(judge::Charges& charges) const {
  const std::vector<judge::Stretch> full =
      evidence.stretches_where([&](std::size_t i) { return !conditions_[i].full_disk.empty(); });
  if (full.empty()) return;
  const judge::Moment& first = evidence.moments[evidence.moment_at(full.front().from) + 1];
  // Each flush frees a little, so a disk that is out of room is not full at every moment.
  const bool lasts = full.back().to > evidence.closing().from ||
                     ring().disk_full_in.value_or(Seconds::infinite()) < too_soon_to_mend;
  const Phrase effect{"disk_is_full", {{"host", first.full_disk}, {"from_s", first.time}}};
  charges.insert(charges.begin(),
                 judge::Charge{{FindingKind::disk_full, effect, disk_advice(first.full_disk),
                                first.time, lasts ? std::nullopt : std::optional(full.back().to)},
                               lasts ? RunVerdict::not_held : RunVerdict::degraded});
}

void Examiner::find_filling_disk(judge::Charges& charges) const {
  const Scenario& scenario = evidence.scenario;
  const NodeResults& node = *std::ranges::max_element(ring().nodes, {}, [&](const NodeResults& it) {
    const Bytes used(static_cast<double>(it.disk_used_bytes));
    const Bytes free = std::max(host_named(scenario, it.host).disk.size - used, Bytes(1));
    return std::pair(it.host == ring().fills_first, it.disk_growth / free);
  });
  const auto foresee = [&](FindingKind kind, const Phrase& effect, Seconds left) {
    const bool at_once = kind == FindingKind::disk_full && left < too_soon_to_mend;
    charges.push_back({{kind, effect, disk_advice(node.host), evidence.end() + left},
                       at_once ? RunVerdict::not_held : RunVerdict::held});
  };

  const double limit = scenario.slo.value_or(Slo()).disk.value_or(1);
  const Seconds full_in = ring().disk_full_in.value_or(Seconds::infinite());
  if (full_in <= std::max(scenario.outlook, too_soon_to_mend)) {
    const Seconds by_compaction = time_to_pass(ring(), 1);
    const auto sooner = by_compaction < full_in && by_compaction > Seconds()
                            ? std::optional(by_compaction)
                            : std::nullopt;
    const Seconds to_limit = time_to_pass(ring(), limit);
    const bool limit_first = to_limit > Seconds() && to_limit < std::min(full_in, by_compaction);
    const Phrase effect{"disk_fills",
                        {{"host", node.host},
                         {"slo_fraction", limit_first ? std::optional(limit) : std::nullopt},
                         {"to_slo_s", limit_first ? std::optional(to_limit) : std::nullopt},
                         {"left_s", full_in},
                         {"by_compaction_s", sooner},
                         {"growth_bytes_per_s", node.disk_growth}}};
    return foresee(FindingKind::disk_full, effect, full_in);
  }

  const double share = disk_share_within(ring(), scenario.outlook);
  const Seconds left = time_to_pass(ring(), limit);
  const Phrase::Value reached{"disk_share", share};
  const Phrase::Value within{"outlook_s", scenario.outlook};
  if (share > limit && left > Seconds()) {
    foresee(FindingKind::will_not_last,
            limit < 1 ? Phrase{"disk_reaches",
                               {reached, within, {"slo_fraction", limit}, {"left_s", left}}}
                      : Phrase{"compaction_fills", {{"left_s", left}}},
            left);
  } else if (share > crowded_disk) {
    foresee(FindingKind::compaction_space, {"disk_reaches", {reached, within}},
            time_to_pass(ring(), crowded_disk));
  }
}

void Examiner::find_compaction_backlog(judge::Charges& charges) const {
  const std::vector<ResourceUse> uses = evidence.uses_in(evidence.closing(2));
  const ResourceUse& disk = *judge::busiest(uses, {ResourceKind::disk});
  const Cause cause = disk.utilization < full_utilization || disk.key.empty()
                          ? Cause{{}, {"compact_faster"}}
                          : Cause{judge::busy_resource(evidence.scenario, disk).what,
                                  {"raise", {{"key", disk.key}}}};
  const auto node = std::ranges::max_element(ring().nodes, {}, &NodeResults::pending_compactions);
  const bool rising = conditions_.back().sstables > at(evidence.end() / 2).sstables;
  if (node->pending_compactions > spec_.concurrent_compactors && rising) {
    const Phrase effect{
        "compaction_behind",
        {{"host", node->host}, {"owed", node->pending_compactions}, {"sstables", node->sstables}}};
    charges.push_back({{FindingKind::compaction_backlog, effect, cause, evidence.end()}});
  } else if (const std::optional<Seconds> left = ring().compaction_behind_in) {
    const Phrase effect{"compaction_behind_in", {{"left_s", *left}}};
    charges.push_back({{FindingKind::compaction_backlog, effect, cause, evidence.end() + *left}});
  }
}

void Examiner::find_lagging_disk(judge::Charges& charges) const {
  const auto is_in_doubt = [](const judge::Charge& it) {
    return it.unstable || it.kind == FindingKind::too_short;
  };
  if (std::ranges::any_of(charges, is_in_doubt) || evidence.total().closed_loop) return;
  const std::vector<ResourceUse> uses = evidence.uses_in(evidence.closing(2));
  const ResourceUse& disk = *judge::busiest(uses, {ResourceKind::disk});
  const std::int64_t flushes = std::ranges::max(ring().nodes, {}, &NodeResults::flushes).flushes;
  if (disk.utilization < full_utilization || flushes >= flushes_to_show_lag) return;
  const Phrase effect{"memtables_filling",
                      {{"resource", disk.name}, {"busy_share", disk.utilization}}};
  charges.push_back(too_short(
      evidence, effect, evidence.end() * flushes_to_show_lag / static_cast<double>(flushes + 1)));
}

}  // namespace spillway::cassandra
