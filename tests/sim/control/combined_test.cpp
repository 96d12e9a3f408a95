#include <gmock/gmock.h>

#include "cases.hpp"
#include "queue.hpp"
#include "support/run.hpp"

namespace spillway::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;

const std::string unprepared = "controllers.combined.prepare=false";

/// What `combined` itself decided, without the actions of DIsCO and Arion.
std::vector<std::string> remedies(const PrintedRun& result) {
  std::vector<std::string> actions;
  for (const Json& decision : result.decisions) {
    if (decision["controller"] == "combined" && decision["action"] != "diagnose")
      actions.push_back(decision["action"]);
  }
  return actions;
}

TEST(Combined, TakesExecutorsWhileTheyCostNoPause) {
  const PrintedRun prepared = run_yaml(overloaded_bolt, {"controllers.combined={}"});
  EXPECT_THAT(remedies(prepared), ElementsAre("prepare"));
  EXPECT_EQ(prepared.summary["scaler"]["paused_s"], 0);
  EXPECT_EQ(prepared.summary["score"]["late"], 0);

  const PrintedRun late = run_yaml(overloaded_bolt, {unprepared, "storm.max_spout_pending=50"});
  EXPECT_THAT(remedies(late), ElementsAre("rebalance"));
  EXPECT_NEAR(late.summary["scaler"]["paused_s"], 8 + 2, 0.01);
}

TEST(Combined, CuresALinkAndAStoreWithoutAPause) {
  // 50 pages a second need 227 Mbps, and 100 writes of 13 ms need two servers.
  const PrintedRun result = run_scenario(
      "rivals", {unprepared, "platform.groups.storm.nic=100Mbps", "controllers.shedder=null",
                 "storm.bolts.parse.selectivity=2", "duration=60s"});
  EXPECT_THAT(remedies(result), IsEmpty());
  EXPECT_NE(result.summary["disco"]["codec"], "none");
  EXPECT_GE(result.summary["arion"]["extra_servers"], 1);
  EXPECT_EQ(result.summary["messages"]["lost"], 0);
}

TEST(Combined, DoesNotPauseForABoltThatAFullLinkWouldStarveAnyway) {
  // The link carries 22 pages a second, and one executor 25.
  const std::vector<std::string> starved{
      "platform.groups.storm.nic=100Mbps", "storm.bolts.parse.cost=40ms", "duration=120s",
      "controllers.shedder=null", "controllers.disco.codecs=[none]"};
  std::vector<std::string> combined = starved;
  combined.push_back(unprepared);
  EXPECT_EQ(run_scenario("rivals", combined).summary["scaler"]["rebalances"], 0);
}

TEST(Combined, AddsAStormHostWhenTheCoresAreFullAndGivesItBack) {
  const PrintedRun result = run_scenario(
      control_case("elastic"),
      {"controllers.combined={}", "controllers.scaler={interval: 2s, shrink_after: 20s}",
       "storm.spouts.feed.rate=[{at: 0s, rate: 150/s}, {at: 30s, rate: 20/s}]", "duration=90s",
       "storm.spouts.feed.buffer=3000"});
  EXPECT_THAT(remedies(result), ElementsAre("rebalance", "rebalance"));
  EXPECT_EQ(result.summary["messages"]["lost"], 0);
  // One host, through the 30 s of load, the backlog and one or two lulls of 20 s.
  EXPECT_GT(result.summary["score"]["extra_hosts"], 45 / 90.0);
  EXPECT_LT(result.summary["score"]["extra_hosts"], 85 / 90.0);
}

TEST(Combined, AddsANodeOnlyOnceTheRingHasBeenFullForAsLongAsThatTakes) {
  // Each of the two nodes stores every row, at 100 a second.
  const auto run = [](const std::string& startup) {
    return run_scenario(control_case("elastic"),
                        {"controllers.combined={}", "storm.bolts.work.cost=1ms", "duration=60s",
                         "cassandra.consistency=ALL", "cassandra.startup_time=" + startup,
                         "cassandra.costs={extends: ideal, mutation_cpu: 10ms}"});
  };
  EXPECT_THAT(remedies(run("5s")), Contains("join"));
  EXPECT_THAT(remedies(run("5s")), Not(Contains("rebalance")));
  EXPECT_THAT(remedies(run("70s")), IsEmpty());
}

TEST(AdaptiveArion, GivesBackItsServerWhenNodesHaveJoined) {
  // A node stores 100 rows a second, so 260 need more than two nodes, and fit on four.
  for (const char* fidelity : {"fidelity=exact", "fidelity=auto"}) {
    const PrintedRun result = run_yaml(R"(
      version: 1
      duration: 200s
      platform:
        groups:
          client: {count: 1, cores: 4, nic: 1Gbps}
          ring: {count: 2, cores: 1, nic: 1Gbps}
          spare: {count: 2, cores: 1, nic: 1Gbps}
      streams:
        rows: {hosts: client, count: 4, rate: 65/s, size: 100B, keys: distinct}
      cassandra:
        hosts: ring
        replication_factor: 1
        startup_time: 1s
        costs: {extends: ideal, mutation_cpu: 10ms}
      controllers:
        arion: {policy: adaptive, spares: spare, release_after: 20s}
      events: [{at: 10s, hosts: ring, add: 2}]
    )",
                                       {fidelity});
    std::vector<std::string> actions;
    for (const Json& decision : result.decisions) actions.push_back(decision["action"]);
    EXPECT_EQ(std::ranges::count(actions, "resize"), 2) << fidelity;
    EXPECT_EQ(std::ranges::count(actions, "release"), std::ranges::count(actions, "wake"));
    EXPECT_THAT(actions, Contains("release"));
  }
}

}  // namespace
}  // namespace spillway::testing
