#include <algorithm>
#include <cmath>

#include "spillway/analysis/import/nodetool.hpp"

namespace spillway {
namespace {

/// `nodetool status` rounds each share to a tenth of a percent.
constexpr double rounding = 0.0006;
constexpr double most_copies = 64;

cassandra::Ring ring_of(const ClusterListing& cluster, const cassandra::Replication& replication) {
  std::vector<cassandra::Member> members;
  for (const auto& [address, node] : cluster.nodes)
    members.push_back({node.datacenter, node.rack, node.tokens});
  return {members, replication};
}

bool explains_ranges(const ClusterListing& cluster, const cassandra::Replication& replication) {
  if (!has_every_token(cluster)) return false;
  std::vector<std::string> addresses;
  for (const auto& [address, node] : cluster.nodes) addresses.push_back(address);
  const cassandra::Ring ring = ring_of(cluster, replication);
  return std::ranges::all_of(cluster.ranges, [&](const auto& range) {
    std::vector<std::string> ours;
    for (const cassandra::NodeId node : ring.replicas(range.first)) ours.push_back(addresses[node]);
    // Versions differ in the order of replicas that share a rack.
    return std::ranges::is_permutation(ours, range.second);
  });
}

std::optional<InferredReplication> from_ranges(const ClusterListing& cluster) {
  if (cluster.ranges.empty()) return std::nullopt;
  const auto copies = static_cast<int>(cluster.ranges.begin()->second.size());
  if (copies > most_copies) return std::nullopt;
  const cassandra::Replication by_datacenter{.by_datacenter = cluster.replicas};
  const cassandra::Replication simple{cassandra::Strategy::simple, copies};
  if (explains_ranges(cluster, by_datacenter)) return {{by_datacenter, "replicas"}};
  if (explains_ranges(cluster, simple)) return {{simple, "replicas"}};
  return {{by_datacenter}};
}

bool explains_ownership(const ClusterListing& cluster, const cassandra::Replication& replication) {
  if (!has_every_token(cluster)) return false;
  const std::vector<double> shares = ring_of(cluster, replication).ownership();
  return std::ranges::equal(shares, cluster.nodes, [](double share, const auto& entry) {
    return std::abs(share - *entry.second.owns) <= rounding;
  });
}

std::optional<InferredReplication> from_ownership(const ClusterListing& cluster) {
  std::map<std::string, double> sums;
  double total = 0;
  for (const auto& [address, node] : cluster.nodes) {
    if (!node.owns || *node.owns < 0 || *node.owns > 1) return std::nullopt;
    sums[node.datacenter] += *node.owns;
    total += *node.owns;
  }
  const auto is_whole = [&](double sum) {
    return std::abs(sum - std::round(sum)) <= rounding * static_cast<double>(cluster.nodes.size());
  };
  // Without a keyspace, older versions print primary ranges, which add up to one.
  const double least = cluster.ownership_is_effective ? 0.5 : 1.5;
  if (total < least || total > most_copies || !is_whole(total)) return std::nullopt;

  cassandra::Replication by_datacenter;
  for (const auto& [datacenter, sum] : sums)
    by_datacenter.by_datacenter[datacenter] = static_cast<int>(std::lround(sum));
  const cassandra::Replication simple{cassandra::Strategy::simple,
                                      static_cast<int>(std::lround(total))};
  const bool each_whole =
      std::ranges::all_of(sums, [&](const auto& entry) { return is_whole(entry.second); });
  if (each_whole && explains_ownership(cluster, by_datacenter))
    return {{by_datacenter, "ownership"}};
  if (explains_ownership(cluster, simple)) return {{simple, "ownership"}};
  return {{each_whole ? by_datacenter : simple}};
}

}  // namespace

std::optional<InferredReplication> infer_replication(const ClusterListing& cluster) {
  auto inferred = from_ranges(cluster);
  return inferred ? inferred : from_ownership(cluster);
}

bool has_every_token(const ClusterListing& cluster) {
  return !cluster.nodes.empty() && std::ranges::none_of(cluster.nodes, [](const auto& entry) {
    return entry.second.tokens.empty();
  });
}

}  // namespace spillway
