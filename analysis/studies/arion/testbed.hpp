#pragma once

#include <vector>

#include "spillway/models/arion/training.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::arion {

/// Some streams, and the replication factor of the ring that they write to.
struct Workload {
  std::vector<Demand> demands;
  int replication_factor = 1;

  [[nodiscard]] Rate total_rate() const;
  [[nodiscard]] Workload scaled(double factor) const;
};

/// A scenario's ring and clients, on which other streams than its own can be tried. Each trial is a
/// child process, and may throw RunFailed.
class Testbed {
 public:
  /// The clients are like the scenario's first that writes. Throws BadInput if none does.
  explicit Testbed(Scenario scenario);

  /// The highest replication factor that the ring allows.
  [[nodiscard]] int hosts() const;
  [[nodiscard]] int client_hosts() const;
  [[nodiscard]] std::vector<Placement> placements(Workload workload) const;
  /// The scenario's ring with these streams, at even intervals, and with no controller or event.
  [[nodiscard]] Scenario scenario_for(const Workload& workload) const;

  /// The highest rate that each of the run's streams can keep up for as long as the scenario lasts,
  /// or for 50,000 messages if those come sooner.
  [[nodiscard]] Rate highest_rate(const Measurement& run) const;
  /// The same from some thousands of messages.
  [[nodiscard]] Rate highest_rate_briefly(const Measurement& run) const;

  /// The share of the busiest resource that the streams need, by the utilisation law, from a light
  /// run in the same proportions. Their capacity is their rates over this.
  [[nodiscard]] double load_of(const Workload& workload) const;
  /// Whether a backlog grows when every message is simulated. The closer `load` is to 1, the longer
  /// the run.
  [[nodiscard]] bool overloads(const Workload& workload, double load) const;

 private:
  [[nodiscard]] Scenario closed_loop(const Measurement& run) const;

  Scenario base_;
  StreamSpec client_;
};

}  // namespace spillway::arion
