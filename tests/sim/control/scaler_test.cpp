#include <gmock/gmock.h>

#include "cases.hpp"
#include "queue.hpp"
#include "support/run.hpp"

namespace spillway::testing {
namespace {

using ::testing::ElementsAre;

/// The executors of each rebalance's first bolt.
std::vector<int> sizes(const PrintedRun& result) {
  std::vector<int> counts;
  for (const Json& decision : result.decisions)
    counts.push_back(decision["inputs"]["executors"][0].get<int>());
  return counts;
}

PrintedRun scaled(const std::string& policy, std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), {"controllers.scaler.policy=" + policy, "duration=120s",
                                     "storm.max_spout_pending=50"});
  return run_yaml(overloaded_bolt, settings);
}

TEST(Scaler, Ds2ReachesTheSizeInOneStepAndPaysStormsPause) {
  // 250/s of 10 ms keep 2.5 executors busy, which at 70% each takes four.
  const PrintedRun result = scaled("ds2", {"controllers.scaler.utilization=70%"});
  EXPECT_THAT(sizes(result), ElementsAre(4));
  // Spouts pause for the message timeout of 8 s, and workers take 2 s to start.
  EXPECT_NEAR(result.summary["scaler"]["paused_s"], 10, 0.01);
  EXPECT_EQ(result.summary["stable"], true);
  EXPECT_EQ(result.summary["messages"]["lost"], 0);
}

TEST(Scaler, AThresholdDoublesUntilItIsEnough) {
  const std::vector<int> counts = sizes(scaled("threshold"));
  ASSERT_GE(counts.size(), 2);
  EXPECT_EQ(counts[0], 2);
  EXPECT_EQ(counts[1], 4);
}

TEST(Scaler, Ds2SizesABoltThatItsUpstreamStarves) {
  // `next` gets only 200/s at first, but would get 500/s of 5 ms: 2.5 executors' worth.
  const PrintedRun result =
      scaled("ds2", {"controllers.scaler.utilization=70%", "storm.bolts.work.selectivity=2",
                     "storm.bolts.next={inputs: [{from: work}], cost: 4.9ms}"});
  ASSERT_EQ(result.decisions.size(), 1);
  EXPECT_EQ(result.decisions[0]["inputs"]["executors"], Json::parse("[4, 4]"));
}

TEST(Scaler, NeverGivesMoreExecutorsThanTasks) {
  const PrintedRun result = scaled("ds2", {"storm.bolts.work.tasks=2"});
  EXPECT_THAT(sizes(result), ElementsAre(2));
  EXPECT_EQ(result.summary["verdict"], "not_held");
}

TEST(Scaler, LeavesAFittingTopologyAlone) {
  EXPECT_THAT(scaled("ds2", {"storm.spouts.feed.rate=70/s"}).decisions, ::testing::IsEmpty());
}

TEST(Scaler, LeavesAloneATopologyThatHoldsAChangingLoad) {
  const PrintedRun result = run_scenario(control_case("stepped-load"));
  EXPECT_THAT(result.decisions, ::testing::IsEmpty());
  EXPECT_EQ(result.summary["messages"]["lost"], 0);
  for (const char* policy : {"ds2", "threshold"}) {
    EXPECT_THAT(sizes(scaled(policy, {"storm.spouts.feed={rate: 95/s, arrivals: periodic}"})),
                ::testing::IsEmpty());
  }
}

TEST(Scaler, PausesAFullBufferOnlyOnceTheOverloadHasLostAsMuch) {
  // A pause of 10 s loses 1,500 messages, and the overload 50 a second.
  const auto lost = [](const std::string& length, const std::string& controllers) {
    return run_yaml(overloaded_bolt,
                    {"duration=200s", "storm.max_spout_pending=10", "controllers=" + controllers,
                     "storm.spouts.feed={buffer: 50, arrivals: periodic, rate: [{at: 0s, rate: "
                     "150/s}, {at: " +
                         length + ", rate: 50/s}]}"})
        .summary["messages"]["lost"]
        .get<double>();
  };
  EXPECT_EQ(lost("25s", "{scaler: {}}"), lost("25s", "null"));
  // It acts at the first decision after 30 s, which is at 40 s.
  EXPECT_NEAR(lost("190s", "{scaler: {}}"), 40 * 50 + 1500, 200);
}

TEST(Scaler, ShrinksAfterALongLullIfTheBuffersAndTheSloAllow) {
  const auto after_lull = [](const std::string& change) {
    return run_yaml(overloaded_bolt,
                    {"controllers.scaler={}", "duration=1100s", change,
                     "storm.bolts.work.parallelism=8", "storm.spouts.feed.rate=20/s"});
  };
  const PrintedRun result = after_lull("seed=1");
  EXPECT_THAT(sizes(result), ElementsAre(1));
  EXPECT_NEAR(result.decisions.at(0)["time_s"], 100 * 10, 1);
  // The buffer holds the pause at this load, but not at what eight executors could carry.
  EXPECT_THAT(sizes(after_lull("storm.spouts.feed.buffer=60s")), ::testing::IsEmpty());
  EXPECT_THAT(sizes(after_lull("slo.p99=1s")), ::testing::IsEmpty());
}

}  // namespace
}  // namespace spillway::testing
