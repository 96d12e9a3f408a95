// What `auto` must not hide, and what must not stop it.

#include "agreement.hpp"
#include "support/paths.hpp"

namespace spillway {
namespace {

std::string hard_case(const std::string& name) {
  return testing::source_folder() / "tests/sim/skip/scenarios" / (name + ".yaml");
}

Json summary_of(const std::string& name, const std::vector<std::string>& settings = {}) {
  return testing::run_scenario(hard_case(name), settings).summary;
}

double exact_share(const Json& summary) {
  return summary["fidelity"]["exact_fraction"];
}

TEST(Skipping, HidesNoTimeoutOfAJoin) {
  // One message in 2,000 finds no partner. Those of the first 300 s have timed out by 700 s.
  const Json summary = summary_of("join-timeouts");
  EXPECT_NEAR(summary["messages"]["lost"], 15, 3 * std::sqrt(15));
  EXPECT_EQ(summary["messages"], summary_of("join-timeouts", {"fidelity=exact"})["messages"]);
}

TEST(Skipping, SimulatesAPathThatNoWindowHasSampled) {
  // One message in 20,000 takes 70 s, and the timeout is 30 s.
  const Json summary = summary_of("rare-timeout", {"duration=1h"});
  EXPECT_GT(summary["messages"]["lost"], 0);
  EXPECT_EQ(exact_share(summary), 1);
}

TEST(Skipping, WaitsForAPathOnlyIfTheRunMayTakeIt) {
  const auto share = [](const std::string& selectivity) {
    return exact_share(
        summary_of("rare-timeout", {"duration=2h", "storm.ackers=0",
                                    "storm.bolts.a.streams.rare.selectivity=" + selectivity}));
  };
  // The run has 288,000 messages.
  EXPECT_LT(share("1e-12"), 0.1);
  EXPECT_EQ(share("1e-5"), 1);
}

TEST(Skipping, LeavesACheapRunAlone) {
  EXPECT_EQ(exact_share(summary_of("quiet-stream", {"duration=9s"})), 1);
  EXPECT_LT(exact_share(summary_of("quiet-stream", {"duration=11s"})), 1);
}

TEST(Skipping, LeavesARunWithDiscoAlone) {
  EXPECT_EQ(
      exact_share(testing::run_scenario("disco", {"duration=33s", "events[0].at=15s"}).summary), 1);
}

TEST(Skipping, PassesOverMostOfAHeavyTail) {
  EXPECT_LT(exact_share(summary_of("heavy-tail", {"duration=4000s"})), 0.5);
}

TEST(Skipping, StopsForEachMessageOfAQuietSource) {
  const Json summary = summary_of("quiet-stream", {"duration=1h"});
  EXPECT_LT(exact_share(summary), 0.02);
  const Json& quiet = summary["sources"]["heartbeat"];
  EXPECT_NEAR(quiet["messages"]["completed"], 60, 3 * std::sqrt(60));
  EXPECT_EQ(quiet["messages"]["completed"], quiet["messages"]["offered"]);
  EXPECT_GT(quiet["latency_s"]["p50"], 0);
}

TEST(Skipping, FollowsANoisyTrace) {
  EXPECT_LT(exact_share(summary_of("noisy-day", {"duration=1h"})), 0.01);
}

TEST(Skipping, KeepsTheTailOfRecurringPauses) {
  // The node stands still for 2% of the time, so p99 is half a pause.
  const Json summary =
      summary_of("quiet-stream", {"duration=1h", "cassandra.pauses={every: 2s, for: 40ms}"});
  EXPECT_LT(exact_share(summary), 0.05);
  EXPECT_NEAR(summary["latency_s"]["p99"], 0.020, 0.005);
}

TEST(Skipping, SimulatesAllFromANodesReturnUntilItsHintsAreBeingReplayed) {
  // Each holder looks for hints to send once in 10 s, and the effects take a write timeout to show.
  const Json summary =
      summary_of("rack-down", {"duration=600s", "load=0.1x", "platform.groups.ring.count=30",
                               "events=[{at: 10s, for: 578s, hosts: ring-0, down: true}]"});
  const Json until_return =
      summary_of("rack-down", {"duration=588s", "load=0.1x", "platform.groups.ring.count=30",
                               "events=[{at: 10s, for: 578s, hosts: ring-0, down: true}]"});
  EXPECT_LT(exact_share(summary), 0.25);
  EXPECT_NEAR(exact_share(summary) * 600 - exact_share(until_return) * 588, 12, 1);
}

TEST(Skipping, AgreesOnEachPhaseOfARollingRestart) {
  const std::string restart =
      testing::source_folder() / "tests/sim/judge/cases/rolling-restart.yaml";
  EXPECT_LT(expect_agreement("A rolling restart", restart, {"duration=200s"}), 0.6);
}

TEST(Skipping, AgreesOnWhatTrafficLeavesForBackgroundWork) {
  // Traffic fills the node's one core, so flushes and compactions fall behind.
  const double share = expect_agreement(
      "A full core", hard_case("quiet-stream"),
      {"duration=200s", "streams.heartbeat=null", "streams.w={rate: max, in_flight: 4, size: 2kB}",
       "platform.groups.db.cores=1", "cassandra.heap=1GiB",
       "cassandra.costs={extends: ideal, mutation_cpu: 200us}",
       "cassandra.costs={flush_cpu_per_byte: 10ns/B, compaction_cpu_per_byte: 20ns/B}"});
  EXPECT_LT(share, 0.75);
}

}  // namespace
}  // namespace spillway
