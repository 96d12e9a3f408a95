#include "spillway/sim/skip/batches.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <boost/math/statistics/linear_regression.hpp>

#include "spillway/models/core/estimate.hpp"

namespace spillway {
namespace {

/// Whether a queue's length follows a sloping line more than it scatters, and by enough to matter.
bool drifts(const std::vector<double>& lengths) {
  if (lengths.size() < 2) return false;
  std::vector<double> times(lengths.size());
  std::iota(times.begin(), times.end(), 0);
  const auto [intercept, slope, r_squared] =
      boost::math::statistics::simple_ordinary_least_squares_with_R_squared(times, lengths);
  return std::abs(slope) * times.back() > std::max(10.0, 0.02 * mean_of(lengths)) &&
         r_squared > 0.6;
}

double relative_margin(const std::vector<double>& values) {
  const Estimate estimate = estimate_mean(values);
  return estimate.mean == 0 ? 0 : estimate.margin / estimate.mean;
}

double or_zero(Seconds latency) {
  return std::isnan(latency.value()) ? 0 : latency.value();
}

}  // namespace

void Batches::record(std::size_t account, Seconds waited, Seconds served) {
  ++count_by_account_[account];
  open_.by_account[account].add(waited + served);
  open_.whole.add(waited + served);
  open_.served.add(served);
}

void Batches::close(Mark end) {
  marks_.push_back(std::move(end));
  closed_.push_back(std::exchange(open_, {}));
}

void Batches::merge_pairs() {
  const std::size_t pairs = size() / 2;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    Latencies& second = closed_[2 * pair + 1];
    second.whole.add(closed_[2 * pair].whole);
    second.served.add(closed_[2 * pair].served);
    for (const auto& [account, latency] : closed_[2 * pair].by_account)
      second.by_account[account].add(latency);
    closed_[pair] = std::move(second);
    marks_[pair + 1] = std::move(marks_[2 * pair + 2]);
  }
  closed_.resize(pairs);
  marks_.resize(pairs + 1);
}

Tally Batches::in_batch(std::size_t batch, std::size_t source) const {
  return marks_[batch + 1].tallies[source] - marks_[batch].tallies[source];
}

std::vector<std::vector<double>> Batches::queue_lengths() const {
  std::vector<std::vector<double>> all(1 + marks_.front().levels.queues.size());
  for (const Mark& mark : marks_) {
    all[0].push_back(mark.levels.in_flight);
    for (std::size_t i = 1; i < all.size(); ++i) all[i].push_back(mark.levels.queues[i - 1]);
  }
  return all;
}

bool Batches::any_queue_drifts() const {
  return std::ranges::any_of(queue_lengths(), drifts);
}

std::vector<double> Batches::finished(std::size_t source) const {
  std::vector<double> counts;
  for (std::size_t batch = 0; batch < size(); ++batch) {
    counts.push_back(static_cast<double>(in_batch(batch, source).finished()));
  }
  return counts;
}

bool Batches::began_unsettled() const {
  const auto slowness = [](const Latencies& batch) { return or_zero(batch.whole.quantile(0.99)); };
  return std::ranges::max_element(closed_, {}, slowness) == closed_.begin();
}

LatencyHistogram Batches::service() const {
  LatencyHistogram all;
  for (const Latencies& batch : closed_) all.add(batch.served);
  return all;
}

std::pair<LatencyHistogram, double> Batches::of_account(std::size_t account) const {
  LatencyHistogram all;
  for (const Latencies& batch : closed_) {
    const auto own = batch.by_account.find(account);
    if (own != batch.by_account.end()) all.add(own->second);
  }
  const auto count = count_by_account_.find(account);
  return {std::move(all), count == count_by_account_.end() ? 0 : count->second};
}

double Batches::margin_of_each_tail() const {
  constexpr double fair_share = 0.1;
  double all = 0;
  for (const auto& [account, count] : count_by_account_) all += count;
  double widest = 0;
  for (const auto& [account, count] : count_by_account_) {
    if (count <= fair_share * all) continue;
    std::vector<double> tails;
    for (const Latencies& batch : closed_) {
      const auto own = batch.by_account.find(account);
      tails.push_back(own == batch.by_account.end() ? 0 : or_zero(own->second.quantile(0.99)));
    }
    widest = std::max(widest, relative_margin(tails));
  }
  return widest;
}

SamplingError Batches::error(const std::vector<SourceSample>& samples) const {
  // Where a source keeps up, a skip counts its real arrivals, and there is no error to estimate.
  std::vector<double> paced(size());
  std::vector<double> failed(size());
  double finished = 0;
  for (std::size_t batch = 0; batch < size(); ++batch) {
    for (std::size_t source = 0; source < samples.size(); ++source) {
      const Tally tally = in_batch(batch, source);
      const bool saturated = samples[source].saturated();
      if (saturated) paced[batch] += static_cast<double>(tally.finished());
      failed[batch] += static_cast<double>(saturated ? tally.failed : tally.lost());
      finished += static_cast<double>(tally.finished());
    }
  }

  // The wait in a saturated source's backlog is worked out during the skip, and not sampled.
  const bool backlogged = std::ranges::any_of(samples, &SourceSample::saturated);
  std::vector<double> means;
  std::vector<double> medians;
  std::vector<double> tails;
  for (const Latencies& batch : closed_) {
    const LatencyHistogram& latency = backlogged ? batch.served : batch.whole;
    means.push_back(or_zero(latency.mean()));
    medians.push_back(or_zero(latency.quantile(0.50)));
    tails.push_back(or_zero(latency.quantile(0.99)));
  }
  return {.throughput = std::hypot(estimate_mean(paced).margin, estimate_mean(failed).margin) *
                        static_cast<double>(size()) / finished,
          .mean_latency = relative_margin(means),
          .p99 = std::max(relative_margin(tails), backlogged ? 0 : margin_of_each_tail()),
          .p50 = relative_margin(medians)};
}

}  // namespace spillway
