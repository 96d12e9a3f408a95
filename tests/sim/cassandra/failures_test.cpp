#include <span>

#include "ring.hpp"

namespace spillway::testing {
namespace {

TEST(HotPartition, LimitsTheRingWhateverItsSizeUntilTheKeyIsBucketed) {
  const auto run = [](const std::string& setting) {
    return run_scenario("failures/hot-partition",
                        {"duration=100ms", "warmup=20ms", "streams.events.buffer=100",
                         "streams.events.in_flight=64", setting});
  };
  const PrintedRun small = run("platform.groups.cassandra.count=6");
  const PrintedRun large = run("platform.groups.cassandra.count=24");
  const PrintedRun bucketed = run("streams.events.keys={uniform: 256}");

  EXPECT_LT(figure(small, "/throughput_per_s"), 70'000);
  EXPECT_THAT(figure(large, "/throughput_per_s"), within(0.03, figure(small, "/throughput_per_s")));
  EXPECT_GT(figure(large, "/messages/lost"), 0);
  EXPECT_THAT(large.summary["findings"].dump(), ::testing::HasSubstr("hot_partition"));

  EXPECT_THAT(figure(bucketed, "/throughput_per_s"), within(0.05, 80'000));
  EXPECT_EQ(figure(bucketed, "/messages/lost"), 0);
}

// A live node puts a row of 100 B in one partition in 2.8 to 3.2 µs (lab-puts.csv).
TEST(HotPartition, TakesOneWriterAtATimeHoweverManyCoresItHas) {
  const PrintedRun run = run_scenario(
      "failures/hot-partition",
      {"duration=60ms", "warmup=20ms", "platform.groups.cassandra.cores=64",
       "platform.groups.clients.cores=32", "streams.events={rate: max, count: 16, threads: 2}",
       "cassandra={consistency: ONE, concurrent_writes: 64}"});
  EXPECT_THAT(figure(run, "/throughput_per_s"), within(0.07, 1 / 3e-6));
  EXPECT_THAT(run.summary["bottleneck"]["resource"], ::testing::EndsWith("/hottest-partition"));
}

// The node is down from 10 s to 70 s, is marked dead at 30 s, and holds half of the rows.
TEST(LostReplica, WritesAtAllTimeOutAndThenAreUnavailable) {
  const PrintedRun run = run_scenario("failures/lost-replica");
  EXPECT_THAT(figure(run, "/cassandra/timed_out"), within(0.1, 20 * 50));
  EXPECT_THAT(figure(run, "/cassandra/unavailable"), within(0.1, 40 * 50));
  EXPECT_GT(value_at(run, "cassandra_timed_out_per_s", 25), 0);
  EXPECT_EQ(value_at(run, "cassandra_unavailable_per_s", 25), 0);
  EXPECT_EQ(value_at(run, "cassandra_timed_out_per_s", 50), 0);
  EXPECT_GT(value_at(run, "cassandra_unavailable_per_s", 50), 0);
  EXPECT_EQ(value_at(run, "lost_per_s", 80), 0);
}

TEST(LostReplica, QuorumCarriesOnAndHintsDrainAtTheThrottle) {
  const PrintedRun run = run_scenario("failures/lost-replica", {"cassandra.consistency=QUORUM"});
  EXPECT_EQ(figure(run, "/messages/lost"), 0);
  const auto hints = [&](double time) { return value_at(run, "cassandra_hints_pending", time); };
  EXPECT_THAT(hints(70), within(0.1, 60 * 50));
  // Each holder has a fifth of the throttle, and starts within 10 s. This is the rate while all
  // send.
  EXPECT_THAT((hints(81) - hints(86)) / 5, within(0.1, 1024 * 1024 / 10e3));
  EXPECT_EQ(figure(run, "/cassandra/hints_pending"), 0);
}

TEST(CompactionBacklog, GrowsAndSlowsReadsUntilTheThrottleIsLifted) {
  const PrintedRun behind = run_scenario("failures/compaction-backlog");
  for (const char* column :
       {"cassandra_pending_compactions", "cassandra_disk_used_bytes", "cassandra_read_latency_s"}) {
    EXPECT_GT(value_at(behind, column, 390), 1.5 * value_at(behind, column, 60)) << column;
  }

  const PrintedRun lifted =
      run_scenario("failures/compaction-backlog", {"cassandra.compaction_throughput=256MiB/s"});
  const auto least_pending_lately = [](const PrintedRun& run) {
    const std::vector<double> pending = run.timeline.column("cassandra_pending_compactions");
    return std::ranges::min(std::span(pending).last(pending.size() / 4));
  };
  EXPECT_GE(least_pending_lately(behind), 3 * 3);
  EXPECT_EQ(least_pending_lately(lifted), 0);
  EXPECT_LT(figure(lifted, "/cassandra/reads/mean_latency_s"),
            figure(behind, "/cassandra/reads/mean_latency_s") / 2);
}

TEST(SynchronisedBursts, TimeOutAtARateThatIsSafeWhenSpread) {
  const PrintedRun together = run_scenario("failures/synchronised-bursts");
  const PrintedRun spread =
      run_scenario("failures/synchronised-bursts", {"streams.uploads.stagger=120s"});
  EXPECT_THAT(figure(spread, "/messages/offered"),
              within(0.05, figure(together, "/messages/offered")));
  EXPECT_GT(figure(together, "/cassandra/timed_out"), 100);
  EXPECT_EQ(figure(spread, "/messages/lost"), 0);
}

}  // namespace
}  // namespace spillway::testing
