#include "spillway/models/arion/capacity.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fixtures.hpp"
#include "spillway/models/arion/training.hpp"

namespace spillway::arion {
namespace {

/// Four nodes that each carry 10,000/s, and nothing else that limits.
Store four_nodes(int replication_factor, std::vector<Placement> placements) {
  return {.model = {.limits = Limits(),
                    .hosts = HostLimits{.replica = {microseconds(100)}, .nodes = 4}},
          .replication_factor = replication_factor,
          .placements = std::move(placements)};
}

TEST(Capacity, RowsThatShareANodeAddUp) {
  const auto demands = demands_at({6000, 6000});
  EXPECT_NEAR(use_of(four_nodes(1, {{"", {"a"}}, {"", {"b"}}}), demands).ring, 0.6, 1e-9);
  EXPECT_NEAR(use_of(four_nodes(1, {{"", {"a"}}, {"", {"a"}}}), demands).ring, 1.2, 1e-9);
}

TEST(Capacity, AnIdleReplicaAnswersForABusyOneUnlessThatOneCoordinates) {
  Store ring = four_nodes(2, {{"", {"a", "b"}}, {"", {"a", "c"}}});
  const auto demands = demands_at({6000, 6000});
  EXPECT_NEAR(use_of(ring, demands).ring, 0.6, 1e-9);
  std::swap(ring.model.hosts->replica, ring.model.hosts->coordinator);
  EXPECT_NEAR(use_of(ring, demands).ring, 1.2, 1e-9);
}

TEST(Capacity, RowsOfUnknownPlaceSpreadEvenlyButOneRowStaysWhole) {
  const Store ring = four_nodes(2, {});
  EXPECT_NEAR(use_of(ring, demands_at({3000, 3000, 3000, 3000})).ring, 1.2 * 2 / 4, 1e-9);
  std::vector<Demand> one = demands_at({12'000});
  EXPECT_NEAR(use_of(ring, one).ring, 1.2, 1e-9);
  one[0].one_row = false;
  EXPECT_NEAR(use_of(ring, one).ring, 0.6, 1e-9);
}

TEST(Capacity, AClientHostAlsoCarriesItsStreamsToOtherStores) {
  const Store ring{
      .model = {.limits = Limits(), .hosts = HostLimits{.client = {microseconds(100)}}},
      .placements = {{"x"}, {"x"}, {"y"}}};
  const Utilization first = uses_of(ring, demands_at({6000, 5000, 9000}), indices(1)).front();
  EXPECT_NEAR(first.host, 1.1, 1e-9);
  EXPECT_EQ(first.readable_highest(), "110% of a client host's");
}

TEST(Capacity, TwoLimitsThatAreNearlyFullOverloadTogether) {
  Store ring = four_nodes(1, {{"", {"a"}}});
  ring.model.limits->partition = {microseconds(100)};
  EXPECT_NEAR(use_of(ring, demands_at({9500})).highest(), 0.95 * std::pow(2, 1.0 / 8), 1e-9);
}

TEST(Capacity, AdaptiveRelievesACrowdedNodeOfARingThatIsHalfIdle) {
  const auto routes_for = [](const std::string& second_node) {
    Store spare = four_nodes(1, {});
    spare.model.hosts->nodes = 1;
    const Store home = four_nodes(1, {{"", {"a"}}, {"", {second_node}}, {"", {"c"}}});
    return Bench(adaptive_policy({.home = home, .spare = spare, .idle_servers = 2}),
                 {6000, 5000, 2000})
        .routes;
  };
  EXPECT_THAT(routes_for("b"), ::testing::Each(Route()));
  const std::vector<Route> crowded = routes_for("a");
  EXPECT_EQ(crowded[0].server + crowded[1].server, 1);
}

TEST(Capacity, TrainingTellsAClientHostFromANode) {
  // Stream i runs on host i mod 2, and its row is on node i mod 5. The tighter limit sets the rate.
  const ServiceTime host{microseconds(1), SecondsPerByte(8e-9)};
  const ServiceTime node{microseconds(10)};
  const auto run_of = [&](int streams, Bytes size) {
    const Seconds each = std::max(host.of(size, 1) * std::ceil(streams / 2.0),
                                  node.of(size, 1) * std::ceil(streams / 5.0));
    Measurement run{.streams = streams, .size = size, .rate = 1 / each};
    for (int i = 0; i < streams; ++i) {
      run.placements.push_back({std::to_string(i % 2), {std::to_string(i % 5)}});
    }
    return run;
  };
  std::vector<Measurement> runs;
  for (const int streams : {1, 2, 3, 4, 8, 10, 20}) {
    for (const double size : {1, 100, 300, 500, 1000}) runs.push_back(run_of(streams, Bytes(size)));
  }
  const auto [limits, hosts] = fit_with_hosts(runs, 2, 5);
  for (const Measurement& unseen : {run_of(6, Bytes(50)), run_of(7, Bytes(1500))}) {
    EXPECT_NEAR(highest_rate(limits, unseen, hosts) / unseen.rate, 1, 0.05) << unseen.streams;
  }
  EXPECT_LT(misfit(runs, limits, hosts), misfit(runs, fit_limits(runs, 0.8)) / 2);
}

TEST(Capacity, TrainingFollowsARingThatIsSlowestWithTwoReplicas) {
  const std::array time_with{microseconds(4), microseconds(12), microseconds(10)};
  std::vector<Measurement> runs;
  for (const int streams : {1, 2, 4, 8}) {
    for (const int replicas : {1, 2, 3})
      runs.push_back({streams, Bytes(100), replicas, 1, 1 / (time_with[replicas - 1] * streams)});
  }
  const auto [limits, hosts] = fit_with_hosts(runs, 2, 3);
  EXPECT_LT(misfit(runs, limits, hosts), 0.02);
}

}  // namespace
}  // namespace spillway::arion
