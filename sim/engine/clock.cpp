#include "spillway/sim/engine/clock.hpp"

#include <utility>

namespace spillway {
namespace {

void repeat(Clock& clock, Seconds start, Seconds period, double count, Callback callback) {
  if (!callback) return;
  // Multiplying, not adding, keeps rounding errors from building up.
  clock.at(start + period * count, [=, &clock, callback = std::move(callback)]() mutable {
    callback();
    repeat(clock, start, period, count + 1, std::move(callback));
  });
}

}  // namespace

void Clock::every(Seconds period, Callback callback) {
  SPILLWAY_CHECK(period > Seconds(), "a period is longer than zero");
  repeat(*this, now_, period, 1, std::move(callback));
}

void Clock::cancel(Alarm& pending) {
  alarms_.remove(pending);
}

Timer& Timer::operator=(Timer&& other) noexcept {
  const Timer replaced(std::move(*this));
  clock_ = other.clock_;
  bell_ = std::move(other.bell_);
  return *this;
}

[[gnu::flatten]] void Timer::set(Seconds time, Callback&& callback) {
  cancel();
  if (time == Seconds::infinite()) return;
  if (!bell_) bell_ = std::make_unique<Bell>();
  bell_->callback = std::move(callback);
  clock_->set(*bell_, time);
}

[[gnu::noinline]] void Timer::withdraw() {
  clock_->cancel(*bell_);
  bell_->abandon();
}

}  // namespace spillway
