#include "spillway/sim/judge/hot_partition.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/core.h>

#include "spillway/models/cassandra/quorum.hpp"
#include "spillway/models/storm/partitions.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

/// What a stream or a bolt asks of the ring.
struct Requests {
  std::string sender;
  std::string key;  ///< The scenario key that chooses their partitions.
  bool reads = false;
  Rate rate;
  double hottest = 0;  ///< The share that goes to one partition.
  Bytes size;
};

Bytes mean_size(const Payload& payload) {
  Bytes total;
  for (const codec::Encoding& sample : payload->raw()) total += sample.size;
  return total / static_cast<double>(payload->raw().size());
}

/// Fills in the keys and size of the rows that a component emits, from as far upstream as they are
/// set. Of a bolt's inputs, the first stands for all.
void trace_upstream(const StormSpec& storm, const std::string& name, const std::string& stream,
                    Requests& requests) {
  const auto bolt = std::ranges::find(storm.bolts, name, &BoltSpec::name);
  const StreamOutput* output = nullptr;
  std::string section = "storm.bolts." + name;
  if (bolt != storm.bolts.end()) {
    trace_upstream(storm, bolt->inputs.front().from, bolt->inputs.front().stream, requests);
    // A window emits each key once.
    if (bolt->window) requests.hottest = 0;
    output = bolt->find_stream(stream);
  } else {
    const SpoutSpec& spout = *std::ranges::find(storm.spouts, name, &SpoutSpec::name);
    section = "storm.spouts." + name;
    requests.key = section + ".keys";
    requests.hottest = storm::share_of_hottest_key(spout.load.keys.value_or(KeyDistribution()));
    requests.size = mean_size(spout.output.payload);
    output = spout.find_stream(stream);
  }
  if (output->payload) requests.size = mean_size(output->payload);
  if (!output->keys) return;
  requests.key = section + (stream == "default" ? "" : ".streams." + stream) + ".keys";
  requests.hottest = storm::share_of_hottest_key(*output->keys);
}

std::vector<Requests> requests_in(const Evidence& evidence, Stretch stretch) {
  const Scenario& scenario = evidence.scenario;
  std::vector<Requests> all;
  for (const StreamSpec& stream : scenario.streams) {
    const Flow& flow = *std::ranges::find(evidence.flows, stream.name, &Flow::name);
    // Without `keys` each client has a partition of its own, which Arion may split.
    const double own = scenario.arion ? 0 : 1.0 / stream.count;
    all.push_back({stream.name, "streams." + stream.name + ".keys",
                   stream.operation == Operation::read,
                   evidence.counts_in(flow, stretch).offered / stretch.length(),
                   stream.load.keys ? storm::share_of_hottest_key(*stream.load.keys) : own,
                   mean_size(stream.payload)});
  }
  if (!evidence.storm) return all;
  const Seconds measured =
      evidence.end() - (scenario.warmup < evidence.end() ? scenario.warmup : Seconds());
  for (const BoltSpec& bolt : scenario.storm->bolts) {
    if (!bolt.writes) continue;
    const auto rows =
        static_cast<double>(find_named(evidence.storm->components, bolt.name)->executed);
    trace_upstream(*scenario.storm, bolt.name, "default",
                   all.emplace_back(Requests{.sender = bolt.name, .rate = rows / measured}));
  }
  return all;
}

/// What the requests ask of the resource on all replicas together, in any unit.
double demand_on(const ResourceUse& use, const Scenario& scenario, const Requests& requests) {
  const CassandraSpec& spec = *scenario.cassandra;
  const bool of_writes =
      use.name.ends_with("/hottest-partition") || use.name.ends_with("/MutationStage");
  if (requests.reads ? of_writes : use.name.ends_with("/ReadStage")) return 0;
  const std::array copies{scenario.copies_of_a_row()};
  const int replicas =
      requests.reads ? cassandra::Quorum(spec.read_consistency, copies, 0).missing() : copies[0];
  const bool by_size = use.kind == ResourceKind::network || use.kind == ResourceKind::disk;
  const RowCost& cost = requests.reads ? spec.costs.read : spec.costs.mutation;
  const Seconds work = cost.of(requests.size) + spec.costs.coordinator.of(requests.size);
  return requests.rate.value() * replicas *
         (by_size ? (requests.size + spec.costs.header).value() : work.value());
}

bool is_of_a_node(const Evidence& evidence, const ResourceUse& use) {
  const std::string host = use.name.substr(0, use.name.find('/'));
  if (std::ranges::count(evidence.ring->nodes, host, &cassandra::NodeResults::host) == 0)
    return false;
  // A host's cores and links may be full of Storm's work.
  const Scenario& scenario = evidence.scenario;
  const bool shareable = use.kind == ResourceKind::cpu || use.kind == ResourceKind::network;
  return !shareable || !scenario.storm ||
         std::ranges::count(scenario.platform.hosts_in(scenario.storm->hosts), host,
                            &HostSpec::name) == 0;
}

}  // namespace

std::optional<HotPartition> hot_partition_behind(const Evidence& evidence, const ResourceUse& use,
                                                 Stretch stretch) {
  if (!evidence.ring || !is_of_a_node(evidence, use)) return std::nullopt;
  const std::vector<Requests> all = requests_in(evidence, stretch);
  const auto demand = [&](const Requests& it) { return demand_on(use, evidence.scenario, it); };
  const auto hot = std::ranges::max_element(
      all, {}, [&](const Requests& it) { return demand(it) * it.hottest; });
  if (hot == all.end()) return std::nullopt;

  // Its replicas share its work, and all nodes share the rest. Only one partition fills a lock.
  const double its_own = demand(*hot) * hot->hottest;
  const double rest = std::transform_reduce(all.begin(), all.end(), -its_own, std::plus(), demand);
  const auto nodes = static_cast<double>(evidence.ring->nodes.size());
  const double copies = std::min<double>(evidence.scenario.copies_of_a_row(), nodes);
  const double rival = use.name.ends_with("/hottest-partition") ? 0 : rest / nodes;
  if (its_own / copies <= std::max(rival, 0.0) * (1 + 1e-9)) return std::nullopt;
  return HotPartition{
      fmt::format("one hot partition takes {} of the {} of {}", whole_percent(hot->hottest),
                  hot->reads ? "reads" : "writes", hot->sender),
      fmt::format("Spread them over more partitions with `{}`{}.", hot->key,
                  hot->reads ? ", or cache the row in the client" : "")};
}

void find_hot_partition(const Evidence& evidence, Charges& charges) {
  if (!evidence.ring) return;
  const ResourceUse peak = find_peak(evidence);
  // A disk is full for a while at each flush, and a pool whenever something behind it is slow.
  const std::vector<ResourceUse> uses = evidence.uses_in({{}, evidence.end()});
  const bool passing = peak.kind == ResourceKind::disk || peak.kind == ResourceKind::window;
  const ResourceUse& use = passing ? find_bottleneck(uses) : peak;
  if (use.utilization < nearly_full || use.kind == ResourceKind::window) return;
  const std::optional<HotPartition> hot = hot_partition_behind(evidence, use, {{}, evidence.end()});
  if (!hot) return;
  charges.push_back(
      {{FindingKind::hot_partition, fmt::format("More nodes would not relieve {}, as {}. {}",
                                                use.name, hot->clause, hot->remedy)}});
}

}  // namespace spillway::judge
