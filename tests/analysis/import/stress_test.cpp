#include "spillway/analysis/import/stress.hpp"

#include <gmock/gmock.h>

#include "saved.hpp"
#include "spillway/analysis/fit/observations.hpp"

namespace spillway {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Pair;

TEST(Stress, NamesEachSettingThatChangesTheLoadAndIsLeftOut) {
  const std::string head = R"(Stress Settings
Insert:
  Visits: Fixed:  key=1
  Batch Type: LOGGED
Log:
  Level: VERBOSE
Mode:
  Password: hunter2
  Compression: LZ4
Schema:
  Table Compression: null
Running WRITE with 4 threads for 50000 iteration
Op rate : 5,000 op/s
Total GC count : 3
)";
  EXPECT_THAT(parse_stress(head, "f").at(0).doubts,
              ::testing::ElementsAre("its setting \"batch type\" is left out",
                                     "its setting \"compression\" is left out"));
  const std::string ycsb = R"(Command line: -p cassandra.password=hunter2 -p insertorder=ordered -t
[OVERALL], RunTime(ms), 1000
[OVERALL], Throughput(ops/sec), 9
[INSERT], Operations, 9
)";
  EXPECT_THAT(parse_stress(ycsb, "f").at(0).doubts,
              ::testing::AllOf(::testing::Contains("its property \"insertorder\" is left out"),
                               ::testing::Each(::testing::Not(::testing::HasSubstr("password")))));
}

TEST(Stress, ResultsAreTheSameInEachVersionAndLocale) {
  for (const char* log :
       {"Op rate                   :   12,500 op/s  [WRITE: 12,500 op/s]\nLatency median           "
        " :    0.5 ms [WRITE: 0.5 ms]\nLatency 99th percentile   : 1,250.0 ms\n",
        "Op rate                   :   12.500 op/s  [WRITE: 12.500 op/s]\nLatency median           "
        " :    0,5 ms [WRITE: 0,5 ms]\nLatency 99th percentile   : 1250,0 ms\n",
        "Op\u00A0rate\u00A0 : 12\u00A0500 op/s  [WRITE: 12\u00A0500 op/s]\nLatency median\u00A0 : "
        "0,5 ms\nLatency 99th percentile\u00A0:\u00A01\u00A0250,0 ms\n",
        "op rate                   : 12500 [WRITE:12500]\nlatency median            : 0.5 "
        "[WRITE:0.5]\nlatency 99th percentile   : 1250.0\n"}) {
    ASSERT_TRUE(looks_like_stress(log));
    const StressRun run = parse_stress(log, "f").at(0);
    EXPECT_TRUE(run.finished);
    EXPECT_EQ(run.operation, "write");
    EXPECT_EQ(run.throughput, Rate(12500));
    EXPECT_EQ(run.p50, milliseconds(0.5));
    EXPECT_EQ(run.p99, seconds(1.25));
  }
}

TEST(Stress, EachThreadCountIsARunAndAnUnfinishedOneUsesItsIntervals) {
  const std::vector<StressRun> runs =
      parse_stress(R"(******************** Stress Settings ********************
  Type: write
  Consistency Level: LOCAL_QUORUM
  Key Size (bytes): 10
  Size Distribution: Fixed:  key=100
  Count Distribution: Fixed:  key=4
  Password: hunter2
  Replication Strategy Options: {replication_factor=3}
Running WRITE with 4 threads 5 minutes
Op rate                   :      900 op/s  [WRITE: 900 op/s]
Running WRITE with 8 threads 5 minutes
type       total ops,    op/s,    mean,   time, errors
total,          1000,    1000,     8,0,    1,0,      0
total,          4000,    3000,     4,0,    2,0,      0
total,          50)",
                   "f");
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].threads, 4);
  EXPECT_FALSE(runs[1].finished);
  EXPECT_EQ(runs[1].throughput, Rate(2000));
  EXPECT_DOUBLE_EQ(runs[1].mean->value(), 0.005);
  EXPECT_FALSE(runs[1].p99);
  EXPECT_THAT(runs[1].settings("s"),
              ::testing::ElementsAre(
                  Pair("streams.s.operation", "write"), Pair("streams.s.in_flight", "8"),
                  Pair("streams.s.size", "410B"), Pair("cassandra.consistency", "local_quorum"),
                  Pair("cassandra.replication_factor", "3")));
}

const std::string mixed_log = R"(Results:
Op rate                   :    8,000 op/s  [READ: 4,000 op/s, WRITE: 4,000 op/s]
Latency mean              :    3.0 ms [READ: 4.0 ms, WRITE: 2.0 ms]
)";

/// What `fit` makes of a log, for a stream that says as little as it can.
fit::Observations observed_in(const std::string& log) {
  fit::Observations observations;
  EXPECT_TRUE(looks_like_stress(log));
  fit::add_stress_rows(parse_stress(log, "f"), load_scenario_text(R"(version: 1
duration: 1s
platform: {groups: {db: {count: 3, cores: 1, nic: 1Gbps}}}
cassandra: {hosts: db}
streams: {w: {hosts: db, rate: max, in_flight: 24, size: 100B}}
)"),
                       observations);
  return observations;
}

auto measures(const std::string& name, double value) {
  return Contains(::testing::FieldsAre(name, ::testing::DoubleEq(value)));
}

TEST(Stress, AMixedRunIsAStreamOfWritesAndOneOfReads) {
  const fit::Observation row = observed_in(mixed_log).rows.at(0);
  EXPECT_THAT(row.measured, AllOf(measures("sources.w.throughput_per_s", 4000),
                                  measures("sources.w_reads.throughput_per_s", 4000),
                                  measures("sources.w_reads.latency_s.mean", 0.004)));
  // 4,000/s for 4 ms hold 16 threads, and for 2 ms, 8.
  EXPECT_THAT(row.settings,
              ::testing::IsSupersetOf({"streams.w.in_flight=8", "streams.w_reads.in_flight=16",
                                       "streams.w_reads.operation=read"}));
}

TEST(Stress, AUserProfileIsTheStreamsOperation) {
  const fit::Observations observed =
      observed_in("op rate : 12000 [add_reading:12000]\nlatency mean : 2.5 [add_reading:2.5]\n");
  EXPECT_THAT(observed.rows.at(0).measured, measures("throughput_per_s", 12'000));
  EXPECT_THAT(observed.rows.at(0).settings, ::testing::ElementsAre("streams.w.keys=distinct"));
  EXPECT_THAT(observed.warnings.at(0).cause, ::testing::HasSubstr("add_reading"));
}

TEST(Stress, TlpStressIsReadFromItsLastWholeRow) {
  const fit::Observations observed = observed_in(R"(     Writes     Reads     Deletes     Errors
  Count  Latency (p99)  1min (req/s) |   Count  Latency (p99)  1min (req/s) |   Count  Latency (p99)  1min (req/s) |   Count  1min (errors/s)
   9000          40.10             0 |       0              0             0 |       0              0             0 |       0                0
 600000          12.50       5000.00 |       0              0             0 |       0              0             0 |       0                0
 615000          12.)");
  ASSERT_EQ(observed.rows.size(), 1);
  EXPECT_THAT(observed.rows[0].measured,
              AllOf(measures("throughput_per_s", 5000), measures("p99_s", 0.0125)));
}

TEST(Stress, SettingsAreReadAsEachReleasePrintsThem) {
  const fit::Observations observed = observed_in(R"(**** Stress Settings ****
  Key Size (bytes): 10
  OpsPer Sec: 5000
  Sequence: 1..500000
  Max Columns Per Key: 2
  Size Distribution: Uniform:  min=10,max=90
  Count Distribution: null
  Replication Strategy Pptions: {east=2, west=2}
### Running WRITE with 4 threads for 50000 iteration
Op rate                   :    5,000 op/s  [WRITE: 5,000 op/s]
)");
  EXPECT_THAT(observed.rows.at(0).settings,
              ::testing::IsSupersetOf(
                  {"streams.w.in_flight=4", "streams.w.size=110B", "streams.w.arrivals=periodic",
                   "streams.w.keys={uniform: 500000}", "cassandra.replication_factor=2"}));
  EXPECT_THAT(parse_stress("Key Size (bytes): 10\nSize Distribution: Extreme: min=1,max=9\n"
                           "Replication Strategy Options: {a=3, b=2}\n" +
                               mixed_log,
                           "f")
                  .at(0)
                  .doubts,
              ::testing::SizeIs(2));
}

TEST(Stress, EasyStressIsReplayedAtItsLimitWithItsKeyspace) {
  const fit::Observation row = observed_in(saved::file("easy-stress-throttled.txt")).rows.at(0);
  EXPECT_THAT(row.settings,
              ::testing::IsSupersetOf({"streams.w.rate=2000/s", "cassandra.consistency=quorum",
                                       "cassandra.replication_factor=3"}));
  EXPECT_THAT(row.measured, AllOf(measures("throughput_per_s", 1999), measures("p99_s", 0.0025)));
}

TEST(Stress, AMixWithDeletesIsOneStreamWithShares) {
  const fit::Observations observed = observed_in(
      "Count  Latency (p99)  1min (req/s) |\n600 2.0 600.0 | 300 2.0 300.0 | 100 2.0 100.0 | 0 "
      "0\n");
  EXPECT_THAT(observed.rows.at(0).settings,
              Contains("streams.w.operation={delete: 0.1, read: 0.3, write: 0.6}"));
}

TEST(Stress, YcsbsReportGivesItsFigures) {
  EXPECT_THAT(observed_in(saved::file("ycsb.txt")).rows.at(0).measured,
              AllOf(measures("throughput_per_s", 9000), measures("mean_s", 0.00088),
                    measures("p95_s", 0.0015), measures("p99_s", 0.0026)));
}

TEST(Stress, YcsbsCommandGivesItsSettingsAndNoPassword) {
  const fit::Observations observed = observed_in(
      "Command line: -db site.ycsb.db.CassandraCQLClient -P workloads/workloada -threads 30 -p "
      "cassandra.password=hunter2 -p recordcount=5000 -p fieldlength=50 -p "
      "cassandra.readconsistencylevel=ONE -p cassandra.writeconsistencylevel=QUORUM -t\n"
      "[OVERALL], RunTime(ms), 10000\n[OVERALL], Throughput(ops/sec), 10000.0\n"
      "[TOTAL_GC_TIME_%], Time(%), 0.8\n[CLEANUP], Operations, 30\n"
      "[READ], Operations, 50000\n[READ], AverageLatency(us), 4000.0\n[READ], 0, 17\n"
      "[UPDATE], Operations, 50000\n[UPDATE], AverageLatency(us), 2.0E3\n");
  // A read returns ten fields, and an update writes one.
  EXPECT_THAT(
      observed.rows.at(0).settings,
      ::testing::IsSupersetOf({"streams.w.in_flight=10", "streams.w_reads.in_flight=20",
                               "streams.w.size=50B", "streams.w_reads.size=500B",
                               "cassandra.consistency=QUORUM", "cassandra.read_consistency=ONE",
                               "streams.w.keys={zipf: {count: 5000, exponent: 0.99}}"}));
  for (const Problem& warning : observed.warnings)
    EXPECT_THAT(warning.cause, ::testing::Not(::testing::HasSubstr("hunter2")));
}

TEST(Stress, YcsbsFailuresAreNoThroughputAndEachReportIsARun) {
  const std::string report = saved::file("ycsb.txt");
  const std::vector<StressRun> runs =
      parse_stress(report +
                       "[OVERALL], RunTime(ms), 1000\n[OVERALL], Throughput(ops/sec), 500\n"
                       "[INSERT], Operations, 100\n[INSERT-FAILED], Operations, 400\n",
                   "f");
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[1].throughput, Rate(100));
  EXPECT_EQ(runs[1].errors, 400);
}

TEST(Stress, ALogWithNoRunIsRefused) {
  EXPECT_FALSE(looks_like_stress("time,rate\n0,1\n"));
  EXPECT_THROW(static_cast<void>(parse_stress("Running WRITE with 4 threads\n", "f")), BadInput);
}

}  // namespace
}  // namespace spillway
