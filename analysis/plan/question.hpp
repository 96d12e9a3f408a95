#pragma once

#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/plan/outcome.hpp"
#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/runner/grid.hpp"

namespace spillway::plan {

/// One combination of the settings in `choose`.
struct Candidate {
  std::size_t point = 0;            ///< In the grid.
  double cost_per_hour = no_value;  ///< NaN unless it is valid.
  double rank = 0;    ///< Its cost or, if it lacks a price, its number of hosts. 0 unless valid.
  std::string fault;  ///< Why it is not a valid scenario, if it is not.
};

/// What a scenario's `plan` and `slo` ask, with every candidate checked and priced.
class Question {
 public:
  /// Only a plan needs a set load.
  enum class Purpose { plan, sensitivity };

  /// Throws BadInput.
  explicit Question(StudyScenario scenario, Purpose purpose = Purpose::plan);

  /// Today's cluster and load.
  [[nodiscard]] const Scenario& as_written() const { return base_; }
  /// At the run's peak, if it has one. Under a steady load the busiest stretch is only the
  /// unluckiest.
  [[nodiscard]] ResourceUse busiest_in(const Summary& run) const {
    const bool steady = !base_.peak.varies && run.events.empty();
    return steady ? run.bottleneck : run.peak.value_or(run.bottleneck);
  }
  [[nodiscard]] std::optional<double> confidence() const { return spec_.confidence; }
  [[nodiscard]] const std::string& name() const { return base_.name; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool chooses() const { return !grid_.axes().empty(); }
  /// By point.
  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
  [[nodiscard]] Choice choice(std::size_t point) const {
    return {grid_.setting_values(point), candidates_[point].cost_per_hour};
  }
  /// Multiples of the scenario's load, in rising order.
  [[nodiscard]] const std::vector<double>& loads() const { return loads_; }
  /// The scenario's, with limits on loss and disks even if it has none. Those on p99 and loss are
  /// the loosest that any source has, so that they also hold for all sources together.
  [[nodiscard]] const Slo& slo() const { return slo_; }
  /// Of a source that has no limit of its own.
  [[nodiscard]] double loss_limit() const;
  /// Each is a host or a `GROUP/RACK`, and is lost when the warm-up ends.
  [[nodiscard]] const std::vector<std::string>& lost_hosts() const { return lost_hosts_; }
  [[nodiscard]] Seconds recovery() const { return recovery_; }
  [[nodiscard]] Terms terms() const {
    return {lost_hosts_.empty() ? std::nullopt : std::optional(base_.warmup + recovery_),
            spec_.horizon};
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// A candidate at a load, with its hosts lost, in a run that measures the load's peak. A
  /// `load` among the further settings stands for today's, and is multiplied too. `KEY*=FACTOR`
  /// multiplies a cost, which may differ between candidates.
  [[nodiscard]] LoadedScenario scenario(std::size_t point, double load,
                                        const Settings& further = {}) const;

 private:
  void lose_hosts();
  void reach_peak();
  void price_candidates();
  [[nodiscard]] Settings with_own_costs(std::size_t point, const Settings& settings) const;

  StudyScenario scenario_;
  Scenario base_;
  PlanSpec spec_;
  Grid grid_;
  std::vector<double> loads_;
  Slo slo_;
  std::vector<std::string> lost_hosts_;
  Seconds recovery_;
  Settings conditions_;  ///< Of every candidate's run.
  std::vector<Candidate> candidates_;
  std::vector<std::string> warnings_;
  mutable std::map<std::size_t, std::vector<CostOrigin>> costs_;  ///< By point.
};

}  // namespace spillway::plan
