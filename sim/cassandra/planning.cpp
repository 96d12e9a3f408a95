// What the planner, and the run that looks ahead, need to know of a ring.

#include <algorithm>
#include <cmath>

#include "spillway/sim/cassandra/askers.hpp"
#include "spillway/sim/cassandra/subsystem.hpp"

namespace spillway::cassandra {
namespace {

/// The first sync has only a part of a period's rows, and a lag takes a few more to build up.
constexpr double cycles_to_feel_a_regime = 6;

/// A collection that happens to fall in the run must be well under its slowest hundredth.
constexpr double pauses_to_dilute_one = 400;
constexpr Seconds longest_run_for_pauses = seconds(1800);

/// About the longest of the ring's collections, which copy a full memtable.
Seconds longest_pause(const Scenario& scenario) {
  const CassandraSpec& ring = *scenario.cassandra;
  Seconds longest;
  for (const HostSpec* host : scenario.platform.hosts_in(ring.hosts)) {
    const Bytes space =
        ring.memtable_heap_space.value_or(default_memtable_space(ring.heap_on(host->memory)));
    const Bytes memtable = flush_threshold(space, ring.memtable_flush_writers);
    const Seconds work = ring.costs.gc.cpu + ring.costs.gc.cpu_per_byte * memtable;
    const double threads = std::min(ring.gc_threads.value_or(host->cores), host->cores);
    longest = std::max(longest, work / (host->speed_among(threads) * threads));
  }
  return longest;
}

std::string describe(const Regime& regime) {
  std::string text = regime.flushes ? "with a flush" : "with no flush";
  if (regime.compactions > 0) text += " and " + counted(regime.compactions, "compaction");
  if (regime.repairs > 0) text += " and " + counted(regime.repairs, "repair");
  text += " under way";
  double sstables = 0;
  Reach most;
  for (const Regime::Table& table : regime.tables) {
    sstables = std::max(sstables, table.sstables_a_read);
    for (const Reach& reach : table.reads) most.include(reach);
  }
  if (sstables == 0) return text;
  text += " and reads that look in " + counted(std::round(sstables), "SSTable");
  if (most.tombstones > tombstones_to_abort) return text + " and are aborted for their tombstones";
  if (most.dead_rows < tombstones_to_warn) return text;
  return text + " and pass " + counted(rounded_to_digits(most.dead_rows, 2), "dead row");
}

void add_free_settings(std::vector<FreeSetting>& all, const CassandraSpec& ring,
                       const HostSpec& smallest) {
  // The JVM compresses pointers only below 32 GiB, and the page cache needs half of the memory.
  const Bytes largest_heap = std::min(gibibytes(31), smallest.memory / 2);
  all.push_back(doubling("cassandra.heap", ring.heap_on(smallest.memory) / mebibytes(1),
                         largest_heap / mebibytes(1), "MiB", "more_heap"));
  const Bandwidth unit = mebibytes(1) / seconds(1);
  all.push_back(doubling("cassandra.compaction_throughput", ring.compaction_throughput / unit,
                         smallest.disk.write / unit, "MiB/s", "compact_faster"));
  // cassandra.yaml advises one compactor, and eight writers, for each core.
  constexpr int writers_a_core = 8;
  all.push_back(doubling("cassandra.concurrent_compactors", ring.concurrent_compactors,
                         smallest.cores, "", "compact_faster"));
  all.push_back(doubling("cassandra.concurrent_writes", ring.concurrent_writes,
                         writers_a_core * smallest.cores));
}

}  // namespace

void Kind::add_outline(Outline& outline, const Scenario& scenario) const {
  if (!scenario.cassandra) return;
  const CassandraSpec& ring = *scenario.cassandra;
  std::ranges::copy(scenario.platform.hosts_in(ring.hosts),
                    std::back_inserter(outline.store_hosts));
  for (const TableSpec& table : ring.tables)
    outline.data_expires |= table.rules.ttl < Seconds::infinite();
  for (const Asker& asker : askers_in(scenario)) {
    const CompactionRules& rules = ring.tables[asker.table].rules;
    outline.store_is_read |= asker.access.reads();
    if (asker.access.mutations() > 0 && rules.overwrite < 1)
      outline.data_grows_for = std::max(outline.data_grows_for, rules.ttl + rules.gc_grace);
  }
  outline.time_to_notice_silence =
      std::max(outline.time_to_notice_silence, ring.failure_detection + ring.driver.timeout);
  outline.shortest_timeout =
      std::min({outline.shortest_timeout, ring.write_request_timeout, ring.driver.timeout});
  const std::vector<const HostSpec*> nodes = scenario.platform.hosts_in(ring.hosts);
  outline.threads.push_back({"cassandra", ring.hosts, static_cast<int>(nodes.size())});
  add_free_settings(outline.free_settings, ring,
                    **std::ranges::min_element(nodes, {}, &HostSpec::memory));
}

/// The scenario's own events must still take their time to be noticed.
std::vector<std::string> Kind::long_after_losing(
    const Scenario& scenario, const std::vector<const HostSpec*>& /*hosts*/) const {
  const auto comes_later = [](const Event& event) { return event.at > Seconds(); };
  if (!scenario.cassandra || scenario.cassandra->pauses ||
      std::ranges::any_of(scenario.events, comes_later)) {
    return {};
  }
  return {"cassandra.failure_detection=0s"};
}

Forecast Kind::forecast(const SectionSet& summary, Seconds horizon) const {
  const std::optional<Results>& ring = summary.of<Section>().cassandra;
  if (!ring) return {};
  Forecast ahead{horizon, disk_share_within(*ring, horizon), ring->disk_full_in,
                 ring->compaction_behind_in};
  if (ring->tables.size() < 2 || !ring->hardest_regime) return ahead;
  // The results leave out a default table that is not used.
  const auto listed = std::span(ring->hardest_regime->tables).last(ring->tables.size());
  const auto largest = std::ranges::max_element(listed, {}, &Regime::Table::size);
  ahead.largest = "the table " + ring->tables[largest - listed.begin()].first;
  return ahead;
}

std::optional<AgedState> Kind::aged_state(std::span<const SectionSet* const> summaries) const {
  Regime hardest;
  for (const SectionSet* summary : summaries) {
    if (const auto& ring = summary->of<Section>().cassandra)
      hardest.include(ring->hardest_regime.value());
  }
  if (!hardest.has_work()) return std::nullopt;
  return AgedState{to_tree(hardest), "ring", describe(hardest), hardest.contended, hardest.begins};
}

/// A run measures several syncs of the commit log, several of traffic's own cycles, and enough that
/// one collection does not set its p99.
Seconds Kind::age(Scenario& scenario, const AgedState& aged) const {
  scenario.cassandra->aged = from_tree<Regime>(aged.state);
  const Seconds cycle =
      std::max(scenario.cassandra->commitlog_sync_period, scenario.longest_cycle());
  return std::max(cycle * cycles_to_feel_a_regime,
                  std::min(longest_pause(scenario) * pauses_to_dilute_one, longest_run_for_pauses));
}

}  // namespace spillway::cassandra
