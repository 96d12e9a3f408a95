#include "spillway/sim/workload/buffered_source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spillway {
namespace {

/// An arrival this close counts as due: the two clocks agree only to within rounding.
constexpr Seconds clock_slack{1e-9};

std::uint64_t capacity_of(const Load& load) {
  if (const auto* count = std::get_if<std::uint64_t>(&load.buffer)) return *count;
  constexpr double unlimited = 1e18;
  const Seconds time = std::get<Seconds>(load.buffer);
  const double count = time == Seconds::infinite() ? unlimited : load.rate->peak() * time;
  return static_cast<std::uint64_t>(std::clamp(std::ceil(count), 1.0, unlimited));
}

}  // namespace

BufferedSource::BufferedSource(Engine& engine, const std::string& name, Load load, int index,
                               int count, Observer observer, Slowest& slowest)
    : name_(name),
      traffic_(engine.traffic_clock()),
      calendar_(engine.calendar()),
      slow_state_(engine.slow_state()),
      load_(std::move(load)),
      contents_(engine.random(name + "/contents").branch(index)),
      observer_(std::move(observer)),
      slowest_(slowest),
      traced_(engine.tracing()) {
  if (load_.kafka) {
    // Tasks commit in turn, so a crash at a round time is on average half a period after a commit.
    offsets_.emplace(*load_.kafka, calendar_, load_.kafka->commit_period * (index + 0.5) / count);
  }
  if (!load_.rate) return;
  next_arrival_.emplace(load_, engine.random(name + "/arrivals"), index, count);
  oldest_waiting_ = next_arrival_;
  capacity_ = capacity_of(load_);
}

void BufferedSource::bring_one_within(Seconds from, Seconds to) {
  if (!next_arrival_) return;
  next_arrival_->bring_one_within(from, to);
  oldest_waiting_ = next_arrival_;
}

void BufferedSource::attach(Consumer consumer) {
  consumer_ = std::move(consumer);
  traffic_.after({}, [this] {
    if (std::exchange(consumer_idle_, false)) consumer_.wake();
  });
}

std::optional<Message> BufferedSource::take() {
  std::optional<Message> message = next_message();
  if (offsets_ && message) offsets_->read(*message);
  return message;
}

std::optional<Message> BufferedSource::next_message() {
  if (offsets_ && offsets_->rereading()) {
    if (std::optional<Message> duplicate = take_duplicate()) return duplicate;
  }
  if (!replays_.empty()) {
    Message message = replays_.front();
    replays_.pop_front();
    if (Offsets::is_duplicate(message)) --duplicate_replays_;
    message.journey.mark(Phase::queues, traffic_.now(), {&name_}, "attempt that was replayed");
    return message;
  }

  if (shedding_ && holds_back()) return std::nullopt;

  if (!next_arrival_) {
    if (waits_for_commit(UINT64_MAX)) return std::nullopt;
    return message_for(tally_.offered++, {});
  }
  admit_arrivals();
  if (backlog_.size() == 0 || skipping_) {
    ++tally_.found_empty;
    if (!std::exchange(consumer_idle_, true)) wake_when_ready();
    return std::nullopt;
  }
  if (waits_for_commit(backlog_.size())) return std::nullopt;
  const std::uint64_t id = backlog_.front();
  const Seconds waited = wait_of_oldest(calendar_.now());
  longest_lag_ = std::max(longest_lag_, waited);
  backlog_.pop(1);
  return message_for(id, waited);
}

std::optional<Message> BufferedSource::take_duplicate() {
  admit_arrivals();
  const std::optional<Message> duplicate = offsets_->take_duplicate();
  if (!duplicate) return std::nullopt;
  ++tally_.replayed;
  return message_for(duplicate->id, {});
}

bool BufferedSource::waits_for_commit(std::uint64_t waiting) {
  if (!offsets_ || offsets_->may_read(waiting)) return false;
  consumer_idle_ = true;
  wake_after(offsets_->next_commit() - calendar_.now() + clock_slack);
  return true;
}

std::uint64_t BufferedSource::pass_over(std::uint64_t most) {
  return offsets_ ? offsets_->pass_over(replays_.empty() ? nullptr : &replays_.front(), most) : 0;
}

Message BufferedSource::message_for(std::uint64_t id, Seconds waited) const {
  RandomStream contents = contents_.branch(id);
  const std::uint64_t sample = contents();
  return {id, load_.keys ? load_.keys->draw(contents) : contents(), sample,
          Journey(waited, traffic_.now(), traced_)};
}

bool BufferedSource::finish(const Message& message) {
  if (!offsets_) return true;
  offsets_->ack(message);
  if (Offsets::is_duplicate(message)) offsets_->settle();
  return !Offsets::is_duplicate(message);
}

void BufferedSource::complete(const Message& message) {
  if (!finish(message)) return;
  ++tally_.completed;
  stop_holding();
  Seconds latency;
  for (std::size_t phase = 0; phase < phase_count; ++phase) {
    const Seconds spent = message.journey.spent(static_cast<Phase>(phase));
    tally_.time_in[phase] += spent;
    latency += spent;
  }
  const Seconds waited = message.journey.spent(Phase::source_backlog);
  slowest_.note(name_, message, latency);
  observer_(waited, latency - waited, 1);
}

void BufferedSource::lose(const Message& message) {
  if (offsets_ && offsets_->brings_back(message)) return replay(message);
  if (finish(message)) ++tally_.failed;
  stop_holding();
}

void BufferedSource::replay(const Message& message) {
  ++tally_.replayed;
  replays_.push_back(message);
  if (Offsets::is_duplicate(message)) ++duplicate_replays_;
  if (consumer_idle_ && replays_.size() == 1) wake_when_ready();
}

std::uint64_t BufferedSource::next_id() {
  const std::uint64_t offered = tally().offered;
  return backlog_.size() > 0 ? backlog_.front() : offered;
}

const Tally& BufferedSource::tally() {
  if (skipping_) slow_state_.catch_up();
  admit_arrivals();
  if (shedding_) drop_overdue();
  return tally_;
}

std::uint64_t BufferedSource::in_flight() const {
  const std::uint64_t duplicates = offsets_ ? offsets_->unsettled() - duplicate_replays_ : 0;
  return consumer_.unfinished ? consumer_.unfinished() - duplicates : 0;
}

Seconds BufferedSource::lag() {
  if (skipping_) slow_state_.catch_up();
  admit_arrivals();
  return backlog_.size() > 0 ? wait_of_oldest(calendar_.now()) : Seconds();
}

Seconds BufferedSource::take_longest_lag() {
  const Seconds present = lag();
  return std::max(present, std::exchange(longest_lag_, {}));
}

std::uint64_t BufferedSource::count_arrivals() {
  next_arrival_->advance_past(calendar_.now() + clock_slack);
  return next_arrival_->id() - std::exchange(tally_.offered, next_arrival_->id());
}

void BufferedSource::admit_arrivals() {
  if (!next_arrival_ || skipping_) return;
  if (backlog_.size() == 0) {
    if (calendar_.now() + clock_slack < next_arrival_->due()) return;
    oldest_waiting_ = next_arrival_;
  }
  const std::uint64_t first = tally_.offered;
  const std::uint64_t arrived = count_arrivals();
  const std::uint64_t admitted = std::min(arrived, capacity_ - backlog_.size());
  backlog_.push(first, admitted, admitted);
  tally_.overflowed += arrived - admitted;
  expire(calendar_.now());
  most_waiting_ = std::max(most_waiting_, backlog_.size());
}

void BufferedSource::expire(Seconds time, std::uint64_t spared) {
  if (!load_.kafka || backlog_.size() <= spared) return;
  const Seconds retention = load_.kafka->retention;
  if (time <= retention || wait_of_oldest(time) <= retention) return;
  oldest_waiting_->advance_past(time - retention);
  const std::uint64_t expired =
      std::min(backlog_.count_before(oldest_waiting_->id()), backlog_.size() - spared);
  backlog_.pop(expired);
  tally_.overflowed += expired;
  longest_lag_ = retention;
  offsets_->expire();
}

void BufferedSource::wake_when_ready() {
  const bool ready = backlog_.size() > 0 || !replays_.empty() || !next_arrival_;
  wake_after(ready ? Seconds() : next_arrival_->due() - calendar_.now());
}

void BufferedSource::wake_after(Seconds delay) {
  wake_up_.set(traffic_.now() + delay, [this] {
    if (std::exchange(consumer_idle_, false)) consumer_.wake();
  });
}

Seconds BufferedSource::wait_of_oldest(Seconds until) {
  oldest_waiting_->advance_to(backlog_.front());
  return std::max(until - oldest_waiting_->due(), Seconds());
}

}  // namespace spillway
