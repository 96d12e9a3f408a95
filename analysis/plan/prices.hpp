#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "spillway/analysis/plan/result.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway::plan {

/// Sums of prices that are equal on paper must be equal here, to be decided by headroom.
[[nodiscard]] double without_rounding_error(double cost_per_hour);
/// What a run's traffic between racks and datacenters costs.
[[nodiscard]] double traffic_per_hour(const Platform& platform, const Summary& run);
[[nodiscard]] bool charges_for_traffic(const Platform& platform);
[[nodiscard]] Bill bill_of(const Platform& platform, double traffic_per_hour);
[[nodiscard]] std::vector<HostGroup> hardware_of(const Platform& platform);
/// Adds the currency of a scenario's prices, and where they come from.
void add_price_basis(PlanResult& plan, const LoadedScenario& loaded);

/// Whether a plan's candidates can be put in order of cost.
class Prices {
 public:
  /// Of each candidate.
  void note(const Platform& platform);

  /// Whether every group that differs between candidates has a price.
  [[nodiscard]] bool complete() const;
  /// Empty if no price names one.
  [[nodiscard]] std::string currency() const {
    return group_by_currency_.empty() ? "" : group_by_currency_.begin()->first;
  }
  /// Throws BadInput if the order depends on a price that is missing, or on a rate of exchange.
  void check(const Grid& grid, const std::string& file) const;

 private:
  struct Group {
    std::set<int> counts;
    std::set<std::string> machines;
    std::set<std::pair<std::string, double>> offers;  ///< Each type, with its price.
    bool unpriced = false;

    [[nodiscard]] bool varies() const { return counts.size() > 1 || machines.size() > 1; }
  };

  /// The candidates' hosts differ only in how many one group has, so fewer are cheaper at any
  /// price.
  [[nodiscard]] bool only_a_count_decides() const;

  std::map<std::string, Group> groups_;
  std::map<std::string, std::string> group_by_currency_;
};

}  // namespace spillway::plan
