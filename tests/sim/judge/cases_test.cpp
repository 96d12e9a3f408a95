// Scenarios that once got a wrong first line. The right answers come from their arithmetic.

#include <algorithm>

#include <gmock/gmock.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

std::string case_file(const std::string& name) {
  return testing::source_folder() / "tests/sim/judge/cases" / (name + ".yaml");
}

struct Case : Summary {
  explicit Case(const RunResult& run) : Summary(run.summary), page(report::run_page(run)) {}
  explicit Case(const std::string& file, const std::vector<std::string>& settings = {})
      : Case(simulate(load_scenario(case_file(file), settings).scenario)) {}

  [[nodiscard]] Finding finding(FindingKind kind) const {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? Finding{.text = "none"} : *found;
  }

  report::Page page;
};

TEST(Cases, ARingThatLosesHalfItsWritesIsNotHeld) {
  const Case run("stable-while-losing");
  EXPECT_EQ(run.verdict, RunVerdict::not_held);
  EXPECT_FALSE(run.stable);
  EXPECT_FALSE(run.slo.value().met) << "lost messages count as late";
  EXPECT_THAT(run.page.verdict, AllOf(HasSubstr("are lost"), HasSubstr("Cassandra")));
}

TEST(Cases, AFullLinkIsNotHeldThoughNoClientWaitsForIt) {
  for (const std::string duration : {"10s", "60s"}) {
    const Case run("full-link-behind-the-replies", {"duration=" + duration});
    EXPECT_EQ(run.verdict, RunVerdict::not_held) << duration;
    EXPECT_THAT(run.page.verdict, HasSubstr("dc1/to-dc2")) << duration;
  }
  const Case with_room("full-link-behind-the-replies", {"streams.w.rate=600/s"});
  EXPECT_EQ(with_room.verdict, RunVerdict::held);
}

TEST(Cases, ABranchThatFewMessagesTakeIsJudgedByItsOwnLoad) {
  for (const std::string seed : {"seed=1", "seed=2", "seed=3"}) {
    EXPECT_NE(Case("rare-branch", {seed}).verdict, RunVerdict::held);
    EXPECT_NE(Case("rare-branch", {seed, "storm.ackers=0"}).verdict, RunVerdict::held);
    EXPECT_EQ(Case("rare-branch", {seed, "storm.bolts.alert.wait=150ms"}).verdict,
              RunVerdict::held);
  }
  EXPECT_EQ(Case("rare-branch", {"duration=15min"}).verdict, RunVerdict::not_held);
}

TEST(Cases, ARunCannotTellOfACycleThatOutlastsIt) {
  const Case window("rare-branch", {"storm.ackers=0", "storm.bolts.alert.wait=null",
                                    "storm.bolts.alert.window=5min"});
  EXPECT_EQ(window.verdict, RunVerdict::inconclusive);
  EXPECT_GE(window.finding(FindingKind::too_short).to, seconds(600));
}

TEST(Cases, KafkasLimitOnOffsetsHoldsHoweverShortTheRun) {
  // Two partitions of 25,000 offsets in each 30 s are 1,667 a second.
  const auto at_a_limit_of = [](const std::string& offsets, const std::string& duration) {
    const std::string kafka = "{partitions: 2, max_uncommitted_offsets: " + offsets + "}";
    return Case("rare-branch", {"duration=" + duration, "storm.bolts.alert.wait=null",
                                "storm.spouts.events.kafka=" + kafka})
        .verdict;
  };
  EXPECT_EQ(at_a_limit_of("25000", "20s"), RunVerdict::not_held);
  EXPECT_EQ(at_a_limit_of("25000", "120s"), RunVerdict::not_held);
  EXPECT_EQ(at_a_limit_of("50000", "20s"), RunVerdict::held);
}

TEST(Cases, DisksAreForecastWithWhatIsYetToBeStreamed) {
  // The node that leaves sends its 770 GB at 24 MiB/s, in under nine hours.
  const Case leaving("leaving-node");
  EXPECT_LT(leaving.cassandra.value().disk_full_in.value(), seconds(9 * 3600));
  EXPECT_GT(leaving.cassandra.value().disk_full_in.value(), seconds(4 * 3600));
  // The new one gets about three fifths of the data.
  EXPECT_THAT(Case("leaving-node", {"events=[{at: 10s, hosts: small, add: 1}]"}).page.verdict,
              HasSubstr("the disk of small-0 fills"));
}

TEST(Cases, DisksFillAtTheDeclaredRateOfRareLargeRows) {
  for (const std::string setting : {"seed=1", "seed=2", "duration=20s", "duration=2h"}) {
    const Case run("rare-large-rows", {setting});
    EXPECT_NEAR(run.cassandra.value().disk_full_in.value() / seconds(86400), 66, 2) << setting;
  }
}

TEST(Cases, ASourceTooSlowForTheRunStillSends) {
  // Cassandra refuses a row of over 16 MiB.
  for (const std::string duration : {"60s", "30min"}) {
    const Case run("rare-large-rows",
                   {"streams.blob={rate: 0.0001/s, size: 20MB}", "duration=" + duration});
    EXPECT_THAT(run.page.verdict, HasSubstr("larger than Cassandra accepts")) << duration;
  }
}

TEST(Cases, AJoinOfUnequalInputsIsNotHeld) {
  const auto verdict_at = [](const std::string& selectivity) {
    const std::string inputs =
        "[{from: events, grouping: fields}, {from: parse, grouping: fields}]";
    return Case("rare-branch", {"duration=20s", "storm.bolts.parse.selectivity=" + selectivity,
                                "storm.bolts.parse.streams=null", "storm.bolts.alert=null",
                                "storm.bolts.pair={join: true, inputs: " + inputs + "}"})
        .verdict;
  };
  EXPECT_EQ(verdict_at("0.9999"), RunVerdict::not_held);
  EXPECT_EQ(verdict_at("1"), RunVerdict::held);
}

TEST(Cases, SlightOverloadIsUnstableHoweverLongTheRun) {
  for (const auto& [rate, duration] :
       {std::pair{"103/s", "60s"}, {"101/s", "60s"}, {"102/s", "20min"}}) {
    const Case run("stable-at-103-percent", {std::string("storm.spouts.in.rate=") + rate,
                                             std::string("duration=") + duration});
    EXPECT_EQ(run.verdict, RunVerdict::not_held) << rate;
    EXPECT_FALSE(run.stable) << rate;
    EXPECT_THAT(run.findings.at(0).text, HasSubstr("`storm.bolts.a.parallelism`"));
  }
}

TEST(Cases, ALongRunAt95PercentIsHeld) {
  const Case run("stable-at-103-percent",
                 {"storm.spouts.in={rate: 95/s, arrivals: poisson}", "duration=10min",
                  "storm.bolts.a.cost={exponential: 10ms}"});
  EXPECT_EQ(run.verdict, RunVerdict::held);
  EXPECT_TRUE(run.stable);
}

TEST(Cases, AClosedLoopHasNoBacklogAndNoHeadroom) {
  const testing::ScratchFolder out;
  const auto sweep = testing::run_spillway({"sweep", case_file("closed-loop-unstable"), "--seeds",
                                            "2", "--vary", "storm.workers=8", "--out", out.path()});
  EXPECT_THAT(sweep.out, AllOf(HasSubstr("saturated"), Not(HasSubstr("headroom"))));
  EXPECT_THAT(read_file(out.path() / "runs.csv"),
              AllOf(HasSubstr(",verdict,"), HasSubstr(",saturated,"), Not(HasSubstr("false"))));
}

TEST(Cases, APeakThatWasNotHeldIsFound) {
  // The rate is above 10/s from 43 s to 117 s, and the excess adds up to about 190 messages.
  const Case run("peak-overload");
  EXPECT_EQ(run.verdict, RunVerdict::degraded);
  EXPECT_TRUE(run.stable);
  EXPECT_EQ(run.findings.at(0).kind, FindingKind::overload);
  EXPECT_NEAR(run.findings.at(0).from.value(), 50, 8);
  EXPECT_EQ(run.peak.value().name, "work[0]");
  EXPECT_GT(run.peak.value().utilization, 0.99);
}

TEST(Cases, ARunOfTheNightSaysThatItMissedThePeak) {
  const Case night("cycle-trough");
  EXPECT_EQ(night.verdict, RunVerdict::inconclusive);
  EXPECT_THAT(night.page.verdict, HasSubstr("peaks at 90/s"));
  for (const char* command : {"check", "run"}) {
    EXPECT_THAT(testing::run_spillway({command, case_file("cycle-trough")}).err,
                HasSubstr("start: peak"));
  }
  // 90/s of 100 ms each need 9 cores, and a host has 4.
  const auto at_peak = [](const std::string& hosts) {
    return Case("cycle-trough", {"start=peak", "platform.groups.storm.count=" + hosts}).verdict;
  };
  EXPECT_EQ(at_peak("2"), RunVerdict::not_held);
  EXPECT_EQ(at_peak("4"), RunVerdict::held);
}

TEST(Cases, AFullDiskComesFirst) {
  // 3.7 GB at 500 rows of 4 kB a second last for 1,850 s, less what each row adds.
  const Case as_written("nearly-full-disk");
  EXPECT_THAT(as_written.page.verdict, StartsWith("The load is not held: the disk of db-0"));
  // In its last minutes a compaction may fill the disk for a moment.
  const Case nearly("nearly-full-disk", {"duration=20min"});
  EXPECT_THAT(nearly.page.verdict, StartsWith("The load is not held: the disk of db-0 fills"));
  EXPECT_NEAR(nearly.findings.at(0).from.value(), 1840, 15);

  const Case full("nearly-full-disk", {"duration=33min"});
  EXPECT_FALSE(full.stable);
  EXPECT_EQ(full.findings.at(0).kind, FindingKind::disk_full);
  EXPECT_THAT(full.finding(FindingKind::loss).text, HasSubstr("the disk of db-0 is full"));
  EXPECT_THAT(as_text(full.page), Not(HasSubstr("MutationStage")));
}

TEST(Cases, GrowthEndsWithExpiry) {
  // 2 MB/s for two days is 346 GB, and 5 GB take 41 minutes.
  const Case roomy("disk-ttl",
                   {"cassandra={compaction: twcs, compaction_window: 2h, gc_grace: 3h}"});
  EXPECT_EQ(roomy.verdict, RunVerdict::held);
  EXPECT_EQ(roomy.cassandra.value().disk_full_in, std::nullopt);
  EXPECT_TRUE(roomy.findings.empty());
  EXPECT_THAT(Case("disk-ttl").finding(FindingKind::disk_full).text, HasSubstr("346 GB of 600 GB"));
  // Windows of a day add a day's rows, and as many again while they are merged.
  const Case tight("disk-ttl", {"cassandra={compaction: twcs, gc_grace: 3h}"});
  EXPECT_THAT(tight.finding(FindingKind::will_not_last).text,
              HasSubstr("`cassandra.compaction_window`"));
  EXPECT_THAT(Case("disk-ttl", {"platform.groups.ring.disk.size=5GB"}).page.verdict,
              HasSubstr("fills in another 41"));
}

TEST(Cases, RepairLastsUntilHintsAreReplayed) {
  // 120 MB of hints are replayed by two nodes at 512 KiB/s each, which takes 115 s.
  const Case early("rack-hints");
  EXPECT_THAT(early.page.verdict, HasSubstr("hints are pending"));
  EXPECT_NEAR(early.finding(FindingKind::hints_pending).to.value().value(), 65 + 115, 12);
  EXPECT_EQ(early.events.at(0).time_to_repair, std::nullopt);

  const Case later("rack-hints", {"duration=220s"});
  EXPECT_EQ(later.finding(FindingKind::hints_pending).text, "none");
  EXPECT_NEAR(later.events.at(0).time_to_repair.value().value(), 115, 12);
}

TEST(Cases, AThreadThatBatchesImpliesNoHeadroom) {
  const Case run("headroom-batching", {"duration=400ms", "warmup=100ms"});
  EXPECT_EQ(run.verdict, RunVerdict::held);
  EXPECT_THAT(run.page.verdict, Not(HasSubstr("headroom")));
}

TEST(Cases, AThreadThatBatchesKeepsUpThoughItIsAlwaysBusy) {
  // Each frame takes 1 ms however many tuples it holds, so it carries the six that came meanwhile.
  const Case run("stable-at-103-percent",
                 {"platform.groups.s.count=2", "storm.costs={extends: ideal, network_cpu: 1ms}",
                  "duration=10s", "storm.spouts.in={rate: 6000/s, arrivals: poisson}",
                  "storm.bolts.a.cost=1us"});
  EXPECT_GT(run.bottleneck.utilization, 0.99);
  EXPECT_EQ(run.verdict, RunVerdict::held);
}

TEST(Cases, ARunInterruptedInItsWarmUpIsInconclusive) {
  const Scenario scenario = load_scenario(case_file("headroom-batching")).scenario;
  const Case run(simulate(scenario, [](Seconds /*reached*/) { return false; }));
  EXPECT_EQ(run.verdict, RunVerdict::inconclusive);
  EXPECT_THAT(run.page.verdict, AllOf(HasSubstr("interrupted"), Not(HasSubstr("SLO"))));
}

TEST(Cases, IdleExecutorsAreBlamedOnTheLoadAwareShuffle) {
  const Case run("default-shuffle",
                 {"load=3x", "duration=10s", "platform.groups.storm.count=8", "storm.codec=lz4"});
  EXPECT_EQ(run.verdict, RunVerdict::not_held);
  EXPECT_THAT(run.finding(FindingKind::idle_executors).text,
              AllOf(StartsWith("14 of 16"), HasSubstr("load_aware")));
}

/// The tutorial's crawler, with a Storm host down for ten seconds.
Case crash(const std::string& duration) {
  return Case("default-shuffle",
              {"storm.bolts.parse.inputs[0].grouping=fields", "duration=" + duration,
               "events=[{at: 10s, for: 10s, hosts: storm-1, down: true}]"});
}

TEST(Cases, ACrashOpensWithItsOutage) {
  // Tuples that died at 10 s time out at 60 s, the second rotation of 30 s.
  const Case run = crash("120s");
  EXPECT_EQ(run.verdict, RunVerdict::degraded);
  EXPECT_THAT(run.page.verdict, HasSubstr("nothing completes for 48 s"));
  EXPECT_GT(run.slo.value().time_missed, seconds(48));
  ASSERT_EQ(run.phases.size(), 3);
  EXPECT_NEAR(run.phases[0].throughput.value(), 100, 10);
  EXPECT_THAT(run.phases[1].events, ::testing::ElementsAre(0));
  EXPECT_LT(run.phases[1].throughput, Rate(20));
  EXPECT_GT(run.phases[2].latency.p99, seconds(45));
}

TEST(Cases, AnOutageIsSeenBetweenTheRowsOfALongRun) {
  // The timeline has a row every 100 s.
  const Case run("stable-at-103-percent",
                 {"storm.spouts.in.rate=1/s", "duration=24h", "fidelity=exact",
                  "events=[{at: 1010s, for: 20s, hosts: s, down: true}]"});
  EXPECT_EQ(run.verdict, RunVerdict::degraded);
  EXPECT_NEAR(run.finding(FindingKind::outage).from.value(), 1010, 2);
}

TEST(Cases, PendingHintsAreBlamedOnlyOnANodeThatIsAway) {
  const auto text = [](const std::vector<std::string>& settings) {
    return Case("rack-hints", settings).finding(FindingKind::hints_pending).text;
  };
  EXPECT_THAT(text({"events=[{at: 5s, hosts: ring-0, isolate: true}]"}),
              HasSubstr("ring-0 is still cut off"));
  EXPECT_THAT(text({"platform.groups.idle={count: 1, cores: 1, nic: 1Gbps}",
                    "events[1]={at: 5s, hosts: idle, down: true}"}),
              HasSubstr("hinted_handoff_throttle"));
}

TEST(Cases, ADiskThatReadsFillIsToldToReadFaster) {
  const Case run("rack-hints",
                 {"events=null", "duration=30s", "cassandra.data=1TB",
                  "platform.groups.ring.disk.read=100kB/s", "streams.spans.operation=read"});
  EXPECT_THAT(run.findings.at(0).text, HasSubstr("`platform.groups.ring.disk.read`"));
}

TEST(Cases, EachSourceHasItsOwnP99) {
  // A QUORUM of six needs a replica in the other datacenter, 70 ms there and back.
  const Case run("slow-reads", {"duration=10s"});
  EXPECT_LT(run.latency.p99, milliseconds(20));
  EXPECT_THAT(run.slo.value().missed, ElementsAre("p99"));
  EXPECT_THAT(find_named(run.slo.value().sources, "ingest")->missed, IsEmpty());
  EXPECT_THAT(find_named(run.slo.value().sources, "dashboard")->missed, ElementsAre("p99"));
  EXPECT_NEAR(run.slo.value().time_missed.value().value(), 8, 0.5);
  EXPECT_THAT(run.page.verdict, AllOf(HasSubstr("missing the SLO on p99 for dashboard"),
                                      HasSubstr("/s from ingest and "), Not(HasSubstr("chance"))));
  EXPECT_EQ(testing::run_spillway({"run", case_file("slow-reads")}).status, 3);

  const Case own("slow-reads", {"duration=10s", "slo.sources.dashboard.p99=100ms"});
  EXPECT_TRUE(own.slo.value().met);
  EXPECT_EQ(own.slo.value().time_missed, Seconds());
  EXPECT_THAT(testing::run_spillway(
                  {"check", case_file("slow-reads"), "--set", "slo.sources.dashbord.p99=1s"})
                  .err,
              HasSubstr(R"(did you mean "dashboard"?)"));
}

TEST(Cases, EachSourceHasItsOwnLoss) {
  // All of the dashboard's rows are too large, and they are 0.6% of all messages.
  const std::vector<std::string> settings{"duration=4s", "slo={p99: 1s, loss: 1%}",
                                          "streams.dashboard={operation: write, size: 20MB}"};
  const Case run("slow-reads", settings);
  EXPECT_LT(run.loss_fraction, 0.01);
  EXPECT_THAT(run.slo.value().missed, ElementsAre("loss"));
  EXPECT_EQ(run.verdict, RunVerdict::not_held);
}

TEST(Cases, ASourceWithNoMessagesMissesNothingAndOneWithFewIsChance) {
  const auto with = [](const std::string& rate, const std::string& limit) {
    return Case("slow-reads", {"duration=6s", "streams.dashboard.arrivals=periodic",
                               "streams.dashboard.rate=" + rate, "slo.p99=" + limit});
  };
  const Case none = with("[{at: 1h, rate: 1/s}]", "20ms");
  EXPECT_TRUE(none.slo.value().met);
  EXPECT_EQ(none.finding(FindingKind::chance).text, "none");
  EXPECT_THAT(with("1/s", "20ms").page.verdict, HasSubstr("missing the SLO may be chance"));
  const Case met = with("1/s", "1s");
  EXPECT_THAT(met.page.verdict, HasSubstr("meeting the SLO may be chance"));
  EXPECT_EQ(met.page.tone, report::Tone::caution);
}

TEST(Cases, ADrainedRestartLosesNoWrite) {
  // Two of three replicas answer throughout.
  for (const std::string seed : {"1", "2", "3"}) {
    const Case run("rolling-restart", {"duration=42s", "warmup=1s", "events[0].at=2s",
                                       "fidelity=exact", "seed=" + seed});
    EXPECT_EQ(run.messages.lost, 0) << seed;
    EXPECT_EQ(run.finding(FindingKind::needs_repair).text, "none");
  }
}

TEST(Cases, ARestartThatOutlastsTheRunSaysHowLongItTakes) {
  // Each of three nodes announces its stop for 2 s and starts for 40 s, and may flush for 1 s.
  for (const std::string duration : {"50s", "100s"}) {
    const Case run("rolling-restart", {"cassandra.startup_time=40s", "streams.w.rate=100/s",
                                       "events[0].wait_for_hints=false", "duration=" + duration});
    const auto unfinished = std::ranges::find_if(
        run.findings, [](const Finding& it) { return it.text.starts_with("At the end ring-"); });
    ASSERT_NE(unfinished, run.findings.end());
    EXPECT_THAT(unfinished->text, AllOf(HasSubstr("whole restart of 3"), Not(HasSubstr("down"))));
    EXPECT_NEAR(unfinished->to.value().value(), 30 + 3 * 42.5, 2);
    EXPECT_THAT(as_text(run.page), Not(HasSubstr("has not gained")));
  }
}

TEST(Cases, WritesPastTheHintWindowNeedRepair) {
  // Each write has one replica in the rack, which gets no hints in the last of its four hours away.
  const Case run("hint-window", {"load=0.1x", "cassandra.tables.t.data=1GB"});
  std::int64_t missed = 0;
  for (const cassandra::NodeResults& node : run.cassandra.value().nodes) {
    EXPECT_EQ(node.missed_writes > 0, node.rack == "a") << node.host;
    missed += node.missed_writes;
  }
  EXPECT_NEAR(static_cast<double>(missed), 4480 * 3600, 0.02 * 4480 * 3600);
  EXPECT_THAT(run.page.verdict,
              AllOf(HasSubstr("million writes are missing on ring/a"), HasSubstr("repair")));
  EXPECT_THAT(run.page.findings.at(0), HasSubstr("nodetool repair"));
  EXPECT_THAT(as_text(run.page), Not(HasSubstr("consistency")));
}

TEST(Cases, WritesThatNoHintCoversNeedRepair) {
  // 20 writes a second for 60 s.
  const Case run("rack-hints", {"cassandra.hinted_handoff_enabled=false"});
  EXPECT_NEAR(static_cast<double>(run.cassandra.value().nodes[0].missed_writes), 1200, 120);
  EXPECT_THAT(run.page.verdict, HasSubstr("writes are missing on ring-0"));
  EXPECT_EQ(run.page.tone, report::Tone::caution);
  EXPECT_EQ(Case("rack-hints").finding(FindingKind::needs_repair).text, "none");
}

TEST(Cases, NoMoreHintsArePendingThanWereWritten) {
  for (const std::string seed : {"1", "2", "3"}) {
    const cassandra::Results ring =
        Case("hint-window", {"load=0.1x", "cassandra.tables.t.data=1GB", "duration=5min",
                             "events[0].at=0s", "seed=" + seed})
            .cassandra.value();
    EXPECT_EQ(ring.hints_pending, ring.hinted);
  }
}

TEST(Cases, MoreNodesAreNoRemedyForAHotPartition) {
  for (const std::string operation : {"read", "write"}) {
    const Case run("hot-read", {"duration=7s", "streams.hot.operation=" + operation});
    EXPECT_THAT(run.finding(FindingKind::hot_partition).text, HasSubstr("`streams.hot.keys`"));
    EXPECT_THAT(run.page.verdict, HasSubstr("hot partition"));
    EXPECT_THAT(as_text(run.page), Not(HasSubstr("ring.count")));
  }
  const Case spread("hot-read", {"duration=7s", "streams.hot.keys.uniform=100000",
                                 "platform.groups.ring={count: 3, cores: 1}"});
  EXPECT_EQ(spread.verdict, RunVerdict::not_held);
  EXPECT_THAT(as_text(spread.page), Not(HasSubstr("hot partition")));
}

TEST(Cases, AHotPartitionIsTracedToTheSpoutWhoseKeysABoltWrites) {
  const Case run(
      "hot-read",
      {"duration=7s", "streams=null", "platform.groups.ring.cores=1",
       "payloads={row: {size: 50kB}}", "storm={hosts: app, max_spout_pending: 100}",
       "storm.spouts={in: {payload: row, rate: 8000/s, keys: {uniform: 1}}}",
       "storm.bolts={store: {parallelism: 8, inputs: [{from: in}], writes: cassandra}}"});
  EXPECT_THAT(run.finding(FindingKind::hot_partition).text, HasSubstr("`storm.spouts.in.keys`"));
}

TEST(Cases, AnOutageNamesTheRebalanceBehindIt) {
  const testing::ScratchFolder folder;
  const std::filesystem::path controller = folder.path() / "controller.py";
  write_atomically(controller, R"(import json, sys
for count, line in enumerate(sys.stdin):
    print(json.dumps({"scale": [{"component": "a", "executors": 2}]} if count == 3 else {}), flush=True)
)");
  // The spouts stop for 40 s, so the shorter run ends within the rebalance.
  for (const std::string duration : {"32s", "120s"}) {
    const auto run = testing::run_spillway(
        {"run", case_file("stable-at-103-percent"), "--controller",
         "python3 " + controller.string(), "--set", "storm.spouts.in.rate=50/s", "--set",
         "storm.bolts.a.tasks=2", "--set", "duration=" + duration});
    EXPECT_THAT(run.out, AllOf(HasSubstr("because a controller rebalances the topology"),
                               Not(HasSubstr("Raise"))))
        << run.err;
  }
}

TEST(Cases, TrafficIsNotNormalDuringAnEarlierEventsOutage) {
  const Case run("event-in-an-outage");
  EXPECT_EQ(run.events.at(3).time_to_recover, std::nullopt);
  EXPECT_THAT(as_text(run.page), ::testing::ContainsRegex("20 Mbps[^\n]*not recovered"));
}

TEST(Cases, ABurstIsSeenBetweenTheRowsOfALongRun) {
  // The timeline has a row every 100 s. 2,000 pile up in 10 s, and are gone 20 s later.
  const Case run("stable-at-103-percent", {"duration=24h",
                                           "storm.spouts.in.rate=[{at: 0s, rate: 1/s}, "
                                           "{at: 1010s, rate: 300/s}, {at: 1020s, rate: 1/s}]"});
  EXPECT_EQ(run.verdict, RunVerdict::degraded);
  EXPECT_NEAR(run.finding(FindingKind::overload).from.value(), 1010, 2);
}

TEST(Cases, SkippingMeasuresALoadNearCapacityWellEnoughToJudgeIt) {
  const Case run("stable-at-103-percent", {"storm.spouts.in.rate=97/s", "duration=10h"});
  EXPECT_LT(run.fidelity.exact_fraction, 0.5);
  EXPECT_EQ(run.verdict, RunVerdict::held);
}

}  // namespace
}  // namespace spillway
