#include "spillway/sim/scenario/arion.hpp"

#include <algorithm>
#include <map>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

std::vector<std::vector<std::string>> spare_servers(const Scenario& scenario) {
  if (!scenario.arion || !scenario.arion->redirect) return {};
  const ArionSpec& arion = *scenario.arion;
  const cassandra::Replication& replication = scenario.cassandra->replication;
  const bool by_datacenter =
      arion.keeps_every_copy && replication.strategy == cassandra::Strategy::network_topology;

  // The hosts that a server needs in each datacenter, or else under "" those from anywhere.
  std::map<std::string, int> needs;
  if (!by_datacenter) needs[""] = arion.spare_ring;
  for (const HostSpec* node : scenario.platform.hosts_in(scenario.cassandra->hosts)) {
    const int copies = replication.factor_in(node->datacenter);
    if (by_datacenter && copies > 0) needs[node->datacenter] = copies;
  }

  std::vector<std::vector<std::string>> servers;
  std::map<std::string, int> dealt;
  for (const HostSpec* host : scenario.platform.hosts_in({arion.spares})) {
    const auto need = needs.find(by_datacenter ? host->datacenter : "");
    if (need == needs.end()) continue;
    const auto server = static_cast<std::size_t>(dealt[need->first]++ / need->second);
    servers.resize(std::max(servers.size(), server + 1));
    servers[server].push_back(host->name);
  }
  for (const auto& [datacenter, hosts] : needs) {
    servers.resize(std::min<std::size_t>(servers.size(), dealt[datacenter] / hosts));
  }
  return servers;
}

}  // namespace spillway
