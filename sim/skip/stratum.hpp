#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "spillway/models/core/estimate.hpp"
#include "spillway/sim/skip/sampling_error.hpp"
#include "spillway/sim/skip/slice.hpp"

namespace spillway::skip {

/// The sample of all the time that is spent in like conditions, however often they come and go.
///
/// Slices are gathered into batches of equal length. The first batch is warm-up, and only sets that
/// length. The spread of the others shows whether traffic is steady and how well it is known: the
/// method of batch means. Once the sample is complete, each further batch is an audit of it.
class Stratum {
 public:
  enum class Outcome { undecided, unsteady, audit_passed, audit_failed };

  /// For the regime and the rates of `state`. Pauses up to `longest_pause` are part of its traffic.
  Stratum(const Run& run, const TrafficState& state, Seconds longest_pause = {});
  /// For pauses like this one, which has interrupted `base`. It needs no batches, since each of its
  /// slices begins and ends with the queues as they usually are.
  Stratum(const Stratum& base, const Pause& pause);

  /// `end` is how the slice left traffic.
  [[nodiscard]] Outcome add(const Slice& slice, const TrafficState& end);
  void add_pause(const Slice& slice);
  /// Takes the queues in the middle of a slice as usual ones.
  void observe(const TrafficState& state);
  /// Keeps account of the queues over a slice that it does not take.
  void leave_out(const Slice& slice) { open_.add({.queue_growth = slice.queue_growth}); }

  [[nodiscard]] bool complete() const { return error_.has_value(); }
  [[nodiscard]] const Slice& total() const { return total_; }
  [[nodiscard]] const SamplingError& error() const { return *error_; }
  /// Zero during warm-up.
  [[nodiscard]] Seconds batch_length() const { return batch_length_; }
  [[nodiscard]] Seconds next_slice_length() const;

  [[nodiscard]] bool of_pauses() const { return !pause_kind_.empty(); }
  [[nodiscard]] bool covers(const TrafficState& state) const {
    return !of_pauses() && state.regime == usual_.regime && covers(state.rates);
  }
  [[nodiscard]] bool covers(const std::vector<Rate>& rates, double bands = 1) const;
  [[nodiscard]] bool covers(const Pause& pause, const Stratum& base) const;
  [[nodiscard]] bool includes(const Pause& pause) const { return pause.expected <= longest_pause_; }
  /// Whether queues are as they were in the sample, so that what came between has left no trace.
  [[nodiscard]] bool matches(const TrafficState& state) const;

  /// The sources that always had a message ready, so that the cluster set their pace.
  [[nodiscard]] const std::vector<bool>& saturated() const { return saturated_; }
  /// Whether a source's messages are too few to sample. A skip then stops for each of them.
  [[nodiscard]] bool is_quiet(std::size_t source) const {
    return !saturated_[source] && is_quiet(usual_.rates[source]);
  }
  /// Such messages are all simulated, so none may be in a sample's counters as well.
  [[nodiscard]] bool has_quiet_messages(const Slice& slice) const;

  /// Of a stratum of pauses: the time that it has yet to take up in a jump.
  Seconds weight;

 private:
  struct Batch {
    Slice traffic;
    std::vector<double> queues;  ///< At its end.
  };
  /// Places in a list of figures, which goes on with the p99 of each account.
  enum Figure : std::size_t { throughput, mean_latency, p50, p99, first_account };

  [[nodiscard]] bool is_quiet(Rate rate) const;
  [[nodiscard]] double busiest() const;
  [[nodiscard]] std::vector<double> figures_of(const Slice& slice) const;
  void end_warm_up(const TrafficState& end);
  [[nodiscard]] Outcome close_batch(const TrafficState& end);
  void double_batches(bool sound);
  [[nodiscard]] Outcome audit();

  [[nodiscard]] bool queues_drift() const;
  [[nodiscard]] bool queues_balance() const;
  [[nodiscard]] bool is_long_enough(const TrafficState& end) const;
  [[nodiscard]] bool has_room() const;
  [[nodiscard]] bool has_rare_paths() const;
  void complete_if_precise();

  const Run& run_;
  /// Its regime and mean rates, and the most that it has seen of each queue and wait.
  TrafficState usual_;
  double least_in_flight_ = 0;
  std::vector<bool> saturated_;
  std::string_view pause_kind_;
  Seconds longest_pause_;
  std::size_t pause_slices_ = 0;

  Seconds batch_length_;
  Slice open_;
  std::vector<Batch> batches_;
  Slice total_;  ///< Of the closed batches.
  double rate_band_;
  std::vector<Estimate> figures_;
  std::optional<SamplingError> error_;
};

}  // namespace spillway::skip
