#pragma once

#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/plan/candidates.hpp"
#include "spillway/analysis/plan/outcome.hpp"
#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/runner/grid.hpp"

namespace spillway::plan {

/// In place of a candidate's point: today's cluster, with none of the settings in `choose`.
constexpr std::size_t todays_cluster = SIZE_MAX;

/// When the hosts of `plan.survive` are lost.
enum class Loss {
  never,
  long_ago,  ///< The run starts after the recovery.
  in_the_run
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
    const bool steady = !base_.peak.varies && base_.events.empty();
    return steady ? run.bottleneck : run.peak.value_or(run.bottleneck);
  }
  [[nodiscard]] std::optional<double> confidence() const { return spec_.confidence; }
  [[nodiscard]] const std::string& name() const { return base_.name; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] bool chooses() const { return !grid_.axes().empty(); }
  [[nodiscard]] const Candidates& candidates() const { return *candidates_; }
  [[nodiscard]] std::optional<double> growth() const { return spec_.growth; }
  /// Whether the plan may change a setting that costs nothing.
  [[nodiscard]] bool may_change(const std::string& key) const;
  /// Whether neither a controller nor an event can add to what a cluster gets through.
  [[nodiscard]] bool has_fixed_capacity() const;
  /// Multiples of the scenario's load, in rising order.
  [[nodiscard]] const std::vector<double>& loads() const { return loads_; }
  /// The scenario's, with limits on loss and disks even if it has none. Those on p99 and loss are
  /// the loosest that any source has, so that they also hold for all sources together.
  [[nodiscard]] const Slo& slo() const { return slo_; }
  /// Of a source that has no limit of its own.
  [[nodiscard]] double loss_limit() const;
  /// Each is a host or a `GROUP/RACK`, and is lost when the warm-up ends.
  [[nodiscard]] const std::vector<std::string>& lost_hosts() const { return lost_hosts_; }
  /// Further losses of this scenario's hosts, each in place of the first host of a group: the host,
  /// and the setting that loses it.
  [[nodiscard]] Named<std::string> other_losses(const Scenario& candidate) const;
  /// The same for the store's hosts, which differ by their tokens: the busiest one in that run.
  [[nodiscard]] Named<std::string> harder_losses(const Scenario& candidate,
                                                 const Summary& run) const;
  [[nodiscard]] Seconds recovery() const { return recovery_; }
  [[nodiscard]] Seconds horizon() const { return spec_.horizon; }
  [[nodiscard]] Terms terms(Loss loss) const;
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// The times of the load's schedule that need a run each, in words. The first is its peak, and
  /// has none.
  [[nodiscard]] const std::vector<std::string>& busy_times() const { return busy_times_; }

  /// A candidate at a load, in a run that measures that busy time unless no host is ever lost. A
  /// `load` among the further settings stands for today's, and is multiplied too. `KEY*=FACTOR`
  /// multiplies a cost, which may differ between candidates.
  [[nodiscard]] LoadedScenario scenario(std::size_t point, double load,
                                        const Settings& further = {}, Loss loss = Loss::in_the_run,
                                        std::size_t busy_time = 0) const;

 private:
  void lose_hosts();
  [[nodiscard]] std::string losing(std::size_t index, const std::string& host) const;
  void find_busy_times();
  [[nodiscard]] Settings reaching(const BusyStretch& stretch) const;
  void check_kept_keys() const;
  [[nodiscard]] Settings with_own_costs(std::size_t point, const Settings& settings) const;

  StudyScenario scenario_;
  Scenario base_;
  PlanSpec spec_;
  Grid grid_;
  std::vector<double> loads_;
  Slo slo_;
  std::vector<std::string> lost_hosts_;
  std::map<std::string, std::size_t> any_of_group_;  ///< The one of those that stands for it.
  Seconds recovery_;
  std::map<Loss, Settings> conditions_;  ///< Of every candidate's run.
  std::vector<Settings> starts_;         ///< By busy time.
  std::vector<std::string> busy_times_{""};
  std::optional<Candidates> candidates_;
  std::vector<std::string> warnings_;
  mutable std::map<std::size_t, std::vector<CostOrigin>> costs_;  ///< By point.
};

}  // namespace spillway::plan
