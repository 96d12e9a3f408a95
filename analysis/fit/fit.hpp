#pragma once

#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/fit/dashboards.hpp"
#include "spillway/analysis/fit/least_squares.hpp"
#include "spillway/analysis/fit/observations.hpp"
#include "spillway/analysis/fit/parameters.hpp"

namespace spillway::fit {

struct Request {
  std::string scenario;
  Settings settings;
  std::vector<std::string> observed;
  std::vector<std::string> dashboards;  ///< In place of `observed`.
  std::vector<std::string> adjust;
  int seeds = 1;
  int steps = default_steps;
  int jobs = 0;
};

struct Capacity {
  Rate rate;  ///< In the terms of the dashboards' rates.
  ModelError error;
  std::string bottleneck;
};

struct Fit {
  Observations observations;
  std::vector<Parameter> parameters;
  Solution solution;
  /// By row and measurement, with the fitted values. NaN where a run does not give it.
  std::vector<std::vector<double>> simulated;
  std::vector<LoadedScenario> scenarios;  ///< By row, as they were before the fit.
  /// Whether any fitted row shows the most that the system can do.
  bool saturated = false;
  std::map<std::string, ModelError> model_errors;  ///< Of each system, with the fitted costs.
  std::size_t runs = 0;
  std::optional<Dashboards> dashboards;
  std::optional<Capacity> capacity;  ///< With dashboards.
};

/// Throws BadInput, or RunFailed if a row does not run with the starting values.
[[nodiscard]] Fit fit_costs(const Request& request);

/// Its last step with dashboards: sets `capacity`, and narrows `model_errors`.
void add_capacity(const StudyScenario& scenario, int jobs, Fit& fit);

}  // namespace spillway::fit
