#include "spillway/analysis/plan/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include "spillway/analysis/plan/prices.hpp"
#include "spillway/analysis/plan/search.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/version.hpp"

namespace spillway::plan {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

double stable_p99(const Examined& tried) {
  if (!tried.run || !tried.run->ok() || !tried.run->result.stable || tried.run->result.partial)
    return unbounded;
  const double p99 = tried.p99_on_fresh_seeds.value_or(p99_of(tried.run->result));
  return std::isnan(p99) ? unbounded : p99;
}

/// At each cost the winner or else the quickest, if nothing cheaper is as quick.
std::vector<TradeOff> trade_off(const Question& question, const Search& search) {
  std::map<double, const Examined*> at_rank;
  const auto wins = [&](const Examined& one) {
    return search.winner && search.winning_point == one.point;
  };
  for (const Examined& tried : search.examined) {
    const Examined*& kept = at_rank[question.candidates()[tried.point].rank];
    if (kept == nullptr || wins(tried) || (!wins(*kept) && stable_p99(tried) < stable_p99(*kept))) {
      kept = &tried;
    }
  }
  std::vector<TradeOff> steps;
  double to_beat = unbounded;
  for (const auto& [rank, tried] : at_rank) {
    if (stable_p99(*tried) >= to_beat && !wins(*tried)) continue;
    to_beat = stable_p99(*tried);
    steps.push_back({question.choice(tried->point), Seconds(to_beat), tried->run_was_short,
                     tried->outcome.passes()});
  }
  return steps;
}

/// Lower for a candidate that is nearer to passing.
std::tuple<int, double, double> distance_of(const Examined& tried, const Candidate& candidate) {
  if (!candidate.fault.empty()) return {5, 0, 0};
  if (!tried.outcome.misses()) return {0, stable_p99(tried), 0};
  if (tried.outcome.disk_share) return {1, *tried.outcome.disk_share, 0};
  // A run that was stopped early says little of how near it came.
  if (tried.run && tried.run->result.partial) return {2, unbounded, -candidate.rank};
  if (tried.run) return {2, stable_p99(tried), -tried.run->result.throughput.value()};
  if (tried.overloads.empty()) return {3, -candidate.rank, 0};
  double worst = 0;
  for (const auto& [resource, share] : tried.overloads) worst = std::max(worst, share);
  return {4, worst, 0};
}

/// A resource that every valid candidate overloads or, failing that, what stops the nearest one.
std::string limit_of(const Question& question, const Search& search) {
  // Where only the draws stop them, more money comes nearest.
  const Examined& nearest =
      search.cheapest ? search.examined.back()
                      : *std::ranges::min_element(search.examined, {}, [&](const Examined& one) {
                          return distance_of(one, question.candidates()[one.point]);
                        });
  for (auto [resource, least] : nearest.overloads) {
    for (const Examined& tried : search.examined) {
      if (!question.candidates()[tried.point].fault.empty()) continue;
      const auto found = tried.overloads.find(resource);
      least = found == tried.overloads.end() ? 0 : std::min(least, found->second);
    }
    if (least == 0 || std::isinf(least)) continue;
    return fmt::format("every choice needs at least {} of {}", whole_percent(least), resource);
  }
  const std::string settings = settings_text(question.grid().setting_values(nearest.point));
  if (settings.empty()) return nearest.outcome.reason;
  return fmt::format("{}with {}, {}", nearest.outcome.misses() ? "even " : "", settings,
                     nearest.outcome.reason);
}

Level level_of(const Question& question, const Search& search) {
  Level level{.load = search.load,
              .candidates = question.grid().size(),
              .best = search.winner,
              .cheapest = search.cheapest,
              .trade_off = trade_off(question, search)};
  const double rank_to_beat =
      search.winner ? question.candidates()[search.winning_point].rank : unbounded;
  for (const Examined& tried : search.examined) {
    if (tried.run) ++level.simulated;
    const double rank = question.candidates()[tried.point].rank;
    if (tried.outcome.passes() || rank > rank_to_beat) continue;
    if (rank == rank_to_beat && !tried.outcome.misses()) continue;
    (tried.outcome.misses() ? level.rejected : level.too_close)
        .push_back({question.choice(tried.point), tried.outcome.reason, Seconds(stable_p99(tried)),
                    tried.run.has_value()});
  }
  std::ranges::reverse(level.rejected);
  std::ranges::reverse(level.too_close);
  if (!search.winner) level.limit = limit_of(question, search);
  return level;
}

/// The scenario whose costs and warnings speak for a level.
LoadedScenario scenario_of_level(const Question& question, const Search& search) {
  const auto valid = std::ranges::find(question.candidates(), "", &Candidate::fault);
  if (!search.winner) return question.scenario(valid->point, search.load);
  return question.scenario(search.winning_point, search.load,
                           {"duration=" + exact_text(search.winning_duration)});
}

}  // namespace

std::vector<std::string> scenario_files(const Question& question) {
  if (question.loads().size() == 1 || !question.chooses()) return {"scenario.yaml"};
  std::vector<std::string> names;
  for (const double load : question.loads())
    names.push_back(fmt::format("scenario-{}x.yaml", load));
  return names;
}

Plan make_plan(const Question& question) {
  Trials trials(question, 0, {});
  return make_plan(trials);
}

Plan make_plan(Trials& trials) {
  const Question& question = trials.question();
  const Platform& today = question.as_written().platform;
  const auto factors = question.confidence() ? factors_of(question) : std::vector<Factor>();
  std::vector<Search> searches;
  for (const double load : question.loads()) {
    if (question.chooses() || load == question.loads().back())
      searches.push_back(find_answer(trials, load, factors));
  }

  Plan plan{.result = {.name = question.name(),
                       .slo = {question.as_written().slo.value_or(Slo()).p99, question.loss_limit(),
                               question.slo().lag, question.slo().disk, question.terms().horizon},
                       .survive = question.lost_hosts(),
                       .recovery = question.recovery(),
                       .confidence = question.confidence(),
                       .headroom_needed = known_error(question.as_written()),
                       .today = Today{hardware_of(today), hourly_cost(today)},
                       .provenance = {std::string(version()), trials.runs()}}};
  PlanResult& result = plan.result;
  StudyProblems warnings;
  for (const std::string& warning : question.warnings()) warnings.add({{.cause = warning}});
  for (const std::string& cause : trials.causes_of_failure()) {
    warnings.add({{.cause = "a run failed, so its candidate is undecided: " + cause}});
  }
  const std::string exact = costs_taken_as_exact(question.as_written());
  if (question.confidence() && !exact.empty()) warnings.add({{.cause = exact}});
  std::set<std::string> assumed;
  for (const Search& search : searches) {
    Level& level = result.levels.emplace_back(level_of(question, search));
    const LoadedScenario loaded = scenario_of_level(question, search);
    level.peak = loaded.scenario.peak.rate;
    warnings.add(loaded.scenario.warnings);
    for (const CostOrigin& cost : loaded.scenario.cost_origins) {
      if (cost.origin == "assumed") assumed.insert(cost.key);
    }
    plan.has_every_answer &= level.best.has_value();
    if (!level.best) continue;
    for (const Finding& finding : search.winning_run.findings) {
      if (finding.kind == FindingKind::compaction_backlog)
        warnings.add({{.cause = "the winner meets its limits, but " + clause_of(finding)}});
    }
    level.best->scenario = scenario_files(question)[result.levels.size() - 1];
    plan.winners[level.best->scenario] = to_yaml(loaded.resolved);
  }

  if (!question.chooses())
    result.highest_load = plan.has_every_answer ? searches[0].load : no_value;
  result.assumed_costs.assign(assumed.begin(), assumed.end());
  result.warnings = warnings.texts();
  return plan;
}

}  // namespace spillway::plan
