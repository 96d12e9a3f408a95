#include <gmock/gmock.h>

#include "spillway/analysis/plan/limits.hpp"
#include "spillway/analysis/plan/race.hpp"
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
  EXPECT_FALSE(stop(seconds(18), {.offered = 18'000, .lost = 100}, {}));
  // Of those pending, 2,000 came in the last 2 s, and 1,000 of the run's messages may be late.
  EXPECT_FALSE(stop(seconds(20), {.offered = 20'000, .lost = 100, .pending = 3000}, {}));
  EXPECT_TRUE(stop(seconds(22), {.offered = 22'000, .lost = 100, .pending = 3500}, {}));
  EXPECT_TRUE(stop_for_a_thousand_a_second()(seconds(20), {.offered = 20'000, .lost = 300}, {}));
}

TEST(EarlyStop, LeavesUndecidedOnlyALongRunThatIsFullAndIsNotSkipped) {
  const auto stops = [](const Settings& settings, Effort effort) {
    const Question asked = asking(
        "pipeline.yaml", Settings{"storm.spouts.source.rate=100000/s", "duration=100s"} + settings);
    return early_stop(asked.scenario(0, 1).scenario)(seconds(9), {.offered = 900'000}, effort);
  };
  EXPECT_TRUE(stops({}, {.exact_fraction = 0.5, .busiest = 0.95}));
  EXPECT_FALSE(stops({}, {.exact_fraction = 0.5, .busiest = 0.7}));
  EXPECT_FALSE(stops({"duration=12s"}, {.exact_fraction = 0.5, .busiest = 0.95}));
  EXPECT_FALSE(stops({}, {.exact_fraction = 0.05, .busiest = 0.95}));
  EXPECT_FALSE(stops({"events=[{at: 5s, hosts: storm, speed: 0.5}]"}, {0.5, 0.95}));
}

TEST(EarlyStop, IsNotTheLastWordOnTheOnlyCandidate) {
  // A thread that is 92% busy with even work holds its load.
  const Question asked = asking(
      "stable-at-103-percent.yaml",
      {"storm.bolts.a.cost=100us", "storm.spouts.in.rate=9200/s", "duration=250s", "fidelity=exact",
       "plan={confidence: none, choose: {storm.bolts.a.parallelism: [1]}}"});
  Trials trials(asked, 1, {});
  Entrant entrant;
  advance(trials, entrant);
  EXPECT_EQ(entrant.outcome.kind, Outcome::Kind::too_full) << entrant.outcome.reason;
  const Pilots pilots = fly_pilots(trials);
  EXPECT_TRUE(Race(trials, pilots, 1).find_winner(nullptr, Stage::steady));
}

TEST(EarlyStop, CutsAnOverloadedRunShortAndNamesTheCause) {
  // At twice the capacity, 5,000 of the first 10,000 messages are waiting.
  const Question asked =
      asking("stable-at-103-percent.yaml", {"storm.spouts.in.rate=200/s", "duration=1000s"});
  Trials trials(asked, 1, {});
  const auto [outcome, run] = trials.run({trials.trial(0, 1, {}, Loss::never)}, "")[0];
  EXPECT_LT(run.result.duration, seconds(100));
  EXPECT_TRUE(outcome.misses());
  EXPECT_THAT(outcome.reason, ::testing::HasSubstr("a[0]"));
}

TEST(Stages, TurnDownALargeLoadThatFillsACoreByASample) {
  const Question asked =
      asking("stable-at-103-percent.yaml", {"storm.bolts.a.cost=10us", "duration=1h"});
  Trials trials(asked, 1, {});
  Entrant entrant{.load = 1000};
  EXPECT_FALSE(advance(trials, entrant));
  EXPECT_LT(entrant.last.result.messages.offered, 100'000);
}

/// Of two hosts with one core each, one is lost.
bool recovers_within(const std::string& recovery, double rate) {
  const Question asked = asking(
      "pipeline.yaml",
      {"plan.choose=null", "plan.survive=[storm]", "plan.recovery=" + recovery, "fidelity=auto",
       "cassandra=null", "storm.bolts.parse={writes: null, cost: 200us, parallelism: 2}",
       "platform.groups.storm.count=2", "storm.max_spout_pending=1000", "duration=5s"});
  Trials trials(asked, 1, {});
  Entrant entrant{.load = rate / 10};
  const bool passes = advance(trials, entrant, Stage::silence);
  EXPECT_GT(entrant.catch_up, 1) << entrant.outcome.reason;
  // Nimbus needs 30 s to notice.
  EXPECT_GE(entrant.outage, seconds(30));
  return passes;
}

TEST(Stages, AThinnedRecoveryStillNeedsTheCapacityToCatchUp) {
  // One core takes 5,000 a second. At 4,000, an outage of 30 to 90 s is cleared 150 to 450 s after
  // it began.
  EXPECT_FALSE(recovers_within("140s", 4000));
  EXPECT_TRUE(recovers_within("600s", 4000));
}

/// 20,000 messages a second, on two hosts of which one is lost.
Question losing_a_busy_host(const Settings& settings) {
  return asking(
      "pipeline.yaml",
      Settings{"plan.choose=null", "plan.survive=[storm]", "plan.recovery=600s", "fidelity=auto",
               "cassandra=null", "storm.spouts.source.rate=20000/s",
               "storm.bolts.parse={writes: null, cost: 10us, parallelism: 2}",
               "platform.groups.storm.count=2", "storm.max_spout_pending=1000", "duration=5s"} +
          settings);
}

TEST(Stages, AThinnedRecoveryOverflowsTheBufferThatTheWholeLoadWould) {
  // Nimbus needs 30 s to notice, in which 600,000 messages arrive.
  const Question asked = losing_a_busy_host({"storm.spouts.source.buffer=300000"});
  Trials trials(asked, 1, {});
  Entrant entrant;
  EXPECT_FALSE(advance(trials, entrant));
  EXPECT_EQ(entrant.stage, Stage::crash) << entrant.outcome.reason;
  EXPECT_GT(entrant.last.result.messages.overflowed, 0);
  EXPECT_LT(entrant.last.result.offered, Rate(10'000));
}

TEST(Thinning, LeavesWholeATopologyThatItsBacklogCouldFlood) {
  const auto is_thinned = [](const Settings& settings) {
    const Question asked = losing_a_busy_host(settings);
    return Trials(asked, 1, {}).trial(0, 1, {}, Loss::in_the_run).thinned_out().thinned;
  };
  EXPECT_TRUE(is_thinned({}));
  EXPECT_FALSE(is_thinned({"storm.max_spout_pending=null"}));
  // A million pending messages are 50 s of the load, and time out after 30 s.
  EXPECT_FALSE(is_thinned({"storm.max_spout_pending=1000000", "storm.worker_memory=30GiB"}));
  // A thousand messages of a megabyte do not fit on the heap.
  EXPECT_FALSE(is_thinned({"payloads.huge={size: 1MB}", "storm.spouts.source.payload=huge"}));
}

TEST(Thinning, LosesTheSameShareAsTheWholeLoad) {
  // The driver waits for the silent rack until its window and the client's buffer are full.
  const Question asked = asking("defaults/old-driver.yaml", {"streams.w.rate=5000/s"});
  Trials trials(asked, 1, {});
  Trial whole = trials.trial(1, 1, {}, Loss::in_the_run);
  whole.stops_early = false;
  const WorstCase silence{.silent_losses = 1};
  const std::vector<Tried> runs =
      trials.run({whole.in(silence), whole.thinned_out().in(silence)}, "");
  const Summary& all = runs[0].run.result;
  const Summary& few = runs[1].run.result;
  EXPECT_LT(few.messages.offered, all.messages.offered / 2);
  EXPECT_GT(all.loss_fraction, 0.01);
  EXPECT_NEAR(few.loss_fraction, all.loss_fraction, all.loss_fraction * 0.1);
}

TEST(Headroom, TakesFewRunsAndStaysBelowCapacity) {
  // The bolt takes 100 messages a second.
  const Question asked = asking("stable-at-103-percent.yaml", {"storm.spouts.in.rate=50/s"});
  Trials trials(asked, 1, {});
  Entrant entrant;
  ASSERT_TRUE(advance(trials, entrant, Stage::steady));
  EXPECT_THAT(find_headroom(trials, entrant),
              ::testing::AllOf(::testing::Gt(0.7), ::testing::Lt(1)));
  EXPECT_LE(trials.runs(), 4);
}

}  // namespace
}  // namespace spillway::plan
