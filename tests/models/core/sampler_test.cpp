#include "spillway/models/core/sampler.hpp"

#include <cmath>

#include <gtest/gtest.h>

#include "spillway/models/core/histogram.hpp"

namespace spillway {
namespace {

LatencyHistogram draws_of(const TimeDistribution& distribution) {
  const Sampler sampler(distribution);
  RandomStream random(1, "draws");
  LatencyHistogram drawn;
  for (int i = 0; i < 2'000'000; ++i) drawn.add(sampler.draw(random));
  return drawn;
}

TEST(Sampler, ALognormalHasItsMeanAndItsQuantiles) {
  for (const double cv : {0.1, 1.0, 3.0}) {
    const LatencyHistogram drawn = draws_of({TimeDistribution::Shape::lognormal, seconds(2), cv});
    const double sigma = std::sqrt(std::log(1 + cv * cv));
    const double median = 2 / std::sqrt(1 + cv * cv);
    EXPECT_NEAR(drawn.mean().value(), 2, 0.005 * cv) << cv;
    // The normal distribution's quantiles, from its table.
    for (const auto& [fraction, z] : {std::pair{0.5, 0.0}, {0.95, 1.6449}, {0.999, 3.0902}})
      EXPECT_NEAR(drawn.quantile(fraction).value() / (median * std::exp(z * sigma)), 1, 0.02) << cv;
  }
}

TEST(Sampler, AnExponentialHasItsMeanAndItsTail) {
  const LatencyHistogram drawn = draws_of({TimeDistribution::Shape::exponential, seconds(2)});
  EXPECT_NEAR(drawn.mean().value(), 2, 0.005);
  EXPECT_NEAR(drawn.quantile(0.999).value(), 2 * std::log(1000), 0.15);
}

}  // namespace
}  // namespace spillway
