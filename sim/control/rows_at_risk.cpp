#include <algorithm>
#include <cmath>

#include "spillway/sim/control/middleware.hpp"

namespace spillway::control {
namespace {

/// A host that comes back still has its disk.
bool is_down_for_good(const Host& host, const Scenario& scenario) {
  return !host.up() && std::ranges::any_of(scenario.events, [&](const Event& event) {
    return event.is<event::Down>() && event.duration == Seconds::infinite() &&
           event.at < scenario.duration &&
           std::ranges::count(scenario.platform.hosts_in(event.hosts), host.name(),
                              &HostSpec::name) > 0;
  });
}

/// The share of all rows that have no replica left.
double share_lost(const cassandra::Cluster& cluster, const Scenario& scenario) {
  constexpr int rows_sampled = 1000;
  std::vector<bool> gone;
  for (const auto& node : cluster.nodes()) gone.push_back(is_down_for_good(node->host, scenario));
  double lost = 0;
  for (std::uint64_t row = 0; row < rows_sampled; ++row) {
    lost += std::ranges::all_of(cluster.ring().replicas(cassandra::token_of(row)),
                                [&](cassandra::NodeId id) { return bool{gone[id]}; });
  }
  return lost / rows_sampled;
}

}  // namespace

void Middleware::count_rows_at_risk(ArionResults& results) const {
  for (std::size_t server = 1; server < store_.stores().size(); ++server) {
    const auto& [cluster, driver] = store_.stores()[server];
    const double rows = driver.acknowledged_writes();
    results.rows_lost += std::llround(rows * share_lost(cluster, scenario_));
    const auto copies = static_cast<int>(cluster.ring().copies());
    if (rows < 1 || copies >= scenario_.copies_of_a_row()) continue;
    results.rows_at_fewer_replicas += std::llround(rows);
    results.fewest_replicas = std::min(copies, results.fewest_replicas.value_or(copies));
  }
}

}  // namespace spillway::control
