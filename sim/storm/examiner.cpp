// What Storm tells the judge.

#include <algorithm>
#include <map>

#include "spillway/sim/judge/causes.hpp"
#include "spillway/sim/jvm/findings.hpp"
#include "spillway/sim/storm/slow_faults.hpp"
#include "spillway/sim/storm/subsystem.hpp"

namespace spillway::storm {
namespace {

using judge::Diagnosis;
using judge::Harm;
using judge::Stretch;

/// An executor is nearly idle beside one that does four times as much, which no even grouping
/// gives.
constexpr double idle_beside_busiest = 0.25;

class TopologyExaminer final : public judge::Examiner {
 public:
  TopologyExaminer(judge::Evidence& of_the_run, const Cluster& cluster,
                   const std::optional<Results>& results)
      : Examiner(of_the_run), cluster_(cluster), spec_(cluster.spec()), results_(results) {}

  void conclude() override;
  [[nodiscard]] std::optional<Diagnosis> diagnose(Harm harm, Stretch stretch) const override;
  void explain(const ResourceUse& use, Stretch stretch, Cause& cause) const override;
  [[nodiscard]] std::optional<judge::CostShare> cost_share(
      const ResourceUse& use, std::span<const ResourceUse> all) const override;
  [[nodiscard]] double share_through(const ResourceUse& use) const override;
  void find(judge::Charges& charges) const override;

 private:
  [[nodiscard]] const Results& results() const { return results_.value(); }
  [[nodiscard]] std::optional<Cause> failed_worker(Stretch stretch) const;
  [[nodiscard]] bool rebalances(Stretch stretch) const;
  [[nodiscard]] std::optional<Diagnosis> expiry_from_kafka(Stretch stretch) const;
  [[nodiscard]] std::optional<Finding> imbalance_of(const BoltSpec& bolt) const;
  [[nodiscard]] double cost_share_of(const std::string& component,
                                     std::span<const ResourceUse> all) const;

  const Cluster& cluster_;
  const StormSpec& spec_;
  const std::optional<Results>& results_;
  /// By component, and under "" for the hosts' cores. Each takes a pass over all resources.
  mutable std::map<std::string, double> cost_shares_;
};

void TopologyExaminer::conclude() {
  // A tuple times out at the second rotation of its spout's map.
  evidence.timeout = std::max(evidence.timeout, 2 * spec_.message_timeout);
  for (const BoltSpec& bolt : spec_.bolts) {
    if (!bolt.writes) continue;
    const auto rows = static_cast<double>(find_named(results().components, bolt.name)->executed);
    evidence.writes.emplace_back(bolt.name, rows / evidence.measured().length());
  }
}

/// One that ran out of memory, or else one that stalled, and whose tuples are still missed.
std::optional<Cause> TopologyExaminer::failed_worker(Stretch stretch) const {
  const std::vector<Incident>& incidents = results().incidents;
  const auto is_felt = [&](Seconds from, Seconds to) {
    return from <= stretch.to && to + evidence.timeout >= stretch.from;
  };
  for (const Incident& it : incidents) {
    if (it.what == "out_of_memory" && is_felt(it.time, it.time))
      return Cause{{"worker_out_of_memory", {{"host", it.host}}}, {"bound_queues"}};
  }
  for (auto it = incidents.begin(); it != incidents.end(); ++it) {
    if (it->what != "stalled") continue;
    const auto next = std::ranges::find(it + 1, incidents.end(), it->worker, &Incident::worker);
    if (!is_felt(it->time, next == incidents.end() ? evidence.end() : next->time)) continue;
    return Cause{{"worker_stalls", {{"host", it->host}, {"at_s", it->time}}},
                 {"avoid_stall", {{"timeout_s", spec_.tcp_timeout}}}};
  }
  return std::nullopt;
}

/// A rebalance stops the spouts for a message timeout, and then starts every worker anew.
bool TopologyExaminer::rebalances(Stretch stretch) const {
  const auto overlaps = [&](Seconds restart) {
    return restart - spec_.message_timeout < stretch.to &&
           restart + spec_.costs.worker_start > stretch.from;
  };
  return (cluster_.rebalancing() && overlaps(evidence.end())) ||
         std::ranges::any_of(results().incidents, [&](const Incident& it) {
           return it.what == "rebalanced" && overlaps(it.time);
         });
}

/// If a spout that reads from Kafka accounts for most of the stretch's overflow.
std::optional<Diagnosis> TopologyExaminer::expiry_from_kafka(Stretch stretch) const {
  const auto worst = std::ranges::max_element(evidence.flows, {}, [&](const judge::Flow& flow) {
    return evidence.counts_in(flow, stretch).overflowed;
  });
  const auto spout = std::ranges::find(spec_.spouts, worst->name, &SpoutSpec::name);
  if (spout == spec_.spouts.end() || !spout->load.kafka) return std::nullopt;
  const Cause delay = cause_of_delay(evidence, stretch);
  const Phrase::Value name{"spout", spout->name};
  return Diagnosis{{{"past_retention",
                     {name, {"retention_s", spout->load.kafka->retention}, {"delay", delay.what}}},
                    {"longer_retention", {name, {"first", delay.remedy}}}}};
}

std::optional<Diagnosis> TopologyExaminer::diagnose(Harm harm, Stretch stretch) const {
  using Depth = Diagnosis::Depth;
  if (harm == Harm::overflow) return expiry_from_kafka(stretch);
  if (const std::optional<Cause> failure = failed_worker(stretch)) return Diagnosis{*failure};

  const std::optional<Event> crash = crash_in(evidence, stretch);
  if (crash && harm == Harm::loss)
    return Diagnosis{{judge::what_happens(*crash), {"needs_replay"}}, Depth::event};
  const auto is_struck = [&](const Incident& it) {
    return (it.what == "host_down" || it.what == "killed") && it.time >= crash->at &&
           it.time <= stretch.to;
  };
  if (crash && std::ranges::any_of(results().incidents, is_struck))
    return Diagnosis{{judge::what_happens(*crash), {"recover_sooner"}}, Depth::event};

  const bool rebalanced = rebalances(stretch);
  const judge::Counts counts = evidence.counts_in(evidence.total(), stretch);
  if (harm == Harm::delay && !crash && counts.replayed > judge::notable_share * counts.offered) {
    if (const auto full = full_resource(evidence, stretch, evidence.uses_in(stretch), !rebalanced))
      return Diagnosis{{{"replays", {{"full", full->what}}}, {"replay_less"}}, Depth::extra_load};
  }
  const Seconds stop = spec_.message_timeout + spec_.costs.worker_start;
  if (rebalanced)
    return Diagnosis{{{"rebalances"}, {"rebalance_less", {{"stop_s", stop}}}}, Depth::event};
  if (harm == Harm::loss) return Diagnosis{{{"not_replayed"}, {"replay_more"}}, Depth::guess};
  return std::nullopt;
}

/// If the bolt has a busy executor, and half of them or more are nearly idle.
std::optional<Finding> TopologyExaminer::imbalance_of(const BoltSpec& bolt) const {
  const ComponentResults* own = find_named(results().components, bolt.name);
  if (own == nullptr || !(own->capacity >= judge::half_busy)) return std::nullopt;
  const auto idle =
      static_cast<std::size_t>(std::ranges::count_if(own->capacity_by_task, [&](double share) {
        return share < own->capacity * idle_beside_busiest;
      }));
  if (2 * idle < own->parallelism) return std::nullopt;

  const auto because = [&](const Phrase& cause, const Phrase& remedy) {
    return Finding{
        FindingKind::idle_executors,
        {"idle_executors", {{"idle", idle}, {"executors", own->parallelism}, {"bolt", bolt.name}}},
        {cause, remedy}};
  };
  for (std::size_t input = 0; input < bolt.inputs.size(); ++input) {
    const auto regroup = [&](const std::string& grouping) {
      return Phrase{"regroup", {{"bolt", bolt.name}, {"input", input}, {"grouping", grouping}}};
    };
    using enum Grouping;
    const Grouping grouping = bolt.inputs[input].grouping;
    if ((grouping == shuffle || grouping == local_or_shuffle) && spec_.load_aware &&
        cluster_.is_v2())
      return because({"load_aware"}, {"not_load_aware"});
    if (grouping == local_or_shuffle) return because({"stay_local"}, regroup("shuffle"));
    if (grouping == global) return because({"all_to_one"}, regroup("shuffle"));
    if (grouping == fields) return because({"few_keys"}, regroup("partial_key"));
    if (grouping == partial_key) return because({"few_keys"}, regroup("shuffle"));
  }
  return std::nullopt;
}

void TopologyExaminer::explain(const ResourceUse& use, Stretch /*stretch*/, Cause& cause) const {
  if (!use.host.empty()) return;
  const Phrase::Value key{"key", use.key};
  const bool is_thread = use.kind == ResourceKind::thread;
  if (use.key == "storm.workers") cause.remedy = {"more_workers"};
  for (const BoltSpec& bolt : spec_.bolts) {
    if (bolt.name != use.owner) continue;
    if (is_thread && bolt.wait && !bolt.concurrency && bolt.wait->mean > bolt.cost.mean)
      cause.remedy = {"more_concurrency", {key, {"bolt", bolt.name}}};
    if (const auto imbalance = imbalance_of(bolt)) cause.remedy = imbalance->cause.remedy;
  }
  for (const SpoutSpec& spout : spec_.spouts) {
    const auto& kafka = spout.load.kafka;
    if (spout.name == use.owner && is_thread && kafka && kafka->partitions <= spout.parallelism)
      cause.remedy = {"more_partitions", {key, {"spout", spout.name}}};
  }
}

/// What the components' own `cost` and `wait` leave of the use of its threads, or of all cores.
double TopologyExaminer::cost_share_of(const std::string& component,
                                       std::span<const ResourceUse> all) const {
  const std::vector<const HostSpec*> hosts = evidence.scenario.platform.hosts_in(spec_.hosts);
  const double speed = std::ranges::max(hosts, {}, &HostSpec::speed)->speed;
  double own = 0;
  for (std::size_t index = 0; index < spec_.component_count(); ++index) {
    const ComponentSpec& it = spec_.component(index);
    if (!component.empty() && it.name != component) continue;
    Seconds each = it.cost.mean / speed;
    const BoltSpec* bolt = index < spec_.spouts.size() ? nullptr : &spec_.bolt_at(index);
    if (!component.empty() && bolt != nullptr && bolt->wait && !bolt->concurrency)
      each += bolt->wait->mean;
    const auto tuples = static_cast<double>(find_named(results().components, it.name)->executed);
    own += each * tuples / evidence.measured().length();
  }
  double used = 0;
  for (const ResourceUse& use : all) {
    if (!component.empty()) {
      if (use.owner == component && use.part.empty()) used += use.utilization;
    } else if (use.kind == ResourceKind::cpu) {
      const auto host = std::ranges::find(hosts, use.host, &HostSpec::name);
      if (host != hosts.end()) used += use.utilization * (*host)->cores;
    }
  }
  return used > own ? 1 - own / used : 0;
}

std::optional<judge::CostShare> TopologyExaminer::cost_share(
    const ResourceUse& use, std::span<const ResourceUse> all) const {
  const bool of_thread = use.kind == ResourceKind::thread && use.key.starts_with("storm.");
  const bool of_cores = use.kind == ResourceKind::cpu &&
                        std::ranges::count(results().workers, use.host, &WorkerResults::host) > 0;
  if (!of_thread && !of_cores) return std::nullopt;
  if (of_thread && !use.part.empty()) return judge::CostShare{"storm"};
  const auto [known, is_new] = cost_shares_.try_emplace(of_thread ? use.owner : "");
  if (is_new) known->second = cost_share_of(known->first, all);
  return judge::CostShare{"storm", known->second};
}

double TopologyExaminer::share_through(const ResourceUse& use) const {
  const ComponentResults* own = find_named(results().components, use.owner);
  const double messages = evidence.counts_in(evidence.total(), evidence.measured()).offered;
  return own == nullptr ? 1 : static_cast<double>(own->executed) / std::max(messages, 1.0);
}

void TopologyExaminer::find(judge::Charges& charges) const {
  find_slow_faults(evidence, results(), charges);
  std::vector<jvm::HeapOf> heaps;
  for (const WorkerResults& worker : results().workers) {
    if (worker.gc) heaps.push_back({{"worker", {{"host", worker.host}}}, *worker.gc});
  }
  jvm::find_small_heap(heaps, {"more_worker_memory"}, charges);

  for (const SpoutSpec& spout : spec_.spouts) {
    if (!spout.load.kafka || spout.load.kafka->partitions >= spout.task_count()) continue;
    const int partitions = spout.load.kafka->partitions;
    const Phrase::Value name{"spout", spout.name};
    charges.push_back(
        {{FindingKind::idle_executors,
          {"idle_tasks",
           {{"idle", spout.task_count() - partitions}, {"tasks", spout.task_count()}, name}},
          {{"few_partitions", {{"partitions", partitions}}}, {"more_partitions", {name}}}}});
  }
  for (const BoltSpec& bolt : spec_.bolts) {
    if (const auto imbalance = imbalance_of(bolt)) charges.push_back({*imbalance});
  }
}

}  // namespace

std::unique_ptr<judge::Examiner> Subsystem::examiner(judge::Evidence& evidence,
                                                     const SectionSet& summary) {
  return std::make_unique<TopologyExaminer>(evidence, cluster_, summary.of<Section>().storm);
}

}  // namespace spillway::storm
