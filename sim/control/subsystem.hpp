#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "spillway/sim/control/middleware.hpp"
#include "spillway/sim/control/monitor_link.hpp"
#include "spillway/sim/control/source_port.hpp"
#include "spillway/sim/control/topology_port.hpp"

namespace spillway::control {

/// What there is to control. `storm` and `cassandra` are null if the scenario has none.
struct Plant {
  Ledger& ledger;
  storm::Cluster* storm;
  cassandra::Subsystem* cassandra;
  std::deque<streams::Stream>& clients;
};

/// The controllers as a run sees them: the loop, with the ports that they need.
class Subsystem {
 public:
  Subsystem(Engine& engine, const Scenario& scenario, const Plant& plant, Loop::Log log);

  [[nodiscard]] std::vector<Probe> probes();
  [[nodiscard]] std::optional<DiscoResults> disco_results() const;
  [[nodiscard]] std::optional<ArionResults> arion_results() const;
  [[nodiscard]] std::optional<ScalerResults> scaler_results() const;
  /// The names of the controllers that came from the command line.
  [[nodiscard]] const std::vector<std::string>& added() const { return added_; }
  [[nodiscard]] std::vector<AddedResults> added_activity() const;
  void stop() { loop_.stop(); }

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }

 private:
  void add_ports(Engine& engine, const Plant& plant);
  void add_controllers(const Plant& plant);

  const Scenario& scenario_;
  std::unique_ptr<compression::Controller> disco_;
  Loop loop_;
  std::optional<MonitorLink> link_;
  std::optional<Middleware> middleware_;
  std::optional<SourcePort> sources_;
  std::optional<TopologyPort> topology_;
  std::vector<std::string> added_;
};

}  // namespace spillway::control
