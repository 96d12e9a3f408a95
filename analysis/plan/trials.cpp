#include "spillway/analysis/plan/trials.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include "spillway/analysis/plan/bounds.hpp"
#include "spillway/analysis/plan/short_run.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/aged.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

constexpr Seconds exact_before = seconds(1);
constexpr Seconds exact_after = seconds(4);

constexpr double small_run_messages = 100'000;
constexpr double most_growth_of_a_small_run = 100;
constexpr double most_growth = 10;
constexpr double least_growth = 1.5;

Seconds longest_duration(const Scenario& scenario, Patience patience) {
  if (patience == Patience::none) return scenario.duration;
  const double messages = TotalLoad(scenario).messages_by(scenario.duration);
  const double growth =
      std::clamp(small_run_messages / messages, patience == Patience::much ? most_growth : 1.0,
                 most_growth_of_a_small_run);
  return std::min(scenario.duration * growth, limits::duration);
}

Trial trial_of(LoadedScenario loaded, Length length, Patience patience) {
  Trial trial{std::move(loaded)};
  std::optional<Scenario> brief = shortened(trial.scenario, trial.scenario.slo.value());
  trial.is_short = brief && length == Length::short_if_steady;
  if (trial.is_short) trial.scenario = *std::move(brief);
  trial.stops_early = patience != Patience::none;
  trial.longest = longest_duration(trial.scenario, patience);
  return trial;
}

Fate said_of(const WorstCase& worst, Fate fate) {
  if (fate.passes()) return fate;
  std::vector<std::string> conditions;
  if (worst.silent_losses > 0) conditions.emplace_back("after a silent loss");
  if (worst.regime) conditions.push_back("on the aged ring, " + describe(*worst.regime));
  fate.reason = joined(conditions, " ") + ": " + fate.reason;
  return fate;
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

void Trials::screen(const std::vector<std::size_t>& points, double load, Length length,
                    Patience patience, const Screened& screened) {
  std::vector<Trial> trials;
  for (const std::size_t point : points)
    trials.push_back(trial_of(question_.scenario(point, load), length, patience));
  run_until_clear(std::move(trials), fmt::format("Trying {:.3g}x", load),
                  [&](std::size_t index, const Screening& one) { screened(points[index], one); });
}

Screening Trials::screen(std::size_t point, double load, Length length, Patience patience,
                         const Settings& draw) {
  return screen(point, load, std::vector<Settings>{draw}, length, patience).front();
}

std::vector<Screening> Trials::screen(std::size_t point, double load,
                                      const std::vector<Settings>& draws, Length length,
                                      Patience patience) {
  std::vector<Trial> trials;
  for (const Settings& draw : draws)
    trials.push_back(trial_of(question_.scenario(point, load, draw), length, patience));
  std::vector<Screening> all(draws.size());
  run_until_clear(std::move(trials), fmt::format("Trying {:.3g}x", load),
                  [&](std::size_t index, const Screening& one) { all[index] = one; });
  return all;
}

std::optional<WorstCase> Trials::worst_case_after(std::span<const Finished<Summary>> runs) const {
  cassandra::Regime hardest;
  for (const Finished<Summary>& run : runs) {
    if (run.result.cassandra) hardest.include(run.result.cassandra->hardest_regime.value());
  }
  WorstCase worst{.silent_losses = question_.lost_hosts().size()};
  if (hardest.flushes) worst.regime = hardest;
  return worst.regime || worst.silent_losses > 0 ? std::optional(worst) : std::nullopt;
}

Screening Trials::in_worst_case(std::size_t point, double load, Length length,
                                const Screening& first, const Settings& draw) {
  if (!first.fate.is_promising()) return first;
  const std::optional<WorstCase> worst = worst_case_after({&first.run, 1});
  if (!worst) return first;
  Trial trial = trial_of(question_.scenario(point, load, draw), length, Patience::little);
  trial.scenario.duration = first.run.result.duration;
  Screening outcome = first;
  run_until_clear({trial.in(*worst)}, fmt::format("Trying {:.3g}x in the worst case", load),
                  [&](std::size_t /*index*/, const Screening& second) {
                    if (second.fate.kind > first.fate.kind)
                      outcome = {said_of(*worst, second.fate), second.run};
                  });
  return outcome;
}

Confirmation Trials::confirm(std::size_t point, double load, Patience patience) {
  Trial trial = trial_of(question_.scenario(point, load), Length::full, patience);
  trial.fingerprint += " confirming";
  Scenario& scenario = trial.scenario;
  const Seconds peak = TotalLoad(scenario).peak(scenario.warmup, scenario.duration).at;
  scenario.exact_during.emplace_back(std::max(peak - exact_before, Seconds()), peak + exact_after);

  Confirmation confirmation;
  confirmation.fate = run_on_fresh_seeds(trial, load, confirmation.runs);
  if (!confirmation.fate.passes()) return confirmation;
  if (const std::optional<WorstCase> worst = worst_case_after(confirmation.runs)) {
    for (const Finished<Summary>& run : confirmation.runs)
      scenario.duration = std::max(scenario.duration, run.result.duration);
    confirmation.fate =
        said_of(*worst, run_on_fresh_seeds(trial.in(*worst), load, confirmation.worst_case_runs));
  }
  return confirmation;
}

Fate Trials::run_on_fresh_seeds(Trial trial, double load, std::vector<Finished<Summary>>& runs) {
  Fate fate;
  for (const std::size_t seeds : {3, 6}) {
    const std::size_t done = runs.size();
    runs.resize(seeds);
    std::vector<Trial> trials;
    while (done + trials.size() < seeds) {
      ++trial.scenario.seed;
      trials.push_back(trial);
    }
    run_until_clear(std::move(trials), fmt::format("Confirming {:.3g}x", load),
                    [&](std::size_t index, const Screening& one) { runs[done + index] = one.run; });
    fate = fate_on_seeds(runs, trial.on(question_.terms()));
    if (fate.kind != Fate::Kind::too_close) break;
  }
  return fate;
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

void Trials::run_until_clear(std::vector<Trial> trials, const std::string& label,
                             const std::function<void(std::size_t, const Screening&)>& ended) {
  std::vector<std::size_t> open(trials.size());
  std::iota(open.begin(), open.end(), 0);
  while (!open.empty()) {
    run(trials, std::exchange(open, {}), label, [&](std::size_t index, const auto& outcome) {
      Fate fate = fate_of(outcome, trials[index].on(question_.terms()));
      Seconds& duration = trials[index].scenario.duration;
      const Seconds longest = trials[index].longest;
      if (fate.duration_needed && *fate.duration_needed <= longest && duration < longest) {
        duration = std::min(std::max(*fate.duration_needed, duration * least_growth), longest);
        return open.push_back(index);
      }
      if (fate.duration_needed) fate.reason += "; the plan stops at " + readable(longest);
      ended(index, {fate, outcome});
    });
  }
}

void Trials::run(const std::vector<Trial>& trials, const std::vector<std::size_t>& indices,
                 const std::string& label,
                 const std::function<void(std::size_t, const Finished<Summary>&)>& ended) {
  std::map<std::string, std::vector<std::size_t>> waiting;
  std::vector<std::string> needed;
  for (const std::size_t index : indices) {
    const std::string id = trials[index].id();
    if (store_ && !outcomes_.contains(id)) {
      if (auto stored = store_->find(id); stored && stored->ok()) outcomes_[id] = *stored;
    }
    if (outcomes_.contains(id)) {
      ended(index, outcomes_[id]);
      continue;
    }
    if (waiting[id].empty()) needed.push_back(id);
    waiting[id].push_back(index);
  }

  const auto trial_for = [&](const std::string& id) { return &trials[waiting[id].front()]; };
  const auto take = [&](const std::string& id, const Finished<Summary>& outcome) {
    if (!outcome.ok()) causes_.insert(outcome.cause);
    outcomes_[id] = outcome;
    for (const std::size_t index : waiting[id]) ended(index, outcome);
  };
  if (launcher_ && !needed.empty()) {
    std::vector<const Trial*> batch;
    std::ranges::transform(needed, std::back_inserter(batch), trial_for);
    launcher_(batch);
    for (const std::string& id : needed) take(id, store_.value().find(id).value());
    return;
  }
  run_each<Summary>(
      needed.size(), [&](std::size_t run) { return trial_for(needed[run])->simulate(); },
      {.jobs = jobs_,
       .label = label,
       .parting_words = parting_words_,
       .logs = narrator_ != nullptr},
      [&](std::size_t run, const Finished<Summary>& outcome) {
        if (store_) store_->save(needed[run], outcome);
        take(needed[run], outcome);
      });
}

}  // namespace spillway::plan
