#include "spillway/sim/judge/remedies.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "spillway/sim/judge/bottleneck.hpp"

namespace spillway::judge {
namespace {

/// The key of a host's group. `host` may go on with a slash.
std::string group_key(const Scenario& scenario, std::string_view host) {
  if (!scenario.platform.xml.empty()) return "";
  for (const HostSpec& spec : scenario.platform.hosts) {
    if (host == spec.name || host.starts_with(spec.name + "/"))
      return "platform.groups." + spec.group;
  }
  return "";
}

/// For the meters that are not those of a task's own thread, by the ends of their names.
constexpr auto remedies_by_part = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"/pending", "Raise `storm.max_spout_pending`."},
    {"/transfer", "Raise `storm.workers`, or `storm.batch.size`."},
    {"/receive", "Raise `storm.workers`, or `storm.batch.size`."},
    {"/MutationStage", "Raise `cassandra.concurrent_writes`, or add nodes to `cassandra.hosts`."},
    {"/ReadStage", "Raise `cassandra.concurrent_reads`, or add nodes to `cassandra.hosts`."},
    {"/Native-Transport-Requests",
     "Raise `cassandra.native_transport_max_threads`, or add nodes to `cassandra.hosts`."},
    {"/network-thread", "Add nodes to `cassandra.hosts`."},
    {"/hottest-partition", "Spread the writes over more `keys`."},
});

}  // namespace

std::string more_hardware(const Scenario& scenario, const ResourceUse& use) {
  const std::string group = group_key(scenario, use.name);
  if (group.empty()) return fmt::format("Give {} more capacity in `platform`.", use.name);
  if (use.kind == ResourceKind::disk && scenario.has_reads()) {
    return fmt::format("Raise `{0}.disk.read` and `{0}.disk.write`, or `{0}.count`.", group);
  }
  const char* part = use.kind == ResourceKind::cpu       ? "cores"
                     : use.kind == ResourceKind::network ? "nic"
                                                         : "disk.write";
  return fmt::format("Raise `{0}.{1}` or `{0}.count`.", group, part);
}

std::string more_disk(const Scenario& scenario, const std::string& host) {
  const std::string group = group_key(scenario, host);
  const std::vector<TableSpec>& tables = scenario.cassandra->tables;
  const std::string ttl = tables.size() > 1 ? "set or shorten a table's `ttl`"
                          : tables.front().rules.ttl < Seconds::infinite()
                              ? "shorten `cassandra.ttl`"
                              : "set `cassandra.ttl`";
  return fmt::format("Raise `{}disk.size`, add nodes, or {}.", group.empty() ? "" : group + ".",
                     ttl);
}

std::string remedy_for(const Evidence& evidence, const ResourceUse& use) {
  const Scenario& scenario = evidence.scenario;
  if (use.kind != ResourceKind::thread && use.kind != ResourceKind::window) {
    return more_hardware(scenario, use);
  }
  for (const auto& [part, remedy] : remedies_by_part) {
    if (use.name.ends_with(part)) return std::string(remedy);
  }
  const std::string owner = use.name.substr(0, use.name.rfind('['));
  const auto raise = [&](std::string_view section, std::string_view key) {
    return fmt::format("Raise `{}.{}.{}`.", section, owner,
                       use.name.ends_with("/in-flight") ? "in_flight" : key);
  };
  if (std::ranges::count(scenario.streams, owner, &StreamSpec::name) > 0) {
    return fmt::format(
        "Raise `streams.{0}.in_flight`, or share the rate among more clients with "
        "`streams.{0}.count`.",
        owner);
  }
  if (!scenario.storm) return "Lower `load`.";
  for (const BoltSpec& bolt : scenario.storm->bolts) {
    if (bolt.name != owner) continue;
    const std::optional<Imbalance> imbalance = imbalance_of(evidence, bolt);
    if (imbalance) return imbalance->remedy;
    if (use.name.ends_with("/waiting")) return raise("storm.bolts", "concurrency");
    if (bolt.wait && !bolt.concurrency && bolt.wait->mean > bolt.cost.mean) {
      return fmt::format(
          "Raise `storm.bolts.{0}.parallelism`, or set `storm.bolts.{0}.concurrency`.", owner);
    }
    return raise("storm.bolts", "parallelism");
  }
  if (owner == "__acker") return "Raise `storm.ackers`.";
  const auto spout = std::ranges::find(scenario.storm->spouts, owner, &SpoutSpec::name);
  if (spout == scenario.storm->spouts.end()) return "Lower `load`.";
  const bool too_few = spout->load.kafka && spout->load.kafka->partitions <= spout->parallelism;
  return too_few ? fmt::format(
                       "Raise `storm.spouts.{0}.kafka.partitions`, and "
                       "`storm.spouts.{0}.parallelism` to match.",
                       owner)
                 : raise("storm.spouts", "parallelism");
}

std::optional<Imbalance> imbalance_of(const Evidence& evidence, const BoltSpec& bolt) {
  const storm::ComponentResults* results =
      evidence.storm ? find_named(evidence.storm->components, bolt.name) : nullptr;
  if (results == nullptr || !(results->capacity >= half_busy)) return std::nullopt;
  const auto idle = static_cast<std::size_t>(std::ranges::count_if(
      results->capacity_by_task, [&](double share) { return share < results->capacity / 4; }));
  if (2 * idle < results->parallelism) return std::nullopt;

  const StormSpec& spec = *evidence.scenario.storm;
  for (std::size_t input = 0; input < bolt.inputs.size(); ++input) {
    const auto regroup = [&](const char* grouping) {
      return fmt::format("Set `storm.bolts.{}.inputs[{}].grouping` to `{}`.", bolt.name, input,
                         grouping);
    };
    using enum storm::Grouping;
    const storm::Grouping grouping = bolt.inputs[input].grouping;
    const bool shuffles = grouping == shuffle || grouping == local_or_shuffle;
    if (shuffles && spec.load_aware && spec.version == StormVersion::v2) {
      return Imbalance{idle,
                       "Storm's load-aware shuffle keeps tuples near their sender until the queues "
                       "there are nearly full",
                       "Set `storm.load_aware: false`."};
    }
    if (grouping == local_or_shuffle) {
      return Imbalance{idle, "tuples stay in their sender's worker", regroup("shuffle")};
    }
    if (grouping == global) return Imbalance{idle, "all tuples go to one", regroup("shuffle")};
    if (grouping == fields || grouping == partial_key) {
      return Imbalance{idle, "a few keys carry most of the tuples",
                       regroup(grouping == fields ? "partial_key" : "shuffle")};
    }
  }
  return std::nullopt;
}

}  // namespace spillway::judge
