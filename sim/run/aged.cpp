#include "spillway/sim/run/aged.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/remedies.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway {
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
    const Bytes space = ring.memtable_heap_space.value_or(
        cassandra::default_memtable_space(ring.heap_on(host->memory)));
    const Bytes memtable = cassandra::flush_threshold(space, ring.memtable_flush_writers);
    const Seconds work = ring.costs.gc.cpu + ring.costs.gc.cpu_per_byte * memtable;
    const double threads = std::min(ring.gc_threads.value_or(host->cores), host->cores);
    longest = std::max(longest, work / (host->speed * threads));
  }
  return longest;
}

/// The stretch around the run's peak, on the aged ring, with the faults of the ring that are in
/// force at its end.
Scenario aged_peak_of(Scenario scenario, const cassandra::Regime& regime) {
  scenario.cassandra->aged = regime;
  const auto ring = scenario.platform.hosts_in(scenario.cassandra->hosts);
  std::erase_if(scenario.events, [&](const Event& event) {
    const auto in_ring = [&](const HostSpec* host) { return std::ranges::count(ring, host) > 0; };
    return event.at >= scenario.duration || event.duration < Seconds::infinite() ||
           event.is_operation() || event.worker || !event.nodes.empty() ||
           !std::ranges::all_of(scenario.platform.hosts_in(event.hosts), in_ring);
  });
  for (Event& event : scenario.events) {
    event.at = {};
    event.silent = false;
  }
  const Seconds peak = TotalLoad(scenario).peak(scenario.warmup, scenario.duration).at;
  const Seconds measured = time_to_feel_a_regime(scenario);
  scenario.warmup = std::min(scenario.warmup, measured);
  scenario.duration = scenario.warmup + measured;
  scenario.fidelity = Fidelity::automatic;
  scenario.traced = 0;
  if (scenario.peak.varies) move_start(scenario, peak - scenario.warmup);
  return scenario;
}

bool misses_a_limit_on_messages(const Summary& run) {
  return run.slo && std::ranges::any_of(run.slo->missed,
                                        [](const std::string& limit) { return limit != "disk"; });
}

bool is_held(const Summary& run) {
  return run.verdict != RunVerdict::not_held && run.verdict != RunVerdict::degraded;
}

std::string harm_of(const Summary& run) {
  const auto& [name, slowest] = *std::ranges::max_element(
      run.sources, {}, [](const auto& source) { return source.second.latency.p99; });
  const std::string p99 = fmt::format("p99{} is {}", run.sources.size() > 1 ? " of " + name : "",
                                      amount(slowest.latency.p99.value(), Unit::seconds));
  if (run.messages.lost > 0)
    return fmt::format("{} and {} of messages are lost", p99, percent(run.loss_fraction));
  return is_held(run) ? p99 : p99 + " and a backlog builds up";
}

Finding will_not_last(const Scenario& aged, const Summary& run, Seconds end_of_run) {
  std::vector<ResourceUse> hardware;
  for (const HostSpec* host : aged.platform.hosts_in(aged.cassandra->hosts)) {
    std::ranges::copy_if(run.resources, std::back_inserter(hardware),
                         [&](const ResourceUse& use) { return use.host == host->name; });
  }
  const ResourceUse& busiest = *judge::busiest(hardware, {ResourceKind::cpu, ResourceKind::disk});
  const cassandra::Regime& regime = *aged.cassandra->aged;
  return {FindingKind::will_not_last,
          fmt::format("It will not last: on the ring as it will be, {}, {}, as {} is {} busy. {}",
                      describe(regime), harm_of(run), busiest.name,
                      whole_percent(busiest.utilization), judge::more_hardware(aged, busiest)),
          end_of_run + regime.begins};
}

}  // namespace

Seconds time_to_feel_a_regime(const Scenario& scenario) {
  const Seconds cycle =
      std::max(scenario.cassandra->commitlog_sync_period, scenario.longest_cycle());
  return std::max(cycle * cycles_to_feel_a_regime,
                  std::min(longest_pause(scenario) * pauses_to_dilute_one, longest_run_for_pauses));
}

std::string describe(const cassandra::Regime& regime) {
  std::string text = regime.flushes ? "with a flush" : "with no flush";
  if (regime.compactions > 0) text += " and " + counted(regime.compactions, "compaction");
  text += " under way";
  double sstables = 0;
  for (const auto& table : regime.tables) sstables = std::max(sstables, table.sstables_a_read);
  if (sstables == 0) return text;
  return text + " and reads that look in " + counted(std::round(sstables), "SSTable");
}

void look_ahead(const Scenario& scenario, Summary& summary, const Progress& progress) {
  const bool held_now =
      summary.verdict == RunVerdict::held || summary.verdict == RunVerdict::degraded;
  if (!held_now || !summary.cassandra || !summary.cassandra->hardest_regime->contended) return;
  // A controller of the user's own would be started a second time.
  if (!summary.added_controllers.empty()) return;
  const Scenario aged = aged_peak_of(scenario, *summary.cassandra->hardest_regime);
  Scenario young = aged;
  young.cassandra->aged.reset();
  const Summary later = simulate(aged, progress).summary;
  if (later.partial || (is_held(later) && !misses_a_limit_on_messages(later))) return;

  // Age is to blame only for what the ring does not suffer today, in the same stretch.
  const bool known_fine = summary.verdict == RunVerdict::held &&
                          !misses_a_limit_on_messages(summary) && !scenario.disco &&
                          !scenario.arion && !scenario.control.any();
  const Summary now = known_fine ? summary : simulate(young, progress).summary;
  if (now.partial || !is_held(now) || (is_held(later) && misses_a_limit_on_messages(now))) return;

  const auto first_of_the_future =
      std::ranges::find_if(summary.findings, [&](const Finding& finding) {
        return summary.verdict == RunVerdict::held || finding.from > summary.duration;
      });
  summary.findings.insert(first_of_the_future, will_not_last(aged, later, summary.duration));
}

}  // namespace spillway
