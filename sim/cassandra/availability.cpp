// Whether every possible row keeps its consistency when hosts are lost.

#include <algorithm>
#include <map>

#include "spillway/models/cassandra/quorum.hpp"
#include "spillway/sim/cassandra/askers.hpp"
#include "spillway/sim/cassandra/subsystem.hpp"

namespace spillway::cassandra {
namespace {

/// The replicas of the row that is hardest hit.
struct Replicas {
  std::vector<std::string> datacenters;
  std::vector<int> copies;
  std::vector<int> left;

  Replicas(const Scenario& scenario, const std::vector<const HostSpec*>& lost) {
    const Replication& replication = scenario.cassandra->replication;
    const bool simple = replication.strategy == Strategy::simple;
    std::map<std::string, std::map<std::string, int>> lost_by_rack;
    for (const HostSpec* node : scenario.platform.hosts_in(scenario.cassandra->hosts)) {
      lost_by_rack[simple ? "" : node->datacenter][simple ? "" : node->rack] +=
          static_cast<int>(std::ranges::count(lost, node));
    }
    for (const auto& [datacenter, racks] : lost_by_rack) {
      datacenters.push_back(datacenter);
      const int factor = copies.emplace_back(replication.factor_in(datacenter));
      // Each rack has a replica before any has two, and those left over may all fall in one.
      int first = 0;
      int further = 0;
      for (const auto& [rack, hosts] : racks) {
        first += std::min(hosts, 1);
        further += std::max(hosts - 1, 0);
      }
      const int left_over = std::max(factor - static_cast<int>(racks.size()), 0);
      left.push_back(std::max(factor - first - std::min(further, left_over), 0));
    }
  }

  [[nodiscard]] bool suffice_for(Consistency level, const HostSpec& client) const {
    if (level == Consistency::any) return true;
    const auto local = std::ranges::find(datacenters, client.datacenter) - datacenters.begin();
    Quorum quorum(level, copies, local % datacenters.size());
    for (std::size_t datacenter = 0; datacenter < left.size(); ++datacenter) {
      for (int answers = left[datacenter]; answers > 0; --answers) quorum.count(datacenter);
    }
    return quorum.met();
  }
};

}  // namespace

std::optional<Finding> Kind::harm_of_losing(const Scenario& scenario,
                                            const std::vector<const HostSpec*>& hosts) const {
  if (!scenario.cassandra) return {};
  const CassandraSpec& ring = *scenario.cassandra;
  const Replicas replicas(scenario, hosts);
  for (const Asker& asker : askers_in(scenario)) {
    for (const HostSpec* client : scenario.platform.hosts_in(asker.hosts)) {
      const auto fails = [&](Consistency of_ring) {
        return !replicas.suffice_for(asker.access.consistency.value_or(of_ring), *client);
      };
      if ((asker.access.mutations() > 0 && fails(ring.consistency)) ||
          (asker.access.reads() && fails(ring.read_consistency)))
        return Finding{FindingKind::outage, {"short_of_replicas"}, Cause{{}, {"more_replicas"}}};
    }
  }
  return {};
}

}  // namespace spillway::cassandra
