#pragma once

#include "spillway/analysis/runner/grid.hpp"
#include "spillway/analysis/runner/measures.hpp"
#include "spillway/sim/run/summary.hpp"

// plan.json. result.cpp says what each field means.

namespace spillway::plan {

/// By the month.
struct Bill {
  double hosts = 0;
  double disks = 0;
  double traffic = 0;

  [[nodiscard]] double total() const { return hosts + disks + traffic; }
};

struct Choice {
  SettingValues settings;
  double cost_per_hour = 0;  ///< NaN if it is not a valid scenario.
};

struct FreeChange {
  std::string key;
  std::string from;
  std::string to;
};

struct HostGroup {
  std::string name;
  int count = 0;
  std::string type;
  int cores = 0;
  Bytes memory;
  Bytes disk;
  double cost_per_hour = 0;  ///< Of all its hosts.
  std::optional<double> cpu_use;
  std::optional<double> disk_use;
  std::optional<double> space_use;
};

/// A candidate that passes, with all that it takes to buy it.
struct Purchase : Choice {
  std::vector<HostGroup> hardware;
  std::vector<FreeChange> free_changes;
  std::optional<Bill> bill;
};

struct Winner : Purchase {
  std::optional<double> confidence;
  double headroom = 0;
  bool headroom_by_short_runs = false;
  Estimate p99;
  Estimate loss_fraction;
  std::size_t confirming_seeds = 0;
  ResourceUse bottleneck;
  std::optional<double> days_until_disks_fill;
  std::optional<Seconds> recovers_in;
  std::string scenario;
};

/// The answer with the scenario's own values, beside one that has `plan.confidence`.
struct Cheapest : Purchase {
  double load = 1;
  double confidence = 0;
  std::optional<std::string> separating_input;
};

struct Today {
  std::vector<HostGroup> hardware;
  double cost_per_hour = 0;
  std::optional<Bill> bill;
};

struct Rejection : Choice {
  std::string reason;
  Seconds p99;
  bool simulated = false;
};

struct TradeOff : Choice {
  Seconds p99;
  bool short_run = false;
  bool meets_slo = false;
};

struct CurvePoint {
  double load = 0;
  Seconds p99;
  bool passes = false;
};

/// What gives way as the load rises.
struct Break {
  std::string what;
  double load = 0;
  bool simulated = false;
  std::optional<double> month;
};

/// The answer for one load.
struct Level {
  double load = 1;
  Rate peak{no_value};
  std::size_t candidates = 0;
  std::size_t simulated = 0;
  std::optional<Winner> best;
  std::optional<Cheapest> cheapest;
  std::vector<Rejection> rejected;
  std::vector<Rejection> too_close;
  std::vector<TradeOff> trade_off;
  std::string limit;
  std::string advice;
  std::optional<Choice> nearest;
  std::optional<double> month;
  std::vector<CurvePoint> curve;
  std::vector<Break> breaks;
};

struct Objective {
  std::optional<Seconds> p99;
  double loss_fraction = 0;
  std::optional<Seconds> lag;
  std::optional<double> disk_fraction;
  Seconds horizon;
};

struct PlanResult {
  std::string name;
  Objective slo;
  std::vector<std::string> survive;
  Seconds recovery;
  std::optional<double> confidence;
  std::optional<double> headroom_needed;
  std::optional<Today> today;
  std::vector<Level> levels;  ///< At least one.
  double highest_load = 0;    ///< 0 if the plan chooses; NaN if no load passes.
  std::vector<std::string> assumed_costs;
  Named<ModelError> model_errors;
  std::vector<std::string> warnings;
  StudyProvenance provenance;
  std::string currency;
  std::vector<std::string> price_basis;
  std::optional<double> growth;

  /// By the hour. Zero if today's hosts lack a price that those of `other` have.
  [[nodiscard]] double cost_today_beside(const Purchase& other) const;
  [[nodiscard]] bool chooses() const { return highest_load == 0; }
};

void declare(Fields& fields, PlanResult& plan);

}  // namespace spillway::plan
