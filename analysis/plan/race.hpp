#pragma once

#include <map>
#include <optional>
#include <vector>

#include "spillway/analysis/plan/free_changes.hpp"
#include "spillway/analysis/plan/outlook.hpp"

namespace spillway::plan {

/// One for each family of candidates.
using Pilots = std::map<std::size_t, Pilot>;
[[nodiscard]] Pilots fly_pilots(Trials& trials);

/// Finds the cheapest candidate that passes at one load.
///
/// It runs the candidate that looks best for a budget. The budget starts at the cheapest that may
/// well pass, and takes ever longer steps: up while all fail, and then down from the leader. Each
/// failure rules out others. Rivals take only the stages that have stopped some candidate, and the
/// leader takes the rest once nothing cheaper is left.
class Race {
 public:
  /// What became of a candidate that was run.
  struct Record {
    Outcome outcome;
    Stage stage = Stage::sample;
    double p99 = no_value;  ///< With the scenario's own values.
  };

  Race(Trials& trials, const Pilots& pilots, double load);

  /// Among the candidates of `lowest_rank` and above. `draws` is null for the scenario's own
  /// values.
  [[nodiscard]] std::optional<Entrant> find_winner(const Draws* draws, Stage last,
                                                   double lowest_rank = 0);

  /// The valid candidates, from the cheapest up.
  [[nodiscard]] const std::vector<std::size_t>& field() const { return field_; }
  /// With its traffic, if that has a price.
  [[nodiscard]] double rank_of(std::size_t point) const { return ranks_[point]; }
  [[nodiscard]] const std::map<std::size_t, Record>& records() const { return records_; }
  [[nodiscard]] std::optional<std::string> rule_out(std::size_t point, const Draws* draws) const;
  /// The share of each resource that a candidate is expected to use, with its free changes.
  [[nodiscard]] std::vector<double> shares_of(const Entrant& entrant) const;
  /// Takes a candidate through the stages up to `last`, and returns whether it passes. It starts
  /// again with each free change that a failure calls for.
  bool run(Entrant& entrant, Stage last);

 private:
  [[nodiscard]] std::size_t family_of(std::size_t point) const;
  [[nodiscard]] std::optional<std::size_t> next_rival(double to_beat, double reach);
  [[nodiscard]] std::optional<std::size_t> least_strained(double budget, bool even_if_out);
  [[nodiscard]] bool is_out(std::size_t point);
  [[nodiscard]] bool is_too_full(std::size_t point) const;
  [[nodiscard]] Stage last_stage_of_rival(std::size_t point, Stage hardest) const;
  [[nodiscard]] Entrant enter(std::size_t point) const;
  void begin_heat(const Draws* draws, double lowest_rank);
  void record(const Entrant& entrant);

  Trials& trials_;
  const Question& question_ = trials_.question();
  const Pilots& pilots_;
  double load_;
  std::vector<double> ranks_;
  std::vector<std::size_t> field_;
  std::map<std::size_t, Outlook> outlooks_;  ///< By family.
  FreeChanges free_changes_{question_};
  std::map<std::size_t, Record> records_;

  // Of the heat under way.
  enum class Standing : char { open, ruled_out, settled };
  const Draws* draws_ = nullptr;
  std::vector<Standing> standings_;
};

/// The reason for a failure in a hard draw.
[[nodiscard]] std::string falls_short(const Question& question, const std::string& reason);

}  // namespace spillway::plan
