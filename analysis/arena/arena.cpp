#include "spillway/analysis/arena/arena.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/analysis/arena/hindsight.hpp"
#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/control/registry.hpp"
#include "spillway/models/core/version.hpp"

namespace spillway::arena {
namespace {

constexpr std::string_view own_entrant = "yours";

/// Where a value is not the default, it did best on the tuning seeds.
Named<Settings> built_in_controllers() {
  const Settings disco{"controllers.disco.policy=adaptive"};
  const Settings arion{"controllers.arion.policy=adaptive", "controllers.arion.release_after=20s"};
  const Settings scaler{"controllers.scaler.policy=ds2"};
  return {{"disco-paper", {"controllers.disco.policy=paper", "controllers.disco.theta=32"}},
          {"disco-adaptive", disco},
          {"arion-paper", {"controllers.arion.policy=paper"}},
          {"arion-adaptive", arion},
          {"scaler", scaler},
          {"shedder", {"controllers.shedder.target=2s"}},
          {"together", disco + arion + scaler},
          {"combined", arion + Settings{"controllers.combined={}"}}};
}

/// A setting may tune a controller, but not change what it is measured against.
void check_only_tunes(const Scenario& scenario, const Scenario& unsteered,
                      const Settings& settings) {
  for (const std::string& setting : settings) {
    if (setting.starts_with("controllers.")) continue;
    throw BadInput({.file = "--set"}, in_quotes(setting) +
                                          " would change the situations; the arena takes only keys "
                                          "under `controllers`");
  }
  // It is DIsCO's monitor that counts misjudged frames.
  if (scenario.control.deadline == unsteered.control.deadline && scenario.disco) return;
  throw BadInput({.file = "--set"},
                 "the arena's cost needs `controllers.disco`, and its own `controllers.deadline`");
}

}  // namespace

Arena::Arena(const ArenaRequest& request) : request_(request), entrants_(entrants_for(request)) {
  if (request.situations < 1 || request.situations > situations_in_a_set) {
    throw BadInput({.file = "--situations"},
                   fmt::format("must be from 1 to {}", situations_in_a_set));
  }
  const std::uint64_t first = request.scoring ? first_scoring_seed : first_tuning_seed;
  for (int i = 0; i < request.situations; ++i) situations_.emplace_back(first + i);

  const Scenario unsteered = load_scenario_text(situations_.front().yaml).scenario;
  StudyProblems warnings;
  for (const Entrant& entrant : entrants_) {
    const Scenario scenario = scenario_of(situations_.front(), entrant);
    check_only_tunes(scenario, unsteered, request.settings);
    std::vector<Problem> of_settings = scenario.warnings;
    std::erase_if(of_settings, [](const Problem& it) { return it.where.file != "--set"; });
    warnings.add(of_settings);
  }
  warnings_ = warnings.texts();
}

std::vector<Arena::Entrant> Arena::entrants_for(const ArenaRequest& request) {
  std::vector<Entrant> entrants;
  if (!control::added_controllers().empty()) entrants.push_back({std::string(own_entrant)});
  const bool all = entrants.empty() && request.entered.empty();
  std::vector<std::string> known;
  for (const auto& [name, settings] : built_in_controllers()) {
    known.push_back(name);
    if (all || std::ranges::count(request.entered, name) > 0) entrants.push_back({name, settings});
  }
  for (const std::string& name : request.entered) {
    if (std::ranges::count(known, name) > 0) continue;
    throw BadInput({.file = "--enter"},
                   fmt::format("{} is not one of {}", in_quotes(name), joined(known, ", ")));
  }
  return entrants;
}

Scenario Arena::scenario_of(const Situation& situation, const Entrant& entrant) const {
  return load_scenario_text(situation.yaml, entrant.settings + request_.settings).scenario;
}

ArenaResult Arena::run() const {
  const auto score_of = [&](std::size_t index) {
    const Entrant& entrant = entrants_[index % entrants_.size()];
    const Situation& situation = situations_[index / entrants_.size()];
    if (entrant.name != own_entrant) control::added_controllers().clear();
    try {
      return simulate_in_this_process(scenario_of(situation, entrant)).summary.score.value();
    } catch (const std::runtime_error& fault) {
      throw RunFailed(
          fmt::format("{} in situation {}: {}", entrant.name, situation.seed, fault.what()));
    }
  };
  // The entrants go first, so that a faulty one fails before the fixed settings take their time.
  const std::vector<RunScore> scores = run_trials(situations_.size() * entrants_.size(), score_of,
                                                  {.jobs = request_.jobs, .label = "Arena"});

  ArenaResult result{.scoring = request_.scoring,
                     .settings = request_.settings,
                     .warnings = warnings_,
                     .provenance = {std::string(version()), scores.size()}};
  auto score = scores.begin();
  for (const Situation& situation : situations_) {
    SituationResult row{situation.seed, situation.kind, situation.saturated, situation.stage,
                        hindsight_of(situation, request_.jobs, result.provenance.runs)};
    row.shifts = situation.shifts;
    for (const Entrant& entrant : entrants_) row.scores.emplace_back(entrant.name, *score++);
    row.scores.emplace_back("none", row.fixed.unsteered);
    result.situations.push_back(std::move(row));
  }
  result.standings = standings_in(result.situations);
  return result;
}

}  // namespace spillway::arena
