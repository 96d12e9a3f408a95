#include "spillway/sim/skip/fast_forward.hpp"

#include <algorithm>
#include <cmath>

namespace spillway {
namespace {

constexpr double batch_growth = 1.5;
constexpr std::size_t most_measurements = 256;
/// Enough for the flushes of a few nodes to fall due together.
constexpr double jumps_averaged = 16;
constexpr Seconds an_instant = microseconds(1);

}  // namespace

FastForward::FastForward(Engine& engine, Ledger& ledger, SkippableParts parts, Plan plan)
    : engine_(engine),
      ledger_(ledger),
      calendar_(engine.calendar()),
      parts_(std::move(parts)),
      plan_(std::move(plan)) {
  for (std::size_t account = 0; account < ledger.accounts().size(); ++account) {
    ledger.observe(account, [this, account](Seconds waited, Seconds served, double /*count*/) {
      if (window_) window_->record(account, waited, served);
    });
  }
  const auto review = [this] {
    if (note_regime()) step();
  };
  const auto disturb = [this] {
    catch_up();
    discard_measurements();
  };
  engine.slow_state().listen({.catch_up = [this] { catch_up(); },
                              // Later, since the model that calls may be in mid-step.
                              .review = [this, review] { next_review_.set(Seconds(), review); },
                              .disturb = disturb,
                              .stall = [this](Stall stall) { meet(std::move(stall)); }});
  for (const auto& stretch : plan_.exact_during) calendar_.at(stretch.first, disturb);
  start_over();
}

SamplingError FastForward::error() const {
  SamplingError error;
  error.add(error_by_time_, 1 / std::max(calendar_.now(), an_instant).value());
  return error;
}

void FastForward::step_at(Seconds time) {
  next_step_.set(time, [this] { step(); });
}

void FastForward::step() {
  catch_up();
  note_regime();
  const bool after_episode = stalls_.in_episode();
  if (after_episode) {
    if (const auto wait = stalls_.follow_episode()) return step_at(calendar_.now() + *wait);
  }
  if (try_to_skip()) return;
  if (skipping_with_ != nullptr || after_episode) return start_over();
  simulate_on();
}

bool FastForward::note_regime() {
  Regime regime = parts_.regime();
  if (regime == regime_) return false;
  regime_ = std::move(regime);
  regime_since_ = calendar_.now();
  if (window_) window_->enter(regime_);
  return true;
}

bool FastForward::forbidden() const {
  const Seconds now = calendar_.now();
  return parts_.unsettled() || std::ranges::any_of(plan_.exact_during, [&](const auto& stretch) {
           return stretch.first <= now && now < stretch.second;
         });
}

Seconds FastForward::next_change_of_rate() const {
  Seconds next = Seconds::infinite();
  for (const BufferedSource& source : ledger_.sources()) {
    if (source.arrivals())
      next = std::min(next, source.arrivals()->next_change_after(calendar_.now()));
  }
  return next;
}

/// Traffic's rhythm stands still in a skip. Stopping at this time makes all the time skipped a
/// whole number of cycles, so that the next event finds the rhythm where it would be.
Seconds FastForward::last_stop_in_step() const {
  const Seconds now = calendar_.now();
  Seconds next = Seconds::infinite();
  for (const Seconds event : plan_.events) {
    if (event > now) next = std::min(next, event);
  }
  if (plan_.cycle <= Seconds() || next >= plan_.end_of_run) return Seconds::infinite();
  return now - skipped_ + plan_.cycle * std::floor((skipped_ + next - now) / plan_.cycle + 1e-9);
}

void FastForward::discard_measurements() {
  start_over();
  stalls_.forget();
  measurements_.clear();
}

void FastForward::start_over() {
  end_skip();
  window_.reset();
  exact_since_ = calendar_.now();
  finished_before_ = ledger_.balance().tally.finished();
  step_at(exact_since_ + std::max(milliseconds(1), batch_length_ / 16));
}

void FastForward::simulate_on() {
  const Seconds now = calendar_.now();
  if (forbidden() || (window_ && window_->left_behind())) {
    stalls_.forgive();
    return start_over();
  }
  if (stalls_.recovering()) return start_over();
  if (!window_) {
    wait_for_first_batch();
  } else if (now >= window_->end_of_batch()) {
    close_batch();
    if (skipping_with_ != nullptr) return;
  }

  Seconds next = window_ ? window_->end_of_batch() : now + (now - exact_since_) / 8;
  // An interlude may be over at any moment.
  if (window_ && !measurements_.empty()) next = std::min(next, now + window_->batch_length() / 4);
  step_at(std::max(now + an_instant, std::min(next, next_change_of_rate())));
}

/// The first batch after a change is left out of the window. It only shows how long a batch takes.
void FastForward::wait_for_first_batch() {
  const Ledger::Balance balance = ledger_.balance();
  const auto finished = static_cast<double>(balance.tally.finished() - finished_before_);
  const double needed = std::max(plan_.batch_messages, static_cast<double>(balance.in_flight));
  if (finished < needed) return;
  batch_length_ = (calendar_.now() - exact_since_) * (needed / finished);
  open_window();
}

void FastForward::open_window() {
  const Seconds length = plan_.cycle > Seconds()
                             ? plan_.cycle * std::ceil(batch_length_ / plan_.cycle - 1e-9)
                             : batch_length_;
  // Batches that a cycle has stretched hold enough messages for half as many to do.
  const std::size_t least_batches = length > 2 * batch_length_ ? 5 : 10;
  window_.reset();
  stalls_.open_window();
  window_.emplace(engine_, ledger_, parts_,
                  Window::Plan{length, least_batches, plan_.end_of_run, plan_.p99_limits}, regime_);
}

void FastForward::close_batch() {
  Window::Outcome outcome = window_->close_batch();
  if (outcome.measurement && stalls_.close_window(*outcome.measurement)) {
    if (measurements_.size() == most_measurements) measurements_.pop_back();
    const Measurement& measured = measurements_.emplace_front(*std::move(outcome.measurement));
    if (const std::optional<Seconds> until = horizon(measured)) skip_with(measured, *until);
  } else if (!outcome.steady) {
    batch_length_ = batch_length_ * batch_growth;
    open_window();
  }
}

bool FastForward::try_to_skip() {
  if (measurements_.empty() || forbidden()) return false;
  const Levels levels = skipping_with_ == nullptr ? Levels::now(ledger_, parts_) : Levels();
  for (const Measurement& measured : measurements_) {
    const bool fits = skipping_with_ == nullptr
                          ? measured.matches(levels, ledger_) && !stalls_.interrupt(measured)
                          : measured.can_follow(*skipping_with_);
    if (const std::optional<Seconds> until = fits ? horizon(measured) : std::nullopt) {
      skip_with(measured, *until);
      return true;
    }
  }
  return false;
}

std::optional<Seconds> FastForward::horizon(const Measurement& measured) const {
  const Seconds now = calendar_.now();
  if (!measured.covers(regime_, now - regime_since_)) return std::nullopt;
  const Seconds in_step = last_stop_in_step();
  if (in_step < now + an_instant) return std::nullopt;
  Seconds until = std::min({next_change_of_rate(), in_step, plan_.end_of_run + an_instant});
  // The rate moves in a straight line until then, so its two ends say all.
  const auto holds_at = [&](Seconds end) {
    const Seconds span = std::min(measured.length / 10, until - now);
    return measured.covers(arrival_rates(ledger_, end - span, end));
  };
  if (!holds_at(std::min(until, now + measured.length / 10))) return std::nullopt;
  while (until - now > measured.length / 5 &&
         !(holds_at(until) && measured.covers(regime_, until - regime_since_))) {
    until = now + (until - now) / 2;
  }

  const std::vector<Rate> rates = arrival_rates(ledger_, now, until);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const Seconds left = ledger_.sources()[i].holds_for(measured.sources[i], rates[i]);
    if (left < 2 * an_instant) return std::nullopt;
    until = std::min(until, now + left);
  }
  return until;
}

void FastForward::skip_with(const Measurement& measured, Seconds until) {
  const Seconds now = calendar_.now();
  if (skipping_with_ == nullptr) {
    window_.reset();
    for (BufferedSource& source : ledger_.sources()) source.begin_skip();
    engine_.freeze_traffic();
    jumped_to_ = now;
    if (measured.stalls.empty()) stalls_.forgive();
    next_stall_.set(now, [this] { stop_for_stall(); });
  }
  if (std::exchange(skipping_with_, &measured) != &measured) {
    room_used_per_second_.clear();
    std::deque<Meter>& meters = engine_.meters();
    for (std::size_t i = 0; i < measured.loads.size(); ++i)
      meters[i].set_skipped(measured.loads[i]);
    unsampled_.insert(measured.unsampled.begin(), measured.unsampled.end());
  }

  // A first, short jump shows how fast room is used up.
  const std::vector<double> room = parts_.room();
  Seconds longest = room_used_per_second_.size() == room.size() ? Seconds::infinite() : Seconds();
  for (std::size_t i = 0; i < room_used_per_second_.size(); ++i) {
    if (room_used_per_second_[i] <= 0) continue;
    longest = std::min(longest, Seconds(room[i] / room_used_per_second_[i]));
  }
  // A jump past the end of some room delays what follows, such as a flush and the disk that it
  // fills. So only the mean of the latest jumps is bounded, and any one may be much shorter.
  earliest_landing_ =
      std::clamp(earliest_landing_, now - plan_.shortest_jump * jumps_averaged, now);
  const Seconds landing = std::max(now + std::max(longest, plan_.shortest_jump / jumps_averaged),
                                   earliest_landing_ + plan_.shortest_jump);
  if (landing < until) earliest_landing_ += plan_.shortest_jump;
  step_at(std::min(until, landing));
}

void FastForward::catch_up() {
  const Seconds elapsed = calendar_.now() - jumped_to_;
  if (skipping_with_ == nullptr || elapsed <= Seconds()) return;
  jumped_to_ = calendar_.now();
  const std::optional<Measurement> blended = stalls_.blend(*skipping_with_, elapsed);
  const Measurement& measured = blended ? *blended : *skipping_with_;

  double finished = 0;
  for (std::size_t i = 0; i < measured.sources.size(); ++i) {
    finished += static_cast<double>(ledger_.sources()[i].jump(measured.sources[i], elapsed));
  }
  const std::vector<double> room = parts_.room();
  std::deque<Counter>& counters = engine_.slow_state().counters();
  for (std::size_t i = 0; i < measured.counter_growth.size(); ++i) {
    counters[i].add(measured.counter_growth[i] * finished / measured.messages);
  }
  if (finished > 0) {
    // By the window's pace, as a short jump's own is noisy.
    const double time = measured.length.value() * finished / measured.messages;
    room_used_per_second_ = parts_.room();
    for (std::size_t i = 0; i < room.size(); ++i) {
      room_used_per_second_[i] = (room[i] - room_used_per_second_[i]) / time;
    }
  }
  skipped_ += elapsed;
  error_by_time_.add(measured.error, elapsed.value());
  // This may end the skip, and discard `measured` with it.
  landing_ = true;
  parts_.after_jump();
  landing_ = false;
}

void FastForward::end_skip() {
  if (std::exchange(skipping_with_, nullptr) == nullptr) return;
  for (Meter& meter : engine_.meters()) meter.set_skipped(std::nullopt);
  engine_.thaw_traffic();
  for (BufferedSource& source : ledger_.sources()) source.end_skip();
}

void FastForward::meet(Stall stall) {
  if (skipping_with_ != nullptr) {
    stalls_.queue(std::move(stall));
    if (stalls_.pass_over(*skipping_with_) || stalls_.crowded())
      next_stall_.set(Seconds(), [this] { stop_for_stall(); });
  } else if (landing_) {
    // It fell in a jump that has just ended the skip.
    stall.count();
  } else if (stalls_.simulate(stall, window_ ? window_->least_length() : Seconds())) {
    start_over();
  }
}

void FastForward::stop_for_stall() {
  catch_up();
  if (skipping_with_ == nullptr) return;
  const Measurement& calm = *skipping_with_;
  if (stalls_.crowded()) {
    discard_measurements();
    stalls_.give_up_on_calm();
  } else if (stalls_.pass_over(calm)) {
    start_over();
    stalls_.begin_episode(calm);
  }
}

}  // namespace spillway
