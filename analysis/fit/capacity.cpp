// What rows below capacity say of capacity. The fit's covariance gives the range if the model's
// curve of CPU use were right. Beyond the highest row nothing has tested that curve, so the range
// goes back towards the one before the fit, in step with the share of capacity that no row reached.
// It also holds the case in which the curve goes on straight.

#include <algorithm>
#include <cmath>

#include <boost/math/statistics/linear_regression.hpp>
#include <fmt/core.h>

#include "spillway/analysis/fit/fit.hpp"
#include "spillway/analysis/runner/simulations.hpp"

namespace spillway::fit {
namespace {

/// Clearly past capacity, but not so far that queues grow long enough to slow the run.
constexpr double overload = 1.25;
/// Each try multiplies a load that is held by at least `overload`.
constexpr int most_tries = 8;
/// The change in a factor over which capacity's slope is taken, as in the solver.
constexpr double step_of_capacity = 0.2;
/// A slope is the difference of two runs, so these are so many times longer than a row's.
constexpr double longer_than_a_row = 4;
/// A system whose costs move capacity by a smaller share of their own change does not set it.
constexpr double least_bearing = 0.1;

/// An overloaded cluster then completes all that it can, and wastes nothing on what comes too late.
Scenario without_timeouts(Scenario scenario) {
  if (auto& ring = scenario.cassandra) {
    ring->write_request_timeout = ring->read_request_timeout = ring->driver.timeout =
        scenario.duration;
  }
  if (scenario.storm) scenario.storm->message_timeout += scenario.duration;
  return scenario;
}

/// The load at which the busiest CPU would be full, on the line that best fits the dashboards.
double end_of_straight_line(const Dashboards& dashboards) {
  double end = HUGE_VAL;
  for (const Panel& panel : dashboards.panels) {
    if (panel.unit != Unit::fraction) continue;
    const auto [rates, uses] = dashboards.beside_rates(panel);
    if (rates.empty() || std::ranges::min(rates) == std::ranges::max(rates)) continue;
    const auto [idle, slope] = boost::math::statistics::simple_ordinary_least_squares(rates, uses);
    if (slope > 0) end = std::min(end, (1 - idle) / slope);
  }
  return end / dashboards.rate_at_one;
}

/// The largest factor by which a fitted row's CPU use, or else its latency, is still missed.
double largest_miss(const Fit& fit, bool of_cpu) {
  double largest = 1;
  for (std::size_t row = 0; row < fit.simulated.size(); ++row) {
    const Observation& observed = fit.observations.rows[row];
    for (std::size_t i = 0; i < observed.measured.size() && !observed.held_out; ++i) {
      const double ratio = fit.simulated[row][i] / observed.measured[i].value;
      if (observed.measured[i].name.ends_with("_cpu") == of_cpu)
        largest = std::max({largest, ratio, 1 / ratio});
    }
  }
  return largest;
}

/// The range of a sum of the factors with these weights, as a logarithm of capacity.
ModelError error_along(const Factors& weights, const Fit& fit, double untested) {
  const std::vector<Factors> prior = covariance_before(fit.parameters);
  double before = 0;
  double after = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (std::size_t j = 0; j < weights.size(); ++j) {
      before += weights[i] * prior[i][j] * weights[j];
      after += weights[i] * fit.solution.covariance[i][j] * weights[j];
    }
  }
  // A model that cannot follow the CPU use is about as far out in capacity.
  const double cpu_miss = largest_miss(fit, true);
  const double reach =
      std::hypot(deviations_of_90 * std::sqrt(std::lerp(after, before, untested * untested)),
                 std::log(cpu_miss));
  const double factor = std::clamp(std::exp(reach), factor_of_own_figures, widest_factor);
  std::string basis =
      fmt::format("a fit to dashboards at up to {} of capacity, which misses CPU use by up to {}",
                  whole_percent(1 - untested), whole_percent(cpu_miss - 1));
  if (const double miss = largest_miss(fit, false); miss > latency_tolerance)
    basis += fmt::format(" and latency by a factor of {:.1f}", miss);
  return {rounded_to_digits(1 / factor, 2), rounded_to_digits(factor, 3), basis};
}

}  // namespace

void add_capacity(const StudyScenario& scenario, int jobs, Fit& fit) {
  const Dashboards& dashboards = fit.dashboards.value();
  const Factors& fitted = fit.solution.factors;
  const auto run_at = [&](double load, const std::vector<Factors>& points) {
    const auto simulate_one = [&](std::size_t index) {
      const Settings settings = dashboards.settings_at(load, fit.scenarios.front().scenario) +
                                settings_at(fit.parameters, points[index]);
      Scenario full = scenario.load(settings).scenario;
      full.duration = full.duration * longer_than_a_row;
      return simulate_in_this_process(without_timeouts(full)).summary;
    };
    fit.runs += points.size();
    return run_trials(points.size(), simulate_one, {.jobs = jobs, .label = "Finding capacity"});
  };

  double load = dashboards.loads.back();
  Summary full = run_at(load, {fitted}).front();
  for (int tries = 0; tries < most_tries; ++tries) {
    const double share = share_completed(full);
    if (share < (1 + 1 / overload) / 2 && share * overload * overload > 1) break;
    const double busy = std::clamp(full.bottleneck.utilization, resolution, 1.0);
    load *= overload * std::clamp(share, least_bearing, 1.0) / busy;
    full = run_at(load, {fitted}).front();
  }
  const double capacity = load * dashboards.lasting_share(full);

  std::vector<Factors> dearer(fitted.size(), fitted);
  for (std::size_t i = 0; i < dearer.size(); ++i) dearer[i][i] += step_of_capacity;
  Factors slopes;
  for (const Summary& run : run_at(load, dearer))
    slopes.push_back(std::log(capacity / (load * dashboards.lasting_share(run))) /
                     step_of_capacity);
  const double untested = std::max(0.0, 1 - dashboards.loads.back() / capacity);
  fit.capacity = {Rate(capacity * dashboards.rate_at_one), error_along(slopes, fit, untested),
                  full.bottleneck.name};
  const double straight = std::max(end_of_straight_line(dashboards), dashboards.loads.back());
  double& low = fit.capacity->error.capacity_low;
  low = rounded_to_digits(std::min(low, straight / capacity), 2);

  // A system's first unknown is its work.
  for (auto& [system, error] : fit.model_errors) {
    const auto work = std::ranges::find(fit.parameters, system, &Parameter::system);
    if (work == fit.parameters.end() || !fit.solution.certainties[work->unknown].has_effect)
      continue;
    Factors alone(fitted.size());
    alone[work->unknown] = 1;
    error = slopes[work->unknown] > least_bearing ? fit.capacity->error
                                                  : error_along(alone, fit, untested);
  }
}

}  // namespace spillway::fit
