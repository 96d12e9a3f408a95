#include "spillway/models/core/sampler.hpp"

#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <boost/math/distributions/normal.hpp>

namespace spillway {

Sampler::Sampler(const TimeDistribution& distribution) : distribution_(distribution) {
  if (distribution.shape == TimeDistribution::Shape::constant) return;
  static std::map<std::pair<TimeDistribution::Shape, double>, std::vector<double>> tables;
  std::vector<double>& table = tables[{distribution.shape, distribution.cv}];
  while (table.size() < cells)
    table.push_back(quantile(distribution, static_cast<double>(table.size()) / cells));
  quantiles_ = table;
}

double Sampler::quantile(const TimeDistribution& distribution, double fraction) {
  if (distribution.shape == TimeDistribution::Shape::exponential) return -std::log1p(-fraction);
  if (fraction == 0) return 0;
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double normal =
      boost::math::quantile(boost::math::normal_distribution<double, InDoubles>(), fraction);
  const double variance = std::log1p(distribution.cv * distribution.cv);
  return std::exp(normal * std::sqrt(variance) - variance / 2);
}

}  // namespace spillway
