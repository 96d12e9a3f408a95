// One partition that makes most of a node's work. It stays on the same few replicas however many
// nodes there are.

#include <algorithm>
#include <array>
#include <numeric>

#include "spillway/models/cassandra/quorum.hpp"
#include "spillway/models/storm/partitions.hpp"
#include "spillway/sim/cassandra/examiner.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/scenario/inherited_rows.hpp"

namespace spillway::cassandra {
namespace {

/// What a stream or a bolt asks of the ring.
struct Asked {
  std::string sender;
  std::string key;  ///< The scenario key that chooses their partitions.
  bool reads = false;
  Rate rate;
  double hottest = 0;  ///< The share that goes to one partition.
  Payload payload;
  Access access;
};

std::vector<Asked> asked_in(const judge::Evidence& evidence, judge::Stretch stretch) {
  const Scenario& scenario = evidence.scenario;
  std::vector<Asked> all;
  for (const StreamSpec& stream : scenario.streams) {
    const auto flow = std::ranges::find(evidence.flows, stream.name, &judge::Flow::name);
    // Without `keys` each client has a partition of its own, which Arion may split.
    const double own = scenario.arion ? 0 : 1.0 / stream.count;
    const double hottest = stream.load.keys ? storm::share_of_hottest_key(*stream.load.keys) : own;
    const Rate rate = evidence.counts_in(*flow, stretch).offered / stretch.length();
    for (const bool reads : {false, true}) {
      const double share = reads ? stream.share_of(Operation::read) : stream.access.mutations();
      if (share == 0) continue;
      all.push_back({stream.name, "streams." + stream.name + ".keys", reads, rate * share, hottest,
                     stream.payload, stream.access});
    }
  }
  for (const auto& [name, rate] : evidence.writes) {
    const InheritedRows rows =
        rows_of(*scenario.storm, *std::ranges::find(scenario.storm->bolts, name, &BoltSpec::name));
    // A window emits each key once.
    const double hottest =
        rows.windowed ? 0 : storm::share_of_hottest_key(rows.keys.value_or(KeyDistribution()));
    if (rows.payload) all.push_back({name, rows.key, false, rate, hottest, rows.payload});
  }
  return all;
}

/// What the requests ask of the resource on all replicas together, in any unit.
double demand_on(const ResourceUse& use, const Scenario& scenario, const Asked& asked) {
  if (asked.reads && use.part == "hottest-partition") return 0;
  const CassandraSpec& spec = *scenario.cassandra;
  const std::array copies{scenario.copies_of_a_row()};
  const Consistency level = asked.access.consistency.value_or(spec.read_consistency);
  const int replicas = asked.reads ? Quorum(level, copies, 0).missing() : copies[0];
  const bool by_size = use.kind == ResourceKind::network || use.kind == ResourceKind::disk;
  const Bytes size = codec::summarize(asked.payload->raw()).size *
                     asked.access.rows_of(asked.reads ? Operation::read : Operation::write);
  const RowCost& cost = asked.reads ? spec.costs.read : spec.costs.mutation;
  const Seconds work = cost.of(size) + spec.costs.coordinator.of(size);
  return asked.rate.value() * replicas *
         (by_size ? (size + spec.costs.header).value() : work.value());
}

}  // namespace

std::optional<Cause> Examiner::hot_partition_behind(const ResourceUse& use,
                                                    judge::Stretch stretch) const {
  const Scenario& scenario = evidence.scenario;
  // A pool fills whenever something behind it is slow. Cores and links may be full of Storm's work.
  const bool shared = (use.kind == ResourceKind::cpu || use.kind == ResourceKind::network) &&
                      scenario.storm &&
                      std::ranges::count(scenario.platform.hosts_in(scenario.storm->hosts),
                                         use.host, &HostSpec::name) > 0;
  if (!is_node(use.host) || use.kind == ResourceKind::window || shared) return std::nullopt;
  const std::vector<Asked> all = asked_in(evidence, stretch);
  const auto demand = [&](const Asked& it) { return demand_on(use, scenario, it); };
  const auto hot =
      std::ranges::max_element(all, {}, [&](const Asked& it) { return demand(it) * it.hottest; });
  if (hot == all.end()) return std::nullopt;

  // Its replicas share its work, and all nodes share the rest. Only one partition fills a lock.
  const double its_own = demand(*hot) * hot->hottest;
  const double rest = std::transform_reduce(all.begin(), all.end(), -its_own, std::plus(), demand);
  const auto nodes = static_cast<double>(ring().nodes.size());
  const double copies = std::min<double>(scenario.copies_of_a_row(), nodes);
  const double rival = use.part == "hottest-partition" ? 0 : rest / nodes;
  if (its_own / copies <= std::max(rival, 0.0) * (1 + 1e-9)) return std::nullopt;
  const Phrase::Value reads{"reads", hot->reads};
  return Cause{{"hot_partition", {{"hot_share", hot->hottest}, reads, {"sender", hot->sender}}},
               {"spread_keys", {{"key", hot->key}, reads}}};
}

void Examiner::find_hot_partition(judge::Charges& charges) const {
  const ResourceUse peak = find_peak(evidence);
  // A disk is full for a while at each flush, and a pool whenever something behind it is slow.
  const std::vector<ResourceUse> uses = evidence.uses_in({{}, evidence.end()});
  const bool passing = peak.kind == ResourceKind::disk || peak.kind == ResourceKind::window;
  const ResourceUse& use = passing ? judge::find_bottleneck(uses) : peak;
  if (use.utilization < full_utilization) return;
  if (const std::optional<Cause> hot = hot_partition_behind(use, {{}, evidence.end()}))
    charges.push_back(
        {{FindingKind::hot_partition, {"nodes_of_no_help", {{"resource", use.name}}}, *hot}});
}

}  // namespace spillway::cassandra
