#include <algorithm>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway::report {
namespace {

std::string as_cost(double cost) {
  return fmt::format("{:.2f}%", 100 * cost);
}

std::string as_cost(const Estimate& cost) {
  return as_cost(cost.mean) + (std::isfinite(cost.margin) ? " ± " + as_cost(cost.margin) : "");
}

Listing table_of_standings(const arena::ArenaResult& result) {
  Listing listing{
      .caption =
          "Means over the situations, ± their 95% confidence intervals. A cost "
          "of 1% is that of losing one message in a hundred. The second regret counts only "
          "situations that shift, and only fixed settings that the controller could order.",
      .columns = {"Controller", "Regret", "On its own settings", "Cost", "Worse than none in"},
      .in_terminal = true};
  for (const arena::Standing& standing : result.standings) {
    listing.rows.push_back(
        {standing.controller, as_cost(standing.regret), as_cost(standing.own_regret),
         as_cost(standing.cost),
         fmt::format("{} of {}", standing.worse_than_none, result.situations.size())});
  }
  return listing;
}

Listing table_of_regret_by_kind(const arena::ArenaResult& result) {
  Listing listing{.columns = {"Controller"}, .in_terminal = true, .naming_columns = 1};
  for (const auto& [kind, regret] : result.standings.front().regret_by_kind)
    listing.columns.push_back(title_of(kind));
  for (const arena::Standing& standing : result.standings) {
    std::vector<Cell>& row = listing.rows.emplace_back(1, standing.controller);
    for (const auto& [kind, regret] : standing.regret_by_kind) row.emplace_back(as_cost(regret));
    row.resize(listing.columns.size());
  }
  return listing;
}

Listing table_of_situations(const arena::ArenaResult& result) {
  Listing listing{.columns = {"Seed", "Kind", "Busiest stage", "Best fixed setting", "Its cost"}};
  for (const arena::Standing& standing : result.standings)
    listing.columns.push_back(standing.controller);
  for (const arena::SituationResult& situation : result.situations) {
    std::vector<Cell> row{std::to_string(situation.seed), situation.kind,
                          situation.stage + (situation.saturated ? ", saturated" : ""),
                          situation.fixed.best_setting, as_cost(situation.fixed.best.cost())};
    for (const arena::Standing& standing : result.standings) {
      const RunScore* score = find_named(situation.scores, standing.controller);
      row.emplace_back(score == nullptr ? "" : as_cost(score->cost()));
    }
    listing.rows.push_back(std::move(row));
  }
  return listing;
}

}  // namespace

Page arena_page(const arena::ArenaResult& result) {
  const arena::Standing& leader = result.standings.front();
  const bool beats = leader.regret.high() < 0;
  const bool trails = leader.regret.low() > 0;
  Page page{
      .kind = "Arena",
      .name = "arena",
      .about = fmt::format("{} from the {} seeds", counted(result.situations.size(), "situation"),
                           result.scoring ? "scoring" : "tuning"),
      .verdict = fmt::format("The least regret is {}, for {}, which {} the best fixed setting.",
                             as_cost(leader.regret), in_quotes(leader.controller),
                             beats    ? "beats"
                             : trails ? "trails"
                                      : "these situations cannot tell from"),
      .tone = beats ? Tone::good : Tone::plain,
      .sections = {{"Standings", {table_of_standings(result)}},
                   {"Regret by kind of situation", {table_of_regret_by_kind(result)}},
                   {"Cost in each situation", {table_of_situations(result)}}},
      .provenance = "Spillway " + result.provenance.version};
  if (!result.scoring) page.remarks.emplace_back("Tune on these, and publish from `--scoring`.");
  if (!result.settings.empty())
    page.remarks.push_back("The controllers ran with " + joined(result.settings, ", ") + ".");
  return page;
}

}  // namespace spillway::report
