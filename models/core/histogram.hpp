#pragma once

#include <memory>
#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// Latencies from 100 ns to months, in bins 1% wide. Its size does not grow with use.
class LatencyHistogram {
 public:
  struct Share {
    Seconds latency;
    double count = 0;
  };

  LatencyHistogram();
  LatencyHistogram(LatencyHistogram&&) noexcept;
  LatencyHistogram& operator=(LatencyHistogram&&) noexcept;
  ~LatencyHistogram();

  void add(Seconds latency, double count = 1);
  void add(const LatencyHistogram& other);
  void clear();

  /// These are NaN while it is empty. The mean is exact, not taken from the bins.
  [[nodiscard]] Seconds mean() const { return sum_ / count_; }
  [[nodiscard]] Seconds quantile(double fraction) const;
  /// The bins that are not empty, with the same mean as the whole.
  [[nodiscard]] std::vector<Share> shares() const;

 private:
  struct Bins;
  std::unique_ptr<Bins> bins_;
  double count_ = 0;
  Seconds sum_;
  Seconds least_ = Seconds::infinite();
  Seconds most_;
};

}  // namespace spillway
