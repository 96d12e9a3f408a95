#include "fixture.hpp"
#include "support/paths.hpp"

namespace spillway::testing {
namespace {

using ::testing::DoubleNear;

double executed(const PrintedRun& result, const std::string& component) {
  return figure(result, "/storm/components/" + component + "/executed");
}

double spent(const PrintedRun& result, const std::string& phase) {
  return figure(result, "/time_spent_s/" + phase);
}

TEST(StormFlow, OnlyTuplesThatLeaveAWorkerAreSerialisedAndOnlyThoseThatLeaveAHostTravel) {
  const auto latency = [](const std::string& placement) {
    return figure(run_storm({"storm.costs={extends: ideal, serialize_cpu: 300us}",
                             "payloads.item.size=125kB", placement}),
                  "/latency_s/mean");
  };
  EXPECT_THAT(latency("storm.workers=1"), within(0.01, 1e-3));
  EXPECT_THAT(latency("storm={workers: 2, hosts: storm-0}"), within(0.01, 1e-3 + 2 * 300e-6));
  EXPECT_THAT(latency("storm.workers=2"), within(0.01, 1e-3 + 2 * 300e-6 + 1e-3 + 100e-6));
}

TEST(StormFlow, In010ASendThreadSerialisesWhileItsExecutorWorks) {
  // Two of the three bolts are in the other worker, so a tuple costs 2/3 ms to serialise.
  const auto run = [](const std::string& version) {
    return run_storm({"storm.version=" + version, "duration=3s", "warmup=1s",
                      "storm.costs={extends: ideal, serialize_cpu: 1ms}",
                      "storm.spouts.source={rate: 1600/s, cost: 500us}",
                      "storm.bolts.serve={parallelism: 3, cost: 0s}"});
  };
  const PrintedRun old = run("0.10");
  EXPECT_THAT(figure(old, "/throughput_per_s"), within(0.05, 1500));
  EXPECT_EQ(old.summary["bottleneck"]["resource"], "source[0]/send");
  EXPECT_THAT(figure(run("2"), "/throughput_per_s"), within(0.02, 1 / (500e-6 + 2e-3 / 3)));
}

TEST(StormFlow, StreamsFanOutWithTheirOwnSelectivityAndPayload) {
  const PrintedRun result = run_storm(
      {"storm.ackers=2", "duration=40s", "payloads.big={size: 5kB}",
       "storm.bolts.serve={selectivity: 2.5, streams: {errors: {selectivity: 0.25, payload: big}}}",
       "storm.bolts.each={parallelism: 3, inputs: [{from: serve, grouping: all}]}",
       "storm.bolts.twin={inputs: [{from: serve}]}",
       "storm.bolts.warn={inputs: [{from: serve, stream: errors}]}"});
  EXPECT_THAT(executed(result, "twin"), within(0.02, 4000 * 2.5));
  EXPECT_THAT(executed(result, "each"), within(0.001, 3 * executed(result, "twin")));
  EXPECT_THAT(executed(result, "warn"), within(0.1, 4000 * 0.25));
  EXPECT_THAT(figure(result, "/storm/edges/3/sent_bytes_per_s"), within(0.1, 25 * 5000));
  // One init for each tree, and one ack for each tuple delivered.
  double delivered = 0;
  for (const char* name : {"source", "serve", "each", "twin", "warn"}) {
    delivered += executed(result, name);
  }
  EXPECT_THAT(executed(result, "__acker"), within(0.001, delivered));
}

TEST(StormFlow, AMessageIsCompleteWhenItsSlowestBranchIs) {
  for (const std::string ackers : {"0", "1"}) {
    const PrintedRun result = run_storm({"storm={workers: 1, ackers: " + ackers + "}",
                                         "storm.bolts.slow={inputs: [{from: source}], cost: 7ms}"});
    EXPECT_THAT(figure(result, "/latency_s/mean"), within(0.01, 7e-3));
    EXPECT_THAT(spent(result, "work"), within(0.01, 7e-3));
  }
}

TEST(StormFlow, AMiniBatchLeavesWhenFullOrOld) {
  // At 100/s the tuples of a batch of 5 wait 40, 30, 20, 10 and 0 ms.
  EXPECT_THAT(spent(run_storm({"storm.batch={size: 5}"}), "batching"), within(0.01, 0.020));
  EXPECT_THAT(spent(run_storm({"storm.batch={size: 50, timeout: 25ms}"}), "batching"),
              within(0.01, 0.015));
  EXPECT_THAT(spent(run_storm({"storm.batch={timeout: 25ms}"}), "batching"), within(0.01, 0.015));
  // There is one for each task, so with two it fills half as fast.
  EXPECT_THAT(
      spent(run_storm({"storm.batch={size: 5}", "storm.bolts.serve.parallelism=2"}), "batching"),
      within(0.03, 0.040));
}

TEST(StormFlow, CodecThreadsShareABatchUpToTheCores) {
  const ScratchFolder folder;
  const std::string profile = folder.write("page.yaml", R"(
version: 1
kind: documents
provenance: {source: invented, date: 2026-01-01, cpu: none, libraries: []}
codecs:
  none: {bytes: [1000]}
  zlib: {bytes: [100], compress_ns: [900000], decompress_ns: [100000]}
)");
  const auto codec_time = [&](int threads, int cores) {
    return spent(run_storm({"payloads.item={profile: " + profile + "}", "storm.codec=zlib",
                            "storm.batch.size=8", "storm.codec_threads=" + std::to_string(threads),
                            "platform.groups.storm.cores=" + std::to_string(cores)}),
                 "codec");
  };
  EXPECT_THAT(codec_time(1, 8), within(0.001, 8e-3));
  EXPECT_THAT(codec_time(3, 8), within(0.001, 3e-3));
  EXPECT_THAT(codec_time(4, 8), within(0.001, 2e-3));
  EXPECT_THAT(codec_time(8, 2), within(0.001, 4e-3));
}

TEST(StormFlow, EachEdgeMayHaveItsOwnCodec) {
  const PrintedRun result =
      run_storm({"platform.groups.storm.count=3", "payloads.item={size: 100kB, like: web-pages}",
                 "storm.bolts.zipped={inputs: [{from: source, codec: zlib}]}"});
  EXPECT_EQ(figure(result, "/storm/edges/0/compression_ratio"), 1);
  EXPECT_GT(figure(result, "/storm/edges/1/compression_ratio"), 4);
}

TEST(StormFlow, ATumblingWindowGivesOneResultForEachKey) {
  const PrintedRun result = run_storm(
      {"storm.ackers=1", "duration=10.5s", "storm.spouts.source.keys={uniform: 3}",
       "storm.bolts.serve={window: 1s, cost: 0s}", "storm.bolts.sum={inputs: [{from: serve}]}"});
  EXPECT_EQ(executed(result, "sum"), 10 * 3);
  // A tuple waits half a window on average, and is acked when the next window ends.
  EXPECT_THAT(figure(result, "/messages/completed"), DoubleNear(900, 1));
  EXPECT_THAT(spent(result, "batching"), within(0.02, 1.5));
  EXPECT_THAT(figure(result, "/storm/complete_latency_s"), within(0.02, 1.5));
}

TEST(StormFlow, APendingLimitIsFilledOnceInTwoWindows) {
  const PrintedRun result = run_storm({"storm={ackers: 1, max_spout_pending: 500}", "duration=205s",
                                       "warmup=5s", "storm.bolts.serve={window: 10s, cost: 0s}"});
  EXPECT_THAT(figure(result, "/throughput_per_s"), within(0.01, 500 / 20.0));
}

TEST(StormFlow, AJoinWaitsForBothBranchesOfAMessage) {
  const PrintedRun result = run_storm(
      {"storm={workers: 1, ackers: 1}", "storm.bolts.slow={inputs: [{from: source}], cost: 7ms}",
       "storm.bolts.both={join: true, parallelism: 3, inputs: [{from: serve, grouping: fields},"
       " {from: slow, grouping: fields}]}",
       "storm.bolts.then={inputs: [{from: both}], cost: 2ms}"});
  EXPECT_THAT(executed(result, "both"), DoubleNear(2000, 2));
  EXPECT_THAT(executed(result, "then"), DoubleNear(1000, 1));
  EXPECT_THAT(figure(result, "/latency_s/mean"), within(0.01, 9e-3));
}

TEST(StormFlow, ATupleThatFindsNoPartnerFailsUnlessAWindowEndsItsWait) {
  std::vector<std::string> settings = {
      "storm.message_timeout=1s", "storm.spouts.other={payload: item, rate: 100/s}",
      "storm.bolts.serve={join: true, inputs: [{from: source}, {from: other}]}",
      "storm.bolts.then={inputs: [{from: serve}]}"};
  const PrintedRun waiting = run_storm(settings);
  EXPECT_EQ(figure(waiting, "/messages/completed"), 0);
  EXPECT_GT(figure(waiting, "/messages/lost"), 1500);

  settings.emplace_back("storm.bolts.serve.window=100ms");
  const PrintedRun windowed = run_storm(settings);
  EXPECT_EQ(figure(windowed, "/messages/lost"), 0);
  EXPECT_EQ(executed(windowed, "then"), 0);
}

TEST(StormFlow, AnIdleSpoutFindsAMessageHalfASleepLate) {
  const PrintedRun result = run_storm({"storm.costs={extends: ideal, spout_sleep: 1ms}",
                                       "storm.spouts.source.arrivals=poisson", "duration=40s"});
  EXPECT_THAT(spent(result, "source_backlog"), within(0.05, 0.5e-3));
}

TEST(StormFlow, AFullLocalQueuePausesTheSpoutInBothVersions) {
  for (const std::string version : {"0.10", "2"}) {
    const PrintedRun result =
        run_storm({"storm={workers: 1, queue_size: 50, version: " + version + "}",
                   "storm.bolts.serve.cost=20ms"});
    EXPECT_EQ(std::ranges::max(result.timeline.column("storm_queued")), 50);
    EXPECT_THAT(figure(result, "/throughput_per_s"), within(0.01, 50));
  }
}

TEST(StormFlow, Version2KeepsAShuffleInsideTheWorkerUntilItsQueueFills) {
  const auto remote_bytes = [](const std::string& cost) {
    return figure(run_storm({"storm={load_aware: true, queue_size: 20}",
                             "storm.bolts.serve={parallelism: 2, cost: " + cost + "}"}),
                  "/storm/edges/0/sent_bytes_per_s");
  };
  EXPECT_EQ(remote_bytes("5ms"), 0);
  EXPECT_GT(remote_bytes("15ms"), 0);
}

const std::vector<std::string> writing = {
    "platform.groups.db={count: 3, cores: 8, nic: 1Gbps}", "platform.latency=5ms",
    "cassandra={hosts: db, costs: ideal, replication_factor: 1, consistency: ONE}",
    "storm.bolts.serve={writes: cassandra, cost: 0s}", "storm={workers: 1, ackers: 1}"};

TEST(StormFlow, ATupleIsAckedWhenItsWriteIs) {
  const PrintedRun result = run_storm(writing);
  EXPECT_THAT(spent(result, "storage"), within(0.02, 0.010));
  EXPECT_THAT(figure(result, "/storm/complete_latency_s"), within(0.02, 0.010));
  EXPECT_THAT(figure(result, "/cassandra/acknowledged"), DoubleNear(1000, 2));
}

TEST(StormFlow, WritesInFlightLimitTheRate) {
  std::vector<std::string> settings = writing;
  settings.insert(settings.end(), {"storm.bolts.serve.in_flight=4", "storm.queue_size=10",
                                   "storm.spouts.source.rate=max"});
  const PrintedRun result = run_storm(settings);
  EXPECT_THAT(figure(result, "/throughput_per_s"), within(0.02, 4 / 0.010));
  EXPECT_EQ(result.summary["bottleneck"]["resource"], "serve[0]/in-flight");
}

TEST(StormFlow, AFailedWriteIsReplayedWithAckersAndLostWithout) {
  std::vector<std::string> settings = writing;
  settings.emplace_back("events=[{at: 2s, hosts: db, down: true, for: 1s}]");
  settings.emplace_back("duration=20s");
  const PrintedRun acked = run_storm(settings);
  EXPECT_GT(figure(acked, "/storm/components/serve/failed"), 90);
  EXPECT_EQ(figure(acked, "/messages/lost"), 0);
  EXPECT_LT(figure(acked, "/messages/pending"), 3);

  settings.emplace_back("storm.ackers=0");
  const PrintedRun unacked = run_storm(settings);
  EXPECT_GT(figure(unacked, "/messages/lost"), 90);
  EXPECT_EQ(figure(unacked, "/messages/lost"), figure(unacked, "/storm/components/serve/failed"));
}

TEST(StormFlow, AReplayWritesTheSameRowAndSoWaitsForItsReplica) {
  std::vector<std::string> settings = writing;
  settings.insert(settings.end(),
                  {"platform.groups.db.count=4", "cassandra.replication_factor=1",
                   "cassandra.num_tokens=256", "storm.bolts.serve.keys=distinct",
                   "storm.bolts.serve.selectivity=0.5", "storm.max_spout_pending=100000",
                   "duration=60s", "events=[{at: 0s, hosts: db-0, down: true}]"});
  const PrintedRun result = run_storm(settings);
  // One node in four owns a quarter of the rows.
  EXPECT_THAT(figure(result, "/messages/pending") / figure(result, "/messages/offered"),
              within(0.15, 0.25));
}

}  // namespace
}  // namespace spillway::testing
