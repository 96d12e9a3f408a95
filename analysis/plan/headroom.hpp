#pragma once

#include <map>
#include <optional>

#include "spillway/analysis/plan/trials.hpp"

namespace spillway::plan {

/// Loads in steps of 2% from a planned one, which is step 0. It takes for granted that a candidate
/// which fails at one load fails at all above it.
class Ladder {
 public:
  /// A step at which a candidate was seen to pass, and one at which it is taken to fail.
  struct Bracket {
    int passed = 0;
    int failed = 0;
  };

  Ladder(Trials& trials, double planned_load, Length length, Settings draw = {})
      : trials_(trials), planned_load_(planned_load), length_(length), draw_(std::move(draw)) {}

  [[nodiscard]] double load_at(int step) const;
  [[nodiscard]] const Outcome& outcome_at(std::size_t point, int step);

  /// Looks for a candidate's limit with a few runs, from a step at which it is known to pass.
  [[nodiscard]] Bracket probe(std::size_t point, int passed);
  /// The highest step at which a candidate passes. There is none if it fails even at a tiny part of
  /// the planned load.
  [[nodiscard]] std::optional<int> highest_step(std::size_t point);
  /// The lowest step that was tried at which the candidate clearly misses.
  [[nodiscard]] std::optional<int> lowest_miss(std::size_t point) const;

  static constexpr int thousandfold = 349;

 private:
  struct Rung {
    Outcome outcome;
    double utilization = 1;
  };

  const Rung& rung(std::size_t point, int step);
  [[nodiscard]] int step_of_saturation(std::size_t point, int passed);
  [[nodiscard]] int climb(std::size_t point, int passed, std::optional<int> failed);

  Trials& trials_;
  double planned_load_;
  Length length_;
  Settings draw_;
  std::map<std::pair<std::size_t, int>, Rung> rungs_;
};

}  // namespace spillway::plan
