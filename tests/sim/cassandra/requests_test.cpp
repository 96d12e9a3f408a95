#include "ring.hpp"

namespace spillway::testing {
namespace {

double mean_latency(const std::vector<std::string>& settings) {
  return figure(run_ring(settings), "/latency_s/mean");
}

TEST(Write, TakesOneRoundTripAtOneAndTwoAtQuorum) {
  EXPECT_THAT(mean_latency({}), within(0.01, 0.002));
  EXPECT_THAT(mean_latency({"cassandra.consistency=QUORUM"}), within(0.01, 0.004));
}

TEST(Write, WithoutTokenAwarenessMostTakeAnExtraHop) {
  const std::string one_copy = "cassandra.replication_factor=1";
  EXPECT_THAT(mean_latency({one_copy}), within(0.01, 0.002));
  EXPECT_THAT(mean_latency({one_copy, "cassandra.routing=round_robin"}),
              within(0.05, 0.002 + 0.002 * 2 / 3));
}

TEST(Write, OneMutationThreadIsAnMD1Queue) {
  const double latency = mean_latency(
      {"duration=40s", "platform.latency=0s", "platform.groups.ring.count=1",
       "cassandra={replication_factor: 1, concurrent_writes: 1, costs: {mutation_cpu: 1ms}}",
       "streams.rows={rate: 600/s, arrivals: poisson}"});
  EXPECT_THAT(latency, within(0.05, 0.001 * (1 + 0.6 / (2 * (1 - 0.6)))));
}

TEST(Write, NativeThreadsLimitThroughputByLittlesLaw) {
  const PrintedRun run =
      run_ring({"duration=2s", "streams.rows.rate=max",
                "cassandra={consistency: ALL, native_transport_max_threads: 2}"});
  EXPECT_THAT(figure(run, "/throughput_per_s"), within(0.05, 3 * 2 / 0.002));
}

TEST(Write, CapacityIsTheCoresOverTheCostOfAllCopies) {
  for (const int nodes : {3, 9}) {
    const PrintedRun run =
        run_ring({"warmup=1s", "platform.groups.ring.count=" + std::to_string(nodes),
                  "cassandra={consistency: ALL, num_tokens: 256, costs: {mutation_cpu: 10ms}}",
                  "streams.rows={rate: max, in_flight: 300}"});
    EXPECT_THAT(figure(run, "/throughput_per_s"), within(0.05, nodes * 4 / (3 * 0.01)));
    EXPECT_EQ(run.summary["bottleneck"]["kind"], "cpu");
  }
}

TEST(Write, OneCoordinatorsNetworkThreadLimitsAllClients) {
  const PrintedRun run =
      run_ring({"streams.rows={rate: max, count: 4, in_flight: 8}", "cassandra.coordinators=1",
                "cassandra.costs={network_thread_cpu: 1ms, "
                "network_thread_cpu_per_byte: 10us/B, network_thread_per_replica: 0.5}"});
  EXPECT_THAT(figure(run, "/throughput_per_s"), within(0.01, 1 / (0.002 * 2)));
  EXPECT_EQ(run.summary["bottleneck"]["resource"], "ring-0/network-thread");
}

TEST(Write, APauseDelaysThoseThatArriveDuringIt) {
  // Driver 4 would steer around the pause.
  const double latency = mean_latency(
      {"duration=20s", "cassandra.driver.version=3", "cassandra.pauses={every: 1s, for: 200ms}"});
  EXPECT_THAT(latency, within(0.1, 0.002 + 0.2 * 0.2 / 2));
}

std::vector<std::string> two_datacenters(const std::string& consistency) {
  return {"platform.groups.far={count: 3, cores: 4, nic: 100Gbps, datacenter: dc2}",
          "platform.between_datacenters={latency: 40ms, bandwidth: 10MB/s}",
          "cassandra.hosts=[ring, far]", "cassandra.consistency=" + consistency};
}

TEST(Datacenters, OnlyLevelsThatNeedTheOtherWaitForIt) {
  EXPECT_THAT(mean_latency(two_datacenters("LOCAL_QUORUM")), within(0.01, 0.004));
  // A quorum of six needs the relay's answer, and a quorum there one that it relayed to.
  EXPECT_THAT(mean_latency(two_datacenters("QUORUM")), within(0.005, 0.084));
  EXPECT_THAT(mean_latency(two_datacenters("EACH_QUORUM")), within(0.005, 0.085));
}

TEST(Datacenters, OneCopyCrossesTheLink) {
  std::vector<std::string> settings = two_datacenters("ALL");
  settings.insert(settings.end(),
                  {"warmup=1s", "streams.rows={rate: max, size: 10kB, in_flight: 200}"});
  EXPECT_THAT(figure(run_ring(settings), "/throughput_per_s"), within(0.03, 10e6 / 10e3));
}

TEST(Tokens, GivenOnesDecideOwnership) {
  const PrintedRun run = run_ring({"cassandra.replication_factor=1",
                                   "cassandra.tokens={ring-0: [-9223372036854775808], ring-1: [0], "
                                   "ring-2: [4611686018427387904]}"});
  EXPECT_DOUBLE_EQ(figure(run, "/cassandra/nodes/0/ownership"), 0.25);
  EXPECT_DOUBLE_EQ(figure(run, "/cassandra/nodes/1/ownership"), 0.5);
}

TEST(Read, AsksOnlyAsManyReplicasAsTheLevelNeeds) {
  // Reads speculate, which costs more, until the ring has learnt how long they take.
  const auto throughput = [](const std::string& level) {
    return figure(
        run_ring({"duration=15s", "warmup=5s",
                  "streams.rows={operation: read, rate: max, in_flight: 96}",
                  "cassandra={costs: {read_cpu: 10ms}, read_consistency: " + level + "}"}),
        "/throughput_per_s");
  };
  EXPECT_THAT(throughput("ONE"), within(0.05, 12 / 0.01));
  EXPECT_THAT(throughput("ALL"), within(0.05, 4 / 0.01));
}

TEST(Read, SpeculatesAroundAReplicaThatIsSilent) {
  const PrintedRun run =
      run_ring({"duration=10s", "streams.rows.operation=read", "cassandra.consistency=QUORUM",
                "events=[{at: 1s, hosts: ring-1, down: true}]"});
  EXPECT_EQ(figure(run, "/cassandra/reads/timed_out"), 0);
  EXPECT_THAT(figure(run, "/cassandra/reads/acknowledged"), within(0.01, 1000));
  EXPECT_EQ(figure(run, "/cassandra/stored"), 0);
}

}  // namespace
}  // namespace spillway::testing
