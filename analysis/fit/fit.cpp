#include "spillway/analysis/fit/fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "spillway/analysis/runner/measures.hpp"
#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/full.hpp"

namespace spillway::fit {
namespace {

double residual_of(const Measurement& observed, double simulated, bool of_dashboard = false) {
  if (unit_of_measure(observed.name) == Unit::fraction) return simulated - observed.value;
  // The offset keeps the logarithm finite at zero.
  const double offset = observed.value > 0 ? observed.value * resolution : 1;
  const double weight =
      of_dashboard ? least_error / deviation_of(observed)
                   : std::log(throughput_tolerance) / std::log(tolerance_of(observed.name));
  return weight * std::log((simulated + offset) / (observed.value + offset));
}

/// Simulates observed rows. Every trial of a row has the same seeds, so that what differs between
/// two trials is the parameters' doing and not the arrivals'.
class Simulator {
 public:
  /// It counts its runs in `fit`.
  Simulator(const StudyScenario& scenario, const Request& request, Fit& fit)
      : scenario_(scenario), request_(request), fit_(fit) {}

  [[nodiscard]] Settings settings_of(const Observation& row, const Factors& factors) const {
    return row.settings + settings_at(fit_.parameters, factors);
  }

  /// Runs, all at once, those that have not been run.
  void prepare(const std::vector<Factors>& points, bool with_held_out) {
    std::vector<Settings> needed;
    for (const Factors& point : points) {
      for (const Observation& row : fit_.observations.rows) {
        if (row.held_out && !with_held_out) continue;
        const Settings settings = settings_of(row, point);
        if (outcomes_.try_emplace(settings).second) needed.push_back(settings);
      }
    }
    const auto seeds = static_cast<std::size_t>(request_.seeds);
    const auto simulate_one = [&](std::size_t index) {
      Scenario scenario = scenario_.load(needed[index / seeds]).scenario;
      scenario.seed += index % seeds;
      return simulate_in_this_process(scenario).summary;
    };
    std::vector<Finished<Summary>> outcomes = run_all<Summary>(
        needed.size() * seeds, simulate_one,
        {.jobs = request_.jobs, .label = fmt::format("Fitting, after {} runs", fit_.runs)});
    fit_.runs += outcomes.size();
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      outcomes_[needed[i / seeds]].push_back(std::move(outcomes[i]));
    }
  }

  [[nodiscard]] const std::vector<Finished<Summary>>& outcomes(const Observation& row,
                                                               const Factors& point) const {
    return outcomes_.at(settings_of(row, point));
  }

  [[nodiscard]] std::optional<double> measured_in(const Summary& run, const Measurement& it) const {
    return fit_.dashboards ? fit_.dashboards->shown_of(run, it.name) : number_of(run, it.name);
  }

  /// The mean over the seeds of each thing that the row measures, or NaN.
  [[nodiscard]] std::vector<double> predict(const Observation& row, const Factors& point) const {
    std::vector<double> means;
    for (const Measurement& measurement : row.measured) {
      double sum = 0;
      for (const Finished<Summary>& run : outcomes(row, point)) {
        sum += run.ok() ? measured_in(run.result, measurement).value_or(no_value) : no_value;
      }
      means.push_back(sum / request_.seeds);
    }
    return means;
  }

  [[nodiscard]] Residuals residuals(const Factors& point) const {
    std::vector<double> residuals;
    for (const Observation& row : fit_.observations.rows) {
      if (row.held_out) continue;
      const std::vector<double> simulated = predict(row, point);
      for (std::size_t i = 0; i < simulated.size(); ++i) {
        residuals.push_back(
            residual_of(row.measured[i], simulated[i], fit_.dashboards.has_value()));
        if (!std::isfinite(residuals.back())) return std::nullopt;
      }
    }
    return residuals;
  }

 private:
  const StudyScenario& scenario_;
  const Request& request_;
  Fit& fit_;
  std::map<Settings, std::vector<Finished<Summary>>> outcomes_;
};

/// Loads with `settings`, whose faults are then told at `where`.
LoadedScenario load_at(const StudyScenario& scenario, const Settings& settings,
                       const Location& where) {
  try {
    return scenario.load(settings);
  } catch (const BadInput& error) {
    std::vector<Problem> problems = error.problems();
    for (Problem& problem : problems) {
      if (problem.where.file != "--set") continue;
      problem.where = {where.file, where.line, 0, problem.where.key};
    }
    throw BadInput(problems);
  }
}

std::vector<LoadedScenario> load_rows(const StudyScenario& scenario,
                                      const Observations& observations) {
  std::vector<LoadedScenario> loaded;
  StudyProblems faults;
  for (const Observation& row : observations.rows) {
    try {
      loaded.push_back(load_at(scenario, row.settings, row.where));
    } catch (const BadInput& error) {
      faults.add(error.problems());
    }
  }
  faults.throw_any();
  return loaded;
}

void check_request(const Request& request) {
  if (request.seeds < 1 || request.seeds > 1000)
    throw BadInput({.file = "--seeds"}, "must be from 1 to 1000");
  if (request.steps < 0) throw BadInput({.file = "--steps"}, "must be zero or more");
  if (request.observed.empty() == request.dashboards.empty())
    throw BadInput({}, "give either --observed or --dashboards");
  if (!request.dashboards.empty() && !request.adjust.empty())
    throw BadInput({.file = "--adjust"},
                   "is not for dashboards; give a bolt's `cost` a range under `uncertain`");
}

void check_parameters(const StudyScenario& scenario, const Fit& fit) {
  for (const Parameter& parameter : fit.parameters) {
    for (const Observation& row : fit.observations.rows) {
      const auto sets_it = [&](const std::string& setting) {
        return setting.starts_with(parameter.key + "=");
      };
      if (std::ranges::none_of(row.settings, sets_it)) continue;
      throw BadInput(row.where, parameter.key + " is observed here, so it cannot also be adjusted");
    }
    // The least change shows up a wrong unit, and a key that takes whole numbers only.
    const double inside = parameter.start < parameter.highest ? resolution : -resolution;
    const Settings trial{parameter.key + "=" + parameter.value_at(inside)};
    load_at(scenario, fit.observations.rows.front().settings + trial, {.file = "--adjust"});
  }
}

void check_start(Simulator& simulator, const Fit& fit) {
  const Factors start(fit.parameters.back().unknown + 1);
  simulator.prepare({start}, /*with_held_out=*/false);
  for (const Observation& row : fit.observations.rows) {
    if (row.held_out) continue;
    for (const Finished<Summary>& run : simulator.outcomes(row, start)) {
      if (!run.ok()) throw RunFailed(Problem{row.where, "the run failed: " + run.cause}.text());
      for (const Measurement& measurement : row.measured) {
        if (simulator.measured_in(run.result, measurement)) continue;
        throw BadInput(row.where, "the run of this row gives no " + in_quotes(measurement.name));
      }
    }
  }
}

/// An open loop is saturated if it fell behind by more than the tolerance. A closed loop is if it
/// fills a resource with more than one message under way: a single message
/// can fill a core, at several times the usual cost.
bool is_saturated(const Observation& row, const Summary& run) {
  const auto measured = std::ranges::find(row.measured, "throughput_per_s", &Measurement::name);
  if (measured == row.measured.end()) return false;
  if (!has_closed_loop(run)) {
    const double chance =
        deviations_of_95 / std::sqrt(static_cast<double>(run.messages.offered) + 1);
    return measured->value * throughput_tolerance < (1 - chance) * run.offered.value();
  }
  const auto is_full = [](const ResourceUse& use) {
    return use.kind != ResourceKind::window && use.utilization >= full_utilization;
  };
  const double under_way = run.throughput.value() * run.latency.mean.value();
  return std::round(under_way) > 1 && std::ranges::any_of(run.resources, is_full);
}

/// `misses` are those of the saturated rows' throughput, as logarithms. A fit can bend to as many
/// rows as it has unknowns, so only the others are evidence.
ModelError error_after(const Fit& fit, const std::string& system,
                       const std::vector<double>& misses) {
  if (!fit.saturated) {
    return {rounded_to_digits(1 / factor_of_untested_costs, 2), factor_below_capacity,
            "assumed, for a fit with no saturated row"};
  }
  const auto unknowns = std::ranges::count(fit.solution.certainties, true, &Certainty::has_effect);
  const double evidence = std::max(0.0, static_cast<double>(std::ssize(misses) - unknowns));
  const double usual =
      std::log(system == "storm" ? usual_error_of_storm_after_a_fit : usual_error_after_a_fit) /
      deviations_of_90;
  const double squares = std::inner_product(misses.begin(), misses.end(), misses.begin(),
                                            rows_of_experience * usual * usual);
  const double factor =
      std::clamp(std::exp(deviations_of_90 * std::sqrt(squares / (rows_of_experience + evidence))),
                 factor_of_own_figures, widest_factor);
  return {rounded_to_digits(1 / factor, 2), rounded_to_digits(factor, 3),
          "a fit's errors on " + counted(static_cast<double>(misses.size()), "saturated row")};
}

}  // namespace

Fit fit_costs(const Request& request) {
  check_request(request);
  const StudyScenario scenario(request.scenario, request.settings);
  Fit fit{.observations = read_observations(request.observed, scenario)};
  if (!request.dashboards.empty())
    fit.dashboards = read_dashboards(request.dashboards, scenario, fit.observations);
  if (std::ranges::all_of(fit.observations.rows, &Observation::held_out))
    throw BadInput({.file = request.observed.front()}, "no row is left to fit to");
  fit.scenarios = load_rows(scenario, fit.observations);
  fit.parameters = fit.dashboards ? parameters_with_ranges(fit.scenarios.front())
                                  : choose_parameters(request.adjust, fit.scenarios.front());
  check_parameters(scenario, fit);

  Simulator simulator(scenario, request, fit);
  check_start(simulator, fit);
  Limits limits{.steps = request.steps};
  for (const Parameter& parameter : fit.parameters) {
    if (parameter.unknown < limits.lowest.size()) continue;
    limits.lowest.push_back(std::log(parameter.lowest / parameter.start));
    limits.highest.push_back(std::log(parameter.highest / parameter.start));
  }
  if (fit.dashboards) limits.covariance = covariance_before(fit.parameters);
  const auto model = [&](const std::vector<Factors>& points) {
    simulator.prepare(points, /*with_held_out=*/false);
    std::vector<Residuals> residuals;
    for (const Factors& point : points) residuals.push_back(simulator.residuals(point));
    return residuals;
  };
  fit.solution = least_squares(model, limits);

  simulator.prepare({fit.solution.factors}, /*with_held_out=*/true);
  std::vector<double> misses;
  for (const Observation& row : fit.observations.rows) {
    fit.simulated.push_back(simulator.predict(row, fit.solution.factors));
    const Finished<Summary>& run = simulator.outcomes(row, fit.solution.factors).front();
    if (!run.ok() || !is_saturated(row, run.result)) continue;
    fit.saturated |= !row.held_out;
    const auto measured = std::ranges::find(row.measured, "throughput_per_s", &Measurement::name);
    misses.push_back(residual_of(*measured, run.result.throughput.value()));
  }
  fit.model_errors = fit.scenarios.front().scenario.model_errors;
  if (fit.dashboards) {
    add_capacity(scenario, request.jobs, fit);
    return fit;
  }
  for (const Parameter& parameter : fit.parameters) {
    if (!parameter.system().empty() && fit.solution.certainties[parameter.unknown].has_effect)
      fit.model_errors[parameter.system()] = error_after(fit, parameter.system(), misses);
  }
  return fit;
}

}  // namespace spillway::fit
