#pragma once

#include <map>
#include <vector>

#include "spillway/models/core/histogram.hpp"
#include "spillway/sim/skip/measurement.hpp"

namespace spillway {

/// Traffic in equal stretches of time, whose spread shows whether it is steady and how well it has
/// been measured: the method of batch means.
class Batches {
 public:
  /// The state at a boundary between batches.
  struct Mark {
    Seconds time;
    std::vector<Tally> tallies;
    Levels levels;
  };

  explicit Batches(Mark start) : marks_{std::move(start)} {}

  void record(std::size_t account, Seconds waited, Seconds served);
  void close(Mark end);
  /// Halves their number, which must be even.
  void merge_pairs();

  [[nodiscard]] std::size_t size() const { return closed_.size(); }
  [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }
  [[nodiscard]] Seconds length() const { return marks_.back().time - marks_.front().time; }

  /// The messages in flight at each boundary, and then the same for each queue.
  [[nodiscard]] std::vector<std::vector<double>> queue_lengths() const;
  [[nodiscard]] bool any_queue_drifts() const;
  /// How many of a source's messages finished in each batch.
  [[nodiscard]] std::vector<double> finished(std::size_t source) const;
  /// Whether the first batch was slower than all the others, as it is after a change.
  [[nodiscard]] bool began_unsettled() const;
  /// The time in service of all their messages.
  [[nodiscard]] LatencyHistogram service() const;

  /// The latency of all the messages of one of the ledger's accounts, and their number.
  [[nodiscard]] std::pair<LatencyHistogram, double> of_account(std::size_t account) const;

  [[nodiscard]] SamplingError error(const std::vector<SourceSample>& samples) const;

 private:
  struct Latencies {
    LatencyHistogram whole;
    LatencyHistogram served;  ///< Less the wait at the source.
    std::map<std::size_t, LatencyHistogram> by_account;
  };

  /// The widest margin of p99 among the spouts and streams that have a fair share of the messages.
  [[nodiscard]] double margin_of_each_tail() const;
  [[nodiscard]] Tally in_batch(std::size_t batch, std::size_t source) const;

  std::vector<Mark> marks_;
  std::vector<Latencies> closed_;
  Latencies open_;
  std::map<std::size_t, double> count_by_account_;
};

}  // namespace spillway
