#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include "spillway/analysis/studies/arion/parts.hpp"

namespace spillway::arion {
namespace {

constexpr double tolerance = 0.10;

/// Where Eq. 1 is out, among the training runs that are like Table II's cases.
std::string misfit_on_table_ii(const Training& training) {
  std::vector<Measurement> alike = training.runs;
  std::erase_if(alike, [](const Measurement& run) {
    return run.streams < 4 || (run.size != Bytes(100) && run.size != Bytes(500));
  });
  return misfit_by_size(training.fit.regression, alike) +
         " Too low a rate raises false alarms, and too high a rate misses overloads.";
}

/// Table II's 24 combinations, with each stream's rate from `draw`.
std::vector<Workload> table_ii(const std::function<Rate()>& draw) {
  std::vector<Workload> workloads;
  for (const Measurement& cell : cells({4, 6, 8, 10}, {100, 500}, 3)) {
    Workload& workload = workloads.emplace_back();
    workload.replication_factor = cell.replication_factor;
    for (int i = 0; i < cell.streams; ++i) workload.demands.push_back({draw(), cell.size});
  }
  return workloads;
}

std::string errors(double false_positives, double false_negatives) {
  return fmt::format("{} false alarms, {} missed", percent(false_positives),
                     percent(false_negatives));
}

bool is_near(const Score& score, double false_positives, double false_negatives) {
  return std::abs(score.false_positives - false_positives) <= tolerance &&
         std::abs(score.false_negatives - false_negatives) <= tolerance;
}

/// Simulates the workloads as they are. The limits only say how long each run must be.
std::vector<Case> judge(const Study& study, const std::vector<Workload>& workloads,
                        const Limits& limits) {
  std::vector<Case> cases;
  for (const Workload& workload : study.thinned(workloads)) {
    cases.push_back(
        {workload, limits.utilization(workload.demands, workload.replication_factor).highest()});
  }
  return judged(study.testbed, std::move(cases), study.running("Table VI"));
}

}  // namespace

void rerun_table_iii(Study& study, const Training& training) {
  RandomStream random(1, "Table III");
  std::vector<Workload> workloads;
  for (const double spread : {0.1, 0.4, 0.8}) {
    std::ranges::move(table_ii([&] { return normal_rate(random, Rate(1), Rate(spread)); }),
                      std::back_inserter(workloads));
  }
  const std::vector<Case> cases =
      judge_near_capacity(study.testbed, study.thinned(workloads), study.running("Table III"));
  const Score score = score_paper(cases, training.fit.regression);

  const std::string why = misfit_on_table_ii(training);
  study.score({.claim = "Overload of unequal streams is predicted",
               .paper = "81.9% accuracy (Table III)",
               .simulated = percent(score.accuracy)},
              std::abs(score.accuracy - 0.819) <= tolerance, why);
  study.score({.claim = "Errors on unequal streams",
               .paper = errors(0.157, 0.2) + " (Table III)",
               .simulated = errors(score.false_positives, score.false_negatives)},
              is_near(score, 0.157, 0.2), why);
  study.page.assumptions.push_back(fmt::format(
      "Table III gives no rates. Ours are normal, with a deviation of 10%, 40% or 80% of the mean, "
      "and scaled to between 70% and 130% of capacity: {} of {} overload, to the paper's 40.",
      score.overloads, cases.size()));
}

void rerun_table_vi(Study& study, const Training& training) {
  RandomStream random(1, "Table VI");
  const auto normal = [&](double mean, double deviation) -> std::function<Rate()> {
    return [=, &random] { return normal_rate(random, Rate(mean), Rate(deviation)); };
  };
  const auto pareto = [&](double alpha) -> std::function<Rate()> {
    return [=, &random] { return pareto_rate(random, Rate(4000), alpha); };
  };
  struct Row {
    const char* name;
    std::function<Rate()> draw;
    double false_positives;
    double false_negatives;
  };
  for (const Row& row : {Row{"normal rates, μ 9,000, σ 20", normal(9000, 20), 0.168, 0.198},
                         Row{"normal rates, μ 9,000, σ 50", normal(9000, 50), 0.159, 0.19},
                         Row{"normal rates, μ 8,000, σ 80", normal(8000, 80), 0.176, 0.21},
                         Row{"Pareto rates, α 1", pareto(1), 0.199, 0.22},
                         Row{"Pareto rates, α 2", pareto(2), 0.188, 0.212},
                         Row{"Pareto rates, α 3", pareto(3), 0.179, 0.208}}) {
    const Score score =
        score_paper(judge(study, table_ii(row.draw), training.limits), training.fit.regression);
    study.score({.claim = fmt::format("Errors on {}", row.name),
                 .paper = errors(row.false_positives, row.false_negatives) + " (Table VI)",
                 .simulated = errors(score.false_positives, score.false_negatives)},
                is_near(score, row.false_positives, row.false_negatives),
                misfit_on_table_ii(training));
  }
  study.page.assumptions.emplace_back(
      "Table V gives no scale for Pareto rates. Ours start at 4,000/s.");
}

}  // namespace spillway::arion
