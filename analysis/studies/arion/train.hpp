#pragma once

#include <filesystem>
#include <vector>

#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/analysis/studies/arion/testbed.hpp"

namespace spillway::arion {

/// Every combination, unsplit and with no rate yet.
[[nodiscard]] std::vector<Measurement> cells(const std::vector<int>& streams,
                                             const std::vector<double>& sizes,
                                             int highest_replication);
/// Table I's cells, less those with more replicas than `hosts`. Then one stream in 2 substreams,
/// which gives σ, and in 8, which shows the limit of a row.
[[nodiscard]] std::vector<Measurement> training_cells(int hosts);

/// Finds each cell's highest loss-free rate by simulation.
[[nodiscard]] std::vector<Measurement> measure(const Testbed& testbed,
                                               std::vector<Measurement> cells, bool briefly,
                                               const RunnerOptions& options);

/// A user's own runs: a CSV file with columns `streams`, `size`, `replication`, `rate` and, if some
/// were split, `substreams`. Throws BadInput with all that is wrong.
[[nodiscard]] std::vector<Measurement> read_measurements(const std::filesystem::path& file);

/// A run, with the logarithm of its rate over each model's.
struct FittedRun : Measurement {
  double residual = no_value;  ///< Eq. 1 is fitted only to the unsplit runs of Table I.
  double limits_residual = 0;
};

struct Training {
  /// Throws std::invalid_argument if the runs cannot determine a model.
  explicit Training(std::vector<Measurement> measured);

  [[nodiscard]] Model model() const { return {fit.regression, limits, hosts}; }
  [[nodiscard]] Named<Coefficient> coefficients() const;
  [[nodiscard]] std::vector<FittedRun> fitted_runs() const;

  std::vector<Measurement> runs;
  std::size_t regressed = 0;  ///< Eq. 1 is fitted to this many of the first runs.
  RegressionFit fit;
  Limits limits;
  std::optional<HostLimits> hosts;
};

/// What `arion train --json` prints.
void declare(Fields& fields, Training& training);

/// Measures `training_cells`. If three limits do not explain them, it also runs cells of more
/// streams, and fits the limits of hosts. Throws as `measure` and Training do.
[[nodiscard]] Training train_on(const Testbed& testbed, bool briefly, const RunnerOptions& options);

}  // namespace spillway::arion
