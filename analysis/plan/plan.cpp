#include "spillway/analysis/plan/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/analysis/plan/answer.hpp"
#include "spillway/analysis/plan/limits.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/version.hpp"
#include "spillway/sim/wording/wording.hpp"

namespace spillway::plan {
namespace {

/// The scenario whose costs and warnings speak for a level.
LoadedScenario scenario_of_level(const Question& question, const Answer& answer) {
  const auto valid = std::ranges::find(question.candidates().all(), "", &Candidate::fault);
  if (!answer.winner) return question.scenario(valid->point, answer.level.load);
  const Seconds duration = answer.winner->steady.duration + question.recovery();
  return question.scenario(answer.winner->point, answer.level.load,
                           answer.winner->settings() + Settings{"duration=" + exact_text(duration)},
                           Loss::in_the_run, answer.winner->busy_time);
}

Today today_of(Trials& trials, const Pilots& pilots) {
  const Platform& platform = trials.question().as_written().platform;
  const Bill bill = bill_of(platform, pilots.begin()->second.traffic_cost(todays_cluster, 1, {}));
  return {hardware_of(platform), without_rounding_error(bill.total() / hours_a_month), bill};
}

/// What a level rests on, and the scenario that runs its winner.
void add_level(Plan& plan, const Question& question, const Answer& answer,
               StudyProblems& warnings) {
  PlanResult& result = plan.result;
  Level& level = result.levels.emplace_back(answer.level);
  const LoadedScenario loaded = scenario_of_level(question, answer);
  level.peak = loaded.scenario.peak.rate;
  if (result.growth) level.month = months_until(level.load, *result.growth);
  warnings.add(loaded.scenario.warnings);
  for (const CostOrigin& cost : loaded.scenario.cost_origins) {
    if (cost.origin == "assumed" && std::ranges::count(result.assumed_costs, cost.key) == 0)
      result.assumed_costs.push_back(cost.key);
  }
  result.model_errors = {loaded.scenario.model_errors.begin(), loaded.scenario.model_errors.end()};
  add_price_basis(result, loaded);
  plan.has_every_answer &= level.best.has_value();
  if (!level.best) return;
  for (const Finding& finding : answer.winner->steady.findings) {
    if (finding.kind == FindingKind::compaction_backlog ||
        finding.kind == FindingKind::tombstones || finding.kind == FindingKind::not_modelled)
      warnings.add({{.cause = "the winner meets its limits, but " + wording::clause_of(finding)}});
  }
  level.best->scenario = scenario_files(question)[result.levels.size() - 1];
  plan.winners[level.best->scenario] = to_yaml(loaded.resolved);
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
  const auto factors = question.confidence() ? factors_of(question) : std::vector<Factor>();
  const Pilots pilots = fly_pilots(trials);
  std::optional<Draws> draws;
  if (question.confidence()) draws.emplace(trials, pilots.begin()->second, factors);

  Plan plan{.result = {.name = question.name(),
                       .slo = {question.as_written().slo.value_or(Slo()).p99, question.loss_limit(),
                               question.slo().lag, question.slo().disk, question.horizon()},
                       .survive = question.lost_hosts(),
                       .recovery = question.recovery(),
                       .confidence = question.confidence(),
                       .headroom_needed = known_error(question.as_written()),
                       .today = today_of(trials, pilots),
                       .growth = question.growth()}};
  StudyProblems warnings;
  for (const std::string& warning : question.warnings()) warnings.add({{.cause = warning}});
  const std::string exact = costs_taken_as_exact(question.as_written());
  if (question.confidence() && !exact.empty()) warnings.add({{.cause = exact}});
  for (const double load : question.loads()) {
    if (question.chooses() || load == question.loads().back())
      add_level(plan, question, find_answer(trials, pilots, draws ? &*draws : nullptr, load),
                warnings);
  }
  for (const std::string& cause : trials.causes_of_failure())
    warnings.add({{.cause = "a run failed, so its candidate is undecided: " + cause}});

  PlanResult& result = plan.result;
  if (!question.chooses())
    result.highest_load = plan.has_every_answer ? result.levels[0].load : no_value;
  std::ranges::sort(result.assumed_costs);
  result.warnings = warnings.texts();
  result.provenance = {std::string(version()), trials.runs()};
  return plan;
}

}  // namespace spillway::plan
