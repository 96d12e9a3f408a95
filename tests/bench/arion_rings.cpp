// Scores Arion's predictions on rings whose costs were not fitted through either policy's model,
// from rates that are counted for one second. It exits with 1 unless `adaptive` is right more
// often than `paper`. The aim of 90% right with at most 5% of overloads missed is only printed.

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

/// What a count of random arrivals makes of each rate.
void add_noise(std::vector<Case>& cases) {
  RandomStream random(1, "counts");
  for (Case& one : cases) {
    for (Demand& demand : one.workload.demands) {
      demand.rate = Rate(boost::random::poisson_distribution<int>(demand.rate.value())(random));
    }
  }
}

bool score_on(const std::string& costs, int count, TextRows& rows) {
  const Testbed testbed(
      load_scenario("arion/testbed", {"cassandra.version=5.0", "cassandra.costs=" + costs})
          .scenario);
  const Training training = train_on(testbed, true, {.label = "Training"});
  std::vector<Workload> workloads;
  while (std::ssize(workloads) < count) workloads.push_back(draw_workload(workloads.size()));
  std::vector<Case> cases = judge_near_capacity(testbed, workloads, {.label = "Judging"});
  add_noise(cases);

  const Score adaptive = score_adaptive(cases, testbed, training.model(), act_above);
  const Score paper = score_paper(cases, training.fit.regression);
  for (const auto& [name, score] :
       {std::pair{"adaptive, acts", adaptive},
        {"adaptive, says overloaded", score_adaptive(cases, testbed, training.model())},
        {"paper, trained", paper}}) {
    rows.push_back({costs, name, std::to_string(score.overloads), percent(score.accuracy),
                    percent(score.false_negatives), percent(score.false_positives),
                    score.accuracy >= 0.9 && score.false_negatives <= 0.05 ? "yes" : "no"});
  }
  return adaptive.accuracy > paper.accuracy;
}

}  // namespace
}  // namespace spillway::arion

int main(int count, char** words) {
  using namespace spillway;
  const int cases = count > 1 ? parse<int>(words[1]) : 200;
  TextRows rows{{"Costs", "Predictor", "Overloads", "Accuracy", "Overloads missed", "False alarms",
                 "Meets the aim"}};
  bool met = true;
  for (const char* costs : {"default", "azure"}) met = arion::score_on(costs, cases, rows) && met;
  fmt::print("{} cases a ring.\n{}", cases, in_columns(rows));
  return met ? 0 : 1;
}
