#include "spillway/analysis/arena/result.hpp"

#include <algorithm>
#include <map>

namespace spillway::arena {
namespace {

/// A run's cost moves by up to about this much with the order of its events alone.
constexpr double cost_by_chance = 0.005;

Standing standing_of(std::size_t entrant, const std::vector<SituationResult>& situations) {
  Standing standing{.controller = situations.front().scores[entrant].first};
  std::vector<double> costs;
  std::vector<double> regrets;
  std::vector<double> own_regrets;
  // A policy is named after its controller, as in "disco-paper".
  const std::string family = standing.controller.substr(0, standing.controller.find('-'));
  std::map<std::string, std::vector<double>> by_kind;
  std::map<std::string, std::vector<double>> by_load;
  for (const SituationResult& situation : situations) {
    const double cost = situation.scores[entrant].second.cost();
    costs.push_back(cost);
    regrets.push_back(cost - situation.fixed.best.cost());
    const double* own_best = find_named(situation.fixed.least_cost_for, family);
    if (situation.shifts)
      own_regrets.push_back(own_best != nullptr ? cost - *own_best : regrets.back());
    by_kind[situation.kind].push_back(regrets.back());
    by_load[situation.saturated ? "saturated" : "not saturated"].push_back(regrets.back());
    if (cost > situation.fixed.unsteered.cost() + cost_by_chance) ++standing.worse_than_none;
  }
  standing.cost = estimate_mean(costs);
  standing.regret = {estimate_mean(regrets)};
  standing.own_regret = {estimate_mean(own_regrets)};
  for (const auto* groups : {&by_kind, &by_load}) {
    for (const auto& [name, values] : *groups)
      standing.regret_by_kind.emplace_back(name, Regret{estimate_mean(values)});
  }
  return standing;
}

}  // namespace

std::vector<Standing> standings_in(const std::vector<SituationResult>& situations) {
  std::vector<Standing> standings;
  for (std::size_t entrant = 0; entrant < situations.front().scores.size(); ++entrant)
    standings.push_back(standing_of(entrant, situations));
  std::ranges::stable_sort(standings, {}, [](const Standing& it) { return it.regret.mean; });
  return standings;
}

void declare(Fields& fields, Hindsight& fixed) {
  fields.add("best_setting", fixed.best_setting, "The fixed setting that cost least.");
  fields.add("best", fixed.best, "Its score.");
  fields.add("unsteered", fixed.unsteered, "The score of the pipeline as it is deployed.");
  fields.add("least_cost_for", fixed.least_cost_for,
             "Of the settings that each controller could order.", Unit::fraction);
}

static void declare(Fields& fields, SituationResult& situation) {
  fields.add("seed", situation.seed, "The seed that it is drawn from.");
  fields.add("kind", situation.kind, "What shifts in it, as in `bursts`.");
  fields.add("saturated", situation.saturated, "Whether the peak overloads it as deployed.");
  fields.add("shifts", situation.shifts, "False for hot keys, where nothing changes.");
  fields.add("stage", situation.stage, "The busiest at the peak: `network`, `bolt` or `store`.");
  fields.add("fixed", situation.fixed, "What the fixed settings make of it.");
  fields.add("scores", situation.scores, "By controller.");
}

static void declare(Fields& fields, Regret& regret) {
  declare_estimate(fields, regret, regret.low());
}

static void declare(Fields& fields, Standing& standing) {
  fields.add("controller", standing.controller, "`yours` is from `--controller` or `--plugin`.");
  fields.add("cost", standing.cost, "Over the situations.", Unit::fraction);
  fields.add("regret", standing.regret, "Its cost less that of the best fixed setting.",
             Unit::fraction);
  fields.add(
      "own_regret", standing.own_regret,
      "The same where the situation shifts, against the settings that it could order itself.",
      Unit::fraction);
  fields.add("worse_than_none", standing.worse_than_none,
             "The situations in which it cost over 0.005 more than no controller.");
  fields.add("regret_by_kind", standing.regret_by_kind, "By kind of situation, and by load.",
             Unit::fraction);
}

void declare(Fields& fields, ArenaResult& result) {
  fields.format(1);
  fields.add("kind", result.kind, "Always `arena`.");
  fields.add("scoring", result.scoring, "True for the scoring seeds, false for the tuning seeds.");
  fields.add("settings", result.settings, "As given to `--set`.");
  fields.add("standings", result.standings, "Each controller, the least regret first.");
  fields.add("situations", result.situations, "Each situation.");
  fields.add("warnings", result.warnings, "Of the settings.");
  fields.add("provenance", result.provenance, "What made this document.");
  if (fields.reading() && result.standings.empty()) fields.refuse("is damaged: no one is scored");
}

}  // namespace spillway::arena
