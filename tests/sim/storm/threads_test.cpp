#include "fixture.hpp"

namespace spillway::testing {
namespace {

using ::testing::AllOf;
using ::testing::Gt;
using ::testing::Lt;

/// Tuples of 1 KiB cross to the other host, and a socket call takes 100 us.
PrintedRun run_with_slow_sockets(const std::string& version, const std::string& rate) {
  return run_storm({"storm.version=" + version, "duration=1s", "warmup=0.2s",
                    "storm.costs={extends: ideal, network_cpu: 100us}", "payloads.item.size=1KiB",
                    "storm.spouts.source.rate=" + rate, "storm.bolts.serve.cost=0s"});
}

TEST(StormThreads, BeforeVersion2NettyMakesACallForEachFrame) {
  const PrintedRun result = run_with_slow_sockets("0.10", "5000/s");
  EXPECT_THAT(use_of(result, "worker[1]/netty"), within(0.02, 5000 * 100e-6));
  EXPECT_EQ(use_of(run_with_slow_sockets("2", "5000/s"), "worker[1]/netty"), -1);
}

TEST(StormThreads, BeforeVersion2FramesGrowOnlyOnceTheChannelHolds64KiB) {
  // Two tuples come for each call, so they must share. Then at least 64 of them wait, in at most 64
  // frames, and Little's law gives the first bound.
  const PrintedRun old = run_with_slow_sockets("0.10", "20000/s");
  EXPECT_THAT(figure(old, "/throughput_per_s"), within(0.01, 20000));
  EXPECT_THAT(figure(old, "/latency_s/mean"), AllOf(Gt(64.0 / 20000), Lt(64 * 100e-6)));
  EXPECT_LT(figure(run_with_slow_sockets("2", "20000/s"), "/latency_s/mean"), 1e-3);
}

TEST(StormThreads, OneCallReadsAllThatASocketHolds) {
  // The receiver is ten times slower, so a call for each frame would carry 1,000 tuples a second.
  const PrintedRun result =
      run_storm({"storm={version: 0.10, hosts: [slow, storm-0]}", "duration=1s", "warmup=0.2s",
                 "platform.groups.slow={count: 1, cores: 8, speed: 0.1, nic: 1Gbps}",
                 "storm.costs={extends: ideal, network_cpu: 100us}",
                 "storm.spouts.source.rate=5000/s", "storm.bolts.serve.cost=0s"});
  EXPECT_THAT(use_of(result, "worker[0]/receive"), within(0.01, 1));
  EXPECT_THAT(figure(result, "/throughput_per_s"), within(0.01, 5000));
}

TEST(StormThreads, In010ThreadsThatShareACoreWakeEachOtherForEveryTuple) {
  // A tuple wakes the spout's send thread and the bolt, although a full queue would spare both.
  const PrintedRun result =
      run_storm({"storm={version: 0.10, workers: 1}", "platform.groups.storm.cores=1",
                 "duration=1s", "warmup=0.2s", "storm.costs={extends: ideal, wakeup_cpu: 100us}",
                 "storm.spouts.source={rate: max, cost: 10us}", "storm.bolts.serve.cost=0s"});
  EXPECT_THAT(figure(result, "/throughput_per_s"), within(0.05, 1 / (10e-6 + 2 * 100e-6)));
}

TEST(StormThreads, In1xATupleWaitsForTheFlushOfEachQueue) {
  const auto latency = [](const std::string& version) {
    return figure(run_storm({"storm={workers: 1, version: " + version + "}",
                             "storm.costs={extends: ideal, bolt_sleep: 1ms}",
                             "storm.spouts.source.arrivals=poisson", "storm.bolts.serve.cost=0s"}),
                  "/latency_s/mean");
  };
  // A tuple comes at any moment of the first queue's period. The second flush is at most one later.
  EXPECT_THAT(latency("1.2.4"), AllOf(Gt(0.45e-3), Lt(1.55e-3)));
  EXPECT_EQ(latency("0.10"), 0);
}

}  // namespace
}  // namespace spillway::testing
