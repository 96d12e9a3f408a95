// The sensitivity of Algorithm 1: Figs. 7 and 8.

#include <algorithm>

#include <fmt/format.h>

#include "spillway/analysis/studies/disco/reproduce.hpp"

namespace spillway::reproduce {
namespace {

using namespace report;

/// How often Algorithm 1 fired, at each value of one setting.
struct Sensitivity {
  std::vector<double> values;
  std::vector<double> replayed;
  std::vector<double> live;

  [[nodiscard]] double fall() const { return replayed.front() / std::max(1.0, replayed.back()); }
};

Sensitivity vary(const DiscoLab& lab, const Scenario& base, const std::vector<disco::Score>& series,
                 const std::vector<double>& values, void (*set)(DiscoSpec&, double)) {
  Sensitivity result{.values = values};
  std::vector<Scenario> scenarios(values.size(), base);
  for (std::size_t i = 0; i < values.size(); ++i) {
    DiscoSpec& disco = *scenarios[i].disco;
    set(disco, values[i]);
    result.replayed.push_back(
        static_cast<double>(disco::replay(series, disco.theta, disco.reports).size()));
  }
  // The round at the start is not a trigger.
  for (const DiscoRun& run : lab.run("Figs. 7 and 8", scenarios))
    result.live.push_back(run.profilings - 1);
  return result;
}

Chart chart_of(const Sensitivity& counts, const std::string& setting) {
  Chart chart{.x = {setting}, .y = {"Triggers"}, .series = {{"Replayed"}, {"Live"}}};
  for (std::size_t i = 0; i < counts.values.size(); ++i) {
    chart.series[0].points.push_back({counts.values[i], counts.replayed[i]});
    chart.series[1].points.push_back({counts.values[i], counts.live[i]});
  }
  return chart;
}

/// Algorithm 1 is written so that either setting makes its condition harder to meet.
Claim fewer_triggers(const Sensitivity& counts, std::string claim, std::string paper) {
  Claim scored{
      .claim = std::move(claim),
      .paper = std::move(paper),
      .simulated = fmt::format("At {}: replayed {}; live {}", fmt::join(counts.values, ", "),
                               fmt::join(counts.replayed, ", "), fmt::join(counts.live, ", ")),
      .basis = Basis::implied};
  if (counts.replayed.back() >= counts.replayed.front()) {
    scored.reason = "The count does not fall over this range.";
  } else if (counts.live.back() >= counts.live.front()) {
    scored.verdict = Verdict::under_conditions;
    scored.reason = fmt::format(
        "It holds in a replay, which is the paper's method. Live, the count goes from {} to {}.",
        counts.live.front(), counts.live.back());
  } else {
    scored.verdict = Verdict::reproduced;
  }
  return scored;
}

}  // namespace

std::string triggers(const DiscoLab& lab, Reproduction& out) {
  Scenario base = lab.load("first-story");
  base.duration = base.duration * 2 * lab.effort;
  // As in Fig. 9(c), utility is throughput. Algorithm 1 is blind to its scale.
  const std::vector<disco::Score> series =
      lab.run("Recording", {with_fixed_codec(base, "none")}).front().reports;

  const Sensitivity reports =
      vary(lab, base, series, {1, 2, 3, 4, 5}, [](DiscoSpec& disco, double value) {
        disco.theta = 0.5;
        disco.reports = static_cast<int>(value);
      });
  const Sensitivity theta =
      vary(lab, base, series, {0.1, 0.3, 0.5, 0.7, 0.9}, [](DiscoSpec& disco, double value) {
        disco.theta = value;
        disco.reports = 2;
      });

  const std::string how = fmt::format(
      "First-story detection, replayed over {} reports without compression, and live for as long.",
      series.size());
  out.figures.push_back(
      {"Fig. 7: reports in a set", how + " θ is 0.5.", chart_of(reports, "Reports")});
  out.figures.push_back({"Fig. 8: θ", how + " A set has 2 reports.", chart_of(theta, "θ")});
  out.scorecard.push_back(
      fewer_triggers(reports, "More reports give fewer triggers",
                     "One report triggers constantly, and more than four least (Fig. 7)"));
  out.scorecard.push_back(fewer_triggers(theta, "A larger θ gives fewer triggers",
                                         "The condition is harder to meet (Fig. 8)"));
  out.scorecard.push_back(
      {.claim = "Reports matter more than θ",
       .paper = "The number of reports has the larger effect (Figs. 7 and 8)",
       .simulated = fmt::format(
           "Replayed triggers fall {:.1f}-fold over the reports, and {:.1f}-fold over θ",
           reports.fall(), theta.fall()),
       .verdict = verdict_if(reports.fall() > theta.fall())});

  std::string csv = "time,utility\n";
  for (const auto& [time, utility] : series) csv += fmt::format("{},{}\n", time.value(), utility);
  return csv;
}

}  // namespace spillway::reproduce
