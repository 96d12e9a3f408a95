#include "spillway/sim/cassandra/snitch.hpp"

#include "ring.hpp"

namespace spillway::testing {
namespace {

using ::testing::ElementsAre;
using Replicas = std::vector<cassandra::NodeId>;

Replicas order_at(cassandra::Snitch& snitch, double time) {
  Replicas replicas{0, 1, 2};
  snitch.sort(replicas, seconds(time));
  return replicas;
}

/// After one answer from each of the first replicas, in so many milliseconds.
Replicas order_after(cassandra::Release release, const std::vector<double>& latencies) {
  cassandra::Snitch snitch(release);
  for (cassandra::NodeId id = 0; id < latencies.size(); ++id)
    snitch.record(id, milliseconds(latencies[id]), {});
  return order_at(snitch, 0.11);
}

// The expected orders follow DynamicEndpointSnitch of 2.1.22, 3.11.17 and 5.0.6.
TEST(Snitch, CountsWholeMilliseconds) {
  EXPECT_THAT(order_after({5}, {0.9, 0.1, 0.1}), ElementsAre(0, 1, 2));
  EXPECT_THAT(order_after({5}, {1.1, 0.9, 0.9}), ElementsAre(1, 2, 0));
}

TEST(Snitch, BearsATenthMoreUntilVersion4AndThenTwice) {
  EXPECT_THAT(order_after({3, 11}, {21.5, 20.5, 20.5}), ElementsAre(0, 1, 2));
  EXPECT_THAT(order_after({3, 11}, {23.5, 20.5, 20.5}), ElementsAre(1, 2, 0));
  EXPECT_THAT(order_after({4}, {20.5, 10.5, 10.5}), ElementsAre(0, 1, 2));
  EXPECT_THAT(order_after({4}, {21.5, 10.5, 10.5}), ElementsAre(1, 2, 0));
}

TEST(Snitch, TreatsAReplicaWithNoScoreAsItsVersionDoes) {
  EXPECT_THAT(order_after({2, 1}, {50, 5}), ElementsAre(0, 1, 2));
  EXPECT_THAT(order_after({3, 11}, {50, 5}), ElementsAre(2, 1, 0));
  EXPECT_THAT(order_after({3, 11}, {5, 5}), ElementsAre(0, 1, 2));
  EXPECT_THAT(order_after({4}, {5, 5}), ElementsAre(2, 0, 1));
}

TEST(Snitch, FollowsARecentMedianAndForgetsAfterTenMinutes) {
  cassandra::Snitch snitch({5});
  for (const double latency : {0, 0, 0, 900, 900}) snitch.record(0, milliseconds(latency), {});
  EXPECT_THAT(order_at(snitch, 1), ElementsAre(0, 1, 2));
  // By then the first five weigh e^−1.5 each, so that one more tips the balance.
  snitch.record(0, milliseconds(900), seconds(2.01));
  EXPECT_THAT(order_at(snitch, 2.05), ElementsAre(0, 1, 2));
  EXPECT_THAT(order_at(snitch, 2.15), ElementsAre(1, 2, 0));
  EXPECT_THAT(order_at(snitch, 599), ElementsAre(1, 2, 0));
  EXPECT_THAT(order_at(snitch, 601), ElementsAre(0, 1, 2));
}

PrintedRun with_a_slow_replica(const std::vector<std::string>& settings) {
  return run_yaml(R"(
version: 1
duration: 40s
warmup: 15s
platform: {groups: {ring: {count: 6, cores: 8, nic: 10Gbps}, app: {count: 1, cores: 8, nic: 10Gbps}}}
cassandra: {version: "4.1", hosts: ring, replication_factor: 3, consistency: QUORUM, coordinators: 5}
streams: {lookups: {hosts: app, operation: read, rate: 5000/s, size: 500B, keys: distinct}}
events: [{at: 5s, hosts: ring-5, speed: 0.005}]
)",
                  settings);
}

TEST(Snitch, MakesASlowReplicaNoWorseThanADeadOne) {
  const PrintedRun slow = with_a_slow_replica({});
  const PrintedRun dead = with_a_slow_replica(
      {"events=[{at: 0s, hosts: ring-5, down: true}]", "cassandra.failure_detection=0s"});
  EXPECT_EQ(slow.summary["verdict"], "held");
  EXPECT_EQ(figure(slow, "/messages/lost"), 0);
  EXPECT_LT(figure(slow, "/latency_s/p99"), 1.25 * figure(dead, "/latency_s/p99"));
  // It gets only reads that speculate, which are one in a hundred.
  EXPECT_LT(figure(slow, "/cassandra/nodes/5/read_share"), 0.01);

  const PrintedRun blind = with_a_slow_replica({"cassandra.dynamic_snitch=false", "duration=20s"});
  EXPECT_GT(figure(blind, "/latency_s/p99"), 100 * figure(slow, "/latency_s/p99"));
}

TEST(Snitch, LearnsOfASilentReplicaFromItsTimeouts) {
  const PrintedRun run = run_ring({"duration=12s", "warmup=9s", "streams.rows.operation=read",
                                   "cassandra={consistency: QUORUM, coordinators: 1}",
                                   "events=[{at: 1s, hosts: ring-1, silent: true}]"});
  // Two round trips, and no wait to speculate, though the node is not marked dead until 21 s.
  EXPECT_THAT(figure(run, "/latency_s/mean"), within(0.02, 0.004));
}

TEST(Read, PrefersAReplicaInTheCoordinatorsRack) {
  const PrintedRun run =
      run_ring({"platform.groups.ring={count: 6, racks: 3}", "streams.rows.operation=read",
                "cassandra={coordinators: 1, dynamic_snitch: false}", "platform.latency=0s"});
  EXPECT_NEAR(
      figure(run, "/cassandra/nodes/0/read_share") + figure(run, "/cassandra/nodes/3/read_share"),
      1, 0.02);
}

TEST(ReadRepair, BeforeVersion4ATenthOfReadsGoToAllReplicas) {
  const auto own_share = [](const std::string& version) {
    return figure(run_ring({"streams.rows={operation: read, rate: 1000/s}",
                            "cassandra={coordinators: 1, version: " + version + "}"}),
                  "/cassandra/nodes/0/read_share");
  };
  EXPECT_THAT(own_share("3.11"), within(0.02, 1 / 1.2));
  EXPECT_EQ(own_share("4.1"), 1);
}

/// A replica misses 1,000 of 2,000 rows, and then 2,000 reads ask for one row each.
PrintedRun read_after_an_outage(const std::string& level, const std::string& more = "") {
  return run_ring(
      {"duration=41s", "warmup=21s",
       "streams.rows.rate=[{at: 0s, rate: 100/s}, {at: 20s, rate: 0/s}]",
       "streams.lookups={hosts: clients, operation: read, size: 100B, keys: distinct, " + more +
           "rate: [{at: 0s, rate: 0/s}, {at: 21s, rate: 100/s}]}",
       "cassandra={coordinators: 1, hinted_handoff_enabled: false, failure_detection: 0s}",
       "cassandra.read_consistency=" + level,
       "events=[{at: 1s, for: 10s, hosts: ring-2, down: true}]"});
}

TEST(ReadRepair, MendsTheRowsThatAreReadAtTheCostOfTwoMoreRoundTrips) {
  const PrintedRun run = read_after_an_outage("ALL");
  // A row escapes all the reads with a chance of 1 ÷ e.
  const double mended = 1000 * (1 - std::exp(-1));
  EXPECT_THAT(figure(run, "/cassandra/reads/repaired"), within(0.08, mended));
  EXPECT_NEAR(figure(run, "/cassandra/nodes/2/missed_writes"),
              1000 - figure(run, "/cassandra/reads/repaired"), 3);
  EXPECT_THAT(figure(run, "/latency_s/mean"), within(0.03, 0.004 + 0.004 * mended / 2000));
}

TEST(ReadRepair, NeedsTwoReplicasAndRowsOfTheOutage) {
  EXPECT_EQ(figure(read_after_an_outage("ONE"), "/cassandra/reads/repaired"), 0);
  EXPECT_EQ(figure(read_after_an_outage("ALL", "within: 5s, "), "/cassandra/reads/repaired"), 0);
}

}  // namespace
}  // namespace spillway::testing
