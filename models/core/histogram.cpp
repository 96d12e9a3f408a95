#include "spillway/models/core/histogram.hpp"

#include <algorithm>
#include <cmath>

#include <boost/histogram/axis/regular.hpp>
#include <boost/histogram/make_histogram.hpp>

namespace spillway {
namespace {

namespace histogram = boost::histogram;

constexpr double shortest = 1e-7;
constexpr double longest = 1e7;
constexpr int bin_count = 3240;

auto new_bins() {
  using Axis =
      histogram::axis::regular<double, histogram::axis::transform::log, histogram::axis::null_type,
                               histogram::axis::option::none_t>;
  return histogram::make_histogram_with(std::vector<double>(), Axis(bin_count, shortest, longest));
}

}  // namespace

struct LatencyHistogram::Bins {
  decltype(new_bins()) counts = new_bins();

  /// The latency at a position that counts in bins.
  [[nodiscard]] Seconds at(double position) const { return Seconds(counts.axis().value(position)); }
};

LatencyHistogram::LatencyHistogram() : bins_(std::make_unique<Bins>()) {}
LatencyHistogram::LatencyHistogram(LatencyHistogram&&) noexcept = default;
LatencyHistogram& LatencyHistogram::operator=(LatencyHistogram&&) noexcept = default;
LatencyHistogram::~LatencyHistogram() = default;

void LatencyHistogram::add(Seconds latency, double count) {
  if (count <= 0) return;
  bins_->counts(std::clamp(latency.value(), shortest * 1.001, longest / 1.001),
                histogram::weight(count));
  count_ += count;
  sum_ += latency * count;
  least_ = std::min(least_, latency);
  most_ = std::max(most_, latency);
}

void LatencyHistogram::add(const LatencyHistogram& other) {
  bins_->counts += other.bins_->counts;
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
      return std::clamp(bins_->at(bin + to_go / count), least_, most_);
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
      shares.push_back({bins_->at(bin + 0.5), count});
      binned_mean += shares.back().latency * count / count_;
    }
    ++bin;
  }
  for (Share& share : shares) share.latency = share.latency * (mean() / binned_mean);
  return shares;
}

}  // namespace spillway
