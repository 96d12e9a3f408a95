#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fixtures.hpp"
#include "spillway/models/arion/packing.hpp"
#include "spillway/models/core/random.hpp"

namespace spillway::arion {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

/// A client carries 10,000/s, a row 40,000/s and a store 50,000/s.
Settings round_numbers(int idle_servers = 4) {
  const Store store{.model = {.limits = Limits{.stream = {microseconds(100)},
                                               .partition = {microseconds(25)},
                                               .ring = {microseconds(20)}}}};
  return {.home = store, .spare = store, .idle_servers = idle_servers};
}

std::vector<Item> alike(const std::vector<double>& shares) {
  std::vector<Item> items;
  for (const double share : shares) items.push_back({share, share});
  return items;
}

/// The fullest store's share.
double peak(const std::vector<Item>& items, const std::vector<int>& servers) {
  std::vector<double> load(items.size() + 1);
  for (std::size_t i = 0; i < items.size(); ++i) {
    load.at(servers[i]) += servers[i] == 0 ? items[i].home_share : items[i].spare_share;
  }
  return std::ranges::max(load);
}

int fewest_by_trying_everything(const std::vector<Item>& items) {
  for (int used = 0;; ++used) {
    std::vector<int> servers(items.size());
    for (std::size_t digit = 0; digit < servers.size();) {
      if (peak(items, servers) <= 1) return used;
      for (digit = 0; digit < servers.size() && ++servers[digit] > used; ++digit)
        servers[digit] = 0;
    }
  }
}

TEST(Packing, BeatsFirstFitDecreasing) {
  // First fit puts the two 0.4s together and needs three stores; 0.4 + 0.3 + 0.3 twice needs two.
  const Packing packing = pack(alike({0.4, 0.4, 0.3, 0.3, 0.3, 0.3}), 1, 5);
  EXPECT_EQ(packing.used, 1);
  EXPECT_EQ(packing.lower_bound, 1);
}

TEST(Packing, MatchesExhaustiveSearchOnSmallCases) {
  RandomStream random(1, "packing");
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<Item> items(6);
    for (Item& item : items) {
      item.spare_share = 0.05 + 0.6 * random.fraction();
      item.home_share = item.spare_share * (1 + 0.5 * random.fraction());
      item.server = static_cast<int>(random.below(4));
    }
    const Packing packing = pack(items, 1, 6);
    EXPECT_EQ(packing.used, fewest_by_trying_everything(items));
    EXPECT_EQ(packing.lower_bound, packing.used);
    EXPECT_LE(peak(items, packing.servers), 1 + 1e-9);
  }
}

TEST(Packing, ReportsTheGapWhenALargeCaseIsNotProved) {
  // Only two of these share a store, so 50 need 25, though by volume 18 would do.
  std::vector<double> shares(50);
  for (int i = 0; i < 50; ++i) shares[i] = 0.34 + i * 1e-4;
  const Packing packing = pack(alike(shares), 1, 30);
  EXPECT_EQ(packing.used, 24);
  EXPECT_EQ(packing.lower_bound, 17);
}

TEST(Packing, SpreadsWhatCannotFit) {
  const std::vector<Item> items = alike({0.6, 0.6, 0.6, 0.6});
  const Packing packing = pack(items, 1, 1);
  EXPECT_FALSE(packing.fits);
  EXPECT_DOUBLE_EQ(peak(items, packing.servers), 1.2);
}

TEST(Packing, LeavesAServerThatIsDown) {
  std::vector<Item> items = alike({0.6, 0.6});
  items[1].server = 1;
  EXPECT_THAT(pack(items, 1, 2, {1}).servers, ElementsAre(0, 2));
  const Packing none_left = pack(items, 1, 1, {1});
  EXPECT_FALSE(none_left.fits);
  EXPECT_THAT(none_left.servers, Each(0));
}

TEST(AdaptivePolicy, ChoosesTheSplitCountAndLeavesTheRestAlone) {
  Bench bench(adaptive_policy(round_numbers()), {30'000, 9000});
  EXPECT_THAT(bench.routes, ElementsAre(Route{0, 4}, Route{0, 1}));
}

TEST(AdaptivePolicy, MeasuresARateThatIsNotDeclared) {
  const auto policy = adaptive_policy(round_numbers());
  control::Orders orders;
  for (const std::uint64_t second : {1, 2}) {
    orders = policy->step({.measured_at = seconds(static_cast<double>(second)),
                           .streams = {{.name = "a",
                                        .rate = Rate(NAN),
                                        .size = Bytes(100),
                                        .last_due = 30'000 * second,
                                        .last_stored = 30'000 * second}}});
  }
  ASSERT_EQ(orders.routes.size(), 1);
  EXPECT_EQ(orders.routes[0].route, Bench(adaptive_policy(round_numbers()), {30'000}).routes[0]);
}

TEST(AdaptivePolicy, SaysWhenTheRowIsTheLimit) {
  Bench bench(adaptive_policy(round_numbers()), {45'000});
  bench.run(30, 1, 0.11);
  EXPECT_THAT(bench.routes, ElementsAre(Route{0, 5}));
  EXPECT_EQ(bench.count("overloaded"), 1);
}

TEST(AdaptivePolicy, RedirectsOnlyWhatTheRingCannotHold) {
  Bench bench(adaptive_policy(round_numbers()), std::vector<double>(7, 8000));
  EXPECT_EQ(bench.count("redirect"), 2);
  EXPECT_EQ(bench.count("wake"), 1);
  EXPECT_EQ(bench.count("split"), 0);
}

TEST(AdaptivePolicy, MergesAndReleasesOnceLoadHasStayedLow) {
  Bench bench(adaptive_policy(round_numbers()), {30'000, 30'000});
  bench.run(10);
  bench.set_rates({5000, 5000});
  bench.run(59);
  EXPECT_EQ(bench.count("merge") + bench.count("release"), 0);
  bench.run(61);
  EXPECT_THAT(bench.routes, Each(Route{0, 1}));
  EXPECT_EQ(bench.count("release"), 1);
}

TEST(AdaptivePolicy, DoesNotFlapOnALoadThatHoversAtTheThreshold) {
  Bench bench(adaptive_policy(round_numbers()), std::vector<double>(6, 8000));
  for (int turn = 0; turn < 20; ++turn) {
    bench.set_rates(std::vector<double>(6, turn % 2 == 0 ? 7500 : 8000));  // 90% and 96%
    bench.run(200);
  }
  EXPECT_EQ(bench.count("wake"), 1);
  EXPECT_EQ(bench.count("release"), 0);
}

TEST(AdaptivePolicy, LearnsToHoldOnThroughRecurringBursts) {
  Bench bench(adaptive_policy(round_numbers()), std::vector<double>(7, 1000));
  for (int burst = 0; burst < 30; ++burst) {
    bench.set_rates(std::vector<double>(7, 8000));
    bench.run(20);
    bench.set_rates(std::vector<double>(7, 1000));
    bench.run(200);
  }
  EXPECT_LE(bench.count("wake"), 3);
}

TEST(AdaptivePolicy, SeesHolesAndRelievesAStoreThatIsSlowerThanTrained) {
  Bench bench(adaptive_policy(round_numbers()), std::vector<double>(4, 8000));
  bench.run(3, 1, 0.25);
  EXPECT_GT(bench.count("detect"), 0);
  EXPECT_EQ(bench.count("wake"), 1);
  // The home ring delivered 24,000/s, and 90% of that holds two streams.
  EXPECT_EQ(std::ranges::count(bench.routes, 0, &Route::server), 2);
}

TEST(AdaptivePolicy, SplitsAClientThatIsSlowerThanTrained) {
  Bench bench(adaptive_policy(round_numbers()), {8000});
  bench.run(3, 0.4);  // 3,200/s a client, so 8,000/s needs three.
  EXPECT_THAT(bench.routes, ElementsAre(Route{0, 3}));
}

TEST(AdaptivePolicy, StartsAServerOnlyWhenTheDeadlineCannotAbsorbTheExcess) {
  const auto wakes = [](double rate) {
    Settings settings = round_numbers();
    settings.deadline = seconds(2);
    settings.startup = seconds(5);
    return Bench(adaptive_policy(settings), std::vector<double>(8, rate)).count("wake");
  };
  // While a server starts, an excess of 12% queues for 0.6 s, and one of 36% for 1.8 s.
  EXPECT_EQ(wakes(7000), 0);
  EXPECT_EQ(wakes(8500), 1);
}

TEST(AdaptivePolicy, FollowsNodesThatLeave) {
  const auto redirects = [](int coordinators) {
    Settings settings = round_numbers();
    settings.coordinators = coordinators;
    const auto policy = adaptive_policy(settings);
    control::Observation seen{.hosts = std::vector<control::HostReading>(6, {.cassandra = true})};
    for (const char* name : {"a", "b", "c", "d"})
      seen.streams.push_back({.name = name, .rate = Rate(9000), .size = Bytes(100)});
    EXPECT_THAT(policy->step(seen).routes, ::testing::IsEmpty());
    seen.hosts.resize(3);
    return policy->step(seen).routes.size();
  };
  // Half the nodes carry 25,000/s, which is two of the streams, unless one coordinator is the
  // limit.
  EXPECT_EQ(redirects(0), 2);
  EXPECT_EQ(redirects(1), 0);
}

TEST(AdaptivePolicy, IgnoresOneBadSecond) {
  Bench bench(adaptive_policy(round_numbers()), {8000});
  bench.run(5);
  bench.run(1, 0.5, 0.1);
  bench.run(1, 1.5);
  bench.run(5);
  EXPECT_THAT(bench.routes, ElementsAre(Route{0, 1}));
}

}  // namespace
}  // namespace spillway::arion
