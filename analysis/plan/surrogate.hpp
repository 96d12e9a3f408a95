#pragma once

#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/plan/trials.hpp"
#include "spillway/analysis/plan/uncertainty.hpp"

namespace spillway::plan {

/// By name, the share of something that a run uses up.
using Shares = std::map<std::string, double>;

/// Of each limit of the objective that the run has a figure for.
[[nodiscard]] Shares shares_of_limits(const Question& question, const Summary& run);

/// One value of every uncertain input, and a seed.
struct Draw {
  Settings settings;
  double weight = 0;  ///< The share of all draws that it stands for.
};

/// Predicts how near any draw brings a candidate to its limits, from one run for each factor. It
/// only chooses the draws to simulate, so a poor prediction makes a plan less precise, and never
/// passes a draw.
class Surrogate {
 public:
  /// Of the draws that `sample` gives, those before this one weigh as much as may fail.
  static constexpr std::size_t deciding = 4;

  Surrogate(Trials& trials, std::vector<Factor> factors, std::size_t point, double load);

  /// For the candidate of that run: the hardest draw of each of twenty bands, hardest first. The
  /// bands are narrowest around the share that may fail.
  [[nodiscard]] std::vector<Draw> sample(const Summary& run) const;
  /// The same for equal bands of the draws that must pass.
  [[nodiscard]] std::vector<Draw> sample_evenly(const Summary& run) const;
  /// The factor that does most to make the hardest draws hard. Null if there is none.
  [[nodiscard]] const Factor* main_factor(const Summary& run) const;

 private:
  /// By factor, what a share is multiplied by at each draw of the pool.
  using Multipliers = std::vector<std::vector<double>>;

  /// `start_of` gives the share of draws that are harder than a band.
  [[nodiscard]] std::vector<Draw> sample(const Summary& run, std::size_t count,
                                         const std::function<double(std::size_t)>& start_of) const;
  /// Of each draw, with the factor `left_out` at the scenario's own value.
  [[nodiscard]] std::vector<double> hardness(const Summary& run, std::size_t left_out) const;
  [[nodiscard]] std::vector<std::size_t> hardest_first(const Summary& run) const;

  const Question& question_;
  std::vector<Factor> factors_;
  double may_fail_;
  std::size_t pool_size_;
  std::vector<std::vector<double>> pool_;  ///< By factor and draw, the value of its first input.
  std::map<std::string, Multipliers> multipliers_;
};

}  // namespace spillway::plan
