#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "spillway/analysis/plan/result.hpp"
#include "spillway/sim/scenario/platform.hpp"

namespace spillway::plan {

/// All that a host is paid for, as text that is equal for like hosts.
[[nodiscard]] std::string machine_of(const HostSpec& host);
[[nodiscard]] double hourly_cost(const Platform& platform);
[[nodiscard]] std::vector<HostGroup> hardware_of(const Platform& platform);

/// Whether a plan's candidates can be put in order of cost.
class Prices {
 public:
  /// Of each candidate.
  void note(const Platform& platform);

  /// The candidates' hosts differ only in how many one group has, so fewer are cheaper at any
  /// price.
  [[nodiscard]] bool only_a_count_decides() const;
  /// Throws BadInput if the order depends on a price that is missing, or on a rate of exchange.
  void check(const Grid& grid, const std::string& file) const;

 private:
  struct Group {
    std::set<int> counts;
    std::set<std::string> machines;
    bool unpriced = false;

    [[nodiscard]] bool varies() const { return counts.size() > 1 || machines.size() > 1; }
  };

  std::map<std::string, Group> groups_;
  std::map<std::string, std::string> group_by_currency_;
};

}  // namespace spillway::plan
