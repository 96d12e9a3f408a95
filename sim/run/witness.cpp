#include "spillway/sim/run/witness.hpp"

#include <algorithm>
#include <utility>

#include "spillway/sim/run/recorder.hpp"

namespace spillway {
namespace {

/// A large cluster's meters are read at only some moments, to bound time and memory.
constexpr double most_meter_values = 250'000;
constexpr double fewest_readings = 64;
/// Beyond this, the rows of the timeline must do.
constexpr double most_close_looks = 3000;

}  // namespace

Witness::Witness(const Wiring& run, Events& events, const Summary& summary)
    : engine_(run.engine),
      ledger_(run.ledger),
      events_(events),
      evidence_{run.scenario, {{}}, {}, {}, {{}}},
      late_(ledger_.accounts().size()),
      shortest_(std::min(timeline_interval(run.scenario.duration), seconds(1)) / 2) {
  const Scenario& scenario = run.scenario;
  for (const auto& subsystem : run.subsystems) {
    if (auto examiner = subsystem->examiner(evidence_, summary))
      evidence_.examiners.push_back(examiners_.emplace_back(std::move(examiner)).get());
  }
  for (std::size_t i = 0; i < late_.size(); ++i) {
    const Ledger::Account& account = ledger_.accounts()[i];
    evidence_.flows.push_back({account.name, !account.sources.front()->arrivals(), {{}}});
    const std::optional<Seconds> limit = scenario.slo.value_or(Slo()).of(account.name).p99;
    if (!limit) continue;
    ledger_.observe(i, [this, i, limit = *limit](Seconds waited, Seconds served, double count) {
      if (waited + served > limit) late_[i] += count;
    });
  }
  if (timeline_interval(scenario.duration) > seconds(1))
    look_at_next_turn_of_load(most_close_looks);
  events.on_change([this, last = Seconds::infinite()](std::size_t, bool) mutable {
    const Seconds now = engine_.calendar().now();
    if (std::exchange(last, now) != now) look_closely();
  });
}

/// An outage of a minute can fall between two rows of a long run's timeline. After each change this
/// looks every second, and then ever less often.
void Witness::look_closely() {
  observe();
  const Scenario& scenario = evidence_.scenario;
  const Seconds row = timeline_interval(scenario.duration);
  const double looks = most_close_looks / static_cast<double>(2 * scenario.events.size());
  Seconds step = seconds(1);
  Seconds after = step;
  for (int look = 1; look < looks && step < row; ++look) {
    engine_.calendar().after(after, [this] {
      engine_.slow_state().catch_up();
      observe();
    });
    step = std::max(step, after / 30);
    after += step;
  }
}

/// So can a burst and its backlog, which is highest when the burst ends.
void Witness::look_at_next_turn_of_load(double looks_left) {
  const Seconds earliest = engine_.calendar().now() + shortest_;
  Seconds next = Seconds::infinite();
  for (const BufferedSource& source : ledger_.sources()) {
    if (source.arrivals()) next = std::min(next, source.arrivals()->next_change_after(earliest));
  }
  if (looks_left < 1 || next >= evidence_.scenario.duration) return;
  engine_.calendar().at(next, [this, looks_left] {
    engine_.slow_state().catch_up();
    observe();
    look_at_next_turn_of_load(looks_left - 1);
  });
}

judge::Counts Witness::counts_of(std::size_t account, Seconds now) const {
  const Tally tally = ledger_.accounts()[account].balance().tally;
  judge::Counts counts{.offered = static_cast<double>(tally.offered),
                       .completed = static_cast<double>(tally.completed),
                       .lost = static_cast<double>(tally.lost()),
                       .overflowed = static_cast<double>(tally.overflowed),
                       .replayed = static_cast<double>(tally.replayed),
                       .shed = static_cast<double>(tally.shed),
                       .late = late_[account]};
  for (const BufferedSource* source : ledger_.accounts()[account].sources) {
    if (source->arrivals()) counts.expected += source->arrivals()->expected_by(now);
  }
  return counts;
}

void Witness::start_measuring() {
  for (std::size_t i = 0; i < evidence_.flows.size(); ++i) {
    evidence_.flows[i].in_warmup = counts_of(i, engine_.calendar().now());
  }
}

void Witness::observe() {
  const Seconds now = engine_.calendar().now();
  const Scenario& scenario = evidence_.scenario;
  if (now - evidence_.end() < shortest_) return;
  note(now);
  const double readings =
      std::max(most_meter_values / static_cast<double>(engine_.meters().size()), fewest_readings);
  const auto rows_apart = scenario.duration / timeline_interval(scenario.duration) / readings;
  if (static_cast<double>(++moments_unread_) >= rows_apart) read_meters(now);
}

void Witness::note(Seconds now) {
  ledger_.audit();
  evidence_.moments.push_back({now, ledger_.take_longest_lag()});
  for (const auto& examiner : examiners_) examiner->note();
  const Seconds skipped = now - engine_.traffic_clock().now();
  const bool in_skip = skipped > std::exchange(skipped_, skipped) + microseconds(1);
  for (std::size_t i = 0; i < evidence_.flows.size(); ++i) {
    judge::Counts& counts = evidence_.flows[i].counts.emplace_back(counts_of(i, now));
    if (in_skip) counts.frozen = static_cast<double>(ledger_.accounts()[i].balance().in_flight);
  }
}

void Witness::read_meters(Seconds now) {
  moments_unread_ = 0;
  judge::MeterReading& reading = evidence_.readings.emplace_back(judge::MeterReading{now});
  reading.busy.reserve(engine_.meters().size());
  for (Meter& meter : engine_.meters()) reading.busy.push_back(meter.busy().value());
}

const judge::Evidence& Witness::conclude(const RunResult& result) {
  const Summary& summary = result.summary;
  const Seconds end = summary.duration;
  Seconds lag;
  // The end takes the place of a moment that is only just before it.
  if (evidence_.moments.size() > 1 && end - evidence_.end() < shortest_) {
    lag = evidence_.moments.back().lag;
    evidence_.moments.pop_back();
    for (judge::Flow& flow : evidence_.flows) flow.counts.pop_back();
  }
  if (evidence_.readings.back().time >= end) evidence_.readings.pop_back();
  note(end);
  evidence_.moments.back().lag = std::max(evidence_.moments.back().lag, lag);
  read_meters(end);

  evidence_.resources = summary.resources;
  for (const double median : result.timeline.column("p50_s")) {
    if (Seconds(median) < evidence_.quickest_latency) evidence_.quickest_latency = Seconds(median);
  }
  evidence_.interrupted = summary.partial;
  evidence_.exact_fraction = summary.fidelity.exact_fraction;
  evidence_.throughput_error = summary.fidelity.relative_error.throughput;
  evidence_.latency_error = summary.fidelity.relative_error.mean_latency;
  evidence_.events = events_.as_they_went();
  for (const auto& examiner : examiners_) examiner->conclude();
  return evidence_;
}

}  // namespace spillway
