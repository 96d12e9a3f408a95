#include "spillway/sim/cassandra/subsystem.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "spillway/sim/cassandra/disk_results.hpp"
#include "spillway/sim/cassandra/examiner.hpp"
#include "spillway/sim/cassandra/founders.hpp"
#include "spillway/sim/cassandra/tombstones.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::cassandra {
namespace {

double dropped(const Node& node) {
  return node.dropped_mutations.value();
}
double hinted(const Node& node) {
  return std::round(node.hints.written());
}
double missed_writes(const Node& node) {
  return node.standing == Node::Standing::left ? 0 : std::round(node.missing.unhinted());
}
double reads_served(const Node& node) {
  return node.reads_served.value() - node.reads_in_warmup;
}
double hints_pending(const Node& node) {
  return std::max(0.0, std::round(node.hints.written() - node.hints.replayed()));
}
double pending_compactions(const Node& node) {
  return node.storage.tables().pending_compactions();
}
double sstables(const Node& node) {
  return node.storage.tables().sstables();
}
double disk_used(const Node& node) {
  return std::max(0.0, std::round(node.storage.disk_used().value()));
}

double peak_over_mean(const Scenario& scenario) {
  const TotalLoad load(scenario);
  const Rate mean = load.messages_by(scenario.duration) / scenario.duration;
  return mean > Rate() ? load.peak({}, scenario.duration).rate / mean : 1;
}

/// A skip leaves counters fractional.
std::int64_t whole(double count) {
  return std::llround(count);
}

OutcomeCounts counts_of(const Outcomes& outcomes) {
  const auto count = [&](Outcome outcome) { return whole(outcomes[outcome].value()); };
  using enum Outcome;
  return {count(acknowledged), count(timed_out), count(unavailable), count(overloaded),
          count(failed)};
}

NodeResults results_of(const Node& node, std::size_t ring, double ownership, Bandwidth growth) {
  return {.host = node.host.name(),
          .ring = ring,
          .datacenter = node.host.spec().datacenter,
          .rack = node.host.spec().rack,
          .ownership = ownership,
          .dropped = whole(dropped(node)),
          .hinted = whole(hinted(node)),
          .gc = node.process.collector().results(),
          .flushes = node.storage.memtables().flushes(),
          .compactions = node.storage.tables().compactions(),
          .pending_compactions = whole(pending_compactions(node)),
          .sstables = whole(sstables(node)),
          .disk_used_bytes = whole(disk_used(node)),
          .disk_growth = growth,
          .missed_writes = whole(missed_writes(node))};
}

}  // namespace

Subsystem::Subsystem(Engine& engine, const Scenario& scenario)
    : context_{engine,
               *scenario.cassandra,
               scenario.has_reads(),
               table_uses(scenario, engine.slow_state()),
               scenario.duration,
               scenario.outlook,
               peak_over_mean(scenario)} {
  std::vector<Host*> hosts;
  for (const HostSpec* host : founding_hosts(context_.spec, scenario.platform)) {
    hosts.push_back(&engine.host(*host));
  }
  std::vector<Host*> joiners;
  if (!scenario.control.spares.empty()) joiners = engine.hosts(scenario.control.spares);
  for (const Event& event : scenario.events) {
    if (event.is<event::Add, event::Replace>())
      std::ranges::copy(engine.hosts(event.nodes), std::back_inserter(joiners));
  }
  Cluster& cluster = stores_.emplace_back(context_, hosts, joiners).cluster;
  operations_.emplace(cluster);
  if (context_.spec.repair) repair_schedule_.emplace(cluster, scenario.warmup);
  const std::vector<double> ownership = cluster.ring().ownership();
  for (const auto& node : cluster.nodes()) node->storage.load_data(ownership[node->id]);
  if (!context_.spec.aged && std::ranges::any_of(context_.tables, &TableUse::reads_meet_tombstones))
    follow_tombstones();
}

void Subsystem::follow_tombstones() {
  next_recount_.set_after(time_to_next_recount(context_.engine.calendar().now()), [this] {
    context_.engine.slow_state().catch_up();
    for (Store& store : stores_) recount_tombstones(store.cluster);
    follow_tombstones();
  });
}

Sink& Subsystem::add_store(const std::vector<Host*>& hosts) {
  Store& store = stores_.emplace_back(context_, hosts);
  const std::vector<double> ownership = store.cluster.ring().ownership();
  for (const auto& node : store.cluster.nodes()) node->storage.set_ownership(ownership[node->id]);
  return store.driver;
}

std::span<const ColumnOf<Subsystem>> Subsystem::columns() {
  static const auto all = std::to_array<ColumnOf<Subsystem>>({
      {Column::total("cassandra_acknowledged_per_s", "Writes acknowledged."),
       [](Subsystem& it) { return it.context_.writes[Outcome::acknowledged].value(); }},
      {Column::total("cassandra_timed_out_per_s", "Writes that timed out."),
       [](Subsystem& it) { return it.context_.writes[Outcome::timed_out].value(); }},
      {Column::total("cassandra_unavailable_per_s", "Writes refused as Unavailable."),
       [](Subsystem& it) { return it.context_.writes[Outcome::unavailable].value(); }},
      {Column::total("cassandra_overloaded_per_s", "Writes refused as Overloaded."),
       [](Subsystem& it) { return it.context_.writes[Outcome::overloaded].value(); }},
      {Column::total("cassandra_dropped_per_s", "Copies dropped for their age."),
       [](Subsystem& it) { return it.sum(dropped); }},
      {Column::level("cassandra_hints_pending", "Hints not yet replayed."),
       [](Subsystem& it) { return it.sum(hints_pending); }},
      {Column::level("cassandra_pending_compactions", "Compactions owed, over all nodes."),
       [](Subsystem& it) { return it.sum(pending_compactions); }},
      {Column::level("cassandra_sstables", "SSTables, over all nodes."),
       [](Subsystem& it) { return it.sum(sstables); }},
      {Column::level("cassandra_disk_used_bytes", "Disk in use, over all nodes.", Unit::bytes),
       [](Subsystem& it) { return it.sum(disk_used); }},
      {Column::level("cassandra_read_latency_s", "The mean latency of reads, if a stream reads.",
                     Unit::seconds),
       [](Subsystem& it) { return it.read_latency_since(it.reads_recorded_).value(); }},
  });
  return all;
}

std::vector<Probe> Subsystem::probes() {
  return probes_of(*this, columns().first(columns().size() - (context_.has_reads ? 0 : 1)));
}

Condition Subsystem::condition() const {
  const auto told = [this](Outcome outcome) {
    return context_.writes[outcome].value() + context_.reads[outcome].value();
  };
  Condition now{.timed_out = told(Outcome::timed_out),
                .unavailable = told(Outcome::unavailable),
                .overloaded = told(Outcome::overloaded),
                .failed = told(Outcome::failed),
                .too_large = context_.too_large.value(),
                .not_retried = context_.not_retried.value(),
                .dropped = sum(dropped),
                .missed_writes = sum(missed_writes),
                .hints_pending = sum(hints_pending),
                .sstables = sum(sstables)};
  for (const TableUse& use : context_.tables) now.aborted += use.aborted_reads.value();
  for (const Store& store : stores_) {
    now.unreplicated += static_cast<double>(store.cluster.writes_under_way());
    for (const auto& node : store.cluster.nodes()) {
      now.fullest_disk =
          std::max(now.fullest_disk, node->storage.disk_used() / node->host.spec().disk.size);
      if (now.full_disk.empty() && node->storage.disk_full()) now.full_disk = node->host.name();
    }
  }
  return now;
}

std::unique_ptr<judge::Examiner> Subsystem::examiner(judge::Evidence& evidence,
                                                     const SectionSet& summary) {
  return std::make_unique<Examiner>(
      evidence, [this] { return condition(); }, context_.tables, summary.of<Section>().cassandra);
}

void Subsystem::start_measuring() {
  read_latency_since(reads_in_warmup_);
  context_.coordinated_writes.start_measuring();
  context_.coordinated_reads.start_measuring();
  for (const Store& store : stores_) {
    for (const auto& node : store.cluster.nodes()) {
      node->storage.start_measuring();
      node->reads_in_warmup = node->reads_served.value();
    }
  }
}

void Subsystem::begin(const Event& event, const std::function<void()>& ended) {
  Cluster& cluster = stores_.front().cluster;
  if (!event.is_operation()) return cluster.reset_snitches_after(event.at + event.duration);
  operations_->request(event, [&cluster, then = ended] {
    then();
    cluster.reset_snitches_after(cluster.context().engine.calendar().now());
  });
}

void Subsystem::finish(SectionSet& summary, Seconds measured) {
  Results results{.writes = counts_of(context_.writes),
                  .dropped = whole(sum(dropped)),
                  .hinted = whole(sum(hinted)),
                  .hints_pending = whole(sum(hints_pending)),
                  .pending_compactions = whole(sum(pending_compactions)),
                  .disk_used_bytes = whole(sum(disk_used))};
  double stored = context_.stored.value() + context_.stored_from_hints;
  const double reads = sum(reads_served);
  std::vector<const Node*> nodes;
  for (std::size_t ring = 0; ring < stores_.size(); ++ring) {
    const Store& store = stores_[ring];
    stored += static_cast<double>(store.driver.stored_in_flight());
    const std::vector<double> ownership = store.cluster.ring().ownership();
    for (const auto& node : store.cluster.nodes()) {
      // The rate of new table data. Disk use itself swings with each flush and compaction.
      Bandwidth growth;
      for (std::size_t table = 0; table < context_.tables.size(); ++table) {
        growth += node->storage.written_lately(table) / measured;
      }
      nodes.push_back(node.get());
      results.nodes.push_back(results_of(*node, ring, ownership[node->id], growth));
      if (reads > 0) results.nodes.back().read_share = reads_served(*node) / reads;
    }
  }
  results.stored = whole(stored);
  results.coordinator_writes = context_.coordinated_writes.measured();
  results.coordinator_reads = context_.coordinated_reads.measured();
  results.operations = operations_->results();
  operations_->foresee_ownership();
  if (repair_schedule_) results.scheduled_repairs = repair_schedule_->results();
  add_disk_results(results, context_, nodes, measured);
  if (context_.has_reads)
    results.reads = {counts_of(context_.reads), read_latency_since(reads_in_warmup_),
                     whole(context_.read_repairs.value())};
  summary.of<Section>().cassandra = std::move(results);
}

double Subsystem::sum(double (*measure)(const Node&)) const {
  double total = 0;
  for (const Store& store : stores_) {
    for (const auto& node : store.cluster.nodes()) total += measure(*node);
  }
  return total;
}

Seconds Subsystem::read_latency_since(ReadTotals& mark) const {
  const ReadTotals before = std::exchange(
      mark, {context_.reads[Outcome::acknowledged].value(), context_.read_time.value()});
  const double reads = mark.count - before.count;
  return Seconds(reads > 0 ? (mark.time - before.time) / reads : no_value);
}

std::unique_ptr<spillway::Subsystem> Kind::start(Wiring& run) const {
  if (!run.scenario.cassandra) return nullptr;
  auto rings = std::make_unique<Subsystem>(run.engine, run.scenario);
  run.sink = &rings->sink();
  return rings;
}

void Kind::declare_results(Fields& fields, SectionSet& summary) const {
  fields.add_if_any("cassandra", summary.of<Section>().cassandra,
                    "The ring, if there is one. Counts cover the whole run, and the first five "
                    "are of writes.");
}

}  // namespace spillway::cassandra
