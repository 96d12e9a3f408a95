#include "spillway/models/arion/capacity.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>

namespace spillway::arion {
namespace {

const Placement& placement_of(const Store& store, std::size_t stream) {
  static const Placement unknown;
  return stream < store.placements.size() ? store.placements[stream] : unknown;
}

double part_of(const Store& store, const ServiceTime& time, const Demand& demand) {
  return demand.rate * time.of(demand.size, store.replication_factor);
}

/// The share of a row's writes that each node takes when rows are spread evenly.
double spread_over_nodes(const Store& store) {
  return std::min(1.0, static_cast<double>(store.replication_factor) / store.model.hosts->nodes);
}

/// How much of one limit each node of a store has to give.
class NodeShares {
 public:
  NodeShares(const Store& store, const ServiceTime& time, std::span<const Demand> demands,
             std::span<const std::size_t> streams)
      : store_(store), time_(time) {
    for (const std::size_t i : streams) {
      const double share = part_of(store, time, demands[i]);
      const std::vector<std::string>& replicas = placement_of(store, i).replicas;
      if (replicas.empty()) on_each_ += share * spread_over_nodes(store);
      for (const std::string& node : replicas) busiest_ = std::max(busiest_, own_[node] += share);
    }
  }

  /// Of the least busy and of the busiest node that a stream writes to.
  [[nodiscard]] std::ranges::minmax_result<double> met_by(const Demand& demand,
                                                          const Placement& placement) const {
    if (placement.replicas.empty()) {
      const double alone = demand.one_row ? part_of(store_, time_, demand) : 0;
      const double share = std::max(alone, on_each_ + busiest_);
      return {share, share};
    }
    std::vector<double> all;
    for (const std::string& node : placement.replicas) all.push_back(on_each_ + own_.at(node));
    return std::ranges::minmax(all);
  }

 private:
  const Store& store_;
  const ServiceTime& time_;
  std::map<std::string_view, double> own_;
  double on_each_ = 0;
  double busiest_ = 0;
};

/// The tightest limit takes the blame for what the others add.
Utilization combined(EachLimit<double> shares, bool waits_add_up) {
  if (waits_add_up) {
    double powers = 0;
    for (const double share : shares) powers += std::pow(share, norm_order);
    *std::ranges::max_element(shares) = std::pow(powers, 1 / norm_order);
  }
  const auto [stream, partition, ring, client, replica, coordinator] = shares;
  return {stream, partition, std::max({ring, replica, coordinator}), client};
}

}  // namespace

Utilization highest_of(std::span<const Utilization> uses) {
  Utilization all;
  for (const Utilization& one : uses) {
    all = {std::max(all.stream, one.stream), std::max(all.partition, one.partition),
           std::max(all.ring, one.ring), std::max(all.host, one.host)};
  }
  return all;
}

std::vector<EachLimit<double>> shares_of(const Store& store, std::span<const Demand> demands,
                                         std::span<const std::size_t> streams) {
  const Limits& limits = store.model.limits.value();
  const std::optional<HostLimits>& hosts = store.model.hosts;
  double ring = 0;
  for (const std::size_t i : streams) ring += part_of(store, limits.ring, demands[i]);
  std::vector<EachLimit<double>> all;
  for (const std::size_t i : streams) {
    const Utilization own = limits.utilization(demands[i], store.replication_factor);
    all.push_back({own.stream, own.partition, ring});
  }
  if (!hosts) return all;

  // A client host also carries its streams to other stores.
  std::map<std::string_view, double> clients;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const std::string& host = placement_of(store, i).host;
    if (!host.empty()) clients[host] += part_of(store, hosts->client, demands[i]);
  }
  const NodeShares replicas(store, hosts->replica, demands, streams);
  const NodeShares coordinators(store, hosts->coordinator, demands, streams);
  for (std::size_t place = 0; place < streams.size(); ++place) {
    const Demand& demand = demands[streams[place]];
    const Placement& placement = placement_of(store, streams[place]);
    auto& [stream, partition, whole, client, replica, coordinator] = all[place];
    client = clients[placement.host];
    replica = replicas.met_by(demand, placement).min;
    coordinator = coordinators.met_by(demand, placement).max;
  }
  return all;
}

std::vector<Utilization> uses_of(const Store& store, std::span<const Demand> demands,
                                 std::span<const std::size_t> streams) {
  std::vector<Utilization> all;
  for (const auto& one : shares_of(store, demands, streams))
    all.push_back(combined(one, store.model.hosts.has_value()));
  return all;
}

Utilization use_of(const Store& store, std::span<const Demand> demands) {
  return highest_of(uses_of(store, demands, indices(demands.size())));
}

double even_share(const Store& store, const Demand& demand) {
  const std::optional<HostLimits>& hosts = store.model.hosts;
  const double ring = part_of(store, store.model.limits.value().ring, demand);
  if (!hosts) return ring;
  const double node =
      std::max(part_of(store, hosts->replica, demand), part_of(store, hosts->coordinator, demand));
  return std::max(ring, node * spread_over_nodes(store));
}

std::vector<std::size_t> indices(std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace spillway::arion
