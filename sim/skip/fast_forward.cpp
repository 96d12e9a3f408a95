#include "spillway/sim/skip/fast_forward.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "spillway/sim/skip/tuning.hpp"

namespace spillway::skip {

FastForward::FastForward(Run run) : run_(std::move(run)) {
  const std::deque<Ledger::Account>& accounts = run_.ledger.accounts();
  double messages = 0;
  for (const BufferedSource& source : run_.ledger.sources()) {
    const auto account = std::ranges::find(accounts, source.name(), &Ledger::Account::name);
    account_of_.push_back(account - accounts.begin());
    messages +=
        source.arrivals() ? source.arrivals()->expected_by(run_.scenario.duration) : HUGE_VAL;
  }
  if (messages < cheap_run_messages) return;

  for (std::size_t account = 0; account < accounts.size(); ++account) {
    run_.ledger.observe(account, [this, account](Seconds waited, Seconds served, double /*count*/) {
      if (slice_)
        slice_->latencies[account].add(slice_->backlogged[account] ? served : waited + served);
    });
  }
  run_.engine.slow_state().listen({.catch_up = [this] { catch_up(); },
                                   .review = [this] { step_at(run_.now()); },
                                   .disturb = [this] { disturb(); },
                                   .pause = [this](Pause pause) { meet(std::move(pause)); }});
  for (const auto& stretch : run_.scenario.exact_during)
    run_.engine.calendar().at(stretch.first, [this] { disturb(); });
  settle();
}

SamplingError FastForward::error() const {
  SamplingError error;
  error.add(error_by_time_, 1 / std::max(run_.now(), an_instant).value());
  return error;
}

void FastForward::step() {
  catch_up();
  std::erase_if(pauses_under_way_, [](const LifeToken& pause) { return !pause.alive(); });
  const TrafficState now = run_.state();
  if (now.unsettled) return settle();
  if (state_ == State::sampling) present_->observe(now);
  if (slice_ && slice_is_over(now)) end_slice(now);
  if (state_ == State::auditing || state_ == State::recovering) return look_again();

  const std::optional<Seconds> until = choose_stratum(now);
  if (until) {
    std::erase_if(pauses_due_, [this](const Pause& pause) { return pass_over(pause); });
    // Where the sample took much of the run, a batch is costly, and audits are further apart.
    const Seconds between =
        std::max(run_.scenario.duration / audits_a_run, 2 * present_->total().length);
    const Seconds to_audit = skipped_at_audit_ + between - skipped_;
    if (pauses_due_.empty() && to_audit > an_instant)
      return jump(std::min(*until, run_.now() + to_audit));
  }
  if (until || state_ != State::sampling) begin_slice(now, until.has_value());
  look_again();
}

void FastForward::disturb() {
  if (state_ == State::updating || state_ == State::disturbed) {
    state_ = State::disturbed;
    return;
  }
  catch_up();
  start_over();
}

void FastForward::meet(Pause pause) {
  if (state_ == State::settling) return simulate(pause, false);
  if (state_ == State::recovering) return simulate(pause, !present_->includes(pause));
  if (slice_ && present_->includes(pause)) return simulate(pause, true);
  if (!slice_ && pass_over(pause)) return;
  pauses_due_.push_back(std::move(pause));
  step_at(run_.now());
}

void FastForward::enter(State state) {
  slice_.reset();
  const bool was_jumping = std::exchange(state_, state) == State::jumping;
  if (state == State::jumping && !was_jumping) {
    for (BufferedSource& source : run_.ledger.sources()) source.begin_skip();
    run_.engine.freeze_traffic();
    jumped_to_ = run_.now();
  } else if (state != State::jumping && was_jumping) {
    for (Meter& meter : run_.engine.meters()) meter.set_skipped(std::nullopt);
    run_.engine.thaw_traffic();
    for (BufferedSource& source : run_.ledger.sources()) source.end_skip();
    room_used_per_second_.clear();
  }
}

void FastForward::settle() {
  if (slice_ && !present_->complete()) strata_.erase(present_);
  present_ = strata_.end();
  enter(State::settling);
  for (const Pause& pause : std::exchange(pauses_due_, {})) simulate(pause, false);
  step_at(run_.now() + look_interval_);
}

void FastForward::start_over() {
  // These fell due in time that has been skipped.
  for (const Pause& pause : std::exchange(pauses_due_, {})) pause.count();
  settle();
  strata_.clear();
  skipped_at_audit_ = skipped_;
}

void FastForward::simulate(const Pause& pause, bool recorded) {
  if (!pause.count) return;
  if (recorded) slice_->pauses.add({.paused = pause.expected, .longest_pause = pause.expected});
  const LifeToken lasts = pause.simulate();
  if (!slice_ || !present_->includes(pause)) pauses_under_way_.push_back(lasts);
}

Seconds FastForward::next_change_of_rate() const {
  Seconds next = Seconds::infinite();
  for (const BufferedSource& source : run_.ledger.sources()) {
    if (source.arrivals())
      next = std::min(next, source.arrivals()->next_change_after(run_.now() + an_instant));
  }
  return next;
}

void FastForward::begin_slice(const TrafficState& now, bool audit) {
  if (!audit) {
    present_ = std::ranges::find_if(
        strata_, [&](const Stratum& one) { return !one.complete() && one.covers(now); });
    if (present_ == strata_.end()) present_ = strata_.emplace(strata_.begin(), run_, now);
  }
  strata_.splice(strata_.begin(), strata_, present_);
  while (strata_.size() > most_strata) strata_.pop_back();

  std::erase_if(pauses_due_, [](const Pause& pause) { return !pause.count; });
  enter(!pauses_due_.empty() ? State::recovering : audit ? State::auditing : State::sampling);
  slice_ = {.start = Slice::snapshot(run_, now)};
  slice_->latencies.resize(run_.ledger.accounts().size());
  slice_->backlogged.resize(run_.ledger.accounts().size());
  for (std::size_t i = 0; i < account_of_.size(); ++i) {
    if (present_->saturated()[i]) slice_->backlogged[account_of_[i]] = true;
  }
  if (state_ != State::recovering) return;
  first_pause_ = std::move(pauses_due_.front());
  pauses_due_.pop_front();
  simulate(first_pause_, true);
}

Seconds FastForward::in_whole_cycles(Seconds wait) const {
  const Seconds cycle = run_.scenario.longest_cycle();
  if (cycle <= Seconds()) return wait;
  Seconds phase = run_.now() - slice_->start.length;
  if (state_ != State::recovering) phase -= present_->next_slice_length();
  return cycle * std::ceil((phase + wait - an_instant / 2) / cycle) - phase;
}

void FastForward::look_again() {
  const Seconds lasted = run_.now() - slice_->start.length;
  Seconds wait = present_->next_slice_length() - lasted;
  if (present_->batch_length() > Seconds()) {
    look_interval_ = present_->batch_length() / looks;
    wait = std::min(wait, look_interval_);
  }
  if (state_ == State::recovering) wait = std::max(slice_->pauses.paused, lasted) / looks;
  step_at(
      std::min(run_.now() + in_whole_cycles(std::max(wait, an_instant)), next_change_of_rate()));
}

bool FastForward::slice_is_over(const TrafficState& now) {
  const Seconds lasted = run_.now() - slice_->start.length;
  const bool in_step = in_whole_cycles({}) < an_instant;
  if (state_ != State::recovering) {
    return !pauses_due_.empty() || !present_->covers(now.rates) ||
           (in_step && !present_->covers(now)) ||
           lasted + an_instant / 2 > present_->next_slice_length();
  }
  return in_step && ((pauses_under_way_.empty() && present_->matches(now)) ||
                     slice_->pauses.has_many_pauses() ||
                     lasted > slice_->pauses.paused * longest_recovery + present_->batch_length());
}

void FastForward::end_slice(const TrafficState& now) {
  Slice slice = Slice::snapshot(run_, now);
  slice.add(slice_->start, -1);
  slice.add(slice_->pauses);
  for (const LatencyHistogram& latency : slice_->latencies)
    slice.latencies.push_back(latency.shares());
  const bool of_pause = state_ == State::recovering;
  enter(State::settling);

  if (!of_pause) {
    const Stratum::Outcome outcome = present_->add(slice, now);
    if (outcome == Stratum::Outcome::unsteady)
      strata_.erase(std::exchange(present_, strata_.end()));
    if (outcome == Stratum::Outcome::audit_passed) skipped_at_audit_ = skipped_;
    if (outcome == Stratum::Outcome::audit_failed) start_over();
  } else if (slice.has_many_pauses()) {
    // Traffic never recovers between these pauses, so it is sampled afresh with them in it.
    strata_.erase(present_);
    present_ = strata_.emplace(strata_.begin(), run_, now, slice.longest_pause * pause_band);
  } else {
    present_->leave_out(slice);
    const bool recovered = present_->total().length > Seconds() && present_->matches(now);
    if (!recovered || !present_->covers(now.rates) || present_->has_quiet_messages(slice)) return;
    auto place = stratum_of(first_pause_);
    if (place == strata_.end()) place = strata_.emplace(strata_.begin(), *present_, first_pause_);
    place->add_pause(slice);
  }
}

FastForward::Place FastForward::stratum_of(const Pause& pause) {
  const auto place = std::ranges::find_if(
      strata_, [&](const Stratum& one) { return one.covers(pause, *present_); });
  if (place != strata_.end()) strata_.splice(strata_.begin(), strata_, place);
  return place;
}

std::optional<Seconds> FastForward::choose_stratum(const TrafficState& now) {
  if (!pauses_under_way_.empty()) return std::nullopt;
  for (auto place = strata_.begin(); place != strata_.end(); ++place) {
    if (!place->complete() || place->of_pauses()) continue;
    // Frozen queues cannot fill or empty, as they would if a source's saturation changed.
    const bool fits = state_ == State::jumping ? place->saturated() == present_->saturated()
                                               : place->matches(now);
    const Seconds until = fits ? horizon(*place, now) : Seconds();
    if (until < run_.now() + an_instant) continue;
    if (place != present_) room_used_per_second_.clear();
    // A second sample of these conditions holds only what traffic did on its way back.
    if (present_ != strata_.end() && !present_->complete() && present_->covers(now))
      strata_.erase(present_);
    strata_.splice(strata_.begin(), strata_, present_ = place);
    return until;
  }
  return std::nullopt;
}

Seconds FastForward::horizon(const Stratum& stratum, const TrafficState& state) const {
  const Seconds now = run_.now();
  const Seconds batch = stratum.batch_length();
  Seconds until = std::min(next_change_of_rate(), run_.scenario.duration + an_instant);
  bool covered = stratum.covers(state);

  // Traffic's rhythm stands still in a jump. All the time skipped before an event, or the run's
  // end, must be a whole number of cycles, so that it finds the rhythm where it would be.
  if (const Seconds cycle = run_.scenario.longest_cycle(); cycle > Seconds()) {
    const auto in_step_by = [&](Seconds time) {
      return now - skipped_ + cycle * std::floor((skipped_ + time - now) / cycle);
    };
    Seconds next = run_.scenario.duration;
    for (const Event& event : run_.scenario.events)
      next = event.at > now ? std::min(next, event.at) : next;
    until = std::min(until, in_step_by(next + an_instant));
    // With no time left for a new sample, the last cycle is made up with a neighbouring stratum.
    if (next - now < 2 * batch && !std::exchange(covered, true))
      until = std::min(until, in_step_by(now + cycle - an_instant));
  }
  if (!covered) return now;

  // A rate moves in a straight line until its next change, so the two ends say all.
  while (until - now > batch && !stratum.covers(run_.rates_at(until - an_instant)))
    until = now + (until - now) / 2;
  const std::vector<Rate> last_rates = run_.rates_at(until - an_instant);
  for (std::size_t i = 0; i < last_rates.size(); ++i) {
    const BufferedSource& source = run_.ledger.sources()[i];
    if (!source.arrivals()) continue;
    const bool idle = source.waiting() + source.in_flight() == 0;
    if (stratum.is_quiet(i))
      until = std::min(until, idle ? source.arrivals()->due() - an_instant : now);
    const Rate draining = stratum.total().sources[i].finished() / stratum.total().length -
                          std::min(state.rates[i], last_rates[i]);
    if (!stratum.saturated()[i] || draining <= Rate()) continue;
    // The last of a backlog drains exactly, since the cluster is about to change its pace.
    const Seconds left = state.queues[i] / draining;
    until = std::min(until, left < 2 * batch ? now : now + left - batch);
  }
  return until;
}

bool FastForward::pass_over(const Pause& pause) {
  if (pause.count && !present_->includes(pause)) {
    const auto place = stratum_of(pause);
    if (place == strata_.end() || !place->complete()) return false;
    // By the time paused, since pauses differ a little, and a slice may hold several.
    place->weight += place->total().length * (pause.expected / place->total().paused);
  }
  pause.count();
  return true;
}

void FastForward::jump(Seconds until) {
  enter(State::jumping);
  const Seconds now = run_.now();
  const Slice& total = present_->total();
  for (std::size_t i = 0; room_used_per_second_.empty() && i < total.busy.size(); ++i) {
    const double length = total.length.value();
    run_.engine.meters()[i].set_skipped({{total.busy[i] / length, total.claimed[i] / length}});
  }
  // The first jump in a stratum is short, and shows how fast room is used up.
  const std::vector<double> room = run_.room();
  Seconds longest = room_used_per_second_.size() == room.size() ? Seconds::infinite() : Seconds();
  for (std::size_t i = 0; i < room_used_per_second_.size(); ++i) {
    if (room_used_per_second_[i] > 0)
      longest = std::min(longest, Seconds(room[i] / room_used_per_second_[i]));
  }
  // A jump past the end of some room delays what follows, such as a flush and the disk that it
  // fills. So only the mean of the latest jumps is bounded, and any one may be much shorter.
  const Seconds shortest = std::min(shortest_jump, run_.timeline_interval / 2);
  earliest_landing_ = std::clamp(earliest_landing_, now - shortest * jumps_averaged, now);
  const Seconds landing =
      std::max(now + std::max(longest, shortest / jumps_averaged), earliest_landing_ + shortest);
  if (landing < until) earliest_landing_ += shortest;
  step_at(std::min(until, landing));
}

void FastForward::catch_up() {
  const Seconds elapsed = run_.now() - jumped_to_;
  if (state_ != State::jumping || elapsed <= Seconds()) return;
  state_ = State::updating;
  jumped_to_ = run_.now();
  skipped_ += elapsed;
  error_by_time_.add(present_->error(), elapsed.value());

  // Pauses take their time first. The present stratum always has some, since they may have met no
  // message of a small source.
  const Slice& usual = present_->total();
  Slice traffic;
  for (Stratum& pauses : strata_) {
    const Seconds time = std::min(pauses.weight, elapsed - traffic.length);
    if (time <= Seconds() || pauses.saturated() != present_->saturated()) continue;
    traffic.add(pauses.total(), time / pauses.total().length);
    pauses.weight -= time;
  }
  traffic.add(usual, std::max(elapsed - traffic.length, an_instant) / usual.length);

  const double finished = move_sources(traffic, elapsed);
  const std::vector<double> room = run_.room();
  const double scale = finished / traffic.messages();
  for (std::size_t i = 0; i < traffic.counters.size(); ++i)
    run_.engine.slow_state().counters()[i].add(traffic.counters[i] * scale);
  if (finished > 0) {
    // By the sample's pace, as a short jump's own is noisy.
    const double time = usual.length.value() * finished / usual.messages();
    room_used_per_second_ = run_.room();
    for (std::size_t i = 0; i < room.size(); ++i)
      room_used_per_second_[i] = (room[i] - room_used_per_second_[i]) / time;
  }
  for (const auto& part : run_.parts) part->after_jump();
  if (std::exchange(state_, State::jumping) == State::disturbed) start_over();
}

double FastForward::move_sources(const Slice& traffic, Seconds elapsed) {
  std::map<std::pair<std::size_t, Seconds>, double> completed;  // By account and wait.
  double finished = 0;
  for (std::size_t i = 0; i < traffic.sources.size(); ++i) {
    if (present_->is_quiet(i)) continue;
    finished +=
        run_.ledger.sources()[i].jump({traffic.sources[i], traffic.length, present_->saturated()[i],
                                       elapsed, looks, [&](Seconds waited, double count) {
                                         completed[{account_of_[i], waited}] += count;
                                       }});
  }
  for (const auto& [group, count] : completed) {
    const auto& [account, waited] = group;
    const auto& observer = run_.ledger.accounts()[account].sources.front()->observer();
    const double scale = count / traffic.completed(account);
    for (const auto& [latency, sampled] : traffic.latencies[account])
      observer(waited, latency, sampled * scale);
  }
  return finished;
}

}  // namespace spillway::skip
