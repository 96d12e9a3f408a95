#include "node.hpp"

namespace spillway::testing {
namespace {

/// With two workers, the bolt is on storm-0 and the spout on storm-1.
PrintedRun run_bolt(const std::vector<std::string>& settings) {
  return run_yaml(R"(
version: 1
duration: 20s
fidelity: exact
platform:
  latency: 0s
  groups:
    storm: {count: 1, cores: 1, nic: 100Gbps}
payloads: {item: {size: 100B}}
storm:
  hosts: storm
  costs: {extends: ideal}
  ackers: 0
  spouts:
    source: {payload: item, rate: 50/s}
  bolts:
    serve: {inputs: [{from: source}]}
)",
                  settings);
}

TEST(Polling, ATupleWaitsHalfASleepAtEachThreadThatPolls) {
  const auto latency = [](const std::string& costs, const std::string& hosts = "1") {
    return figure(run_bolt({"storm.costs=" + costs, "platform.groups.storm.count=" + hosts}),
                  "/latency_s/mean");
  };
  EXPECT_THAT(latency("{bolt_sleep: 1ms}"), within(0.08, 0.5e-3));
  EXPECT_THAT(latency("{bolt_sleep: 1ms, bolt_park_period: 100us, bolt_park_time: 1s}"),
              within(0.08, 50e-6));
  EXPECT_THAT(latency("{transfer_sleep: 1ms}", "2"), within(0.08, 0.5e-3));
  EXPECT_EQ(latency("{transfer_sleep: 1ms}"), 0);
}

TEST(Polling, OnIdleCoresIsOverheadAndNotUtilisation) {
  // The bolt takes a tenth of a core for 10 ms after each tuple, and then a hundredth.
  const PrintedRun run =
      run_bolt({"storm.costs={poll_cpu: 10us, bolt_park_period: 90us, bolt_park_time: 10ms, "
                "bolt_sleep: 990us}",
                "storm.spouts.source={rate: 25/s, arrivals: periodic}"});
  EXPECT_THAT(cpu_share(run, "storm-0", "overhead"), within(0.02, 0.25 * 0.1 + 0.75 * 0.01));
  EXPECT_EQ(cpu_share(run, "storm-0", "utilization"), 0);
}

TEST(Polling, SlowsWorkOnlyWhenTheCoresAreFull) {
  const auto throughput = [](const std::string& cores) {
    // Five idle executors want half a core between them.
    return figure(run_bolt({"storm.costs={poll_cpu: 100us, bolt_sleep: 900us}",
                            "storm.spouts.source={rate: 200/s, selectivity: 1}", "duration=5s",
                            "storm.bolts.serve={cost: 10ms, selectivity: 0}",
                            "storm.bolts.idle={parallelism: 5, inputs: [{from: serve}]}",
                            "platform.groups.storm.cores=" + cores}),
                  "/throughput_per_s");
  };
  EXPECT_THAT(throughput("4"), within(0.02, 100));
  EXPECT_THAT(throughput("1"), within(0.02, 100 * 0.5));
}

TEST(Collector, StopsAWorkersThreads) {
  // 50 tuples fill the young generation.
  const PrintedRun run =
      run_bolt({"storm.costs={tuple_allocation: 1.2MB, gc_cpu: 300ms}", "storm.worker_memory=100MB",
                "storm.spouts.source.arrivals=periodic"});
  EXPECT_NEAR(figure(run, "/storm/workers/0/gc/pauses"), 20, 1);
  EXPECT_THAT(figure(run, "/latency_s/p99"), within(0.1, 0.3));
  EXPECT_THAT(run.summary["findings"].dump(), ::testing::HasSubstr("`storm.worker_memory`"));
}

TEST(Handover, InTheDriverIsSharedByTheRequestsInFlight) {
  const auto cores_used = [](const std::string& latency) {
    const PrintedRun run =
        run_node({"cassandra.costs={client_handover_cpu: 4ms}", "warmup=2s",
                  "platform.groups.clients.cores=1", "platform.latency=" + latency});
    return cpu_share(run, "clients-0", "overhead");
  };
  EXPECT_THAT(cores_used("0s"), within(0.02, 100 * 0.004));
  // A round trip of 152 ms keeps 16 in flight.
  EXPECT_THAT(cores_used("76ms"), within(0.02, 100 * 0.004 / 4));
}

TEST(Handover, IsSharedByTheJobsThatWaitForEachCore) {
  const auto with = [](int cores, int in_flight) {
    return run_node({"cassandra.costs={coordinator_cpu: 2ms, handover_cpu: 6ms}", "warmup=2s",
                     fmt::format("platform.groups.ring.cores={}", cores), "duration=12s",
                     "cassandra.concurrent_writes=35",
                     fmt::format("streams.rows={{rate: max, in_flight: {}}}", in_flight)});
  };
  // A full node would pay a sixth of the hand-over, so only the rest is overhead.
  const PrintedRun alone = with(1, 1);
  EXPECT_THAT(figure(alone, "/throughput_per_s"), within(0.01, 1 / 8e-3));
  EXPECT_THAT(cpu_share(alone, "ring-0", "utilization"), within(0.02, 3.0 / 8));
  EXPECT_THAT(cpu_share(alone, "ring-0", "overhead"), within(0.02, 5.0 / 8));
  EXPECT_EQ(alone.summary["bottleneck"]["kind"], "window");

  const PrintedRun full = with(1, 36);
  EXPECT_THAT(figure(full, "/throughput_per_s"), within(0.02, 1 / 3e-3));
  EXPECT_EQ(full.summary["bottleneck"]["resource"], "ring-0/cpu");
  // Each request finds 32 others on four cores, so it pays a third.
  EXPECT_THAT(figure(with(4, 33), "/throughput_per_s"), within(0.02, 4 / 4e-3));
}

TEST(Waiting, CostsACoordinatorOnlyIfItNeedsAnotherNodesAnswer) {
  const auto cores_used = [](const std::string& operation, const std::string& consistency) {
    const PrintedRun run = run_node(
        {"cassandra.costs={wait_cpu: 2ms}", "platform.groups.ring={count: 2, cores: 1}",
         "cassandra={replication_factor: 2, dynamic_snitch: false, consistency: " + consistency +
             "}",
         "streams.rows.operation=" + operation});
    return cpu_share(run, "ring-0", "utilization") + cpu_share(run, "ring-1", "utilization");
  };
  for (const char* operation : {"write", "read"}) {
    EXPECT_EQ(cores_used(operation, "ONE"), 0) << operation;
    EXPECT_THAT(cores_used(operation, "ALL"), within(0.02, 100 * 0.002)) << operation;
  }
}

TEST(Waiting, CostsAClientsThreadOnceForItsShareOfTheWindow) {
  const auto cores_used = [](const std::string& threads) {
    return cpu_share(
        run_node({"cassandra.costs={client_wait_cpu: 4ms}", "platform.groups.clients.cores=1",
                  "streams.rows={in_flight: 8, threads: " + threads + "}"}),
        "clients-0", "utilization");
  };
  EXPECT_THAT(cores_used("8"), within(0.02, 100 * 0.004));
  EXPECT_THAT(cores_used("1"), within(0.02, 100 * 0.004 / 8));
}

TEST(Spinning, LastsItsTimeAfterEachRequest) {
  const PrintedRun run =
      run_node({"cassandra.costs={mutation_cpu: 1ms, spin_cores: 0.4, spin_time: 5ms}"});
  EXPECT_THAT(cpu_share(run, "ring-0", "overhead"), within(0.01, 0.4 * 0.5 / 4));
  EXPECT_THAT(cpu_share(run, "ring-0", "utilization"), within(0.01, 0.1 / 4));
}

TEST(Spread, QueuesAsPollaczekAndKhinchineSay) {
  const PrintedRun run =
      run_node({"cassandra.costs={mutation_cpu: 200us, cpu_cv: 1}", "cassandra.concurrent_writes=1",
                "streams.rows={rate: 2500/s, arrivals: poisson}", "duration=10s"});
  constexpr double load = 0.5;
  EXPECT_THAT(figure(run, "/latency_s/mean"), within(0.06, 200e-6 * (1 + load / (1 - load))));
}

}  // namespace
}  // namespace spillway::testing
