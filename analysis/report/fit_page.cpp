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
  if (!result.saturated)
    verdict += " It cannot tell capacity, because no fitted row was saturated.";
  return verdict.substr(1);
}

}  // namespace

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
      const Unit unit = unit_of_measure(name);
      rows.rows.push_back({first ? std::to_string(row.line) : "", first ? row.use : "", name,
                           amount(measure.observed, unit), amount(measure.simulated, unit),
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
