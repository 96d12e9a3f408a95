#include "spillway/analysis/plan/trials.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "spillway/analysis/plan/bounds.hpp"
#include "spillway/analysis/plan/trial.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

constexpr Seconds exact_before = seconds(1);
constexpr Seconds exact_after = seconds(4);

constexpr double small_run_messages = 100'000;
constexpr double most_growth_of_a_small_run = 100;
constexpr double most_growth = 10;
constexpr double least_growth = 1.5;

Seconds longest_duration(const Scenario& scenario, Extension extension) {
  if (extension == Extension::none) return scenario.duration;
  const double messages = TotalLoad(scenario).messages_by(scenario.duration);
  const double growth =
      std::clamp(small_run_messages / messages, extension == Extension::tenfold ? most_growth : 1.0,
                 most_growth_of_a_small_run);
  return std::min(scenario.duration * growth, limits::duration);
}

Trial trial_of(LoadedScenario loaded, Length length, Extension extension) {
  Trial trial{std::move(loaded)};
  std::optional<Scenario> brief = shortened(trial.scenario, trial.scenario.slo.value());
  trial.is_short = brief && length == Length::short_if_steady;
  if (trial.is_short) trial.scenario = *std::move(brief);
  trial.stops_early = extension != Extension::none;
  trial.longest = longest_duration(trial.scenario, extension);
  return trial;
}

Outcome said_of(const WorstCase& worst, Outcome outcome) {
  if (outcome.passes()) return outcome;
  std::vector<std::string> conditions;
  if (worst.silent_losses > 0) conditions.emplace_back("after a silent loss");
  for (const AgedState& aged : worst.aged)
    conditions.push_back("on the aged " + aged.store + ", " + aged.description);
  outcome.reason = joined(conditions, " ") + ": " + outcome.reason;
  return outcome;
}

}  // namespace

std::map<std::string, double> Trials::overloads(std::size_t point, double load,
                                                const Settings& draw) const {
  auto least = least_utilizations(question_.scenario(point, load, draw).scenario, question_.slo());
  // Unless a mere "full" share of the load would overload it too, the run is left to say.
  std::erase_if(least,
                [](const auto& resource) { return resource.second * full_utilization <= 1; });
  return least;
}

bool Trials::has_short_run(std::size_t point, double load) const {
  return shortened(question_.scenario(point, load).scenario, question_.slo()).has_value();
}

std::vector<Screening> Trials::screen(const std::vector<Case>& cases, double load, Length length,
                                      Extension extension) {
  std::vector<Trial> trials;
  for (const auto& [point, draw] : cases)
    trials.push_back(trial_of(question_.scenario(point, load, draw), length, extension));
  return run_until_clear(std::move(trials), fmt::format("Trying {:.3g}x", load));
}

std::optional<WorstCase> Trials::worst_case_after(std::span<const Finished<Summary>> runs) const {
  std::vector<const SectionSet*> summaries;
  for (const Finished<Summary>& run : runs) summaries.push_back(&run.result);
  const WorstCase worst{aged_states(summaries), question_.lost_hosts().size()};
  return !worst.aged.empty() || worst.silent_losses > 0 ? std::optional(worst) : std::nullopt;
}

Screening Trials::in_worst_case(std::size_t point, double load, Length length,
                                const Screening& first, const Settings& draw) {
  if (!first.outcome.is_promising()) return first;
  const std::optional<WorstCase> worst = worst_case_after({&first.run, 1});
  if (!worst) return first;
  Trial trial = trial_of(question_.scenario(point, load, draw), length, Extension::while_small);
  trial.scenario.duration = first.run.result.duration;
  const std::string label = fmt::format("Trying {:.3g}x in the worst case", load);
  const Screening second = run_until_clear({trial.in(*worst)}, label).front();
  if (second.outcome.kind <= first.outcome.kind) return first;
  return {said_of(*worst, second.outcome), second.run};
}

Confirmation Trials::confirm(std::size_t point, double load, Extension extension) {
  Trial trial = trial_of(question_.scenario(point, load), Length::full, extension);
  trial.fingerprint += " confirming";
  Scenario& scenario = trial.scenario;
  const Seconds peak = TotalLoad(scenario).peak(scenario.warmup, scenario.duration).at;
  scenario.exact_during.emplace_back(std::max(peak - exact_before, Seconds()), peak + exact_after);

  Confirmation confirmation;
  confirmation.outcome = run_on_fresh_seeds(trial, load, confirmation.runs);
  if (!confirmation.outcome.passes()) return confirmation;
  if (const std::optional<WorstCase> worst = worst_case_after(confirmation.runs)) {
    for (const Finished<Summary>& run : confirmation.runs)
      scenario.duration = std::max(scenario.duration, run.result.duration);
    confirmation.outcome =
        said_of(*worst, run_on_fresh_seeds(trial.in(*worst), load, confirmation.worst_case_runs));
  }
  return confirmation;
}

Outcome Trials::run_on_fresh_seeds(Trial trial, double load, std::vector<Finished<Summary>>& runs) {
  Outcome outcome;
  for (const std::size_t seeds : {3, 6}) {
    std::vector<Trial> trials;
    while (runs.size() + trials.size() < seeds) {
      ++trial.scenario.seed;
      trials.push_back(trial);
    }
    for (const Screening& one : run_until_clear(trials, fmt::format("Confirming {:.3g}x", load)))
      runs.push_back(one.run);
    outcome = outcome_on_seeds(runs, trial.on(question_.terms()));
    if (outcome.kind != Outcome::Kind::too_close) break;
  }
  return outcome;
}

std::string Trials::describe(std::size_t point, double load) const {
  const Choice choice = question_.choice(point);
  std::string line = fmt::format("{:.3g}x", load);
  if (choice.cost_per_hour > 0) line += ", " + price(choice.cost_per_hour);
  if (!choice.settings.empty()) line += ", " + settings_text(choice.settings);
  return line;
}

void Trials::announce(std::size_t point, double load, const std::string& news) const {
  const std::string line = describe(point, load) + ": " + news;
  if (narrator_ && announced_.insert(line).second) narrator_(line);
}

void Trials::set_best_so_far(std::size_t point, double load, const std::string& standing) {
  parting_words_ =
      fmt::format("Stopped. The best answer so far is {}: {}.", describe(point, load), standing);
}

std::vector<Screening> Trials::run_until_clear(std::vector<Trial> trials,
                                               const std::string& label) {
  run_new(trials, label);
  std::vector<Screening> all;
  for (Trial& trial : trials) {
    const Finished<Summary>& run = finished_.at(trial.id());
    Outcome outcome = outcome_of(run, trial.on(question_.terms()));
    Seconds& duration = trial.scenario.duration;
    if (outcome.duration_needed && *outcome.duration_needed <= trial.longest &&
        duration < trial.longest) {
      duration =
          std::min(std::max(*outcome.duration_needed, duration * least_growth), trial.longest);
      continue;
    }
    if (outcome.duration_needed) outcome.reason += "; the plan stops at " + readable(trial.longest);
    all.push_back({outcome, run});
  }
  return all.size() == trials.size() ? all : run_until_clear(std::move(trials), label);
}

void Trials::run_new(const std::vector<Trial>& trials, const std::string& label) {
  std::vector<const Trial*> needed;
  for (const Trial& trial : trials) {
    const auto [entry, is_new] = finished_.try_emplace(trial.id());
    if (!is_new) continue;
    if (const auto stored = store_ ? store_->find(entry->first) : std::nullopt;
        stored && stored->ok()) {
      entry->second = *stored;
    } else {
      needed.push_back(&trial);
    }
  }
  const auto keep = [&](const Trial& trial, const Finished<Summary>& run) {
    if (!run.ok()) causes_.insert(run.cause);
    finished_[trial.id()] = run;
  };
  if (launcher_ && !needed.empty()) {
    launcher_(needed);
    for (const Trial* trial : needed) keep(*trial, store_.value().find(trial->id()).value());
    return;
  }
  run_each<Summary>(
      needed.size(), [&](std::size_t i) { return needed[i]->simulate(); },
      {.jobs = jobs_,
       .label = label,
       .parting_words = parting_words_,
       .logs = narrator_ != nullptr},
      [&](std::size_t i, const Finished<Summary>& run) {
        if (store_) store_->save(needed[i]->id(), run);
        keep(*needed[i], run);
      });
}

}  // namespace spillway::plan
