#include "spillway/analysis/plan/trial.hpp"

#include <algorithm>
#include <span>

#include "spillway/analysis/runner/run_store.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {

namespace {

/// A driver's heartbeat notices a silent node after 35 s. Until then requests are lost now and
/// then, and such loss has ended only when it has stayed away for twice its longest gap.
constexpr Seconds time_to_notice_silence = seconds(40);
constexpr double waits_to_show_recovery = 3;
/// A host is lost once, so what it takes with it would count for more the shorter the run. It is
/// set against an hour's traffic, the usual window of an alert on an error budget.
constexpr Seconds window_of_the_loss_limit = seconds(3600);

Seconds time_to_notice(const Scenario& scenario) {
  return std::max(time_to_notice_silence, outline_of(scenario).time_to_notice_silence);
}

double loss_allowance(const Scenario& scenario) {
  return std::max(window_of_the_loss_limit / scenario.duration, 1.0);
}

void widen_loss_limits(Slo& slo, double factor) {
  const auto widen = [=](std::optional<double>& loss) {
    if (loss) loss = std::min(*loss * factor, 1.0);
  };
  widen(slo.loss);
  for (auto& [name, source] : slo.sources) widen(source.loss);
}

}  // namespace

static void declare(Fields& fields, WorstCase& worst) {
  fields.add("aged", worst.aged, "The states in which stores are held.");
  fields.add("silent_losses", worst.silent_losses, "How many of the last events are silent.");
}

void declare(Fields& fields, Trial& trial) {
  std::string yaml = fields.reading() ? "" : to_yaml(trial.resolved);
  fields.add("scenario", yaml, "The resolved scenario.");
  fields.add("fingerprint", trial.fingerprint, "Of the scenario and the files that it names.");
  fields.add("short", trial.is_short, "Whether it is a short run.");
  fields.add("stops_early", trial.stops_early, "Whether it stops once it has certainly missed.");
  Scenario& run = trial.scenario;
  if (fields.reading()) {
    const LoadedScenario loaded = load_scenario_text(yaml);
    if (!trial.fingerprint.starts_with(loaded.fingerprint))
      throw RunFailed("a file that the scenario names changed during the plan");
    run = loaded.scenario;
    if (trial.is_short) run = shortened(run, run.slo.value()).value();
  }
  std::vector<std::vector<Seconds>> exact;
  for (const auto& [from, to] : run.exact_during) exact.push_back({from, to});
  fields.add("exact_during_s", exact, "When it does not skip.");
  fields.add("duration_s", run.duration, "Its length.");
  fields.add("seed", run.seed, "Its seed.");
  fields.add("outlook_s", run.outlook, "How far ahead its slow state is judged.");
  fields.add("worst_case", trial.worst_case, "What makes it the worst case, if it is.");
  if (!fields.reading()) return;
  for (const auto& stretch : exact) run.exact_during.emplace_back(stretch.at(0), stretch.at(1));
  if (trial.worst_case) trial = trial.in(*trial.worst_case);
}

Trial Trial::in(const WorstCase& worst) const {
  Trial trial = *this;
  trial.worst_case = worst;
  Scenario& run = trial.scenario;
  run.fidelity = Fidelity::automatic;
  for (const AgedState& aged : worst.aged) {
    const Seconds measured = subsystem_kinds().at(aged.kind)->age(run, aged);
    run.duration = std::max(run.duration, run.warmup + measured);
  }
  if (worst.silent_losses > 0) {
    const std::span losses = std::span(run.events).last(worst.silent_losses);
    for (Event& loss : losses) loss.kind = event::Down{.silent = true};
    run.duration =
        std::max(run.duration, losses.front().at + time_to_notice(run) * waits_to_show_recovery);
    widen_loss_limits(*run.slo, loss_allowance(run));
  }
  trial.longest = run.duration;
  return trial;
}

Terms Trial::on(Terms terms) const {
  if (!worst_case) return terms;
  terms.known_bounded = true;
  if (worst_case->silent_losses > 0) {
    terms.loss_allowance = loss_allowance(scenario);
    terms.loss_ends_by = std::max(scenario.events.back().at + time_to_notice(scenario),
                                  terms.recovered_by.value_or(Seconds()));
  }
  return terms;
}

std::string Trial::id() const {
  std::string what = fingerprint + (is_short ? " shortened" : "") +
                     (stops_early ? "" : " to the end") + " planned for " +
                     exact_text(scenario.duration) + " and " + exact_text(scenario.outlook) +
                     " more";
  if (worst_case) what += to_json(*worst_case);
  return RunStore::id_of(what, scenario.seed);
}

Summary Trial::simulate() const {
  return simulate_in_this_process(scenario, {}, stops_early ? early_stop(scenario) : GiveUp())
      .summary;
}

}  // namespace spillway::plan
