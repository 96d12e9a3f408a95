#include "spillway/analysis/plan/trials.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/core/formatting.hpp"

namespace spillway::plan {
namespace {

/// A run that asks for only a little more time would soon ask again.
constexpr double least_growth = 1.5;

}  // namespace

Trial Trials::trial(std::size_t point, double load, const Settings& further, Loss loss,
                    std::size_t busy_time) const {
  Trial trial{question_.scenario(point, load, further, loss, busy_time), question_.terms(loss)};
  trial.longest = trial.scenario.duration;
  return trial;
}

Outcome Trials::run_on_fresh_seeds(Trial trial, std::vector<Finished<Summary>>& runs) {
  Outcome outcome;
  trial.stops_early = false;
  for (const std::size_t seeds : {3, 6}) {
    std::vector<Trial> trials;
    while (runs.size() + trials.size() < seeds) {
      ++trial.scenario.seed;
      trials.push_back(trial);
    }
    for (const Tried& one : run(trials, "Trying fresh seeds")) runs.push_back(one.run);
    outcome = outcome_on_seeds(runs, trial.terms);
    if (outcome.kind != Outcome::Kind::too_close) break;
  }
  return outcome;
}

std::string Trials::describe(std::size_t point, double load) const {
  const double cost = question_.candidates()[point].cost_per_hour;
  std::string line = fmt::format("{:.3g}x", load);
  if (cost > 0) line += ", " + in_currency(question_.candidates().currency(), price(cost));
  if (question_.chooses()) line += ", " + settings_text(question_.grid().setting_values(point));
  return line;
}

void Trials::announce(std::size_t point, double load, const std::string& news) const {
  const std::string line = describe(point, load) + ": " + news;
  if (narrator_ && announced_.insert(line).second) narrator_(line);
}

void Trials::set_best_so_far(std::size_t point, double load, const std::string& standing) {
  parting_words_ =
      fmt::format("Stopped. The best answer so far is {}: {}.", describe(point, load), standing);
  if (narrator_) between_runs_.emplace(parting_words_);
  announce(point, load, "the best so far, as " + standing);
}

std::vector<Tried> Trials::run(std::vector<Trial> trials, const std::string& label) {
  between_runs_.reset();
  run_new(trials, label);
  if (narrator_) between_runs_.emplace(parting_words_);
  std::vector<Tried> all;
  for (Trial& trial : trials) {
    const Finished<Summary>& done = finished_.at(trial.id());
    Outcome outcome = outcome_of(done, trial.terms);
    Seconds& duration = trial.scenario.duration;
    if (outcome.duration_needed && *outcome.duration_needed <= trial.longest &&
        duration < trial.longest) {
      duration =
          std::min(std::max(*outcome.duration_needed, duration * least_growth), trial.longest);
      continue;
    }
    if (outcome.duration_needed) outcome.reason += "; the plan stops at " + readable(trial.longest);
    all.push_back({outcome, done});
  }
  return all.size() == trials.size() ? all : run(std::move(trials), label);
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
