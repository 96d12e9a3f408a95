#pragma once

#include <algorithm>
#include <optional>
#include <string>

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
  void set_in_use(double count, Lane lane = Lane::traffic);
  /// Records work that would keep the whole resource busy for `time`.
  void add_busy(Seconds time, Lane lane);

  /// The time at full use that equals all use so far.
  [[nodiscard]] Seconds busy();

  // These four are for a host's cores. Overhead is use that falls as load rises.

  /// Idle threads now want so many more cores, or fewer, to poll for work.
  void add_polling(double cores);
  /// How many times longer work takes for the polls that find no idle core, once `more` threads
  /// have begun to run.
  [[nodiscard]] double polling_slowdown(int more) const {
    const double running = std::clamp(traffic_in_use_ + background_in_use_ + more, 1.0, capacity_);
    return 1 + std::max(0.0, polling_ + running - capacity_) / running;
  }
  /// Moves this much time, which one core has just spent, from busy() to overhead().
  void count_as_overhead(Seconds time);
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
  /// How many times longer a background job that starts now takes, for the traffic being skipped.
  [[nodiscard]] double background_slowdown() const;

  [[nodiscard]] const ResourceId& id() const { return id_; }
  [[nodiscard]] const std::string& name() const { return id_.name; }
  [[nodiscard]] ResourceKind kind() const { return id_.kind; }

 private:
  void catch_up();
  /// The cores, or the share of a disk or link, that so many background jobs get during a skip.
  [[nodiscard]] double left_for(double jobs) const;

  ResourceId id_;
  double capacity_;
  const Clock& traffic_;
  const Clock& background_;
  Counter& traffic_busy_;
  Counter* overhead_;
  double polling_ = 0;
  Seconds traffic_claimed_;
  std::optional<Load> skipped_;
  Seconds background_busy_;
  double traffic_in_use_ = 0;
  double background_in_use_ = 0;
  Seconds traffic_read_at_;
  Seconds background_read_at_;
};

}  // namespace spillway
