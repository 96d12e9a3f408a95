#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "spillway/sim/engine/resource.hpp"
#include "spillway/sim/engine/slow_state.hpp"

namespace spillway {

/// Measures how much of one resource is in use, to find the bottleneck.
class Meter {
 public:
  Meter(ResourceId id, double capacity, const Clock& traffic, const Clock& background,
        Counter& traffic_busy, Counter* overhead);

  /// From now on `count` of its cores, threads or slots are in use. A thread that waits for room
  /// downstream is not in use: it is not what limits the flow.
  void set_in_use(double count) { change(traffic_, count); }
  void set_in_use(double count, Lane lane);
  /// Records work that would keep the whole resource busy for `time`.
  void add_busy(Seconds time, Lane lane);
  /// Whatever `total` grows by is traffic's time at full use.
  void follow(const Seconds& total) { followed_ = &total; }

  /// The time at full use that equals all use so far.
  [[nodiscard]] Seconds busy();

  // These four are for a host's cores. Overhead is use that falls as load rises.

  /// Idle threads now want so many more cores, or fewer, to poll for work.
  void add_polling(double cores) {
    // Rounding must not leave a little behind when the last thread stops.
    change(polling_, polling_.now + cores > 1e-9 ? polling_.now + cores : 0);
  }
  /// How many times longer work takes for the polls that find no idle core, once `more` threads
  /// have begun to run. A thread that wakes runs ahead of a busy one, so polls get all they want.
  [[nodiscard]] double polling_slowdown(int more) const {
    if (unclaimed_ >= 1) return 1;
    const double running = std::clamp(traffic_.now + background_in_use_ + more, 1.0, capacity_);
    const double excess = polling_.now + running - capacity_;
    return 1 / std::clamp(1 - excess / running, least_left_by_polls, 1.0);
  }
  /// Moves this much time, which one core has just spent, from busy() to overhead().
  void count_as_overhead(Seconds time) { moved_to_overhead_ += time; }
  [[nodiscard]] Seconds overhead();

  /// What traffic alone has done so far.
  struct Totals {
    Seconds busy;
    Seconds claimed;  ///< Summed over the threads or jobs that were served or waiting.
  };
  /// The same as means over a stretch of time.
  struct Load {
    double utilization = 0;
    double claims = 0;
  };
  [[nodiscard]] Totals traffic_totals();
  [[nodiscard]] Load traffic_load_since(const Totals& before, Seconds length);

  /// While a skip lasts, traffic is taken to load the resource so.
  void set_skipped(std::optional<Load> load);
  /// Whether a skip is under way, and its traffic leaves over half of the resource idle.
  [[nodiscard]] bool mostly_idle_in_skip() const { return skipped_ && skipped_->utilization < 0.5; }
  /// The share of it that skipped traffic takes. Zero outside a skip.
  [[nodiscard]] double skipped_use() const { return skipped_ ? skipped_->utilization : 0; }
  /// How many times longer a background job that starts now takes, for the traffic being skipped.
  [[nodiscard]] double background_slowdown() const;

  [[nodiscard]] const ResourceId& id() const { return id_; }
  [[nodiscard]] const std::string& name() const { return id_.name; }
  [[nodiscard]] ResourceKind kind() const { return id_.kind; }

 private:
  /// Assumed: beyond this, pollers wait for each other, and poll less often.
  static constexpr double least_left_by_polls = 0.25;

  /// A number of threads, and its integral since the meter last caught up.
  struct Level {
    double now = 0;
    Seconds correction;  ///< What that has beyond `now` times the whole time.
  };

  /// While all that want the resource have it, each level is summed on its own, and that is cheap.
  void change(Level& level, double to) {
    const double fall = level.now - to;
    if (std::min(unclaimed_, unclaimed_ + fall) < 0) catch_up();
    level.correction += (traffic_clock_.now() - traffic_read_at_) * fall;
    level.now = to;
    unclaimed_ += fall;
  }
  void catch_up();
  /// The cores, or the share of a disk or link, that so many background jobs get during a skip.
  [[nodiscard]] double left_for(double jobs) const;

  // What each change needs comes first, to share a line of the cache.
  const Clock& traffic_clock_;
  Seconds traffic_read_at_;
  double unclaimed_;  ///< The capacity less all three levels.
  Level traffic_;
  Level polling_;
  Seconds moved_to_overhead_;

  double background_in_use_ = 0;
  double capacity_;
  const Clock& background_clock_;
  Seconds background_read_at_;
  const Seconds* followed_ = nullptr;
  Seconds followed_to_;
  Counter& traffic_busy_;
  Counter* overhead_;
  Seconds traffic_claimed_;
  Seconds background_busy_;
  std::optional<Load> skipped_;
  ResourceId id_;
};

}  // namespace spillway
