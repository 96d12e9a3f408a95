#pragma once

#include <array>
#include <span>
#include <vector>

#include "spillway/analysis/studies/arion/train.hpp"
#include "spillway/models/core/random.hpp"

namespace spillway::arion {

/// Normal rates, kept above a twentieth of their mean.
[[nodiscard]] Rate normal_rate(RandomStream& random, Rate mean, Rate deviation);
[[nodiscard]] Rate pareto_rate(RandomStream& random, Rate lowest, double alpha);

/// Some streams, with what the simulation says of them.
struct Case {
  Workload workload;
  double load = 0;  ///< As a share of their capacity.
  bool overloaded = false;
};

/// Simulates each case at its load, to find whether it is overloaded.
[[nodiscard]] std::vector<Case> judged(const Testbed& testbed, std::vector<Case> cases,
                                       const RunnerOptions& options);

/// Scales each workload to a load drawn from 70% to 130% of its capacity, and simulates it there.
[[nodiscard]] std::vector<Case> judge_near_capacity(const Testbed& testbed,
                                                    std::span<const Workload> workloads,
                                                    const RunnerOptions& options);

/// A predictor's record, in shares of the cases that each applies to.
struct Score {
  double accuracy = 0;
  double false_positives = 0;  ///< Of those not overloaded; NaN if there are none.
  double false_negatives = 0;  ///< Of those overloaded; likewise.
  int overloads = 0;
};
[[nodiscard]] Score score_paper(std::span<const Case> cases, const Regression& regression);
/// It predicts overload where a case needs more than `above` of a limit.
[[nodiscard]] Score score_adaptive(std::span<const Case> cases, const Testbed& testbed,
                                   const Model& model, double above = 1);

/// Table IV. The paper gives no size or replication factor: we take 100 B and 3, for which the
/// streams that it splits are those above Eq. 1's rate.
[[nodiscard]] std::array<Workload, 4> table_iv();

/// What a run lost, and what it spent to lose no more.
struct Handling {
  double drop_rate = 0;  ///< (offered − rows stored) / offered
  ArionResults spent;
};
[[nodiscard]] std::vector<Handling> handle_all(std::span<const Scenario> scenarios,
                                               const RunnerOptions& options);

}  // namespace spillway::arion
