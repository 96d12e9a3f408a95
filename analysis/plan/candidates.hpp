#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/plan/prices.hpp"
#include "spillway/analysis/plan/resources.hpp"

namespace spillway::plan {

/// One combination of the settings in `choose`.
struct Candidate {
  std::size_t point = 0;            ///< In the grid.
  double cost_per_hour = no_value;  ///< Of its hardware. NaN unless it is valid.
  double rank = 0;  ///< That or, if it lacks a price, its number of hosts. 0 unless valid.
  /// Candidates of one family differ only in the sizes of their resources, so a run of one tells of
  /// the others. Another codec, say, makes another family.
  std::size_t family = 0;
  std::string fault;  ///< Why it is not a valid scenario, if it is not.
};

/// The price and the resources of every candidate. Loading each would take minutes, so it loads one
/// for each value of a setting, and adds up the differences that the values make.
class Candidates {
 public:
  /// Throws BadInput if the point is not a valid scenario.
  using Loader = std::function<Scenario(std::size_t point)>;

  /// Throws BadInput if `choose` has a mistake, or the candidates cannot be put in order of cost.
  Candidates(const Grid& grid, const Loader& load, const std::vector<std::string>& lost_hosts,
             const std::string& file);

  /// By point.
  [[nodiscard]] const std::vector<Candidate>& all() const { return all_; }
  [[nodiscard]] const Candidate& operator[](std::size_t point) const { return all_[point]; }
  /// Whether `rank` is a cost.
  [[nodiscard]] bool priced() const { return priced_; }
  [[nodiscard]] const std::string& currency() const { return currency_; }
  /// With the sizes of one valid candidate.
  [[nodiscard]] const std::vector<Resource>& resources() const { return resources_; }
  /// In the same order.
  [[nodiscard]] std::vector<Size> sizes_of(std::size_t point) const;
  [[nodiscard]] std::vector<Resource> resources_of(std::size_t point) const;

 private:
  /// Each group's hosts and their price, and then each resource's Size. Empty if it is not valid.
  using Figures = std::vector<double>;
  /// Axes that may override each other, as a group's `type` and its `price` do.
  struct Block {
    std::vector<std::size_t> axes;
    std::vector<Figures> changes;     ///< By each combination of their values.
    std::vector<std::string> faults;  ///< Of those that go with no other setting.
    bool only_resizes = false;
  };
  class Survey;

  [[nodiscard]] std::size_t place_in(const Block& block, std::size_t point) const;
  /// Only the first `count` are worked out.
  [[nodiscard]] Figures figures_of(std::size_t point, std::size_t count) const;

  Grid grid_;
  std::vector<std::string> groups_;
  std::vector<Resource> resources_;
  Figures base_;
  std::vector<Block> blocks_;
  std::map<std::size_t, Figures> exceptions_;  ///< By point, where a value has no one change.
  std::vector<Candidate> all_;
  bool priced_ = true;
  std::string currency_;
};

}  // namespace spillway::plan
