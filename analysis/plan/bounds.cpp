#include "spillway/analysis/plan/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "spillway/analysis/plan/lasting_load.hpp"
#include "spillway/models/cassandra/quorum.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway::plan {
namespace {

using Utilizations = std::map<std::string, double>;
/// Messages a second, by what they carry.
using Flow = std::map<const codec::Profile*, Rate>;

Rate total_of(const Flow& flow) {
  Rate total;
  for (const auto& [payload, rate] : flow) total += rate;
  return total;
}

/// With an empty `codec`, under whichever gives least.
Bandwidth volume_of(const Flow& flow, const std::string& codec = "none") {
  Bandwidth volume;
  for (const auto& [payload, rate] : flow) {
    Bytes size = codec::summarize(payload->with(codec)).size;
    for (const auto& [name, samples] : payload->encodings) {
      if (codec.empty()) size = std::min(size, codec::summarize(samples).size);
    }
    volume += rate * size;
  }
  return volume;
}

double hottest_share(const KeyDistribution& keys) {
  const auto count = static_cast<double>(keys.count);
  if (keys.shape == KeyDistribution::Shape::distinct) return 0;
  if (keys.shape == KeyDistribution::Shape::uniform) return 1 / count;
  // One over the sum of k^−s. An integral bounds its tail from above.
  const double head = std::min(count, 100.0);
  const double power = 1 - keys.exponent;
  double sum = std::abs(power) < 1e-9 ? std::log(count / head)
                                      : (std::pow(count, power) - std::pow(head, power)) / power;
  for (int rank = 1; rank <= head; ++rank) sum += std::pow(rank, -keys.exponent);
  return 1 / sum;
}

/// The hosts of some groups that are up while the run is measured, at the best they ever are.
struct Pool {
  int hosts = 0;
  double cores = 0;  ///< In reference cores.
  double speed = 0;  ///< Of the fastest core.
  double most_cores = 0;
  Bandwidth network;
  Bandwidth best_network;
  Bandwidth disk;

  Pool(const Scenario& scenario, const std::vector<std::string>& names) {
    std::map<const HostSpec*, std::vector<Event>> events;
    for (const Event& event : scenario.events) {
      for (const HostSpec* host : scenario.platform.hosts_in(event.hosts))
        events[host].push_back(event);
    }
    for (const HostSpec* host : scenario.platform.hosts_in(names))
      add(*host, events[host], scenario);
  }

 private:
  void add(HostSpec host, const std::vector<Event>& events, const Scenario& scenario) {
    const double rated_speed = host.speed;
    for (const Event& event : events) {
      const bool lasts = event.at + event.duration >= scenario.duration;
      if (event.takes_hosts_down() && event.at <= scenario.warmup && lasts) return;
      host.speed = std::max(host.speed, event.speed.value_or(0) * std::max(1.0, rated_speed));
      host.nic = std::max(host.nic, event.nic.value_or(Bandwidth()));
    }
    if (!scenario.platform.xml.empty()) host.nic = host.disk.write = Bandwidth::infinite();
    ++hosts;
    cores += host.cores * host.speed;
    speed = std::max(speed, host.speed);
    most_cores = std::max(most_cores, host.cores * host.speed);
    network += host.nic;
    best_network = std::max(best_network, host.nic);
    disk += host.disk.write;
  }
};

class Bounds {
 public:
  Bounds(const Scenario& scenario, const Slo& slo, const Rates& rates, Utilizations& least)
      : scenario_(scenario), slo_(slo), rates_(rates), least_(least) {
    if (scenario.storm) bound_storm(*scenario.storm);
    for (const StreamSpec& stream : scenario.streams) bound_stream(stream);
    const bool ring_grows =
        scenario.arion ||
        std::ranges::any_of(scenario.events, [](const Event& event) { return event.add > 0; });
    if (scenario.cassandra && !ring_grows) bound_cassandra(*scenario.cassandra);
  }

 private:
  void need(const std::string& resource, double demand, double capacity) {
    if (demand > 0) least_[resource] = std::max(least_[resource], demand / capacity);
  }

  void bound_storm(const StormSpec& storm) {
    const Pool pool(scenario_, storm.hosts);
    const storm::Topology topology = topology_of(storm);
    // A mini-batch is taken from its queue in one go.
    const Seconds overhead = storm.costs.tuple_cpu / storm.batch.size;
    std::vector<Flow> inflows(topology.components.size());
    double cores = 0;
    for (const std::size_t index : storm::flow_order(topology)) {
      const ComponentSpec& component = storm.component(index);
      const Seconds cost = component.cost.mean + overhead;
      Rate busiest_task;
      if (index < storm.spouts.size()) {
        inflows[index][component.output.payload.get()] = rates_(storm.spouts[index].load);
      } else {
        busiest_task = feed_bolt(index, topology, inflows, pool);
      }
      const Rate rate = total_of(inflows[index]);
      cores += rate * cost;
      need("the busiest thread of " + component.name,
           std::max(busiest_task, rate / component.parallelism) * cost, pool.speed);
    }
    need("Storm's cores", cores, pool.cores);
    bound_chains(topology, pool);
  }

  /// Fills in the bolt's inflow, and returns the least rate that its busiest task gets.
  Rate feed_bolt(std::size_t index, const storm::Topology& topology, std::vector<Flow>& inflows,
                 const Pool& pool) {
    const StormSpec& storm = *scenario_.storm;
    const BoltSpec& bolt = storm.bolts[index - storm.spouts.size()];
    Rate busiest_task;
    for (const storm::Edge& edge : topology.edges) {
      if (edge.to != index || gathers(edge.from)) continue;
      const StreamOutput& output = *storm.component(edge.from).find_stream(edge.stream);
      const int copies = edge.grouping == storm::Grouping::all ? bolt.parallelism : 1;
      Flow flow;
      for (const auto& [inherited, rate] : inflows[edge.from]) {
        flow[output.payload ? output.payload.get() : inherited] += rate * edge.selectivity * copies;
      }
      for (const auto& [payload, rate] : flow) {
        inflows[index][payload] += rate;
        if (!bolt.writes || gathers(index)) continue;
        writes_[bolt.output.payload ? bolt.output.payload.get() : payload] += rate;
      }
      busiest_task = std::max(busiest_task, total_of(flow) * share_of_one_task(edge));
      bound_edge(storm.component(edge.from), bolt, flow, pool);
    }
    return busiest_task;
  }

  /// A window or a join emits once for each key, which may be far less than it takes in.
  [[nodiscard]] bool gathers(std::size_t index) const {
    const StormSpec& storm = *scenario_.storm;
    if (index < storm.spouts.size()) return false;
    const BoltSpec& bolt = storm.bolts[index - storm.spouts.size()];
    return bolt.join || bolt.window;
  }

  [[nodiscard]] double share_of_one_task(const storm::Edge& edge) const {
    const StormSpec& storm = *scenario_.storm;
    if (edge.grouping == storm::Grouping::global) return 1;
    auto keys = storm.component(edge.from).find_stream(edge.stream)->keys;
    if (!keys && edge.from < storm.spouts.size()) keys = storm.spouts[edge.from].load.keys;
    return keys && edge.grouping == storm::Grouping::fields ? hottest_share(*keys) : 0;
  }

  /// What a host emits is either executed on its own cores or leaves through its network card.
  void bound_edge(const ComponentSpec& from, const BoltSpec& to, const Flow& flow,
                  const Pool& pool) {
    const bool one_codec =
        !scenario_.disco &&
        std::ranges::none_of(to.inputs, [](const auto& input) { return input.codec.has_value(); });
    const Rate rate = total_of(flow);
    if (rate == Rate() || to.cost.mean == Seconds() || pool.hosts == 0) return;
    const Bytes size = volume_of(flow, one_codec ? scenario_.storm->codec : "") / rate;
    const Rate each_host = pool.most_cores / to.cost.mean + pool.best_network / size;
    need("the network out of " + from.name, rate.value(),
         std::min(from.parallelism, pool.hosts) * each_host.value());
  }

  /// The longest that the bolts after a spout work on each of its tuples, one after the other.
  [[nodiscard]] Seconds longest_chain(std::size_t spout, const storm::Topology& topology,
                                      const Pool& pool) const {
    const StormSpec& storm = *scenario_.storm;
    std::map<std::size_t, Seconds> done_at{{spout, Seconds()}};
    Seconds longest;
    for (const std::size_t from : storm::flow_order(topology)) {
      if (!done_at.contains(from) || gathers(from)) continue;
      for (const storm::Edge& edge : topology.edges) {
        if (edge.from != from || edge.selectivity < 1) continue;
        const Seconds done = done_at[from] + storm.component(edge.to).cost.mean / pool.speed;
        done_at[edge.to] = std::max(done_at[edge.to], done);
        longest = std::max(longest, done);
      }
    }
    return longest;
  }

  /// No message is quicker than its chain, and by Little's law that much is always pending.
  void bound_chains(const storm::Topology& topology, const Pool& pool) {
    const StormSpec& storm = *scenario_.storm;
    if (pool.hosts == 0) return;
    Seconds shortest = Seconds::infinite();
    for (std::size_t i = 0; i < storm.spouts.size(); ++i) {
      const SpoutSpec& spout = storm.spouts[i];
      const Seconds chain = longest_chain(i, topology, pool);
      shortest = std::min(shortest, chain);
      if (!storm.max_spout_pending || storm.ackers == 0) continue;
      need("the pending limit of " + spout.name, rates_(spout.load) * chain,
           static_cast<double>(*storm.max_spout_pending) * spout.task_count());
    }
    if (slo_.p99 && scenario_.streams.empty()) {
      need("the p99 limit, for the bolts' own work", shortest.value(), slo_.p99->value());
    }
  }

  void bound_stream(const StreamSpec& stream) {
    if (stream.operation != Operation::write || scenario_.arion) return;
    const Rate each = rates_(stream.load);
    writes_[stream.payload.get()] += each * stream.count;
    const Pool clients(scenario_, stream.hosts);
    const Seconds cost =
        scenario_.cassandra->costs.client.of(codec::summarize(stream.payload->raw()).size);
    need("each client thread of " + stream.name, each * cost, clients.speed);
  }

  /// Replicas beyond those that the consistency level waits for may drop a write, so they count
  /// for nothing.
  void bound_cassandra(const CassandraSpec& ring) {
    const Pool pool(scenario_, ring.hosts);
    const int copies = ring.replication.by_datacenter.empty() ? ring.replication.factor : 1;
    const int awaited = cassandra::Quorum(ring.consistency, {&copies, 1}, 0).missing();
    const Bandwidth volume = volume_of(writes_);
    const auto cores_for = [&](const RowCost& cost) {
      return total_of(writes_) * cost.each + volume * cost.per_byte;
    };
    const CassandraCosts& costs = ring.costs;
    need("Cassandra's cores",
         cores_for(costs.network_thread) + cores_for(costs.coordinator) +
             awaited * (cores_for(costs.mutation) + cores_for(costs.partition)) +
             (awaited - 1) * 2 * cores_for(costs.internode),
         pool.cores);
    need("Cassandra's disks", awaited * volume.value(), pool.disk.value());

    const bool compressed = ring.internode_compression != CassandraSpec::InternodeCompression::none;
    const Bandwidth between = (awaited - 1) * volume_of(writes_, compressed ? "" : "none");
    need("Cassandra's network", (between + (has_own_hosts(ring) ? volume : Bandwidth())).value(),
         pool.network.value());
  }

  /// If not, a write may reach its coordinator without the network.
  [[nodiscard]] bool has_own_hosts(const CassandraSpec& ring) const {
    std::vector<std::string> writers = hosts_that_write(scenario_);
    const int apart = Pool(scenario_, writers).hosts + Pool(scenario_, ring.hosts).hosts;
    writers.insert(writers.end(), ring.hosts.begin(), ring.hosts.end());
    return Pool(scenario_, writers).hosts == apart;
  }

  const Scenario& scenario_;
  const Slo& slo_;
  const Rates& rates_;
  Utilizations& least_;
  Flow writes_;
};

}  // namespace

Utilizations least_utilizations(const Scenario& scenario, const Slo& slo) {
  Utilizations least;
  if (scenario.control.any()) return least;
  for (const Rates& rates : lasting_loads(scenario, slo)) Bounds(scenario, slo, rates, least);
  return least;
}

std::string worst_overload(const Utilizations& overloads) {
  const auto& [resource, share] =
      *std::ranges::max_element(overloads, {}, [](const auto& entry) { return entry.second; });
  if (std::isinf(share)) return "no host is left for " + resource;
  return "needs at least " + whole_percent(share) + " of " + resource;
}

}  // namespace spillway::plan
