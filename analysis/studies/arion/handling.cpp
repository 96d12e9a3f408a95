#include <cmath>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "spillway/analysis/studies/arion/parts.hpp"
#include "spillway/sim/control/read_back.hpp"

namespace spillway::arion {
namespace {

/// The paper rounds such a drop rate to nothing.
constexpr double negligible = 0.005;

struct Scheme {
  const char* name;
  bool split;
  bool redirect;
};
constexpr Scheme no_handling{"No handling", false, false};
constexpr Scheme splitting{"Splitting", true, false};
constexpr Scheme redirection{"Redirection", false, true};
constexpr Scheme both{"Both", true, true};

/// Under the paper's policy, with the published coefficients.
Scenario under(const Scheme& scheme, const Study& study, const Workload& workload) {
  Scenario scenario = study.testbed.scenario_for(workload);
  if (scheme.split || scheme.redirect) {
    scenario.arion = {.split = scheme.split, .redirect = scheme.redirect, .spares = "spare"};
  }
  return scenario;
}

Workload one_stream(Rate rate) {
  return {{{rate, Bytes(100)}}, 3};
}

/// One row of Table VII.
struct Published {
  double unhandled;
  double split;
  std::optional<double> both;  ///< Not given where splitting was enough.
  int servers_by_redirection;
  int servers_by_both;
};
constexpr std::array<Published, 4> table_vii{{{0.2627, 0.0103, {}, 2, 0},
                                              {0.3749, 0.005, {}, 2, 0},
                                              {0.74261, 0.0509, 0.0277, 2, 2},
                                              {0.3919, 0.3374, 0.0239, 4, 2}}};

bool is_near(const Handling& result, double published) {
  return std::abs(result.drop_rate - published) <= 0.05;
}

void score_both(Study& study, const std::string& name, double published, const Handling& unhandled,
                const Handling& handled) {
  study.score({.claim = name + ": dropped with splitting and redirection",
               .paper = percent(published) + " (Table VII)",
               .simulated = percent(handled.drop_rate)},
              is_near(handled, published), "It is more than 5 points out.");
  if (!is_near(handled, published) || !is_near(unhandled, published)) return;
  report::Claim& claim = study.page.scorecard.back();
  claim.verdict = report::Verdict::under_conditions;
  claim.reason = fmt::format("Only from a far milder overload: with no handling, {} is dropped.",
                             percent(unhandled.drop_rate));
}

/// `results` are under no handling, splitting, redirection and both.
void score_case(Study& study, std::size_t index, std::span<const Handling> results) {
  const Published& paper = table_vii.at(index);
  const std::string name = fmt::format("Case {}", index + 1);
  const Rate total = table_iv().at(index).total_rate();
  study.score(
      {.claim = name + ": dropped with no handling, then with splitting",
       .paper = fmt::format("{}, {} (Table VII)", percent(paper.unhandled), percent(paper.split)),
       .simulated = percent(results[0].drop_rate) + ", " + percent(results[1].drop_rate)},
      is_near(results[0], paper.unhandled) && is_near(results[1], paper.split),
      fmt::format("The streams total {}. With no handling the simulated ring stores {}, where the "
                  "paper's loss leaves {}.",
                  readable(total), readable(total * (1 - results[0].drop_rate)),
                  readable(total * (1 - paper.unhandled))));
  if (paper.both) score_both(study, name, *paper.both, results[0], results[3]);
  const ArionResults& alone = results[2].spent;
  const ArionResults& with_splits = results[3].spent;
  study.score(
      {.claim = name + ": servers for redirection alone, then with splitting",
       .paper =
           fmt::format("{}, {} (Table VII)", paper.servers_by_redirection, paper.servers_by_both),
       .simulated = fmt::format("{}, {}", alone.most_servers, with_splits.most_servers)},
      alone.most_servers == paper.servers_by_redirection &&
          with_splits.most_servers == paper.servers_by_both,
      fmt::format(
          "To fit Eq. 1, redirection alone moved {}. With splitting, Arion made {} and moved {}.",
          counted(alone.redirects, "stream"), counted(with_splits.splits, "split"),
          counted(with_splits.redirects, "stream")));
}

}  // namespace

void rerun_figure_3(Study& study) {
  const std::vector<double> rates{50'000, 55'000, 60'000, 70'000, 80'000, 90'000, 100'000};
  std::vector<Scenario> scenarios;
  for (const double rate : rates) {
    scenarios.push_back(under(no_handling, study, one_stream(Rate(rate))));
    scenarios.push_back(under(splitting, study, one_stream(Rate(rate))));
  }
  const std::vector<Handling> results = handle_all(scenarios, study.running("Fig. 3"));

  report::Chart chart{{"Rate of the stream", spillway::Unit::per_second},
                      {"Drop rate", spillway::Unit::fraction},
                      {{"One stream"}, {"Split in two"}}};
  for (std::size_t i = 0; i < results.size(); ++i) {
    chart.series[i % 2].points.push_back({rates[i / 2], results[i].drop_rate});
  }
  study.page.figures.push_back({"Fig. 3: drop rate with and without splitting",
                                "One stream of 100 B, with RF 3, for three minutes.", chart});

  const auto change = [&](std::size_t i) {
    return percent(results[2 * i].drop_rate) + " to " + percent(results[2 * i + 1].drop_rate);
  };
  const auto why = [&](std::size_t i, double allowed_loss) {
    return fmt::format("The stream stores {} whole and {} split. The claim needs over {} split.",
                       readable(Rate(rates[i]) * (1 - results[2 * i].drop_rate)),
                       readable(Rate(rates[i]) * (1 - results[2 * i + 1].drop_rate)),
                       readable(Rate(rates[i]) * (1 - allowed_loss)));
  };
  study.score({.claim = "Splitting ends the loss at 50,000/s",
               .paper = "to 0% (Fig. 3)",
               .simulated = change(0),
               .basis = report::Basis::implied},
              results[0].drop_rate > negligible && results[1].drop_rate < negligible,
              why(0, negligible));
  for (const std::size_t i : {std::size_t{2}, rates.size() - 1}) {
    study.score({.claim = "Splitting cuts the loss at " + readable(Rate(rates[i])),
                 .paper = "more than sixfold (Fig. 3)",
                 .simulated = change(i),
                 .basis = report::Basis::implied},
                results[2 * i].drop_rate > 6 * results[2 * i + 1].drop_rate,
                why(i, results[2 * i].drop_rate / 6));
  }
}

void rerun_read_back(Study& study) {
  std::vector<std::uint64_t> sent(5000);
  std::iota(sent.begin(), sent.end(), 0);
  const auto write = [&](std::size_t /*index*/) {
    return read_back_split_stream(study.testbed.scenario_for(one_stream(Rate(1))), sent.size());
  };
  const std::vector<std::uint64_t> row = run_trials(1, write, study.running("Reading back"))[0];
  study.score({.claim = "A split stream reads back as the original",
               .paper = "interleaved IDs in one row (Section II-D1)",
               .simulated = fmt::format("{} of {} IDs, {}", row.size(), sent.size(),
                                        row == sent ? "each once" : "not each once"),
               .basis = report::Basis::implied},
              row == sent,
              "A write or a read failed, or an ID went to another row or was stored twice.");
}

void rerun_table_vii(Study& study) {
  constexpr std::array schemes{no_handling, splitting, redirection, both};
  std::vector<Scenario> scenarios;
  for (const Workload& workload : table_iv()) {
    for (const Scheme& scheme : schemes) scenarios.push_back(under(scheme, study, workload));
  }
  const std::vector<Handling> results = handle_all(scenarios, study.running("Table VII"));

  report::Table table{"Table VII, simulated",
                      "Table IV's cases for three minutes, under each scheme.",
                      {"Case", "Scheme", "Dropped", "Splits", "Additional servers"}};
  for (std::size_t i = 0; i < results.size(); ++i) {
    table.rows.push_back({std::to_string(i / schemes.size() + 1), schemes[i % schemes.size()].name,
                          percent(results[i].drop_rate), std::to_string(results[i].spent.splits),
                          std::to_string(results[i].spent.most_servers)});
  }
  study.page.tables.push_back(table);
  for (std::size_t i = 0; i < table_vii.size(); ++i) {
    score_case(study, i, std::span(results).subspan(i * schemes.size(), schemes.size()));
  }
  study.page.assumptions.emplace_back(
      "Table IV gives no size or replication factor: we take 100 B and 3, and the published "
      "coefficients. Drop rates count as reproduced within 5 points.");
  study.page.assumptions.emplace_back(
      "An additional server is one spare host, which keeps one replica and starts in 5 s.");
}

}  // namespace spillway::arion
