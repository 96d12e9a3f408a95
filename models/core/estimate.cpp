#include "spillway/models/core/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>

#include "spillway/models/core/check.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway {
double mean_of(std::span<const double> values) {
  return values.empty() ? no_value : boost::math::statistics::mean(values.begin(), values.end());
}

Estimate estimate_mean(std::span<const double> values) {
  if (values.size() < 2)
    return {values.size(), mean_of(values), std::numeric_limits<double>::infinity()};
  const auto count = static_cast<double>(values.size());
  const auto [mean, variance] = boost::math::statistics::mean_and_sample_variance(values);
  const double t = quantile(boost::math::students_t(count - 1), 0.975);
  return {values.size(), mean, t * std::sqrt(variance / count)};
}

Estimate paired_difference(std::span<const double> values, std::span<const double> baseline) {
  SPILLWAY_CHECK(values.size() == baseline.size(), "each value has a baseline to pair with");
  std::vector<double> differences(values.size());
  std::ranges::transform(values, baseline, differences.begin(), std::minus());
  return estimate_mean(differences);
}

double median(std::span<const double> values) {
  if (values.empty()) return no_value;
  std::vector<double> copy(values.begin(), values.end());
  return boost::math::statistics::median(copy);
}

}  // namespace spillway
