#include "spillway/analysis/studies/arion/cases.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <boost/random/normal_distribution.hpp>

#include "spillway/models/arion/predictor.hpp"
#include "spillway/sim/run/simulate.hpp"

namespace spillway::arion {
namespace {

Score score(std::span<const Case> cases, const std::function<bool(const Workload&)>& predicts) {
  double overloads = 0;
  double false_alarms = 0;
  double misses = 0;
  for (const Case& one : cases) {
    overloads += one.overloaded;
    if (predicts(one.workload) != one.overloaded) ++(one.overloaded ? misses : false_alarms);
  }
  const auto all = static_cast<double>(cases.size());
  return {.accuracy = 1 - (false_alarms + misses) / all,
          .false_positives = false_alarms / (all - overloads),
          .false_negatives = misses / overloads,
          .overloads = static_cast<int>(overloads)};
}

Workload at_rates(const std::vector<double>& rates) {
  Workload workload{.replication_factor = 3};
  for (const double rate : rates) workload.demands.push_back({Rate(rate), Bytes(100)});
  return workload;
}

}  // namespace

Rate normal_rate(RandomStream& random, Rate mean, Rate deviation) {
  return std::max(mean / 20, mean + deviation * boost::random::normal_distribution()(random));
}

Rate pareto_rate(RandomStream& random, Rate lowest, double alpha) {
  return lowest * std::pow(1 - random.fraction(), -1 / alpha);
}

std::vector<Case> judged(const Testbed& testbed, std::vector<Case> cases,
                         const RunnerOptions& options) {
  const auto overloads = [&](std::size_t i) {
    return testbed.overloads(cases[i].workload, cases[i].load);
  };
  const std::vector<bool> verdicts = run_trials(cases.size(), overloads, options);
  for (std::size_t i = 0; i < cases.size(); ++i) cases[i].overloaded = verdicts[i];
  return cases;
}

std::vector<Case> judge_near_capacity(const Testbed& testbed, std::span<const Workload> workloads,
                                      const RunnerOptions& options) {
  const auto load_of = [&](std::size_t i) { return testbed.load_of(workloads[i]); };
  RandomStream random(1, "loads");
  std::vector<Case> cases;
  for (const double as_given : run_trials(workloads.size(), load_of, options)) {
    const double load = 0.7 + 0.6 * random.fraction();
    cases.push_back({workloads[cases.size()].scaled(load / as_given), load});
  }
  return judged(testbed, std::move(cases), options);
}

Score score_paper(std::span<const Case> cases, const Regression& regression) {
  return score(cases, [&](const Workload& workload) {
    return predict(workload.demands, {{regression}, workload.replication_factor}).overloaded;
  });
}

Score score_adaptive(std::span<const Case> cases, const Testbed& testbed, const Model& model,
                     double above) {
  return score(cases, [&](const Workload& workload) {
    const Store ring{model, workload.replication_factor, testbed.placements(workload)};
    return use_of(ring, workload.demands).highest() > above;
  });
}

std::array<Workload, 4> table_iv() {
  return {at_rates({6000, 1000, 8000, 10'000, 2000, 10'000, 5000, 30'000}),
          at_rates({4000, 4000, 4000, 4000, 4000, 10'000, 10'000, 10'000, 10'000, 10'000}),
          at_rates({16'000, 1000, 18'000, 1000, 20'000, 10'000, 5000, 5000}),
          at_rates({8000, 9000, 10'000, 9000, 9000, 9000, 10'000, 8000, 8000, 8000})};
}

std::vector<Handling> handle_all(std::span<const Scenario> scenarios,
                                 const RunnerOptions& options) {
  const auto run = [&](std::size_t i) { return simulate_in_this_process(scenarios[i]).summary; };
  std::vector<Handling> all;
  for (const Summary& summary : run_trials(scenarios.size(), run, options)) {
    const double stored = static_cast<double>(summary.cassandra->stored) /
                          static_cast<double>(summary.messages.offered);
    all.push_back({std::max(0.0, 1 - stored), summary.arion.value_or(ArionResults())});
  }
  return all;
}

}  // namespace spillway::arion
