#pragma once

#include <map>
#include <optional>
#include <vector>

#include "spillway/sim/skip/batches.hpp"

namespace spillway {

/// A stretch of exact simulation that goes on until it has measured steady traffic well enough.
class Window {
 public:
  struct Plan {
    Seconds batch_length;
    std::size_t least_batches = 0;
    Seconds end_of_run;
    std::span<const Seconds> p99_limits;
  };

  /// Opens it now.
  Window(Engine& engine, Ledger& ledger, const SkippableParts& parts, Plan plan, Regime regime);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  void record(std::size_t account, Seconds waited, Seconds served) {
    batches_.record(account, waited, served);
  }
  void enter(const Regime& regime);

  [[nodiscard]] Seconds batch_length() const { return plan_.batch_length; }
  [[nodiscard]] Seconds end_of_batch() const;
  /// Its length, if it ends as soon as it can.
  [[nodiscard]] Seconds least_length() const;
  /// Whether the load has moved too far since it opened.
  [[nodiscard]] bool left_behind();

  struct Outcome {
    /// False if traffic has not been steady, so that going on would not help.
    bool steady = true;
    std::optional<Measurement> measurement;
  };
  [[nodiscard]] Outcome close_batch();

 private:
  [[nodiscard]] Batches::Mark mark() const;
  [[nodiscard]] Measurement measure();
  [[nodiscard]] bool is_steady(const Measurement& measured) const;
  [[nodiscard]] bool is_long_enough(const Measurement& measured) const;
  [[nodiscard]] bool is_precise(const SamplingError& error) const;
  [[nodiscard]] std::vector<std::string> unsampled(const Measurement& measured) const;

  Engine& engine_;
  Ledger& ledger_;
  const SkippableParts& parts_;
  Plan plan_;
  Batches batches_;

  std::vector<double> counters_before_;
  std::vector<Meter::Totals> meters_before_;
  std::vector<Skippable::RarePath> paths_before_;
  std::vector<Rate> first_rates_;
  double rate_spread_ = 0;  ///< The largest share by which a rate has differed from its first.

  Regime regime_;
  Seconds regime_since_;
  Seconds last_change_of_regime_;
  std::map<Regime, Seconds> time_in_;
  int changes_of_regime_ = 0;
};

}  // namespace spillway
