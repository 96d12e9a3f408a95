#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spillway/models/control/compression.hpp"

namespace spillway::disco {

/// What Nimbus tells every worker. A worker keeps the plan with the highest number that it has
/// seen.
struct Plan {
  std::uint64_t number = 0;
  std::vector<compression::Choice> edges;
};

/// What a task tells Nimbus when it has processed a mini-batch.
struct TaskCounts {
  std::size_t edge = 0;
  std::uint64_t plan = 0;  ///< The number of the plan that the batch was sent under.
  compression::Counts counts;
};

/// Nimbus's side of DIsCO (Fig. 4): it forms reports from the tasks' counts, hands them to the
/// controller, and turns the controller's orders into plans.
///
/// Parallel tasks finish their batches in bunches, and a report timed from one batch to another
/// would be far out. So it is timed by the mean arrival time of the latest batches, one for each
/// task.
class Monitor {
 public:
  struct Outcome {
    std::optional<Plan> plan;  ///< To send to the workers, when it has changed.
    std::vector<Decision> decisions;
    std::optional<compression::Report> report;  ///< When these counts completed one.
  };

  /// Runs the policy that the settings name.
  Monitor(const compression::Settings& settings, const compression::Topology& topology);
  /// With no `controller`, it only forms reports and plans, for a caller that asks several.
  Monitor(const compression::Settings& settings, const compression::Topology& topology,
          std::unique_ptr<compression::Controller> controller);

  /// Call once, at time zero. plan() then holds the plan that workers start with.
  [[nodiscard]] std::vector<Decision> start();
  [[nodiscard]] Outcome receive(Seconds now, const TaskCounts& task);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<std::string>& codecs() const { return codecs_; }
  /// To tell it of the sources' backlog.
  [[nodiscard]] compression::Controller& controller() { return *controller_; }
  [[nodiscard]] std::string chosen() const;
  [[nodiscard]] int profilings() const { return controller_ ? controller_->profilings() : 0; }

  /// Carries out orders from any source. Returns whether the plan changed.
  bool apply(const std::vector<compression::Order>& orders);

 private:
  void open_report(Seconds at);

  std::unique_ptr<compression::Controller> controller_;
  std::vector<std::string> codecs_;
  int batches_per_report_;
  Plan plan_;
  std::size_t bunch_ = 1;
  std::deque<Seconds> arrivals_;  ///< Of the latest bunch under this plan.
  std::optional<Seconds> opened_;
  compression::Report report_;
};

/// The distinct codecs of the edges, in order, joined with "+".
[[nodiscard]] std::string describe(const std::vector<compression::Choice>& edges);

}  // namespace spillway::disco
