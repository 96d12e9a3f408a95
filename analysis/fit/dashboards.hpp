#pragma once

#include "spillway/analysis/fit/observations.hpp"
#include "spillway/sim/run/summary.hpp"

// A cluster's own dashboards, as rows to fit to.

namespace spillway::fit {

struct Panel {
  std::string file;
  std::string measure;  ///< As in a Measurement.
  Unit unit = Unit::none;
  std::vector<double> values;  ///< At each of the dashboards' times. NaN where it has none.
};

struct Dashboards {
  std::vector<Seconds> times;
  std::vector<double> rates;  ///< The sum of the panels of rates, at each time.
  std::vector<Panel> panels;  ///< The others.
  /// That sum, and the messages that the scenario's sources offer, at a `load` of 1.
  double rate_at_one = 0;
  Rate offered_at_one;
  Settings mix;  ///< They give the scenario the dashboards' mean share of reads.
  /// Of each source of the scenario, its rate at each time.
  std::vector<std::vector<Rate>> source_rates;
  std::vector<double> loads;  ///< Of the rows, rising.
  /// What compactions, flushes and collections add to the work of the ring's hosts, as a share of
  /// it. Dashboards show them, and a row's run is too short to meet them.
  double upkeep = 0;

  /// The rates and the panel's values, at the times when it has one.
  [[nodiscard]] std::pair<std::vector<double>, std::vector<double>> beside_rates(
      const Panel& panel) const;
  /// Those of a run at this load that is just long enough to measure.
  [[nodiscard]] Settings settings_at(double load, const Scenario& scenario) const;
  /// A measure of such a run, or the CPU use of a system's hosts as a dashboard would show it.
  [[nodiscard]] std::optional<double> shown_of(const Summary& run,
                                               const std::string& measure) const;
  /// The share of an overloaded run's load that could be completed with the upkeep too.
  [[nodiscard]] double lasting_share(const Summary& full) const;
};

/// Adds a few rows, each the mean of the times that had about the same load. Throws BadInput.
[[nodiscard]] Dashboards read_dashboards(const std::vector<std::string>& files,
                                         const StudyScenario& scenario, Observations& observations);

/// The dashboards' load as a trace, with the columns source1, source2 and so on.
[[nodiscard]] std::string trace_of(const Dashboards& dashboards);

/// How far the logarithm of such a row's figure may be from the model's, with the right costs.
[[nodiscard]] double deviation_of(const Measurement& shown);

[[nodiscard]] double share_completed(const Summary& run);

}  // namespace spillway::fit
