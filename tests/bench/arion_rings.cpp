// Scores Arion's predictions on rings whose costs were not fitted through either policy's model,
// at ONE and at QUORUM, from rates that are counted for one second. It exits with 1 unless
// `adaptive` is right in 90% of cases, with at most 5% of overloads missed.

#include <cmath>

#include <boost/random/poisson_distribution.hpp>
#include <fmt/core.h>

#include "arion_cases.hpp"
#include "spillway/analysis/studies/arion/train.hpp"
#include "spillway/io/text/columns.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/arion/capacity.hpp"
#include "spillway/sim/scenario/load.hpp"

namespace spillway::arion {
namespace {

/// The cases before this one are those on which the predictor's form and threshold were chosen.
constexpr std::size_t first_case = 200;

/// What a count of random arrivals makes of each rate.
void add_noise(std::vector<Case>& cases) {
  RandomStream random(1, "counts");
  for (Case& one : cases) {
    for (Demand& demand : one.workload.demands) {
      demand.rate = Rate(boost::random::poisson_distribution<int>(demand.rate.value())(random));
    }
  }
}

bool score_on(const std::string& costs, const std::string& level, int count, TextRows& rows) {
  const Testbed testbed(
      load_scenario("arion/testbed", {"cassandra.version=5.0", "cassandra.costs=" + costs,
                                      "cassandra.consistency=" + level})
          .scenario);
  const Training training = train_on(testbed, true, {.label = "Training"});
  std::vector<Workload> workloads;
  while (std::ssize(workloads) < count)
    workloads.push_back(draw_workload(first_case + workloads.size()));
  std::vector<Case> cases = judge_near_capacity(testbed, workloads, {.label = "Judging"});
  add_noise(cases);

  const Score adaptive = score_adaptive(cases, testbed, training.model(), overloaded_above);
  for (const auto& [name, score] :
       {std::pair{"adaptive", adaptive}, {"paper", score_paper(cases, training.fit.regression)}}) {
    rows.push_back({costs, level, name, std::to_string(score.overloads), percent(score.accuracy),
                    percent(score.false_negatives), percent(score.false_positives)});
  }
  return adaptive.accuracy >= 0.9 && adaptive.false_negatives <= 0.05;
}

}  // namespace
}  // namespace spillway::arion

int main(int count, char** words) {
  using namespace spillway;
  const int cases = count > 1 ? parse<int>(words[1]) : 200;
  TextRows rows{{"Costs", "Consistency", "Predictor", "Overloads", "Accuracy", "Overloads missed",
                 "False alarms"}};
  bool met = true;
  for (const char* costs : {"default", "azure"}) {
    for (const char* level : {"ONE", "QUORUM"})
      met = arion::score_on(costs, level, cases, rows) && met;
  }
  fmt::print("{} cases a ring.\n{}", cases, in_columns(rows));
  return met ? 0 : 1;
}
