#include <gmock/gmock.h>

#include "spillway/analysis/plan/dominance.hpp"
#include "spillway/analysis/plan/headroom.hpp"
#include "support/paths.hpp"

namespace spillway::plan {
namespace {

Question asking(const std::string& file, const Settings& settings) {
  return Question(StudyScenario(testing::source_folder() / "tests/analysis/plan" / file, settings));
}

/// 100,000 messages in 100 s, with a p99 of 1 s and a loss of 0.1%.
GiveUp stop_for_a_thousand_a_second() {
  const Question asked = asking("pipeline.yaml", {"duration=100s", "warmup=0s", "slo.p99=1s"});
  return early_stop(asked.scenario(0, 100).scenario);
}

TEST(EarlyStop, WaitsUntilTheWholeRunCannotMakeUpForIt) {
  const GiveUp stop = stop_for_a_thousand_a_second();
  EXPECT_FALSE(stop(seconds(18), {.offered = 18'000, .lost = 100}));
  // Of those pending, 2,000 came in the last 2 s, and 1,000 of the run's messages may be late.
  EXPECT_FALSE(stop(seconds(20), {.offered = 20'000, .lost = 100, .pending = 3000}));
  EXPECT_TRUE(stop(seconds(22), {.offered = 22'000, .lost = 100, .pending = 3500}));
  EXPECT_TRUE(stop_for_a_thousand_a_second()(seconds(20), {.offered = 20'000, .lost = 300}));
}

TEST(EarlyStop, CutsAnOverloadedRunShortAndNamesTheCause) {
  // At twice the capacity, 5,000 of the first 10,000 messages are waiting.
  const Question asked =
      asking("stable-at-103-percent.yaml", {"storm.spouts.in.rate=200/s", "duration=1000s"});
  const auto [outcome, run] =
      Trials(asked, 1, {}).screen({{0}}, 1, Length::full, Extension::tenfold)[0];
  EXPECT_LT(run.result.duration, seconds(100));
  EXPECT_TRUE(outcome.misses());
  EXPECT_THAT(outcome.reason, ::testing::HasSubstr("a[0]"));
}

TEST(Dominance, MoreCassandraHostsDoNothingForFullStormHosts) {
  // A point is 4 × (Storm hosts − 1) + (Cassandra hosts − 1).
  const Question asked = asking("pipeline.yaml", {});
  Summary run;
  run.verdict = RunVerdict::not_held;
  run.bottleneck = {{"storm-0/cpu", ResourceKind::cpu, "storm-0"}, 1};
  run.resources = {run.bottleneck, {{"cassandra-0/cpu", ResourceKind::cpu, "cassandra-0"}, 0.5}};
  Dominance dominance(asked);
  dominance.learn(1, 2, run);
  EXPECT_TRUE(dominance.settle(3, 2));
  EXPECT_TRUE(dominance.settle(1, 3));
  EXPECT_FALSE(dominance.settle(1, 1));
  EXPECT_FALSE(dominance.settle(5, 2));

  run.resources[1].utilization = 0.98;
  dominance.learn(5, 2, run);
  EXPECT_FALSE(dominance.settle(6, 2));
}

TEST(Dominance, DisksThatFillSettleTheSameRingAndOnesFarTooSmall) {
  // A point is 4 × (Storm hosts − 1) + (Cassandra hosts − 1).
  const Question asked = asking("pipeline.yaml", {"slo.disk=50%"});
  Summary run;
  run.cassandra.emplace().disk_forecast = {{Seconds(), 2.4}, {seconds(1e9), 2.4}};
  Dominance dominance(asked);
  dominance.learn(0, 1, run);
  EXPECT_TRUE(dominance.settle(4, 1));
  // Two hosts would be at 120%, and three at 80%, which is near enough to try.
  EXPECT_TRUE(dominance.settle(1, 1));
  EXPECT_FALSE(dominance.settle(2, 1));
}

TEST(Headroom, TakesFewRunsAndStaysBelowCapacity) {
  // The bolt takes 100 messages a second.
  const Question asked = asking("stable-at-103-percent.yaml", {"storm.spouts.in.rate=50/s"});
  Trials trials(asked, 1, {});
  Ladder ladder(trials, 1, Length::full);
  EXPECT_THAT(ladder.load_at(ladder.probe(0, 0).passed),
              ::testing::AllOf(::testing::Gt(1.7), ::testing::Lt(2)));
  EXPECT_LE(trials.runs(), 4);
}

}  // namespace
}  // namespace spillway::plan
