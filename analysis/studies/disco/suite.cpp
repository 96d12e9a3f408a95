#include "spillway/analysis/studies/disco/suite.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "spillway/io/text/text.hpp"
#include "spillway/models/core/estimate.hpp"

namespace spillway::reproduce {
namespace {

using namespace report;
using Scores = Comparison::Scores;
using Measure = std::vector<double> Scores::*;

constexpr std::array situations = {"cctv",
                                   "crawl",
                                   "first-story",
                                   "bandwidth-falls",
                                   "bandwidth-rises",
                                   "bandwidth-drifts",
                                   "payload-changes",
                                   "cpu-contention"};

/// `threshold` uses zstd, so the others and the oracle may too wherever they use its like.
Scenario with_zstd(Scenario scenario) {
  std::vector<std::string>& codecs = scenario.disco->codecs;
  if (std::ranges::count(codecs, "lz4") > 0 && std::ranges::count(codecs, "zstd") == 0)
    codecs.emplace_back("zstd");
  return scenario;
}

/// For each seed, the mean over the situations.
Comparison mean_of(const std::vector<Comparison>& comparisons) {
  Comparison mean{.situation = "all"};
  for (const Comparison& each : comparisons) {
    for (const auto& [policy, scores] : each.policies) {
      for (const Measure measure : {&Scores::utility, &Scores::throughput, &Scores::reprofilings}) {
        std::vector<double>& sums = mean.policies[policy].*measure;
        sums.resize((scores.*measure).size());
        for (std::size_t seed = 0; seed < sums.size(); ++seed) {
          sums[seed] += (scores.*measure)[seed] / static_cast<double>(comparisons.size());
        }
      }
    }
  }
  return mean;
}

Estimate estimate(const Comparison& comparison, const char* policy, Measure measure) {
  return estimate_mean(comparison.policies.at(policy).*measure);
}

Estimate lead_over_paper(const Comparison& comparison) {
  return paired_difference(comparison.policies.at("adaptive").utility,
                           comparison.policies.at("paper").utility);
}

std::string in_points(const Estimate& difference) {
  return fmt::format("{:+.1f} ± {:.1f}", 100 * difference.mean, 100 * difference.margin);
}

std::string oracle_codecs(const Comparison& comparison) {
  std::vector<std::string> codecs;
  for (const OraclePhase& phase : comparison.phases) {
    if (codecs.empty() || codecs.back() != phase.codec) codecs.push_back(phase.codec);
  }
  return joined(codecs, ", ");
}

Table shares(const std::vector<Comparison>& rows, Measure measure, std::string title,
             std::string caption) {
  Table table{std::move(title), std::move(caption), {"Situation"}};
  table.columns.insert(table.columns.end(), compared_policies.begin(), compared_policies.end());
  for (const Comparison& each : rows) {
    auto& row = table.rows.emplace_back(1, each.situation);
    for (const char* policy : compared_policies)
      row.push_back(fmt::format("{:.1f}", 100 * estimate(each, policy, measure).mean));
  }
  return table;
}

Table utility_table(const std::vector<Comparison>& rows, const std::string& caption) {
  Table table = shares(rows, &Scores::utility, "Utility, as a percentage of the oracle's", caption);
  table.columns.insert(table.columns.end(), {"adaptive - paper", "Oracle"});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    table.rows[i].insert(table.rows[i].end(),
                         {in_points(lead_over_paper(rows[i])), oracle_codecs(rows[i])});
  }
  return table;
}

Figure utility_figure(const std::vector<Comparison>& rows, const std::string& caption) {
  Chart chart{.x = {"Situation"}, .y = {"Share of the oracle's utility", Unit::fraction}};
  for (const Comparison& each : rows) chart.x.categories.push_back(each.situation);
  for (const char* policy : compared_policies) {
    Series& series = chart.series.emplace_back(Series{policy, Series::Style::bars});
    for (const Comparison& each : rows) {
      const Estimate share = estimate(each, policy, &Scores::utility);
      series.points.push_back(
          {static_cast<double>(series.points.size()), share.mean, share.low(), share.high()});
    }
  }
  return {"Policies against the oracle", caption, chart};
}

/// The last of `rows` is the mean of the others.
Table goals(const std::vector<Comparison>& rows) {
  Table table{.title = "Goals for adaptive", .columns = {"Goal", "Result", "Met"}};
  const auto add = [&](std::string goal, std::string result, bool met) {
    table.rows.push_back({std::move(goal), std::move(result), met ? "yes" : "no"});
  };
  const Estimate overall = estimate(rows.back(), "adaptive", &Scores::utility);
  add("97% of the oracle's utility",
      fmt::format("{:.1f}% ± {:.1f}", 100 * overall.mean, 100 * overall.margin),
      overall.mean >= 0.97);

  const Comparison& worst = *std::ranges::min_element(
      rows, {}, [](const Comparison& each) { return lead_over_paper(each).high(); });
  add("Never significantly worse than paper",
      fmt::format("at worst {} points, on {}", in_points(lead_over_paper(worst)), worst.situation),
      lead_over_paper(worst).high() >= 0);

  for (const Comparison& each : rows) {
    if (each.phases.size() != 1) continue;
    const double ours = estimate(each, "adaptive", &Scores::reprofilings).mean;
    const double papers = estimate(each, "paper", &Scores::reprofilings).mean;
    add("A tenth of paper's re-profiling on " + each.situation,
        fmt::format("{:.2f} a run against {:.2f}", ours, papers), ours <= papers / 10);
  }

  const auto& stories = std::ranges::find(rows, "first-story", &Comparison::situation)->policies;
  std::vector<double> costs;
  for (std::size_t seed = 0; seed < stories.at("fixed").throughput.size(); ++seed) {
    costs.push_back(1 -
                    stories.at("adaptive").throughput[seed] / stories.at("fixed").throughput[seed]);
  }
  const Estimate cost = estimate_mean(costs);
  add("Costs under 1% on short messages",
      fmt::format("{:.2f}% ± {:.2f} of throughput", 100 * cost.mean, 100 * cost.margin),
      cost.mean < 0.01);
  return table;
}

}  // namespace

void policy_suite(const DiscoLab& lab, int seeds, Reproduction& out) {
  std::vector<Comparison> rows;
  for (const char* name : situations)
    rows.push_back(compare_policies(lab, with_zstd(lab.load(name)), seeds));
  rows.push_back(mean_of(rows));

  const std::string caption = fmt::format(
      "Means of {} paired seeds from {}, with 95% intervals. The policy fixed never compresses.",
      seeds, lab.seed);
  out.figures.push_back(utility_figure(rows, caption));
  out.tables.push_back(utility_table(rows, caption));
  out.tables.push_back(shares(rows, &Scores::throughput,
                              "Throughput, as a percentage of the oracle's",
                              "Above 100, a policy has given up accuracy that the oracle keeps."));
  out.tables.push_back(goals(rows));
}

}  // namespace spillway::reproduce
