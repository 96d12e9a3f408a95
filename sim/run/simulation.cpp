#include "spillway/sim/run/simulation.hpp"

#include <algorithm>
#include <utility>

#include "spillway/models/core/version.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/judge.hpp"
#include "spillway/sim/run/gather.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/wording/wording.hpp"

namespace spillway {

Simulation::Simulation(const Scenario& scenario, Progress progress)
    : scenario_(scenario),
      progress_(std::move(progress)),
      engine_(scenario.platform, scenario.seed, scenario.dispatch) {
  // Set first, so that the run ends before anything else that is due at its last instant.
  Clock& calendar = engine_.calendar();
  calendar.at(scenario.duration, [this] { finish(); });
  if (scenario.warmup > Seconds()) calendar.at(scenario.warmup, [this] { start_measuring(); });

  engine_.set_tracing(scenario.traced > 0);
  ledger_.slowest().keep(scenario.traced);
  for (const SubsystemKind* kind : subsystem_kinds()) {
    if (auto subsystem = kind->start(wiring_)) wiring_.subsystems.push_back(std::move(subsystem));
  }
  recorder_.emplace(wiring_);
  events_.emplace(wiring_);
  witness_.emplace(wiring_, *events_, result_.summary);
  phases_.emplace(scenario, engine_, ledger_, *events_);
  if (scenario.fidelity == Fidelity::automatic) start_skipping();

  calendar.every(timeline_interval(scenario.duration), [this] {
    engine_.slow_state().catch_up();
    recorder_->record(engine_.calendar().now());
    witness_->observe();
    for (const auto& subsystem : wiring_.subsystems) subsystem->end_row();
    report_progress();
  });
  if (!progress_) return;
  // A busy run can take minutes over one row of the timeline.
  ledger_.observe([this, calls = 0U](Seconds, Seconds, double) mutable {
    if (++calls % 4096 == 0) report_progress();
  });
}

void Simulation::start_skipping() {
  std::vector<std::unique_ptr<Skippable>> parts;
  for (const auto& subsystem : wiring_.subsystems) {
    if (!parts.emplace_back(subsystem->skippable())) return;
  }
  fast_forward_.emplace(skip::Run{scenario_, engine_, ledger_, std::move(parts),
                                  timeline_interval(scenario_.duration)});
}

RunResult Simulation::run() {
  engine_.run();
  return std::move(result_);
}

Effort Simulation::effort() {
  const Seconds now = std::max(engine_.calendar().now(), Seconds(1e-9));
  Effort effort{1 - skipped() / now};
  for (Meter& meter : engine_.meters()) {
    if (meter.kind() != ResourceKind::window)
      effort.busiest = std::max(effort.busiest, meter.busy() / now);
  }
  return effort;
}

void Simulation::start_measuring() {
  engine_.slow_state().catch_up();
  measuring_since_ = engine_.calendar().now();
  ledger_.start_measuring();
  witness_->start_measuring();
  crossed_in_warmup_ = engine_.crossed();
  for (Meter& meter : engine_.meters()) {
    busy_in_warmup_.push_back(meter.busy());
    overhead_in_warmup_.push_back(meter.overhead());
  }
  for (const auto& subsystem : wiring_.subsystems) subsystem->start_measuring();
}

void Simulation::report_progress() {
  if (!progress_ || interrupted_ || progress_(engine_.calendar().now())) return;
  interrupted_ = true;
  engine_.calendar().after(microseconds(1), [this] { finish(); });
}

void Simulation::finish() {
  engine_.slow_state().catch_up();
  recorder_->record(engine_.calendar().now());
  result_.timeline = recorder_->timeline();
  result_.summary = summarize();
  pass_judgement();
  engine_.stop();
}

std::vector<ResourceUse> Simulation::resource_uses(Seconds measured) {
  std::deque<Meter>& meters = engine_.meters();
  busy_in_warmup_.resize(meters.size());
  overhead_in_warmup_.resize(meters.size());
  std::vector<ResourceUse> uses;
  for (std::size_t i = 0; i < meters.size(); ++i) {
    const double share = std::round((meters[i].busy() - busy_in_warmup_[i]) / measured * 1e9) / 1e9;
    // A full resource can overshoot a little: a skip scales its use by the messages skipped, and a
    // link is credited when a transfer ends, though it may have begun during warm-up.
    const bool approximate = skipped() > Seconds() || meters[i].kind() == ResourceKind::network;
    const double overhead = (meters[i].overhead() - overhead_in_warmup_[i]) / measured;
    uses.push_back({meters[i].id(), approximate ? std::min(share, 1.0) : share,
                    std::min(overhead, 1 - std::min(share, 1.0))});
  }
  return uses;
}

Summary Simulation::summarize() {
  const Seconds now = interrupted_ ? engine_.calendar().now() : scenario_.duration;
  const Seconds measured = std::max(now - measuring_since_, Seconds(1e-9));
  std::vector<const Ledger::Account*> accounts;
  for (const Ledger::Account& account : ledger_.accounts()) accounts.push_back(&account);

  Summary summary;
  static_cast<Traffic&>(summary) = gather::traffic(accounts, measured);
  summary.name = scenario_.name;
  summary.duration = now;
  summary.warmup = scenario_.warmup;
  summary.partial = interrupted_;
  summary.time_spent = gather::time_spent(ledger_);
  summary.resources = resource_uses(measured);
  const Engine::Crossed crossed = engine_.crossed();
  summary.traffic = {(crossed.racks - crossed_in_warmup_.racks) / measured,
                     (crossed.datacenters - crossed_in_warmup_.datacenters) / measured};
  summary.phases = phases_->finish(now);
  for (const Ledger::Account* account : accounts) {
    summary.sources.emplace_back(account->name,
                                 SourceResults{gather::traffic({&account, 1}, measured),
                                               !account->sources.front()->arrivals()});
  }
  for (const auto& subsystem : wiring_.subsystems) subsystem->finish(summary, measured);
  if (scenario_.fidelity == Fidelity::automatic) summary.fidelity.mode = "auto";
  if (fast_forward_) summary.fidelity = {"auto", 1 - skipped() / now, fast_forward_->error()};
  summary.fidelity.events = engine_.events();
  summary.costs = scenario_.cost_origins;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - started_;
  summary.provenance = {std::string(version()), simgrid_version(), scenario_.seed,
                        Seconds(wall.count())};
  return summary;
}

void Simulation::pass_judgement() {
  const judge::Evidence& evidence = witness_->conclude(result_);
  Summary& summary = result_.summary;
  judge::Judgement judgement = judge::weigh(evidence);
  summary.verdict = judgement.verdict;
  summary.stable = judgement.stable;
  summary.model_error = judgement.model_error;
  summary.findings = std::move(judgement.findings);
  for (Finding& finding : summary.findings) finding.text = wording::text_of(finding);
  summary.bottleneck = judge::find_bottleneck(summary.resources, evidence.has_filled_a_disk());
  summary.peak = judge::find_peak(evidence);
  if (scenario_.slo) summary.slo = gather::slo(*scenario_.slo, evidence);
  summary.events = gather::events(evidence, summary.findings);
  gather_details(ledger_.slowest(), summary, evidence, result_.details);
}

}  // namespace spillway
