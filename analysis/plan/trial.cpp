#include "spillway/analysis/plan/trial.hpp"

#include <algorithm>
#include <span>

#include "spillway/analysis/runner/run_store.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"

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

Seconds time_after_silence(const Scenario& scenario) {
  return time_to_notice(scenario) * waits_to_show_recovery;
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

/// A sample spans so many of traffic's own cycles, such as windows, that a part of one is no
/// matter.
constexpr double cycles_in_a_sample = 10;
constexpr double share_of_warmup = 0.2;
/// It ends a sample of sources that send next to nothing.
constexpr Seconds longest_sample = seconds(3600);

Rate mean_rate(const Load& load, const Scenario& scenario, Sample sample) {
  if (sample.over_whole_schedules) return load.usual_rate(scenario.duration);
  const RateSchedule& rate = load.rate.value();
  return (rate.messages_by(scenario.duration) - rate.messages_by(scenario.warmup)) /
         (scenario.duration - scenario.warmup);
}

}  // namespace

static void declare(Fields& fields, Sample& sample) {
  fields.add("messages", sample.messages, "How many it measures.");
  fields.add("over_whole_schedules", sample.over_whole_schedules, "Over what its rates are means.");
}

static void declare(Fields& fields, WorstCase& worst) {
  fields.add("aged", worst.aged, "The states in which stores are held.");
  fields.add("silent_losses", worst.silent_losses, "How many of the last events are silent.");
}

void declare(Fields& fields, Trial& trial) {
  std::string yaml = fields.reading() ? "" : to_yaml(trial.resolved);
  fields.add("scenario", yaml, "The resolved scenario.");
  fields.add("fingerprint", trial.fingerprint, "Of the scenario and the files that it names.");
  fields.add("sample", trial.sample, "What makes it a sample, if it is.");
  fields.add("thinned", trial.thinned, "Whether its load is divided.");
  fields.add("stops_early", trial.stops_early, "Whether it stops once it has certainly missed.");
  Scenario& run = trial.scenario;
  if (fields.reading()) {
    const LoadedScenario loaded = load_scenario_text(yaml);
    if (!trial.fingerprint.starts_with(loaded.fingerprint))
      throw RunFailed("a file that the scenario names changed during the plan");
    run = loaded.scenario;
    run.peak.stretches.clear();  // As in `Question::scenario`.
  }
  std::vector<std::vector<Seconds>> exact;
  for (const auto& [from, to] : run.exact_during) exact.push_back({from, to});
  fields.add("exact_during_s", exact, "When it does not skip.");
  Seconds duration = trial.sample ? trial.sample->of_duration : run.duration;
  fields.add("duration_s", duration, "Its length, or that of the run of which it is a sample.");
  fields.add("seed", run.seed, "Its seed.");
  fields.add("outlook_s", run.outlook, "How far ahead its slow state is judged.");
  fields.add("worst_case", trial.worst_case, "What makes it the worst case, if it is.");
  if (!fields.reading()) return;
  for (const auto& stretch : exact) run.exact_during.emplace_back(stretch.at(0), stretch.at(1));
  run.duration = duration;
  if (trial.thinned) trial = trial.thinned_out();
  if (trial.worst_case) trial = trial.in(*trial.worst_case);
  if (trial.sample) trial = trial.cut_to(*trial.sample);
}

Trial Trial::cut_to(Sample part) const {
  Trial trial = *this;
  part.of_duration = scenario.duration;
  trial.sample = part;
  trial.stops_early = false;
  Scenario& run = trial.scenario;
  run.is_sample = true;
  run.peak = {};
  for (const SourceSpec& source : run.sources()) {
    Load& load = *const_cast<Load*>(source.load);  // It is part of `run`.
    load.rate = RateSchedule(mean_rate(load, run, part));
    load.stagger = {};
    run.peak.rate += load.rate->peak() * source.copies;
  }
  std::erase_if(run.events, [](const Event& event) {
    return event.at > Seconds() || event.duration < Seconds::infinite();
  });
  const Seconds length = std::max(std::min(part.messages / run.peak.rate, longest_sample),
                                  run.longest_cycle() * cycles_in_a_sample);
  run.warmup = length * share_of_warmup;
  trial.longest = run.duration = run.warmup + length;
  return trial;
}

Trial Trial::thinned_out() const {
  Trial trial = *this;
  Scenario& run = trial.scenario;
  const Rate affordable = affordable_messages / time_after_silence(run);
  if (run.peak.rate < affordable * 2) return trial;
  // A small source keeps more of its messages, since its loss is judged alone.
  const Rate most = affordable / static_cast<double>(run.sources().size());
  for (const SubsystemKind* kind : subsystem_kinds())
    kind->thin_out(run, outline_of(scenario), most);
  const double left =
      TotalLoad(run).messages_by(run.duration) / TotalLoad(scenario).messages_by(run.duration);
  trial.thinned = left < 1;
  if (trial.thinned) run.peak.rate = TotalLoad(run).peak(run.warmup, run.duration).rate;
  return trial;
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
    run.duration = std::max(run.duration, losses.front().at + time_after_silence(run));
    trial.terms.loss_allowance = loss_allowance(run);
    trial.terms.loss_ends_by =
        std::max(losses.back().at + time_to_notice(run), terms.recovered_by.value_or(Seconds()));
    widen_loss_limits(*run.slo, trial.terms.loss_allowance);
  }
  trial.terms.known_bounded = true;
  trial.longest = run.duration;
  return trial;
}

std::string Trial::id() const {
  std::string what = fingerprint + (sample ? to_json(*sample) : "") + (thinned ? " thinned" : "") +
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
