#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>

#include "spillway/sim/engine/alarm_queue.hpp"
#include "spillway/sim/engine/lifetime.hpp"

namespace spillway {

/// A run has two lanes, which differ only when `fidelity: auto` skips ahead.
enum class Lane : std::uint8_t {
  /// Messages and all that serves them. A skip freezes this lane, clock included.
  traffic,
  /// Flushes, hints, faults, controllers. It is always simulated, and its clock is the run's time.
  background
};

/// One lane's time and timers. Timers due at the same time fire in the order they were set. To
/// cancel one, set it through a Timer, or guard its callback with a Lifetime.
class Clock {
 public:
  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] std::uint64_t events() const { return alarms_.taken(); }

  /// A time in the past means now, and an infinite one never.
  template <class Step>
  void at(Seconds time, Step step) {
    if (time != Seconds::infinite()) set(*new Once<Step>(std::move(step)), time);
  }
  template <class Step>
  void after(Seconds delay, Step step) {
    at(now_ + delay, std::move(step));
  }
  /// Calls back after each `period`, until the callback is cancelled.
  void every(Seconds period, Callback callback);

  /// For the engine's own kinds of alarm. It must not be pending.
  void set(Alarm& alarm, Seconds time) {
    SPILLWAY_CHECK(!std::isnan(time.value()), "a timer's time is a number");
    alarms_.add(alarm, later_of(time, now_));
  }
  void cancel(Alarm& pending);

 private:
  friend class Scheduler;

  template <class Step>
  struct Once final : Alarm, Pooled {
    explicit Once(Step&& then) : step(std::move(then)) {}
    void ring() override { std::unique_ptr<Once>(this)->step(); }
    void abandon() override { delete this; }

    Step step;
  };

  Seconds now_;
  AlarmQueue alarms_;
};

/// A timer that can be cancelled or set anew. Destroying it cancels it, even from its own callback.
class Timer {
 public:
  explicit Timer(Clock& clock) : clock_(&clock) {}
  Timer(Timer&& other) noexcept = default;
  Timer& operator=(Timer&& other) noexcept;
  ~Timer() { cancel(); }

  /// Replaces whatever was pending. A time in the past means now, and an infinite one never.
  void set(Seconds time, Callback&& callback);
  void set_after(Seconds delay, Callback&& callback) {
    set(clock_->now() + delay, std::move(callback));
  }
  /// Destroys the callback at once, if one is pending.
  void cancel() {
    if (pending()) withdraw();
  }

  /// False from the moment that its callback is called.
  [[nodiscard]] bool pending() const { return bell_ && bell_->pending(); }
  /// Infinite unless it is pending.
  [[nodiscard]] Seconds due() const { return pending() ? bell_->due() : Seconds::infinite(); }

 private:
  struct Bell final : Alarm, Pooled {
    // Calling or destroying the callback may destroy the timer, so it is moved out first.
    void ring() override { Callback(std::move(callback))(); }
    void abandon() override { const Callback dropped = std::move(callback); }

    Callback callback;
  };

  void withdraw();

  Clock* clock_;
  std::unique_ptr<Bell> bell_;  ///< Made when it is first set, and then used again.
};

}  // namespace spillway
