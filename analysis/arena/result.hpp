#pragma once

#include <string>
#include <vector>

#include "spillway/analysis/runner/measures.hpp"

// arena.json. result.cpp says what each field means.

namespace spillway::arena {

/// What the fixed settings make of one situation.
struct Hindsight {
  std::string best_setting;
  RunScore best;
  RunScore unsteered;
  Named<double> least_cost_for;  ///< By controller, of the settings that it could order.
};

struct SituationResult {
  std::uint64_t seed = 0;
  std::string kind;
  bool saturated = false;
  std::string stage;
  Hindsight fixed;
  Named<RunScore> scores;
  bool shifts = true;
};

struct Regret : Estimate {};

struct Standing {
  std::string controller;
  Estimate cost;
  Regret regret;
  Regret own_regret;
  int worse_than_none = 0;
  Named<Regret> regret_by_kind;
};

struct ArenaResult {
  std::string kind = "arena";
  bool scoring = false;
  std::vector<std::string> settings;
  std::vector<Standing> standings;
  std::vector<SituationResult> situations;
  std::vector<std::string> warnings;
  StudyProvenance provenance;
};

void declare(Fields& fields, Hindsight& fixed);
void declare(Fields& fields, ArenaResult& result);

/// Of each controller that the situations have a score for, the least regret first.
[[nodiscard]] std::vector<Standing> standings_in(const std::vector<SituationResult>& situations);

}  // namespace spillway::arena
