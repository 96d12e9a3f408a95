#include "fixture.hpp"

namespace spillway::testing {
namespace {

using ::testing::_;
using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::Le;
using ::testing::Pair;

std::vector<std::pair<std::string, double>> incidents(const PrintedRun& result) {
  std::vector<std::pair<std::string, double>> found;
  for (const Json& incident : result.summary["storm"]["incidents"]) {
    found.emplace_back(incident["what"], incident["time_s"]);
  }
  return found;
}

/// The acker is on storm-0, the bolt on storm-1 and the spout on storm-2.
PrintedRun run_with_fault(const std::string& event, std::vector<std::string> settings = {}) {
  settings.insert(
      settings.begin(),
      {"duration=150s", "platform.groups.storm.count=3", "storm.spouts.source.rate=20/s",
       "storm={ackers: 1, costs: default}", "events=[{down: true, " + event + "}]"});
  return run_storm(settings);
}

TEST(StormRecovery, NimbusMovesADeadHostsWorkerAtItsFirstPollAfterTheTimeout) {
  const PrintedRun result = run_with_fault("at: 12s, hosts: storm-1");
  // Heartbeats are 30 s old at 42 s, Nimbus polls every 10 s, and a worker takes 10 s to start.
  EXPECT_THAT(incidents(result),
              ElementsAre(Pair("host_down", 12), Pair("rescheduled", 50), Pair("started", 60)));
  EXPECT_EQ(result.summary["storm"]["workers"][1]["host"], "storm-0");
  EXPECT_EQ(result.summary["storm"]["workers"][2]["host"], "storm-2");
}

TEST(StormRecovery, ASupervisorRestartsAKilledWorkerAtItsNextPoll) {
  const PrintedRun result = run_with_fault("at: 13s, worker: 1");
  // Supervisors poll every 3 s.
  EXPECT_THAT(incidents(result), ElementsAre(Pair("killed", 13), Pair("started", 25)));
  EXPECT_EQ(figure(result, "/messages/lost"), 0);
}

TEST(StormRecovery, NimbusTakesAHostThatIsCutOffForDead) {
  const PrintedRun result =
      run_with_fault("at: 0s, hosts: storm", {"events=[{at: 12s, hosts: storm-1, isolate: true}]"});
  EXPECT_THAT(incidents(result),
              ElementsAre(Pair("host_down", 50), Pair("rescheduled", 50), Pair("started", 60)));
  EXPECT_EQ(figure(result, "/messages/lost"), 0);
}

TEST(StormRecovery, AHostThatIsJoinedAgainGetsAWorkerBack) {
  const PrintedRun result = run_with_fault(
      "at: 0s, hosts: storm",
      {"storm.slots=1", "events=[{at: 12s, for: 73s, hosts: storm-1, isolate: true}]"});
  // Nimbus polls at 90 s, and the workers take 10 s to start.
  EXPECT_EQ(std::ranges::count(incidents(result), std::pair<std::string, double>("started", 100)),
            3);
}

TEST(StormRecovery, AckersRecoverEveryMessageWhicheverTaskDies) {
  for (const std::string host : {"storm-0", "storm-1", "storm-2", "storm"}) {
    const PrintedRun result = run_with_fault("at: 12s, for: 40s, hosts: " + host);
    EXPECT_EQ(figure(result, "/messages/lost"), 0) << host;
    EXPECT_LE(figure(result, "/messages/pending"), 1) << host;
  }
}

TEST(StormRecovery, WithoutAckersWhatIsSentToADeadWorkerIsLost) {
  const PrintedRun result = run_with_fault("at: 12s, hosts: storm-0", {"storm.ackers=0"});
  EXPECT_THAT(figure(result, "/messages/lost"), DoubleNear(20 * (60 - 12), 2));
  EXPECT_EQ(figure(result, "/messages/replayed"), 0);
}

TEST(StormRecovery, ASpoutThatDoesNotReplayLosesWhatTimesOut) {
  const PrintedRun result =
      run_with_fault("at: 12s, hosts: storm-1", {"storm.spouts.source.replay=false"});
  EXPECT_THAT(figure(result, "/messages/lost"), DoubleNear(20 * (60 - 12), 2));
  EXPECT_EQ(figure(result, "/messages/lost"), figure(result, "/storm/components/source/timed_out"));
}

TEST(StormRecovery, AHostThatReturnsInTimeKeepsItsWorker) {
  EXPECT_THAT(incidents(run_with_fault("at: 12s, hosts: storm-1, for: 5s")),
              ElementsAre(Pair("host_down", 12), Pair("started", 27)));
}

TEST(StormRecovery, WithNoFreeSlotTheTopologyIsPackedIntoFewerWorkers) {
  const PrintedRun packed = run_with_fault("at: 12s, hosts: storm-1", {"storm.slots=1"});
  const Json& workers = packed.summary["storm"]["workers"];
  EXPECT_THAT(workers[0]["executors"], ElementsAre("source[0]", "__acker[0]"));
  EXPECT_EQ(workers[1]["host"], "storm-2");
  EXPECT_EQ(workers[2]["up"], false);
  EXPECT_LE(figure(packed, "/messages/pending"), 1);

  const PrintedRun spread = run_with_fault("at: 12s, hosts: storm-1, for: 70s", {"storm.slots=1"});
  for (const Json& worker : spread.summary["storm"]["workers"]) EXPECT_EQ(worker["up"], true);
  EXPECT_THAT(incidents(spread).back(), Pair("started", 90 + 10));
}

TEST(StormRecovery, ASupervisorSeesAtItsNextPollThatAWorkerHasRunOutOfMemory) {
  // 50 tuples of 100 kB a second fill 50 MB in 10 s. It polls every 3 s, and a start takes 10 s.
  const PrintedRun result =
      run_storm({"duration=25s", "payloads.item.size=100kB", "storm.worker_memory=50MB",
                 "storm.costs={extends: ideal, supervisor_poll: 3s, worker_start: 10s}",
                 "storm.bolts.serve.cost=20ms"});
  EXPECT_THAT(incidents(result),
              ElementsAre(Pair("out_of_memory", DoubleNear(10, 0.2)), Pair("started", 12 + 10)));
}

TEST(StormRecovery, NothingMovesWhileNimbusIsDown) {
  const PrintedRun result = run_with_fault(
      "at: 12s, hosts: storm-1", {"platform.groups.nimbus={count: 1, cores: 2, nic: 1Gbps}",
                                  "events[1]={at: 5s, hosts: nimbus, down: true, for: 70s}"});
  EXPECT_THAT(incidents(result), ElementsAre(_, Pair("rescheduled", 80), _));
}

TEST(StormRecovery, TreesTimeOutInBurstsAtBetweenOneAndTwoTimeouts) {
  // Trees are lost from 12 s to 27 s. The rotation at 30 s ages them, and the next fails them.
  const PrintedRun result = run_with_fault("at: 12s, hosts: storm-1, for: 5s");
  const std::vector<double> times = result.timeline.column("time_s");
  const std::vector<double> failed = result.timeline.column("storm_failed_per_s");
  std::vector<double> bursts;
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (failed[row] > 0) bursts.push_back(times[row]);
  }
  EXPECT_THAT(bursts, ElementsAre(AllOf(Ge(60), Le(61))));
  EXPECT_THAT(figure(result, "/storm/failed"), DoubleNear(20 * 15, 2));
  EXPECT_THAT(figure(result, "/latency_s/p99"), AllOf(Ge(60 - 27), Le(60 - 12 + 1)));
}

TEST(StormRecovery, SkippingAheadChangesNothingAboutAFailure) {
  const std::vector<std::string> busy = {"storm.spouts.source.rate=100/s", "duration=500s",
                                         "storm.max_spout_pending=500"};
  std::vector<std::string> skipping = busy;
  skipping.emplace_back("fidelity=auto");
  const PrintedRun exact = run_with_fault("at: 112s, hosts: storm-1", busy);
  const PrintedRun quick = run_with_fault("at: 112s, hosts: storm-1", skipping);
  EXPECT_LT(figure(quick, "/fidelity/exact_fraction"), 0.9);
  EXPECT_EQ(incidents(quick), incidents(exact));
  for (const std::string path : {"/throughput_per_s", "/storm/components/serve/executed"}) {
    EXPECT_THAT(figure(quick, path), within(0.02, figure(exact, path))) << path;
  }
  EXPECT_THAT(figure(quick, "/latency_s/p99"), within(0.2, figure(exact, "/latency_s/p99")));
}

}  // namespace
}  // namespace spillway::testing
