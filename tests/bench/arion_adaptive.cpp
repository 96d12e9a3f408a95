// Scores Arion's adaptive policy against the paper's: `accuracy`, `handling`, or both by default.
// It exits with 1 if a target is missed.

#include <cmath>
#include <string_view>

#include <fmt/core.h>

#include "arion_cases.hpp"
#include "spillway/io/text/columns.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/scenario/arion_model_file.hpp"
#include "spillway/sim/scenario/load.hpp"

namespace spillway::arion {
namespace {

constexpr int case_count = 500;
constexpr double most_loss = 0.005;

bool predicts_well(const Testbed& testbed, const Model& model) {
  std::vector<Workload> workloads(case_count);
  for (int i = 0; i < case_count; ++i) workloads[i] = draw_workload(i);
  const std::vector<Case> cases = judge_near_capacity(testbed, workloads, {.label = "Judging"});

  const Score adaptive = score_adaptive(cases, testbed, model);
  TextRows rows{{"Predictor", "Accuracy", "Overloads missed", "False alarms"}};
  for (const auto& [name, score] : {std::pair{"adaptive", adaptive},
                                    {"paper, trained", score_paper(cases, model.regression)},
                                    {"paper, published", score_paper(cases, {})}}) {
    rows.push_back({name, percent(score.accuracy), percent(score.false_negatives),
                    percent(score.false_positives)});
  }
  double furthest = 0;
  for (const Case& one : cases) {
    if (one.overloaded != (one.load > 1)) furthest = std::max(furthest, std::abs(one.load - 1));
  }
  fmt::print(
      "{} cases, {} overloaded. Beyond {} of its capacity, each ran as its load implies.\n{}\n",
      cases.size(), adaptive.overloads, percent(furthest), in_columns(rows));
  return adaptive.accuracy >= 0.95 && adaptive.false_negatives <= 0.02;
}

bool handles_well(const Testbed& testbed, const Model& model) {
  std::vector<Scenario> loads;
  for (const Workload& workload : table_iv()) {
    loads.push_back(testbed.scenario_for(workload));
    loads.back().name = fmt::format("Table IV, case {}", loads.size());
  }
  loads.push_back(load_scenario("arion/day").scenario);

  const auto policy = [](ArionSpec::Policy kind, const Model& capacity) {
    return ArionSpec{.policy = kind,
                     .model = capacity,
                     .spare_model = capacity,
                     .redirect = true,
                     .spares = "spare"};
  };
  const std::vector<std::pair<std::string, std::optional<ArionSpec>>> policies{
      {"adaptive", policy(ArionSpec::Policy::adaptive, model)},
      {"paper, trained", policy(ArionSpec::Policy::paper, model)},
      {"paper, published", policy(ArionSpec::Policy::paper, {})},
      {"none", std::nullopt}};
  bool met = true;
  TextRows rows{{"Load", "Policy", "Dropped", "Splits", "Servers", "Server-hours"}};
  for (const Scenario& load : loads) {
    std::vector<Scenario> scenarios;
    for (const auto& [name, spec] : policies) scenarios.emplace_back(load).arion = spec;
    const std::vector<Handling> results = handle_all(scenarios, {.label = load.name});
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Handling& result = results[i];
      rows.push_back({load.name, policies[i].first, percent(result.drop_rate),
                      std::to_string(result.spent.splits),
                      std::to_string(result.spent.most_servers),
                      fmt::format("{:.2f}", result.spent.server_time / seconds(3600))});
      const bool holds = policies[i].second && result.drop_rate < most_loss;
      if (holds && result.spent.server_time < results[0].spent.server_time) met = false;
    }
    if (results[0].drop_rate >= most_loss) met = false;
  }
  fmt::print("{}\n", in_columns(rows));
  return met;
}

}  // namespace
}  // namespace spillway::arion

int main(int count, char** words) {
  using namespace spillway;
  const std::string_view part = count > 1 ? words[1] : "";
  if (count > 2 || (count == 2 && part != "accuracy" && part != "handling")) {
    fmt::print(stderr, "usage: {} [accuracy|handling]\n", words[0]);
    return 2;
  }
  const arion::Testbed testbed(load_scenario("arion/testbed").scenario);
  const arion::Model model = read_arion_model(find_arion_model("arion-testbed"));
  const bool predicts = part == "handling" || arion::predicts_well(testbed, model);
  const bool handles = part == "accuracy" || arion::handles_well(testbed, model);
  fmt::print("{}\n", predicts && handles ? "Every target is met." : "A target is missed.");
  return predicts && handles ? 0 : 1;
}
