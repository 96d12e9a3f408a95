#include "spillway/models/storm/partitions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spillway::storm {
namespace {

/// Keys past this rank are so many and so light that they spread evenly.
constexpr std::uint64_t most_keys_hashed = 100'000;

/// The sum of 1 / rank^exponent over the ranks after `from`, up to `to`, as an integral.
double weight_of_ranks(double from, double to, double exponent) {
  const double power = 1 - exponent;
  if (std::abs(power) < 1e-9) return std::log((to + 0.5) / (from + 0.5));
  return (std::pow(to + 0.5, power) - std::pow(from + 0.5, power)) / power;
}

std::vector<double> partition_weights(const KeyDistribution& keys, int partitions) {
  std::vector<double> weights(partitions, 1.0);
  if (keys.shape == KeyDistribution::Shape::distinct) return weights;

  const double exponent = keys.shape == KeyDistribution::Shape::zipf ? keys.exponent : 0;
  const std::uint64_t hashed = std::min(keys.count, most_keys_hashed);
  const double rest =
      weight_of_ranks(static_cast<double>(hashed), static_cast<double>(keys.count), exponent);
  std::ranges::fill(weights, rest / partitions);
  for (std::uint64_t rank = 1; rank <= hashed; ++rank) {
    weights[scramble(rank) % weights.size()] += std::pow(static_cast<double>(rank), -exponent);
  }
  return weights;
}

}  // namespace

double share_of_hottest_key(const KeyDistribution& keys) {
  if (keys.shape == KeyDistribution::Shape::distinct) return 0;
  const double exponent = keys.shape == KeyDistribution::Shape::zipf ? keys.exponent : 0;
  // The integral is poor for the first few ranks.
  const auto count = static_cast<double>(keys.count);
  const double head = std::min(count, 100.0);
  double sum = weight_of_ranks(head, count, exponent);
  for (int rank = 1; rank <= head; ++rank) sum += std::pow(rank, -exponent);
  return 1 / sum;
}

std::vector<double> shares_of_topic(const KeyDistribution& keys, int partitions, int tasks) {
  const std::vector<double> weights = partition_weights(keys, partitions);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<double> shares(std::min(partitions, tasks));
  for (std::size_t partition = 0; partition < weights.size(); ++partition) {
    shares[partition % shares.size()] += weights[partition] / total;
  }
  return shares;
}

}  // namespace spillway::storm
