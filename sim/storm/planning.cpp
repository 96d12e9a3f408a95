// What the planner needs to know of a topology.

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "spillway/sim/storm/subsystem.hpp"

namespace spillway::storm {
namespace {

/// For Nimbus to notice and reassign, for tuples to time out and replay, and for the backlog.
constexpr Seconds recovery_from_a_lost_host = seconds(300);

/// More tasks would each take every tuple, or each gather a part of one key's.
bool results_depend_on_tasks(const BoltSpec& bolt) {
  return std::ranges::any_of(bolt.inputs, [&](const InputSpec& input) {
    const bool by_key = input.grouping == Grouping::fields || input.grouping == Grouping::global;
    return input.grouping == Grouping::all || ((bolt.window || bolt.join) && !by_key);
  });
}

/// More executors than cores help only a bolt that waits, and more than partitions no spout.
double most_executors(const StormSpec& spec, std::size_t index, double cores) {
  double most = spec.component(index).tasks ? *spec.component(index).tasks : HUGE_VAL;
  if (index >= spec.spouts.size()) {
    const BoltSpec& bolt = spec.bolt_at(index);
    if (results_depend_on_tasks(bolt)) most = bolt.task_count();
    return bolt.wait ? most : std::min(most, cores);
  }
  if (const auto& kafka = spec.spouts[index].load.kafka)
    most = std::min<double>(most, kafka->partitions);
  return std::min(most, cores);
}

void add_components(Outline& outline, const StormSpec& spec, double cores) {
  for (std::size_t index = 0; index < spec.component_count(); ++index) {
    const ComponentSpec& it = spec.component(index);
    const bool is_spout = index < spec.spouts.size();
    const std::string section = (is_spout ? "storm.spouts." : "storm.bolts.") + it.name;
    if (it.cost.mean > Seconds()) outline.user_costs.emplace_back(it.name, section + ".cost");
    outline.threads.push_back({it.name, spec.hosts, it.parallelism, section + ".parallelism"});
    outline.free_settings.push_back(
        doubling(section + ".parallelism", it.parallelism, most_executors(spec, index, cores)));
    if (!is_spout && spec.bolt_at(index).writes) {
      outline.free_settings.push_back(
          doubling(section + ".in_flight", spec.bolt_at(index).in_flight, HUGE_VAL));
    }
  }
}

void add_workers(Outline& outline, const StormSpec& spec,
                 const std::vector<const HostSpec*>& hosts) {
  const int workers = spec.workers.value_or(static_cast<int>(hosts.size()));
  outline.threads.push_back({"storm", spec.hosts, workers, "storm.workers"});
  // A host keeps half of its memory for the workers of one that is lost.
  const Bytes room = (*std::ranges::min_element(hosts, {}, &HostSpec::memory))->memory / 2;
  const Bytes heap = spec.worker_memory.value_or(heap_of_a_worker);
  const auto count = static_cast<double>(hosts.size());
  const auto slots = static_cast<double>(spec.slots_among(hosts.size()));
  outline.free_settings.push_back(
      doubling("storm.workers", workers, count * std::min(slots, std::floor(room / heap))));
  outline.free_settings.push_back(doubling("storm.worker_memory", heap / mebibytes(1),
                                           room / std::ceil(workers / count) / mebibytes(1), "MiB",
                                           "more_worker_memory"));
  if (!spec.worker_memory) outline.free_settings.back().value = "the default";
}

/// The most that the tuples of one of a spout's messages take on the heap.
Bytes size_of_a_tree(const StormSpec& spec, std::size_t spout) {
  std::vector<Rate> tuples(spec.component_count());
  tuples[spout] = Rate(1);
  tuples = propagate_rates(topology_of(spec), tuples);
  Bytes largest;
  const auto include = [&](const StreamOutput& output) {
    if (output.payload) largest = std::max(largest, codec::summarize(output.payload->raw()).size);
  };
  for (std::size_t index = 0; index < spec.component_count(); ++index) {
    include(spec.component(index).output);
    for (const auto& [name, output] : spec.component(index).streams) include(output);
  }
  return (largest + spec.costs.tuple_memory) * std::reduce(tuples.begin(), tuples.end()).value();
}

/// After an outage, spouts emit all that they may. That is harmless if it fits in half of one
/// worker's heap, and by Little's law is done in half of any timeout.
bool absorbs_a_flood(const StormSpec& spec, Rate rate, Seconds timeout) {
  if (!spec.max_spout_pending || spec.ackers == 0) return false;
  double pending = 0;
  Bytes held;
  for (std::size_t index = 0; index < spec.spouts.size(); ++index) {
    const double trees = 1.0 * *spec.max_spout_pending * spec.spouts[index].task_count();
    pending += trees;
    held += size_of_a_tree(spec, index) * trees;
  }
  return pending / rate <= std::min(timeout, spec.message_timeout) / 2 &&
         held <= spec.worker_memory.value_or(heap_for_an_executor) / 2;
}

}  // namespace

void Kind::thin_out(Scenario& scenario, const Outline& outline, Rate most) const {
  if (!scenario.storm) return;
  StormSpec& spec = *scenario.storm;
  std::vector<Load*> loads;
  std::vector<int*> limits;
  Rate rate;
  for (SpoutSpec& spout : spec.spouts) {
    loads.push_back(&spout.load);
    rate += spout.load.rate.value().peak();
    if (spout.load.kafka) limits.push_back(&spout.load.kafka->max_uncommitted_offsets);
  }
  if (!absorbs_a_flood(spec, rate, outline.shortest_timeout)) return;
  limits.push_back(&spec.max_spout_pending.value());
  for (BoltSpec& bolt : spec.bolts) {
    if (bolt.writes || bolt.reads) limits.push_back(&bolt.in_flight);
  }
  divide_alike(loads, limits, rate / most / static_cast<double>(loads.size()));
}

void Kind::add_outline(Outline& outline, const Scenario& scenario) const {
  if (!scenario.storm) return;
  const StormSpec& spec = *scenario.storm;
  const std::vector<const HostSpec*> hosts = scenario.platform.hosts_in(spec.hosts);
  double cores = 0;
  for (const HostSpec* host : hosts) {
    outline.recovery[host] = std::max(outline.recovery[host], recovery_from_a_lost_host);
    cores += host->cores;
  }
  add_components(outline, spec, cores);
  const Placement placement = spec.placement_among(hosts.size());
  for (std::size_t index = 0; index < placement.worker_of_executor.size(); ++index) {
    const std::string role(index < spec.component_count() ? spec.component(index).name
                                                          : acker_name);
    for (const std::size_t worker : placement.worker_of_executor[index])
      outline.roles[hosts[placement.host_of_worker[worker]]].push_back(role);
  }
  add_workers(outline, spec, hosts);
  std::vector<FreeSetting>& free = outline.free_settings;
  if (const auto [name, ackers] = spec.ackers_among(hosts.size()); ackers > 0) {
    outline.threads.push_back({name, spec.hosts, ackers, "storm.ackers"});
    free.push_back(doubling("storm.ackers", ackers, cores));
  }
  if (spec.max_spout_pending)
    free.push_back(doubling("storm.max_spout_pending", *spec.max_spout_pending, HUGE_VAL));
  if (spec.load_aware) free.push_back({"storm.load_aware", "true", {"false"}, "not_load_aware"});
  if (spec.codec == "none" && !scenario.disco)
    free.push_back({"storm.codec", spec.codec, {"lz4"}, "", spec.hosts});
}

/// Nimbus has moved the workers to the hosts that are left.
std::vector<std::string> Kind::long_after_losing(const Scenario& scenario,
                                                 const std::vector<const HostSpec*>& hosts) const {
  if (!scenario.storm) return {};
  const StormSpec& spec = *scenario.storm;
  const std::vector<const HostSpec*> all = scenario.platform.hosts_in(spec.hosts);
  std::vector<std::string> left;
  for (const HostSpec* host : all) {
    if (std::ranges::count(hosts, host) == 0) left.push_back(host->name);
  }
  if (left.size() == all.size()) return {};
  return {fmt::format("storm.hosts=[{:?}]", fmt::join(left, ", ")),
          fmt::format("storm.workers={}", spec.workers.value_or(static_cast<int>(all.size()))),
          fmt::format("storm.slots={}", spec.slots_among(all.size()))};
}

}  // namespace spillway::storm
