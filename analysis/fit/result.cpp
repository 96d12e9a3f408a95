#include "spillway/analysis/fit/result.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "spillway/models/core/version.hpp"

namespace spillway::fit {
namespace {

/// Relative, but for a fraction, where it is the difference. Not finite if there is none.
double error_of(const Measurement& observed, double simulated) {
  if (unit_of_measure(observed.name) == Unit::fraction || simulated == observed.value)
    return simulated - observed.value;
  return simulated / observed.value - 1;
}

std::string in_words(const Certainty& certainty, const Fit& fit) {
  if (certainty.determined())
    return fmt::format("within a factor of {:.2f}", certainty.within_factor);
  if (!certainty.has_effect) return "not determined: it has no clear effect on these rows";
  if (!certainty.trades_with) return "not determined: its effect is small beside the errors";
  return "not determined: it trades off against " +
         std::ranges::find(fit.parameters, *certainty.trades_with, &Parameter::unknown)->key;
}

FittedParameter describe_parameter(const Fit& fit, const Parameter& parameter) {
  const Certainty& certainty = fit.solution.certainties[parameter.unknown];
  const double factor = fit.solution.factors[parameter.unknown];
  const double value = parameter.start * std::exp(factor);
  FittedParameter fitted{parameter.key, parameter.value_at(0), parameter.value_at(factor),
                         certainty.determined(), in_words(certainty, fit)};
  fitted.at_limit = std::min(value / parameter.lowest, parameter.highest / value) < 1 + least_error;
  // With dashboards, the range of capacity holds all of their doubt.
  if (fitted.determined && !fit.capacity) fitted.within_factor = certainty.within_factor;
  // What Storm and Cassandra spend on a message falls with load, so light rows overstate it.
  if (certainty.has_effect && !fit.saturated && !fit.capacity && !parameter.system().empty()) {
    fitted.determined = false;
    fitted.certainty = "not determined at capacity: no fitted row was saturated";
    fitted.within_factor = factor_below_capacity;
  }
  const auto tied = std::ranges::count(fit.parameters, parameter.unknown, &Parameter::unknown);
  if (tied > 1) fitted.certainty += fmt::format(", as one of {} scaled together", tied);
  return fitted;
}

FittedRow describe_row(const Observation& row, const std::vector<double>& simulated) {
  FittedRow described{row.where.file, row.where.line, row.held_out ? "predict" : "fit"};
  for (const std::string& setting : row.settings) {
    const std::size_t equals = setting.find('=');
    described.settings.emplace_back(setting.substr(0, equals),
                                    typed_value(setting.substr(equals + 1)));
  }
  for (std::size_t i = 0; i < simulated.size(); ++i) {
    const Measurement& observed = row.measured[i];
    described.measures.emplace_back(
        observed.name, Comparison{observed.value, simulated[i], error_of(observed, simulated[i])});
  }
  return described;
}

Named<ErrorSizes> errors_of(const std::vector<FittedRow>& rows, const std::string& use) {
  std::map<std::string, std::vector<double>> sizes;
  for (const FittedRow& row : rows) {
    if (row.use != use) continue;
    for (const auto& [name, measure] : row.measures) {
      sizes[name].push_back(std::isfinite(measure.error) ? std::abs(measure.error) : 1);
    }
  }
  Named<ErrorSizes> errors;
  for (const auto& [name, all] : sizes)
    errors.emplace_back(name, ErrorSizes{median(all), std::ranges::max(all)});
  return errors;
}

/// One for each latency that some fitted row misses badly, naming the worst such row.
void warn_of_latencies(FitResult& result) {
  std::map<std::string, std::pair<double, const FittedRow*>> worst;
  for (const FittedRow& row : result.rows) {
    for (const auto& [name, measure] : row.measures) {
      if (row.use != "fit" || unit_of_measure(name) != Unit::seconds) continue;
      const double factor = std::max(1 + measure.error, 1 / (1 + measure.error));
      if (factor > worst[name].first) worst[name] = {factor, &row};
    }
  }
  for (const auto& [name, miss] : worst) {
    if (miss.first <= tolerance_of(name)) continue;
    result.warnings.push_back(fmt::format(
        "{} {} is still missed by a factor of {:.1f}, so do not trust this profile's latencies",
        miss.second->line == 0
            ? "the dashboards'"
            : fmt::format("{}:{}: this fitted row's", miss.second->file, miss.second->line),
        name, miss.first));
  }
}

}  // namespace

FitResult result_of(const Fit& fit) {
  FitResult result{.converged = fit.solution.converged,
                   .saturated = fit.saturated,
                   .capacity = fit.capacity,
                   .provenance = {std::string(version()), fit.runs}};
  for (const Parameter& parameter : fit.parameters)
    result.parameters.push_back(describe_parameter(fit, parameter));
  for (std::size_t i = 0; i < fit.simulated.size(); ++i) {
    result.rows.push_back(describe_row(fit.observations.rows[i], fit.simulated[i]));
  }
  result.errors = {errors_of(result.rows, "fit"), errors_of(result.rows, "predict")};
  for (const Problem& warning : fit.observations.warnings)
    result.warnings.push_back(warning.text());
  for (const auto& [name, error] : result.errors.fit) {
    const bool of_cpu = name.ends_with("_cpu");
    if ((name != "throughput_per_s" && !of_cpu) || 1 + error.largest <= throughput_tolerance)
      continue;
    result.warnings.push_back(
        fmt::format("a fitted row's {} is still missed by {}, so do not trust this profile; "
                    "check the cores, `speed` and `type` of its hosts, and what else runs on them",
                    of_cpu ? name : "throughput", whole_percent(error.largest)));
  }
  warn_of_latencies(result);
  if (!fit.saturated && !fit.capacity) result.warnings.emplace_back(unsaturated_warning);
  return result;
}

static void declare(Fields& fields, FittedParameter& parameter) {
  fields.add("key", parameter.key, "The scenario key.");
  fields.add("start", parameter.start, "Its value before the fit, with its unit.");
  fields.add("value", parameter.value, "Its fitted value.");
  fields.add("determined", parameter.determined, "True if the rows fix it within a factor of 2.");
  fields.add("certainty", parameter.certainty, "How well the rows fix it, in words.");
  fields.add("at_limit", parameter.at_limit,
             "True if the value is within 2% of one of its limits.");
}

static void declare(Fields& fields, Comparison& measure) {
  fields.add("observed", measure.observed, "In the measure's own unit.");
  fields.add("simulated", measure.simulated, "With the fitted values. Null if a run has none.");
  fields.add("error", measure.error, "Relative to `observed`. For a fraction, the difference.",
             Unit::fraction);
}

static void declare(Fields& fields, FittedRow& row) {
  fields.add("file", row.file, "The file that holds the row.");
  fields.add("line", row.line, "Its line.");
  fields.add("use", row.use, "`fit`, or `predict` if the row was held out.");
  fields.add("settings", row.settings, "The scenario keys that the row sets.");
  fields.add("measures", row.measures, "Each result that the row measures.");
}

static void declare(Fields& fields, ErrorSizes& sizes) {
  fields.add("median", sizes.median, "The median size. An error that is null counts as 100%.");
  fields.add("largest", sizes.largest, "The largest size.");
}

static void declare(Fields& fields, Capacity& capacity) {
  fields.add("rate_per_s", capacity.rate, "In the terms of the sum of the dashboards' rates.");
  fields.add("model_error", capacity.error, "How far off it may be.");
  fields.add("bottleneck", capacity.bottleneck, "The resource that is then full.");
}

static void declare(Fields& fields, FitErrors& errors) {
  fields.add("fit", errors.fit, "On the rows that were fitted, by measure.");
  fields.add("predict", errors.predict, "On the rows held out, by measure.");
}

void declare(Fields& fields, FitResult& result) {
  fields.format(1);
  fields.add("kind", result.kind, "Always `fit`.");
  fields.add("converged", result.converged, "False if the fit was still improving at `--steps`.");
  fields.add("saturated", result.saturated,
             "False if no fitted row was saturated, so that a load test cannot tell capacity.");
  fields.add_if_any("capacity", result.capacity, "With dashboards, the most that can be done.");
  fields.add("parameters", result.parameters, "Each key that was adjusted.");
  fields.add("rows", result.rows, "Each observed row, beside its simulation.");
  fields.add("errors", result.errors, "How far the simulations are from the rows.", Unit::fraction);
  fields.add("warnings", result.warnings, "Columns left out, a poor fit, and no saturated row.");
  fields.add("provenance", result.provenance, "What made this document.");
  fields.add("use_with", result.use_with, "Give each to `--set`, to use the fit.");
}

}  // namespace spillway::fit
