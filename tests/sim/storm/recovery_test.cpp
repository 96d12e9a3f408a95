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

TEST(StormRecovery, AWorkerDiesWhenItsHostIsFullThoughItsHeapIsNot) {
  // 50 tuples of 10 MB a second fill the host's 5 GB in 10 s.
  const PrintedRun result = run_storm(
      {"duration=12s", "payloads.item.size=10MB", "storm.worker_memory=20GB", "storm.workers=1",
       "platform.groups.storm.memory=5GB", "storm.bolts.serve.cost=20ms"});
  EXPECT_THAT(incidents(result), ::testing::Contains(Pair("out_of_memory", DoubleNear(10, 0.2))));
}

TEST(StormRecovery, TuplesThatWaitForAServiceFillTheHeapToo) {
  // 100 tuples of 1 MB a second fill 500 MB in 5 s, and none is done before 20 s.
  const PrintedRun result =
      run_storm({"duration=7s", "payloads.item.size=1MB", "storm.worker_memory=500MB",
                 "storm.workers=1", "storm.bolts.serve={cost: 0s, wait: 20s, concurrency: 10000}"});
  EXPECT_THAT(incidents(result), ::testing::Contains(Pair("out_of_memory", DoubleNear(5, 0.2))));
}

TEST(StormRecovery, AWorkerHasTheHeapThatStormGivesIt) {
  // 50 tuples of 1 MB a second pile up. The worker has two executors, of 128 MiB each in version 2.
  for (const auto& [version, heap] : {std::pair{"2", mebibytes(256)}, {"0.10", mebibytes(768)}}) {
    const PrintedRun result =
        run_storm({"duration=20s", "payloads.item.size=1MB", "storm.workers=1",
                   "storm.bolts.serve.cost=20ms", std::string("storm.version=") + version});
    EXPECT_THAT(incidents(result).at(0),
                Pair("out_of_memory", DoubleNear(heap.value() / 50e6, 0.1)));
  }
}

/// At 12 s the bolt's host stops answering, while the spout sends it 2 MB/s.
PrintedRun run_with_silence(const std::string& event, std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), {"duration=1100s", "payloads.item.size=100kB",
                                     "events=[{at: 12s, hosts: storm-1, " + event + "}]"});
  return run_with_fault("at: 0s, hosts: storm", settings);
}

/// Netty's high watermark is 16 MiB.
constexpr double buffer_is_full = 12 + 16 * 1024 * 1024 / 2e6;

TEST(StormSilence, AFullConnectionStallsItsSenderUntilTcpGivesUp) {
  for (const std::string fidelity : {"exact", "auto"}) {
    const PrintedRun result =
        run_with_silence("silent: true", {"fidelity=" + fidelity, "storm.max_spout_pending=500"});
    // Linux gives up after 924.6 s, although the bolt has run elsewhere since 60 s.
    EXPECT_THAT(incidents(result),
                ElementsAre(Pair("host_down", 12), Pair("stalled", DoubleNear(buffer_is_full, 0.2)),
                            Pair("rescheduled", 50), Pair("started", 60),
                            Pair("resumed", DoubleNear(12 + 924.6, 1e-6))));
    EXPECT_THAT(figure(result, "/latency_s/p99"), Ge(900));
    EXPECT_EQ(figure(result, "/messages/lost"), 0);
    EXPECT_LE(figure(result, "/messages/pending"), 1);
    EXPECT_THAT(result.summary["findings"][0]["text"],
                ::testing::HasSubstr("connection to a silent host is full"));
  }
}

TEST(StormSilence, APartitionStallsTheSenderToo) {
  EXPECT_THAT(incidents(run_with_silence("isolate: true", {"duration=100s"})),
              ::testing::Contains(Pair("stalled", _)));
}

TEST(StormSilence, AHostThatIsBackResetsTheConnectionAtTheNextRetransmission) {
  // They come 0.2 s × (2^n − 1) after the silence begins: at 25.4 s, and then at 51 s.
  EXPECT_THAT(incidents(run_with_silence("silent: true, for: 26s", {"duration=100s"})).back(),
              Pair("resumed", DoubleNear(12 + 51, 1e-6)));
}

TEST(StormSilence, AShorterTcpTimeoutEndsTheStallSooner) {
  EXPECT_THAT(
      incidents(run_with_silence("silent: true", {"duration=100s", "storm.tcp_timeout=20s"})),
      ::testing::Contains(Pair("resumed", DoubleNear(12 + 20, 1e-6))));
}

TEST(StormSilence, NothingStallsIfTheConnectionCannotFill) {
  // 50 tuples and their replays are 10 MB. Version 0.10 has no watermark.
  for (const char* setting : {"storm.max_spout_pending=50", "storm.version=0.10"}) {
    const PrintedRun result = run_with_silence("silent: true", {"duration=150s", setting});
    EXPECT_THAT(incidents(result),
                ElementsAre(Pair("host_down", 12), Pair("rescheduled", 50), Pair("started", 60)));
    EXPECT_LE(figure(result, "/messages/pending"), 1) << setting;
  }
}

TEST(StormSilence, AnOldWorkerKeepsWhatItCannotSendOnItsHeap) {
  EXPECT_THAT(
      incidents(run_with_silence(
          "silent: true", {"duration=50s", "storm.version=0.10", "storm.worker_memory=70MB"})),
      ::testing::Contains(Pair("out_of_memory", AllOf(Ge(12 + (70 - 32) / 2), Le(12 + 35)))));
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
