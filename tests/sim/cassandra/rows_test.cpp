// What becomes of rows that are replaced, deleted or expire, and what reads of them cost.

#include <cmath>

#include "ring.hpp"
#include "spillway/sim/scenario/load.hpp"

namespace spillway::testing {
namespace {

/// One node, whose rows have the format's real framing.
PrintedRun run_rows(std::vector<std::string> settings) {
  settings.insert(settings.begin(),
                  {"platform.groups.ring.count=1",
                   "cassandra={replication_factor: 1, costs: {row_overhead: 33B}}"});
  return run_ring(settings);
}

std::string reader_of(const std::string& keys) {
  return "streams.reader={hosts: clients, operation: read, arrivals: periodic, " + keys + "}";
}

double of_table(const PrintedRun& run, const std::string& field) {
  return figure(run, "/cassandra/tables/cassandra/" + field);
}

/// Beyond the two trips over the network.
double time_in_node(const PrintedRun& run) {
  return figure(run, "/cassandra/reads/mean_latency_s") - 0.002;
}

/// Empty if it has none of that kind.
std::string text_of_finding(const PrintedRun& run, const std::string& kind) {
  for (const Json& finding : run.summary["findings"]) {
    if (finding["kind"] == kind) return finding["text"];
  }
  return "";
}

constexpr std::string_view three_i4i = R"(
version: 1
duration: 5s
warmup: 1s
platform:
  groups:
    app: {count: 1, type: c6i.2xlarge}
    ring: {count: 3, type: i4i.2xlarge, racks: 3}
cassandra: {hosts: ring, consistency: LOCAL_QUORUM}
slo: {p99: 100ms, disk: 70%}
)";

TEST(Overwrites, ATableOfLatestValuesLevelsOff) {
  std::vector<std::string> settings = {
      "cassandra={compaction: lcs, data: 25MB}",
      "streams.upsert={hosts: app, rate: 5000/s, size: 200B, keys: {uniform: 100000}}"};
  EXPECT_THAT(text_of_finding(run_yaml(three_i4i, settings), "disk_full"),
              ::testing::HasSubstr("set `cassandra.overwrite`"));

  settings.emplace_back("cassandra.overwrite=100%");
  const PrintedRun run = run_yaml(three_i4i, settings);
  EXPECT_EQ(run.summary["findings"], Json::array());
  EXPECT_TRUE(run.summary["cassandra"]["disk_full_in_s"].is_null());
  // Its keys take 23 MB in each of level 1, level 0, the next flush and the memtable.
  EXPECT_THAT(figure(run, "/cassandra/hardest_regime/tables/0/size_bytes"),
              ::testing::AllOf(::testing::Gt(23e6), ::testing::Lt(4 * 25e6)));
}

TEST(Overwrites, OnlyTheirShareOfTheWritesIsMergedAway) {
  const auto rows_kept = [](const std::string& share) {
    return of_table(run_rows({"streams.rows={rate: 1000/s, size: 10kB, keys: {uniform: 500}}",
                              "cassandra.overwrite=" + share}),
                    "disk_used_bytes") /
           10'000;
  };
  EXPECT_THAT(rows_kept("100%"), within(0.01, 500));
  EXPECT_THAT(rows_kept("60%"), within(0.01, 500 + 0.4 * 5000));
}

TEST(Overwrites, FreeTheObjectsOfAMemtableButNotItsValues) {
  const auto flushes = [](const std::string& keys) {
    return figure(
        run_rows({"duration=20s", "streams.rows={rate: 1000/s, size: 967B, keys: {uniform: 10}}",
                  "cassandra={memtable_heap_space: 3MB, costs: {memtable_row_overhead: 1000B}}",
                  "cassandra=" + keys}),
        "/cassandra/nodes/0/flushes");
  };
  EXPECT_NEAR(flushes("{overwrite: 0%}"), 40, 1);
  EXPECT_NEAR(flushes("{overwrite: 100%}"), 20, 1);
  EXPECT_NEAR(flushes("{columns: 11}"), 60, 1);
}

TEST(Deletes, TakeTheirRowsOutAndLeaveTombstones) {
  const PrintedRun run =
      run_rows({"streams.rows={rate: 1000/s, size: 1kB}",
                "streams.done={hosts: clients, operation: delete, arrivals: periodic, rate: 900/s,"
                " size: 1kB, keys: distinct}"});
  // A key with its index entry takes 33.25 B.
  EXPECT_THAT(of_table(run, "disk_used_bytes"), within(0.01, 500 * 1033.25 + 4500 * 33.25));
}

TEST(Batches, PayForTheRequestOnceAndStoreEveryRow) {
  const PrintedRun run = run_rows(
      {"streams.rows.rows=50", "cassandra.costs={mutation_cpu: 1ms, mutation_cpu_per_row: 20us}"});
  EXPECT_THAT(figure(run, "/latency_s/mean"), within(0.01, 0.002 + 0.001 + 49 * 20e-6));
  // One partition's key and index entry, and 49 rows that are clustered after the first.
  EXPECT_THAT(of_table(run, "disk_growth_bytes_per_s"),
              within(0.01, 100 * (50 * 100 + 33.25 + 49 * 9)));
}

TEST(Columns, ArePaidForInEachRowThatIsWritten) {
  const PrintedRun run =
      run_rows({"streams.rows.rows=5", "cassandra.tables.wide.columns=11",
                "streams.rows.table=wide", "cassandra.costs={mutation_cpu_per_cell: 20us}"});
  EXPECT_THAT(figure(run, "/latency_s/mean"), within(0.01, 0.002 + 5 * 10 * 20e-6));
}

TEST(Reads, InAMixMayReturnMoreRowsThanAWriteHolds) {
  const PrintedRun run =
      run_rows({"streams.rows={operation: {read: 50%, write: 50%}, read_rows: 21}",
                "cassandra.costs={read_cpu_per_row: 100us, mutation_cpu_per_row: 1ms}"});
  EXPECT_THAT(time_in_node(run), within(0.01, 20 * 100e-6));
  EXPECT_THAT(figure(run, "/latency_s/mean"), within(0.05, 0.002 + 20 * 100e-6 / 2));
}

TEST(Reads, PayForEachRowAndEachTombstone) {
  // At 10 s each of the two partitions has had 500 rows, of which 400 have expired.
  const PrintedRun run =
      run_rows({"duration=11s", "warmup=10s", "streams.rows.keys={uniform: 2}", "cassandra.ttl=2s",
                "cassandra.costs={read_cpu_per_row: 100us, read_cpu_per_tombstone: 10us}",
                reader_of("rate: 20/s, rows: 21, size: 100B, keys: {uniform: 2}")});
  EXPECT_THAT(time_in_node(run), within(0.03, 20 * 100e-6 + 400 * 10e-6));
  EXPECT_THAT(of_table(run, "tombstones_per_read"), within(0.01, 450));
}

TEST(Reads, SkipAFileOnceItIsOlderThanTheRowsTheyAskFor) {
  const PrintedRun run =
      run_rows({"duration=10s", "cassandra={data: 1MB, costs: {read_cpu_per_sstable: 1ms}}",
                reader_of("rate: 50/s, within: 3s, size: 100B, keys: distinct")});
  EXPECT_THAT(time_in_node(run), within(0.03, 0.3 * 0.001));
}

TEST(Reads, OfTheLastHourLookInTheLastWindow) {
  const auto run = [](const std::string& age) {
    return run_yaml(
        three_i4i,
        {"duration=2s", "cassandra={compaction: twcs, ttl: 30d, gc_grace: 3h, data: 600GB}",
         "streams.ingest={hosts: app, rate: 1000/s, size: 200B, keys: {uniform: 10000}}",
         "streams.lasthour={hosts: app, operation: read, rate: 1000/s, rows: 20, " + age +
             " size: 200B, keys: {uniform: 10000}}"});
  };
  const auto disk_use = [](const PrintedRun& one) {
    const Json& resources = one.summary["resources"];
    return std::ranges::find(resources, "ring-0/disk",
                             [](const Json& use) { return use["resource"]; })
        ->at("utilization")
        .get<double>();
  };
  const PrintedRun recent = run("within: 1h,");
  EXPECT_NEAR(of_table(recent, "sstables_per_read"), 1, 1e-6);
  EXPECT_LE(figure(recent, "/cassandra/hardest_regime/tables/0/sstables_per_read"), 4);
  EXPECT_EQ(of_table(recent, "most_tombstones"), 0);
  EXPECT_EQ(recent.summary["findings"], Json::array());
  EXPECT_LT(disk_use(recent), 0.01);

  const PrintedRun any_age = run("");
  EXPECT_NEAR(of_table(any_age, "sstables_per_read"), 30, 1e-6);
  EXPECT_GT(disk_use(any_age), 0.1);
}

/// A table of 1 TB, beside 8 GiB of cache, on a disk that takes 10 ms for each request.
PrintedRun run_cold(const std::string& keys, std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), {"duration=20s", "platform.groups.ring.disk.latency=10ms",
                                     "cassandra={compaction: twcs, ttl: 1d, data: 1TB}",
                                     "streams.rows={rate: 1/s, size: 1kB}",
                                     reader_of("rate: 50/s, size: 1kB, keys: " + keys)});
  return run_rows(settings);
}

TEST(PageCache, KeepsTheHotKeysOfALargeTable) {
  EXPECT_LT(time_in_node(run_cold("{uniform: 100000}")), 0.0001);
  // The cache has room for the chunks and index pages of about 300,000 keys. The best possible one
  // would then miss ln(1e8 / 3e5) / ln(1e8) of the time, and no cache more often than twice a read.
  EXPECT_THAT(time_in_node(run_cold("{zipf: {count: 100000000, exponent: 1}}")),
              ::testing::AllOf(::testing::Gt(0.3 * 0.01), ::testing::Lt(0.5 * 0.02)));
}

TEST(PageCache, AColdPartitionIsLookedUpInTheIndexFirst) {
  // The Bloom filters take 1.2 GB, and so leave nothing of 1 GiB.
  EXPECT_THAT(time_in_node(run_cold("distinct", {"cassandra.heap=15GiB"})), within(0.01, 2 * 0.01));
}

TEST(PageCache, AMissReadsAChunkOrBefore50TheReadAhead) {
  const auto bytes_read = [](const std::string& keys) {
    return 1e7 * time_in_node(run_cold(
                     "distinct",
                     {"duration=2s", "cassandra.heap=15GiB", "platform.groups.ring.disk.latency=0s",
                      "platform.groups.ring.disk.read=10MB/s", "cassandra=" + keys})) -
           4096;
  };
  EXPECT_THAT(bytes_read("{version: '5.0'}"), within(0.03, 16'384 + 1033));
  EXPECT_THAT(bytes_read("{chunk_length: 4KiB}"), within(0.05, 4096 + 1033));
  EXPECT_THAT(bytes_read("{version: '4.1'}"), within(0.03, 131'072));
  EXPECT_THAT(bytes_read("{version: '3.11', read_ahead: 8KiB}"), within(0.03, 65'536 + 1033));
}

TEST(Tombstones, OfExpiredRowsAbortReadsAfterEightMinutes) {
  const auto run = [](const std::string& duration) {
    return run_ring({"fidelity=auto", "duration=" + duration,
                     "cassandra={version: '2.1', costs: {extends: default}, ttl: 60s}",
                     "streams.rows={rate: 500/s, size: 50B, keys: {uniform: 2}}",
                     reader_of("rate: 5/s, size: 5kB, keys: {uniform: 2}")});
  };
  // After the first minute, each partition gains 250 a second.
  const PrintedRun early = run("20s");
  EXPECT_THAT(of_table(early, "tombstone_abort_in_s"), within(0.04, 460 - 20));
  EXPECT_THAT(text_of_finding(early, "tombstones"), ::testing::HasSubstr("Cassandra aborts them"));

  const PrintedRun late = run("600s");
  EXPECT_EQ(late.summary["verdict"], "not_held");
  EXPECT_THAT(of_table(late, "aborted_reads"), within(0.12, 5 * (600 - 460)));
  EXPECT_THAT(of_table(late, "tombstones_per_read"), within(0.02, 250 * 540));
}

TEST(Tombstones, AreCountedOnTheReplicasThatHaveThePartition) {
  const PrintedRun run =
      run_ring({"platform.groups.ring.count=9", "duration=21s",
                "cassandra={ttl: 1s, costs: {row_overhead: 33B}}", "streams.rows.keys={uniform: 2}",
                reader_of("rate: 5/s, size: 100B, keys: {uniform: 2}")});
  EXPECT_THAT(of_table(run, "tombstones_per_read"), within(0.02, 50 * 20));
}

TEST(TombstoneStorm, AbortsPollsUnlessTheyAskForRecentRows) {
  const PrintedRun storm = run_scenario("failures/tombstone-storm", {});
  EXPECT_EQ(storm.summary["verdict"], "not_held");
  // Each partition gains 500 a second.
  EXPECT_THAT(figure(storm, "/sources/polls/messages/lost"), within(0.2, 20 * (240 - 200)));
  EXPECT_EQ(figure(storm, "/sources/workers/messages/lost"), 0);
  EXPECT_THAT(text_of_finding(storm, "loss"), ::testing::HasSubstr("100,000 tombstones"));
  EXPECT_THAT(text_of_finding(storm, "tombstones"), ::testing::HasSubstr("`within`"));

  const PrintedRun cured = run_scenario("failures/tombstone-storm", {"streams.polls.within=1s"});
  EXPECT_EQ(cured.summary["findings"], Json::array());
  EXPECT_THAT(figure(cured, "/cassandra/tables/jobs/tombstones_per_read"), within(0.05, 500));
}

TEST(Uses, AreSaidToBeLeftOut) {
  const PrintedRun run = run_ring({"cassandra.uses=[transactions, views]"});
  EXPECT_EQ(run.summary["verdict"], "held");
  EXPECT_THAT(
      text_of_finding(run, "not_modelled"),
      ::testing::HasSubstr("transactions and views of cassandra is left out, so the real ring "
                           "is slower and carries less, and its disks fill sooner"));
  EXPECT_EQ(run_ring({"cassandra.tables.idle.uses=[counters]"}).summary["findings"], Json::array());
}

TEST(TableKeys, ImpossibleRowsAreRefused) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{overwrite: 50%}",
       "metrics.overwrite: needs writes that repeat their keys, and `streams.samples.keys`"},
      {"{overwrite: 120%}", "metrics.overwrite"},
      {"{chunk_length: 10kB}", "a power of two"},
      {"{columns: 0}", "metrics.columns"},
      {"{uses: [triggers]}", "transactions"}};
  for (const auto& refusal : cases) {
    EXPECT_THAT(
        [&] {
          (void)load_scenario("failures/ttl-fills-disk",
                              {"cassandra.tables.metrics=" + refusal.first});
        },
        ::testing::ThrowsMessage<BadInput>(::testing::HasSubstr(refusal.second)));
  }
  EXPECT_THAT([] { (void)load_scenario("budget", {"storm.spouts.kafka.keys=distinct"}); },
              ::testing::ThrowsMessage<BadInput>(::testing::ContainsRegex(
                  "budget.yaml:[0-9]+.*device_state.overwrite.*storm.spouts.kafka.keys")));
}

}  // namespace
}  // namespace spillway::testing
