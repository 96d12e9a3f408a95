#include "spillway/models/core/trend.hpp"

#include <algorithm>
#include <vector>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include "spillway/models/core/estimate.hpp"

namespace spillway {
namespace {

/// There are from this many to twice as many. Schmeiser (1982) shows that 10 to 30 are best.
constexpr std::size_t enough_batches = 16;

}  // namespace

Trend trend_of(std::span<const double> levels, double assumed_variance) {
  if (levels.size() < 2) return {};
  // The last batch ends with the last level.
  const std::size_t size = std::max<std::size_t>(levels.size() / enough_batches, 1);
  std::vector<double> changes;
  for (std::size_t i = levels.size() % size + size; i < levels.size(); i += size) {
    changes.push_back(mean_of(levels.subspan(i, size)) - mean_of(levels.subspan(i - size, size)));
  }
  const auto count = static_cast<double>(changes.size());
  const auto in_batch = static_cast<double>(size);
  const double in_span = static_cast<double>(levels.size() - 1) / in_batch;
  Trend trend{.rise = mean_of(changes) * in_span};

  // Averaging hides up to a third of a random walk's variance (Working, 1960).
  const double hidden = 3 * in_batch * in_batch / (2 * in_batch * in_batch + 1);
  const double spread = count < 2 ? 0 : boost::math::statistics::sample_variance(changes) * hidden;
  const double wanted = enough_batches - 1;
  const double missing = assumed_variance > 0 ? std::max(wanted - count, 0.0) : 0;
  if (count + missing < 2) return trend;
  const boost::math::students_t chance(count + missing - 1);
  trend.margin =
      quantile(chance, 1 - trend_error_rate) *
      std::sqrt(spread * in_span * in_span / count + assumed_variance * missing / wanted);
  return trend;
}

double chance_margin(double variance) {
  return quantile(boost::math::normal(), 1 - trend_error_rate) * std::sqrt(variance);
}

}  // namespace spillway
