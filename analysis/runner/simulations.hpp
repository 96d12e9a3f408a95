#pragma once

#include <span>
#include <vector>

#include "spillway/analysis/runner/runner.hpp"
#include "spillway/sim/run/simulate.hpp"

namespace spillway {

/// work(0) … work(count − 1), each in a process of its own. Throws RunFailed if any fails.
template <class Work, class Result = std::invoke_result_t<Work, std::size_t>>
[[nodiscard]] std::vector<Result> run_trials(std::size_t count, const Work& work,
                                             const RunnerOptions& options) {
  std::vector<Result> results(count);
  run_each<Result>(count, work, options, [&](std::size_t index, Finished<Result> trial) {
    if (!trial.ok()) throw RunFailed(options.label + ": " + trial.cause);
    results[index] = std::move(trial.result);
  });
  return results;
}

[[nodiscard]] inline std::vector<Finished<Summary>> simulate_all(
    std::span<const Scenario> scenarios, const RunnerOptions& options = {}) {
  const auto simulate_one = [&](std::size_t index) {
    return simulate_in_this_process(scenarios[index]).summary;
  };
  return run_all<Summary>(scenarios.size(), simulate_one, options);
}

}  // namespace spillway
