#include "spillway/models/core/trend.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include "spillway/models/core/random.hpp"

namespace spillway {
namespace {

/// Each step has a variance of one.
std::vector<double> random_walk(RandomStream& random, int steps, double drift) {
  std::vector<double> levels{0};
  for (int step = 0; step < steps; ++step)
    levels.push_back(levels.back() + drift + std::sqrt(12) * (random.fraction() - 0.5));
  return levels;
}

/// An M/M/1 queue's length, at every hundredth of so many arrivals and chances to depart.
std::vector<double> queue_lengths(RandomStream& random, double load, int events) {
  std::vector<double> levels;
  double length = 0;
  for (int event = 0; event <= events; ++event) {
    if (event % (events / 100) == 0) levels.push_back(length);
    length = std::max(length + (random.fraction() < load / (1 + load) ? 1 : -1), 0.0);
  }
  return levels;
}

TEST(Trend, AWalkWithoutDriftPassesForOneAtTheErrorRate) {
  // 4 of 10,000 are expected, up or down. Poisson's law puts over 12 at 3 in 10,000.
  RandomStream random(1, "walks");
  for (const int steps : {8, 64}) {
    int wrong = 0;
    for (int walk = 0; walk < 10'000; ++walk)
      wrong += trend_of(random_walk(random, steps, 0)).drifts() ? 1 : 0;
    EXPECT_LE(wrong, 12) << steps;
  }
}

TEST(Trend, ADriftIsFoundInTheLengthThatItAsksFor) {
  // Over 400 steps the rise is 40 and its standard error 20, which Student's t multiplies by 4.6.
  RandomStream random(2, "walks");
  const Trend early = trend_of(random_walk(random, 400, 0.1));
  EXPECT_FALSE(early.drifts());
  EXPECT_NEAR(early.margin, 4.6 * 20, 35);
  // At that length the margin equals the drift, and at four times that length it is half.
  const auto steps = static_cast<int>(4 * 400 * early.times_longer(40));
  EXPECT_TRUE(trend_of(random_walk(random, steps, 0.1)).growing());
  EXPECT_TRUE(trend_of(random_walk(random, steps, -0.1)).bounded());
}

TEST(Trend, AQueueGrowsOnlyAboveItsCapacity) {
  // At a load of 1.1, one event in 21 adds to the queue for good.
  constexpr int events = 100'000;
  RandomStream random(3, "queues");
  for (int run = 0; run < 10; ++run) {
    const Trend over = trend_of(queue_lengths(random, 1.1, events));
    EXPECT_TRUE(over.growing());
    EXPECT_NEAR(over.rise, events / 21.0, over.margin);
    const Trend under = trend_of(queue_lengths(random, 0.9, events));
    EXPECT_FALSE(under.drifts());
    EXPECT_TRUE(under.bounded(0.005 * events));
    EXPECT_FALSE(trend_of(queue_lengths(random, 1, events)).bounded(0.005 * events));
  }
}

TEST(Trend, AStraightLineHasNoMargin) {
  std::vector<double> line(101);
  std::iota(line.begin(), line.end(), 7);
  EXPECT_NEAR(trend_of(line).rise, 100, 1e-9);
  EXPECT_TRUE(trend_of(line).growing(99));
  EXPECT_FALSE(trend_of(line).drifts(101));
  EXPECT_FALSE(trend_of(std::vector<double>(20, 3)).drifts());
}

TEST(Trend, TwoLevelsTellOnlyWithAVarianceFromTheory) {
  const std::vector<double> levels{0, 100};
  EXPECT_FALSE(trend_of(levels).drifts());
  EXPECT_TRUE(trend_of(levels, 10 * 10).growing());
  EXPECT_FALSE(trend_of(levels, 50 * 50).drifts());
  EXPECT_FALSE(trend_of({}).drifts());
  // From a table of the normal distribution.
  EXPECT_NEAR(chance_margin(100), 35.4, 0.05);
}

}  // namespace
}  // namespace spillway
