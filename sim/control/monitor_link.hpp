#pragma once

#include <vector>

#include "spillway/models/disco/monitor.hpp"
#include "spillway/models/disco/round_account.hpp"
#include "spillway/sim/control/loop.hpp"
#include "spillway/sim/control/results.hpp"
#include "spillway/sim/engine/probe.hpp"
#include "spillway/sim/storm/cluster.hpp"

namespace spillway::control {

/// Carries DIsCO's counts from the tasks to Nimbus, and codec orders back, over the simulated
/// network. Each report that the counts complete goes to the loop.
class MonitorLink final : public Port, public storm::Observer {
 public:
  MonitorLink(storm::Cluster& cluster, Loop& loop, const compression::Settings& settings);

  void describe(Setup& setup) const override;
  void obey(const Orders& orders) override;
  [[nodiscard]] bool carries_orders() const override { return true; }

  [[nodiscard]] static std::span<const ColumnOf<MonitorLink>> columns();
  [[nodiscard]] std::vector<Probe> probes() { return probes_of(*this, columns()); }
  /// `share_of_load` is what completed of an open load. A closed loop has none.
  [[nodiscard]] DiscoResults results(const compression::Controller& policy,
                                     std::optional<double> share_of_load) const;

 private:
  void processed(storm::Executor& executor, const storm::Parcel& batch, Seconds decompress_time,
                 Seconds execute_time) override;
  void starting(storm::Worker& worker) override { worker.adopt(monitor_.plan()); }
  void receive(const disco::TaskCounts& counts);
  [[nodiscard]] double share_of_best_throughput() const;

  storm::Cluster& cluster_;
  Clock& calendar_;
  Loop& loop_;
  Host& nimbus_;
  std::vector<std::string> codecs_;
  double weight_;
  disco::Monitor monitor_;
  disco::RoundAccount rounds_;
  std::vector<Rate> throughputs_;  ///< Of each report.
  // Over all that the tasks have processed, whether or not a report counted it.
  compression::Detections detections_;
  double tuples_ = 0;
};

/// The topology as it was submitted to Nimbus.
[[nodiscard]] compression::Topology as_submitted(const storm::Cluster& cluster);

}  // namespace spillway::control
