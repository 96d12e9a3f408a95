#include "spillway/models/core/histogram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>

namespace spillway {
namespace {

// A bin is a double's exponent and the first six bits of its fraction, so it needs no logarithm.
constexpr int bits_within_bin = 52 - 6;
constexpr auto bin_number(double latency) {
  return std::bit_cast<std::uint64_t>(latency) >> bits_within_bin;
}
constexpr double shortest_binned = 1e-7;
constexpr double longest_binned = 1e7;
constexpr auto first_bin = bin_number(shortest_binned);

/// The latency that lies so far through a bin.
Seconds within_bin(int bin, double fraction) {
  const auto edge = [](int of) {
    return std::bit_cast<double>((first_bin + of) << bits_within_bin);
  };
  return Seconds(std::lerp(edge(bin), edge(bin + 1), fraction));
}

}  // namespace

struct LatencyHistogram::Bins {
  std::array<double, bin_number(longest_binned) - first_bin + 1> counts{};
};

LatencyHistogram::LatencyHistogram() : bins_(std::make_unique<Bins>()) {}
LatencyHistogram::LatencyHistogram(LatencyHistogram&&) noexcept = default;
LatencyHistogram& LatencyHistogram::operator=(LatencyHistogram&&) noexcept = default;
LatencyHistogram::~LatencyHistogram() = default;

void LatencyHistogram::add(Seconds latency, double count) {
  if (count <= 0) return;
  const double binned = std::max(shortest_binned, std::min(latency.value(), longest_binned));
  bins_->counts[bin_number(binned) - first_bin] += count;
  count_ += count;
  sum_ += latency * count;
  least_ = std::min(least_, latency);
  most_ = std::max(most_, latency);
}

void LatencyHistogram::add(const LatencyHistogram& other) {
  std::ranges::transform(bins_->counts, other.bins_->counts, bins_->counts.begin(), std::plus());
  count_ += other.count_;
  sum_ += other.sum_;
  least_ = std::min(least_, other.least_);
  most_ = std::max(most_, other.most_);
}

void LatencyHistogram::clear() {
  if (count_ > 0) *this = {};
}

Seconds LatencyHistogram::quantile(double fraction) const {
  if (count_ == 0) return Seconds(std::nan(""));
  double to_go = fraction * count_;
  int bin = 0;
  for (const double count : bins_->counts) {
    if (count > 0 && to_go <= count)
      return std::clamp(within_bin(bin, to_go / count), least_, most_);
    to_go -= count;
    ++bin;
  }
  return most_;
}

std::vector<LatencyHistogram::Share> LatencyHistogram::shares() const {
  std::vector<Share> shares;
  Seconds binned_mean;
  int bin = 0;
  for (const double count : bins_->counts) {
    if (count > 0) {
      shares.push_back({within_bin(bin, 0.5), count});
      binned_mean += shares.back().latency * count / count_;
    }
    ++bin;
  }
  for (Share& share : shares) share.latency = share.latency * (mean() / binned_mean);
  return shares;
}

}  // namespace spillway
