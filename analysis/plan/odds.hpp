#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spillway/analysis/plan/dominance.hpp"
#include "spillway/analysis/plan/surrogate.hpp"

namespace spillway::plan {

/// Whether candidates pass in the share of draws that `plan.confidence` asks for. Each `run` is of
/// the candidate with the scenario's own values, and tells which draws are hard for it.
class Odds {
 public:
  struct Tested {
    Outcome outcome;
    std::optional<double> share;  ///< Of the draws that pass, if they were tried.
  };

  /// Learns what the inputs do from a candidate that passes with the scenario's own values.
  Odds(Trials& trials, std::vector<Factor> factors, std::size_t point, double load,
       const Summary& run);

  [[nodiscard]] const Surrogate& model() const { return model_; }

  /// Why the candidate falls short, if that is plain without a run.
  [[nodiscard]] std::optional<std::string> rule_out(std::size_t point, double load) const;
  /// By the two draws at the edge of the share that may fail: it misses if it misses in both.
  [[nodiscard]] Outcome screen(std::size_t point, double load, const Summary& run);
  /// By every draw of the sample.
  [[nodiscard]] Tested test(std::size_t point, double load, const Summary& run);
  /// Roughly, for a candidate that falls short: it takes each draw that is easier than one which
  /// passes to pass too.
  [[nodiscard]] double share_by_bisection(std::size_t point, double load, const Summary& run);

 private:
  [[nodiscard]] std::vector<Screening> try_draws(std::size_t point, double load,
                                                 std::span<const Draw> draws, Length length);
  /// Also in the worst case.
  [[nodiscard]] Outcome try_thoroughly(std::size_t point, double load, const Draw& draw,
                                       Length length);
  [[nodiscard]] std::string falls_short(const std::string& reason) const;

  Trials& trials_;
  Surrogate model_;
  std::vector<Draw> first_sample_;
  Dominance in_deciding_draws_;
};

}  // namespace spillway::plan
