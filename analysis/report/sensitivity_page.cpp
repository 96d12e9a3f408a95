
#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway::report {
namespace {

using plan::InputEffect, plan::Response, plan::SensitivityResult;

constexpr std::size_t most_inputs_printed = 12;
constexpr std::size_t most_inputs_drawn = 8;

bool is_saturated(const Response& outcome) {
  return outcome.verdict == RunVerdict::saturated;
}

Cell outcome_cell(const Response& outcome) {
  if (!outcome.verdict) return {"the run failed", Tone::bad};
  if (is_saturated(outcome)) return {amount(outcome.throughput) + ", p99 " + amount(outcome.p99)};
  const char* failing = outcome.verdict == RunVerdict::inconclusive ? "cannot tell" : "misses";
  return {fmt::format("{}: {}, p99 {}", outcome.passes ? "passes" : failing,
                      whole_percent(outcome.demand), amount(outcome.p99)),
          outcome.passes ? Tone::plain : Tone::caution};
}

std::string leading_input(const SensitivityResult& result) {
  if (result.inputs.empty()) return "No input has a range; list some under `uncertain`.";
  if (result.measure_next.empty()) return "No input moves the answer more than a new seed does.";
  const auto& [key, low, high, effect, range, from, at_low, at_high] = result.inputs.front();
  const std::string opening = fmt::format("{} matters most. Over its range, {}, ", key, range);
  if (is_saturated(at_low)) {
    return fmt::format("{}throughput goes from {} to {}.", opening, amount(at_low.throughput),
                       amount(at_high.throughput));
  }
  if (whole_percent(at_low.demand) == whole_percent(at_high.demand)) {
    return fmt::format("{}p99 goes from {} to {}.", opening, amount(at_low.p99),
                       amount(at_high.p99));
  }
  return fmt::format(
      "{}the load needs from {} to {} of the busiest resource, and p99 goes from {} to {}.",
      opening, whole_percent(at_low.demand), whole_percent(at_high.demand), amount(at_low.p99),
      amount(at_high.p99));
}

Listing table_of_effects(const SensitivityResult& result) {
  Listing listing{
      .caption = fmt::format("{}A new seed alone has an effect of {}.",
                             is_saturated(result.as_given)
                                 ? ""
                                 : "Each end gives the share of the busiest resource that the load "
                                   "needs. ",
                             whole_percent(result.noise)),
      .columns = {"Input", "Range", "Range from", "Effect", "At its low end", "At its high end"},
      .in_terminal = true,
      .most_in_terminal = most_inputs_printed};
  for (const InputEffect& input : result.inputs) {
    listing.rows.push_back({input.key, input.range, input.range_from, whole_percent(input.effect),
                            outcome_cell(input.at_low), outcome_cell(input.at_high)});
  }
  return listing;
}

Figure chart_of_effects(const SensitivityResult& result) {
  Chart chart{{"Input"}, {"Effect", Unit::fraction}, {{"Effect", Series::Style::bars}}};
  for (const InputEffect& input : result.inputs) {
    if (chart.x.categories.size() == most_inputs_drawn) break;
    chart.series[0].points.push_back({.x = static_cast<double>(chart.x.categories.size()),
                                      .y = input.effect,
                                      .note = input.key + ": " + input.range});
    chart.x.categories.push_back(key_in_words(input.key));
  }
  chart.y_marks.push_back({"A new seed", result.noise});
  return {"The largest effects", "", chart};
}

}  // namespace

Page sensitivity_page(const SensitivityResult& result) {
  Page page{.kind = "Sensitivity",
            .name = result.name,
            .about = "Each input at both ends of its range",
            .verdict = leading_input(result),
            .provenance = "Spillway " + result.provenance.version};
  if (result.load != 1) page.about += fmt::format(", at {} times the load", result.load);
  if (!result.settings.empty()) page.about += ", with " + settings_text(result.settings);
  if (!result.measure_next.empty()) page.findings.push_back(result.measure_next);

  std::vector<std::string> deciding;
  for (const InputEffect& input : result.inputs) {
    if (input.effect > result.noise && input.at_low.passes != input.at_high.passes)
      deciding.push_back(input.key);
  }
  if (!deciding.empty()) {
    page.tone = Tone::caution;
    page.remarks.push_back("The cluster passes at only one end of " + joined(deciding, ", of ") +
                           ".");
  }
  page.facts.push_back({"As given", outcome_cell(result.as_given).text,
                        "the busiest resource is " + result.as_given.bottleneck});
  if (!result.inputs.empty()) {
    page.sections.push_back(
        {"Inputs, by their effect", {Wide{chart_of_effects(result)}, table_of_effects(result)}});
  }
  page.sections.push_back({"Warnings", {Bullets{.items = result.warnings}}});
  return page;
}

}  // namespace spillway::report
