#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/analysis/fit/result.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/analysis/runner/measures.hpp"

namespace spillway::report {
namespace {

/// A fraction's error is a difference, which must not read as a relative error.
std::string fit_error_text(const std::string& measure, double error) {
  if (unit_of_measure(measure) != Unit::fraction || !std::isfinite(error)) return percent(error);
  return fmt::format("{:.1f} points", 100 * error);
}

std::string fit_verdict(const fit::FitResult& result) {
  std::string verdict;
  std::optional<double> largest;
  for (const auto& [name, error] : result.errors.predict) {
    if (unit_of_measure(name) == Unit::fraction) {
      verdict += fmt::format(" The largest difference in {} is {}.", name,
                             fit_error_text(name, error.largest));
    } else {
      largest = std::max(largest.value_or(0), error.largest);
    }
  }
  if (largest)
    verdict.insert(0, " The largest error on the rows held out is " + percent(*largest) + ".");
  if (verdict.empty()) {
    verdict =
        " No row was held out, so nothing tests this fit. Mark some `predict` in a `use` column.";
  }
  if (const auto& capacity = result.capacity) {
    return fmt::format(
        "Capacity is about {}, where {} is full. It is most likely from {} to {}, by {}.",
        amount(capacity->rate), capacity->bottleneck,
        amount(capacity->rate * capacity->error.capacity_low),
        amount(capacity->rate * capacity->error.capacity_high), capacity->error.basis);
  }
  if (!result.saturated)
    verdict += " It cannot tell capacity, because no fitted row was saturated.";
  return verdict.substr(1);
}

/// The twin's value of a measure at each row's rate.
std::vector<Point> twins_curve(const fit::Fit& fit, const std::string& measure) {
  std::vector<Point> curve;
  for (std::size_t row = 0; row < fit.simulated.size(); ++row) {
    const auto& measured = fit.observations.rows[row].measured;
    const auto found = std::ranges::find(measured, measure, &fit::Measurement::name);
    if (found == measured.end()) continue;
    curve.push_back({fit.dashboards->loads[row] * fit.dashboards->rate_at_one,
                     fit.simulated[row][static_cast<std::size_t>(found - measured.begin())]});
  }
  return curve;
}

/// Between its points, and level beyond them.
double along(const std::vector<Point>& curve, double rate) {
  const auto above = std::ranges::upper_bound(curve, rate, {}, &Point::x);
  if (above == curve.begin()) return curve.front().y;
  const Point& below = *(above - 1);
  if (above == curve.end()) return below.y;
  return std::lerp(below.y, above->y, (rate - below.x) / (above->x - below.x));
}

/// A panel beside the twin: over time, and against the rate.
void add_charts(const fit::Fit& fit, const fit::Panel& panel, Section& section) {
  constexpr std::size_t most_samples = 500;
  const fit::Dashboards& dashboards = *fit.dashboards;
  const Series curve{"Twin", Series::Style::line, twins_curve(fit, panel.measure)};
  Series real{"Dashboard"};
  Series twin{"Twin"};
  Series dots{"Dashboard", Series::Style::dots};
  for (std::size_t i = 0; i < panel.values.size(); i += 1 + panel.values.size() / most_samples) {
    const double time = (dashboards.times[i] - dashboards.times.front()).value();
    real.points.push_back({time, panel.values[i]});
    twin.points.push_back({time, along(curve.points, dashboards.rates[i])});
    if (!std::isnan(panel.values[i])) dots.points.push_back({dashboards.rates[i], panel.values[i]});
  }
  const std::string name = std::filesystem::path(panel.file).stem();
  const std::string title = panel.measure.starts_with("busiest_") ? name + ", busiest host" : name;
  const Axis value{panel.unit == Unit::fraction ? "CPU in use" : "Latency", panel.unit};
  section.blocks.emplace_back(
      Figure{title + ", over time", "", Chart{{"Time", Unit::seconds}, value, {real, twin}}});
  section.blocks.emplace_back(
      Figure{title + ", by rate", "", Chart{{"Rate", Unit::per_second}, value, {dots, curve}}});
}

}  // namespace

Page twin_page(const fit::Fit& fit, const std::vector<std::string>& assumed) {
  const fit::FitResult result = fit::result_of(fit);
  Page page = fit_page(result);
  page.kind = "Twin";
  page.name = fit.scenarios.front().scenario.name;
  page.tone = result.warnings.empty() ? Tone::plain : Tone::caution;
  page.findings = result.warnings;
  Section beside{"Beside the dashboards"};
  for (const fit::Panel& panel : fit.dashboards.value().panels) add_charts(fit, panel, beside);
  page.sections.insert(page.sections.begin(), beside);
  page.sections.push_back({"What the files did not say", {Bullets{"", assumed}}});
  return page;
}

Page fit_page(const fit::FitResult& result) {
  Listing parameters{"Parameters", "", {"Key", "Start", "Fitted", "Certainty"}};
  for (const fit::FittedParameter& parameter : result.parameters) {
    parameters.rows.push_back({parameter.key, parameter.start, parameter.value,
                               parameter.certainty + (parameter.at_limit ? "; at its limit" : "")});
  }
  Listing rows{
      "Rows", "", {"Line", "Use", "Measure", "Observed", "Simulated", "Error", "Settings"}};
  for (const fit::FittedRow& row : result.rows) {
    for (bool first = true; const auto& [name, measure] : row.measures) {
      const Unit unit = name.ends_with("_cpu") ? Unit::fraction : unit_of_measure(name);
      rows.rows.push_back({first && row.line > 0 ? std::to_string(row.line) : "",
                           first ? row.use : "", name, amount(measure.observed, unit),
                           amount(measure.simulated, unit),
                           (measure.error > 0 && std::isfinite(measure.error) ? "+" : "") +
                               fit_error_text(name, measure.error),
                           first ? settings_text(row.settings) : ""});
      first = false;
    }
  }
  Listing held_out{"Error on the rows held out", "", {"Measure", "Median", "Largest"}};
  for (const auto& [name, error] : result.errors.predict) {
    held_out.rows.push_back(
        {name, fit_error_text(name, error.median), fit_error_text(name, error.largest)});
  }
  parameters.in_terminal = rows.in_terminal = held_out.in_terminal = true;

  Page page{.kind = "Fit",
            .name = "Fit",
            .about = counted(result.provenance.runs, "run"),
            .verdict = fit_verdict(result),
            .sections = {{"The fit", {parameters, rows, held_out}}}};
  if (!result.converged) page.remarks.emplace_back("The fit was still improving; raise --steps.");
  return page;
}

}  // namespace spillway::report
