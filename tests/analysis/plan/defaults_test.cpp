// What someone who keeps the defaults is told.

#include <gmock/gmock.h>

#include "spillway/analysis/plan/plan.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace spillway::plan {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string ring_count = "platform.groups.ring.count";

std::string file_of(const std::string& name) {
  return testing::source_folder() / "tests/analysis/plan/defaults" / (name + ".yaml");
}

Question asked_by(const std::string& name, const Settings& settings = {}) {
  return Question(StudyScenario(file_of(name), settings));
}

Level answer_to(const std::string& name, const Settings& settings = {}) {
  return make_plan(asked_by(name, settings)).result.levels.at(0);
}

/// With that one candidate.
std::string why_not(const std::string& name, int nodes, const Settings& settings = {}) {
  const std::string only = "plan.choose={" + ring_count + ": [" + std::to_string(nodes) + "]}";
  const Level level = answer_to(name, settings + Settings{only, "plan.keep=cassandra"});
  EXPECT_FALSE(level.best);
  return level.limit;
}

const HostGroup& store_of(const std::vector<HostGroup>& hardware) {
  return *std::ranges::find(hardware, "ring", &HostGroup::name);
}

std::string first_sentence(const std::string& name, const Settings& settings) {
  std::vector<std::string> words{"run", file_of(name), "--json"};
  for (const std::string& setting : settings) words.push_back("--set=" + setting);
  const report::Page page =
      report::run_page({from_json<Summary>(testing::run_spillway(words).out)});
  EXPECT_EQ(page.tone == report::Tone::good, page.verdict.find(", but ") == std::string::npos);
  return page.verdict;
}

TEST(DefaultPlan, KeepsTheDisksWithinFourFifthsUntilTheHorizon) {
  // Three copies of 2,500 rows of 1,033 B a second stay for the TTL, the grace and a window.
  const Bytes data(3 * 2500 * 1033 * (7 * 24 + 3 + 24) * 3600.0);
  const HostGroup ring = store_of(answer_to("a-year-of-rows").best.value().hardware);
  EXPECT_GT(ring.disk * ring.count * 0.8, data);
  EXPECT_EQ(store_of(answer_to("a-year-of-rows", {"plan.horizon=0s", "plan.confidence=none"})
                         .best.value()
                         .hardware)
                .count,
            3);
}

TEST(DefaultPlan, NamesTheNearestMissAndTheTableThatGrows) {
  const Level level = answer_to(
      "a-year-of-rows", {"slo.disk=10%", "cassandra.tables.u={data: 1GB}", "plan.confidence=none"});
  EXPECT_THAT(settings_text(level.nearest.value().settings),
              AllOf(HasSubstr("count=12"), HasSubstr("i4i.2xlarge")));
  EXPECT_THAT(level.limit, HasSubstr("the table t takes the most"));
}

TEST(DefaultPlan, SeesThatSlowCompactionKeepsExpiredRows) {
  // A day's run of three nodes reaches 85%, although their live rows take only 23%.
  EXPECT_THAT(why_not("leveled-large-rows", 3), HasSubstr("the fullest disk reaches"));
}

TEST(DefaultPlan, NeedsCompactionToKeepUpEvenIfTheDisksHaveRoom) {
  // Each of three nodes takes 2.5 MiB/s, which a compaction must read at least once.
  const Settings throttled{"plan.horizon=1d", "plan.confidence=none",
                           "cassandra.compaction_throughput=2MiB/s"};
  EXPECT_THAT(why_not("a-year-of-rows", 3, throttled), HasSubstr("compaction falls behind"));
  const Winner best = answer_to("a-year-of-rows", throttled).best.value();
  EXPECT_EQ(store_of(best.hardware).count, 3);
  EXPECT_EQ(best.free_changes.at(0).key, "cassandra.compaction_throughput");
}

TEST(DefaultPlan, RejectsDisksThatCannotTakeCompactionAsWell) {
  // Each passes on a new ring until its first flush, and loses messages within a quarter of an
  // hour.
  const Settings brief{"plan.horizon=15min"};
  EXPECT_THAT(why_not("slow-disks", 5, brief + Settings{"duration=20s"}),
              AllOf(HasSubstr("aged ring"), HasSubstr("/disk")));
  EXPECT_THAT(why_not("large-rows", 6, brief), AllOf(HasSubstr("aged ring"), HasSubstr("/disk")));
}

TEST(DefaultPlan, RejectsARingThatFailsAtItsFirstCompaction) {
  const Level level = answer_to(
      "telemetry", {"duration=8s", "warmup=2s", "events=null", "load=2x",
                    "plan={survive: [ring/a], keep: cassandra, confidence: none, choose: {" +
                        ring_count + ": [15]}}"});
  EXPECT_THAT(level.limit, AllOf(HasSubstr("aged ring"), HasSubstr("% busy")));
}

TEST(DefaultPlan, DoesNotCountOnALostHostOwningNoKey) {
  // One partition, whose two replicas are seldom the host that is lost.
  const Settings one_key{"streams.w.keys=null", "plan.horizon=0s", "plan.confidence=none",
                         "plan.survive=[ring]"};
  const Level level =
      answer_to("a-year-of-rows", one_key + Settings{"cassandra.replication_factor=2"});
  EXPECT_FALSE(level.best);
  EXPECT_THAT(level.limit, HasSubstr("Unavailable"));
  EXPECT_THAT(level.advice, HasSubstr("replication_factor"));
  EXPECT_FALSE(answer_to("a-year-of-rows", one_key + Settings{"plan.survive=[ring, ring]"}).best);
  EXPECT_TRUE(
      answer_to("a-year-of-rows", one_key + Settings{"cassandra.driver.idempotent=true"}).best);
}

TEST(DefaultPlan, KnowsThatOneRackMayHoldAllTheReplicasLeftOver) {
  // Five replicas in three racks may lie as 3, 1 and 1, which leaves two of a quorum of three.
  EXPECT_THAT(why_not("a-year-of-rows", 12,
                      {"streams.w.keys=null", "plan.horizon=0s", "plan.survive=ring/rack1",
                       "cassandra.replication_factor=5"}),
              HasSubstr("too few replicas"));
}

TEST(DefaultPlan, LosesAHostOfEachRoleInTheTopology) {
  // Each of the four components has a host to itself.
  const Question question(
      StudyScenario(testing::source_folder() / "tests/analysis/plan/two-sources.yaml",
                    {"storm.ackers=0", "storm.bolts.render.parallelism=1", "plan=null",
                     "plan={survive: storm, choose: {platform.groups.storm.count: [4]}}"}));
  EXPECT_THAT(
      question.other_losses(question.scenario(0, 1).scenario),
      ElementsAre(::testing::Key("storm-1"), ::testing::Key("storm-2"), ::testing::Key("storm-3")));
}

TEST(DefaultPlan, LosesAReplicaOfTheHotKey) {
  // The key is read at 28 MB/s, and the two replicas that are left send 12.5 MB/s each.
  for (const int nodes : {14, 18, 24}) {
    EXPECT_THAT(why_not("a-year-of-rows", nodes,
                        {"streams.w={operation: read, rate: 280/s, size: 100kB, consistency: ONE}",
                         "streams.w.keys={uniform: 1}", "cassandra.tables.t.data=0B",
                         "platform.groups.ring.nic=100Mbps", "slo.p99=500ms",
                         "cassandra.driver.idempotent=true", "plan.load=1x", "plan.confidence=none",
                         "plan.survive=ring"}),
                HasSubstr("nic-out"));
  }
}

TEST(DefaultPlan, NeedsRepairToKeepItsSchedule) {
  // Each of three nodes must read 1.2 TB, which at 20 MB/s takes 17 hours.
  EXPECT_THAT(why_not("a-year-of-rows", 3,
                      {"cassandra.tables.t.data=1.2TB", "streams.w.rate=10/s", "plan.horizon=7d",
                       "plan.confidence=none", "cassandra.repair.every=12h",
                       "platform.groups.ring.disk.read=20MB/s"}),
              HasSubstr("a round of repair"));
}

TEST(DefaultPlan, LosesARackSilentlyToo) {
  // Driver 3 goes on sending to a silent node for 20 s, and the client's buffer holds 1 s.
  EXPECT_THAT(why_not("old-driver", 6), HasSubstr("after a silent loss"));
  EXPECT_TRUE(answer_to("old-driver", {"cassandra.driver.version=4", "plan.confidence=none"}).best);
}

TEST(DefaultPlan, TakesARackForThatOfEveryGroup) {
  const Question asked =
      asked_by("old-driver", {"plan.survive=[b]", "platform.groups.app={count: 2, racks: [a, b]}"});
  EXPECT_THAT(asked.lost_hosts(), ElementsAre("app/b", "ring/b"));
}

TEST(DefaultPlan, BuysForNineDrawsInTen) {
  // With a tenth of the load on cores of a tenth of the speed, six nodes are as busy as before.
  const Level level = answer_to(
      "default-costs",
      {"load=0.1x", "platform.groups.ring.speed=0.1", "cassandra.costs.gc_cpu=0s",
       "cassandra.write_request_timeout=20s", "cassandra.driver.timeout=20s", "plan.survive=[]",
       "plan.horizon=0s", "plan.choose={" + ring_count + ": [3, 6, 9, 12, 18]}"});
  EXPECT_GE(level.best.value().confidence, 0.9);
  EXPECT_LT(level.cheapest.value().confidence, 0.9);
  EXPECT_GT(store_of(level.best->hardware).count, store_of(level.cheapest->hardware).count);
}

TEST(DefaultPlan, DoesNotRecommendSixNodesThatALostRackFills) {
  EXPECT_THAT(why_not("default-costs", 6), HasSubstr("/cpu"));
}

TEST(DefaultPlan, DoesNotGiveTheWinnerTheCompactionThatARivalLacked) {
  // No compaction makes the rows fit on the first ring's 100 GiB volumes.
  const Level level = answer_to(
      "default-costs", {"plan.choose=null", "plan.survive=[]", "plan.confidence=none",
                        "plan.choose={platform.groups.ring.type: [m6i.2xlarge, i4i.4xlarge]}"});
  EXPECT_THAT(level.rejected.at(0).reason, HasSubstr("the fullest disk"));
  EXPECT_THAT(level.best.value().free_changes, ::testing::IsEmpty());
}

TEST(DefaultPlan, DrawsEachCandidatesOwnCosts) {
  const Question asked =
      asked_by("slow-disks",
               {"plan.choose=null", "plan.choose={cassandra.costs.mutation_cpu: [10us, 40us]}"});
  const Settings draw{"cassandra.costs.mutation_cpu*=2"};
  EXPECT_EQ(asked.scenario(1, 1, draw).scenario.cassandra->costs.mutation.each, microseconds(80));
}

TEST(DefaultPlan, BillsHostsVolumesAndTrafficAtTheMeanLoad) {
  const PlanResult plan =
      make_plan(
          asked_by(
              "old-driver",
              {"plan={survive: [], confidence: none, choose: {" + ring_count + ": [3]}}",
               "duration=10s", "streams.w={size: 20kB, rate: {cycle: {low: 10/s, high: 30/s}}}",
               "platform.groups.app.racks=[a]", "platform.between_racks.price=$0.01/GB"}))
          .result;
  const Bill bill = plan.levels.at(0).best.value().bill.value();
  // Each row goes to two other racks, and two in three reach a coordinator in another rack first.
  const double traffic = 20 * 20e3 * (2 + 2.0 / 3) * 730 * 3600 / 1e9 * 0.01;
  EXPECT_NEAR(bill.traffic, traffic, traffic * 0.05);
  // Each year, an i4i.xlarge costs $1,210.50, a c6i.2xlarge $1,141.33, and its 100 GiB of gp3 $96.
  EXPECT_NEAR(bill.hosts, (3 * 1210.5 + 1141.33) / 12, 0.05);
  EXPECT_NEAR(bill.disks, 96.0 / 12, 0.01);
  EXPECT_NEAR(to_tree(plan).at_path("best.cost_per_month")->number, bill.total(), 1e-6);
  EXPECT_EQ(plan.currency, "$");
  EXPECT_THAT(plan.price_basis, Contains(HasSubstr("us-east-1")));
}

TEST(DefaultPlan, BillsTrafficAtTheStepThatLasts) {
  const auto traffic_at = [](const std::string& rate) {
    const Settings settings{"plan={survive: [], confidence: none}", "duration=10s",
                            "plan.choose={" + ring_count + ": [3]}", "streams.w.size=20kB",
                            "streams.w.rate=" + rate};
    return make_plan(asked_by("old-driver", settings)).result.levels.at(0).best->bill->traffic;
  };
  EXPECT_NEAR(traffic_at("[{at: 0s, rate: 3/s}, {at: 1h, rate: 30/s}]") / traffic_at("30/s"), 1,
              0.05);
}

TEST(DefaultPlan, GetsNoHardwareForNothing) {
  for (const std::string choice : {"cores: [4, 16]", "disk.size: [1TB, 4TB]"}) {
    const Settings settings{"plan.choose={platform.groups.ring." + choice + "}"};
    EXPECT_THAT(testing::refusal_of([&] { return asked_by("old-driver", settings); }),
                HasSubstr("not their price"));
  }
}

TEST(DefaultPlan, RefusesToChooseByPricesThatItLacks) {
  const auto refusal = [](const Settings& settings) {
    return testing::refusal_of([&] { return asked_by("slow-disks", settings); });
  };
  EXPECT_THAT(refusal({"plan.choose={platform.groups.api.count: 1..2}"}),
              HasSubstr("give `platform.groups.api` a `price`"));
  EXPECT_THAT(refusal({"platform.groups.ring.price=null",
                       "plan.choose={platform.groups.ring.cores: [1, 2]}"}),
              HasSubstr("give `platform.groups.ring` a `price`"));
  EXPECT_THAT(refusal({"platform.groups.ring.price=€1/h", "platform.groups.api.type=c6i.xlarge"}),
              AllOf(HasSubstr("$ (api)"), HasSubstr("€ (ring)")));
}

TEST(DefaultPlan, NeedsNoPriceToPreferFewerOfOneKindOfHost) {
  const Question asked =
      asked_by("slow-disks", {"platform.groups.ring.price=null", "platform.groups.api.price=1/h"});
  EXPECT_LT(asked.candidates()[0].rank, asked.candidates()[1].rank);
}

TEST(DefaultPlan, GivesItsBestAnswerSoFarWhenStopped) {
  const testing::ScratchFolder folder;
  const testing::Finished stopped = testing::run_shell(
      "cd '" + folder.path().string() + "'; spillway plan '" + file_of("leveled-large-rows") +
      "' --set plan.load=2x..9x --jobs 1 2>log & until grep -q 'so far, as' log; do sleep 0.05; "
      "done; kill $!; "
      "wait; cat log");
  EXPECT_THAT(stopped.out, HasSubstr("The best answer so far is "));
}

TEST(DefaultRun, SaysWhenALoadWillNotLast) {
  EXPECT_THAT(first_sentence("large-rows", {"load=2x", ring_count + "=6", "duration=30s"}),
              AllOf(HasSubstr("held for now, but it will not last"), HasSubstr("/disk")));
  EXPECT_THAT(first_sentence("large-rows", {"load=0.01x", ring_count + "=6", "duration=30s"}),
              Not(HasSubstr("for now")));
}

TEST(DefaultRun, SaysWhenTheDisksWillPassTheirLimit) {
  EXPECT_THAT(first_sentence("leveled-large-rows", {"load=2x", ring_count + "=3"}),
              AllOf(HasSubstr("for now"), HasSubstr("passes the SLO's 70% within 24 h")));
}

TEST(DefaultRun, SeesThatFourNodesWithOneDownWillNotLast) {
  const Summary run = from_json<Summary>(
      testing::run_spillway({"run", file_of("four-nodes-one-down"), "--set=duration=20s", "--json"})
          .out);
  EXPECT_THAT(run.findings, Contains(::testing::Field(&Finding::kind, FindingKind::will_not_last)));
}

TEST(RandomPlans, HaveWinnersThatHoldForADay) {
  const std::string script = testing::source_folder() / "tests/analysis/plan/random_plans.py";
  const testing::Finished done =
      testing::run_shell("python3 '" + script + "' spillway --first 0 --winners 3 --searches 1");
  EXPECT_EQ(done.status, 0) << done.out << done.err;
}

}  // namespace
}  // namespace spillway::plan
