#include "spillway/analysis/plan/plan.hpp"

#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "spillway/analysis/plan/stages.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

// In pipeline.yaml a Storm host takes 12.5 messages a second, and a Cassandra host 14.3.

namespace spillway::plan {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Gt;
using ::testing::HasSubstr;
using ::testing::Le;
using ::testing::MatchesRegex;
using ::testing::Not;
using ::testing::ThrowsMessage;

const std::string pipeline = testing::source_folder() / "tests/analysis/plan/pipeline.yaml";
const std::string storm_hosts = "platform.groups.storm.count";
const std::string store_hosts = "platform.groups.cassandra.count";

Question question(const Settings& settings) {
  return Question(StudyScenario(pipeline, settings));
}

Level plan_with(const Settings& settings) {
  return make_plan(question(settings)).result.levels.at(0);
}

/// The winner's value of a key.
std::string chosen(const Level& level, const std::string& key) {
  return level.best ? plain_text(*find_named(level.best->settings, key)) : level.limit;
}

/// A setting's key cannot hold dots, so the whole section is replaced.
Settings choosing(const std::string& choices) {
  return {"plan.choose=null", "plan.choose={" + choices + "}"};
}

TEST(Plan, FindsTheHostsThatTheLoadNeeds) {
  const Level plan = plan_with({});
  ASSERT_TRUE(plan.best);
  EXPECT_EQ(settings_text(plan.best->settings), storm_hosts + "=3, " + store_hosts + "=3");
  EXPECT_EQ(plan.best->cost_per_hour, 3.3);
  EXPECT_THAT(plan.best->bottleneck.name, HasSubstr("storm-"));
  // Three Storm hosts saturate at 25% more load.
  EXPECT_THAT(plan.best->headroom, AllOf(Gt(0), Le(0.25)));
  EXPECT_EQ(plan.peak, Rate(30));
  // Each host stores 10 kB a second, on 100 GB.
  EXPECT_NEAR(plan.best->days_until_disks_fill.value_or(0), 116, 20);
  // The next cheaper has one Storm host and four for Cassandra.
  EXPECT_THAT(plan.rejected.at(0).reason,
              MatchesRegex("it would need about 2[34].% of the cores of storm"));
  EXPECT_GT(plan.trade_off.back().cost_per_hour, 3.3);
  EXPECT_LT(plan.trade_off.back().p99, plan.trade_off.front().p99);
}

class PlanAgainstExhaustiveSearch : public ::testing::TestWithParam<Settings> {};

TEST_P(PlanAgainstExhaustiveSearch, CostsTheSame) {
  const Question asked = question(GetParam());
  Trials trials(asked, 0, {});
  std::vector<Candidate> candidates = asked.candidates().all();
  std::ranges::sort(candidates, {}, &Candidate::rank);
  const double load = asked.loads().front();
  const auto cheapest = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
    Entrant entrant{.point = candidate.point, .load = load};
    return candidate.fault.empty() && advance(trials, entrant);
  });
  ASSERT_NE(cheapest, candidates.end());
  EXPECT_EQ(plan_with(GetParam()).best.value().cost_per_hour, cheapest->cost_per_hour);
}

INSTANTIATE_TEST_SUITE_P(
    Plan, PlanAgainstExhaustiveSearch,
    ::testing::Values(Settings{}, Settings{"plan.load=1.5x", "slo.p99=500ms"},
                      Settings{"plan.load=1x", "cassandra.replication_factor=3",
                               "cassandra.consistency=QUORUM", "plan.survive=[cassandra]",
                               "cassandra.costs.mutation_cpu=50ms"},
                      Settings{"plan.load=1x",
                               "storm.spouts.source.rate=[{at: 0s, rate: 5/s}, {at: 8s, rate: "
                               "30/s}, {at: 9s, rate: 5/s}]"}));

TEST(Plan, SimulatesAFewOfAThousandCandidates) {
  const Level level =
      plan_with(choosing(storm_hosts + ": 1..10, " + store_hosts +
                         ": 1..10, storm.bolts.parse.parallelism: [1, 2, 3, 6, 12], "
                         "storm.max_spout_pending: [2, 100]"));
  EXPECT_EQ(level.candidates, 1000);
  EXPECT_LE(level.simulated, 25);
  EXPECT_EQ(level.best.value().cost_per_hour, 3.3);
}

TEST(Plan, ChoosesAmongHostTypesAndDecidesEqualCostsByHeadroom) {
  const Level plan =
      plan_with(Settings{"plan.load=1x"} +
                choosing("platform.groups.storm: [{cores: 2, price: 1/h}, {cores: 3, price: 1/h}, "
                         "{cores: 8, price: 2/h}, {cores: 1, speed: 0.5, price: 0.1/h}]"));
  EXPECT_EQ(chosen(plan, "platform.groups.storm"), "{cores: 3, price: 1/h}");
}

TEST(Plan, BuysTheCassandraHostThatItMayLose) {
  const Settings ring{"plan.load=1x", "cassandra.replication_factor=2",
                      "cassandra.consistency=ONE"};
  EXPECT_EQ(chosen(plan_with(ring), store_hosts), "2");
  const Level plan = plan_with(
      ring +
      Settings{"cassandra.consistency=QUORUM", "cassandra.replication_factor=3",
               "cassandra.costs.mutation_cpu=120ms", "slo.p99=4s", "plan.survive=[cassandra]"} +
      choosing(store_hosts + ": 2..7"));
  // With one of three lost, the other two would each need 1.2 cores.
  EXPECT_GE(std::stoi(chosen(plan, store_hosts)), 4);
  for (const char* reason : {"cassandra", "replication_factor"}) {
    EXPECT_THAT(plan.rejected, Contains(::testing::Field(&Rejection::reason, HasSubstr(reason))));
  }
}

TEST(Plan, GivesStormTimeToRecoverFromALostHost) {
  const Level plan = plan_with(Settings{"plan.load=0.5x", "plan.survive=[storm]"} +
                               choosing(storm_hosts + ": 1..2"));
  EXPECT_EQ(chosen(plan, storm_hosts), "2");
  EXPECT_THAT(plan.rejected.at(0).reason, HasSubstr("leaves no host"));
}

TEST(Plan, GivesAPlanForEachLevel) {
  const Plan plan = make_plan(question({"plan.load=0.5x..1.5x:1x"}));
  EXPECT_EQ(plan.result.levels.at(0).best.value().cost_per_hour, 1.1);
  EXPECT_EQ(plan.result.levels.at(1).best.value().cost_per_hour, 2.2);
  EXPECT_TRUE(plan.winners.contains("scenario-0.5x.yaml"));
}

TEST(Plan, WithoutChoicesFindsTheHighestLoad) {
  // In M/D/1 the wait's tail falls as exp(−2(1 − ρ)t / ρS), so a p99 of 1 s allows ρ ≈ 0.82: 1.03x.
  for (const std::string planned : {"plan.load=0.2x", "plan.load=3x"}) {
    const Plan plan = make_plan(
        question({"plan.choose=null", planned, "slo.p99=1s", "duration=100s",
                  "storm.bolts.parse.parallelism=1", "cassandra.costs.mutation_cpu=1ms"}));
    EXPECT_NEAR(plan.result.highest_load, 1.0, 0.15);
  }
}

TEST(Plan, WithoutChoicesSaysWhatBreaksInWhichOrderAndWhen) {
  // Two Storm cores are full at 2.5 times the load, in month 10, and three Cassandra cores at 4.3
  // times if their tokens are even. Each node takes 8.7 GB a month, which fills 80% of 70 GB within
  // the horizon at 6.5 times the load, but has piled up that far after five months.
  const PlanResult plan = make_plan(question({"plan.choose=null", "plan.growth=10%/month",
                                              "duration=100s", "platform.groups.storm.count=2",
                                              "platform.groups.cassandra.disk.size=70GB"}))
                              .result;
  const Level level = from_json<PlanResult>(to_json(plan)).levels.at(0);
  ASSERT_EQ(level.breaks.size(), 3);
  EXPECT_EQ(level.breaks[0].what, "the disk space of cassandra");
  EXPECT_NEAR(level.breaks[0].month.value(), 5, 1);
  EXPECT_THAT(level.breaks[1].what, HasSubstr("the cores of storm"));
  EXPECT_THAT(level.breaks[1].load, AllOf(Gt(level.load), Gt(1.9), Le(2.6)));
  EXPECT_NEAR(level.breaks[1].month.value(), std::log(level.breaks[1].load) / std::log(1.1), 1e-6);
  EXPECT_EQ(level.breaks[2].what, "the cores of cassandra");
  EXPECT_NEAR(level.breaks[2].load, 4, 0.7);
  ASSERT_GE(level.curve.size(), 4);
  EXPECT_GT(level.curve.back().p99, level.curve.front().p99);
  EXPECT_THAT(as_text(report::plan_page(plan)), AllOf(HasSubstr("Second"), HasSubstr("in month ")));
}

TEST(Plan, GivesTheP99OfACandidateThatMissesIt) {
  const Level plan =
      plan_with(Settings{"plan.load=1x", "slo.p99=100ms"} + choosing(storm_hosts + ": [4]"));
  EXPECT_THAT(plan.rejected.at(0).p99.value(), AllOf(Gt(0.08 + 0.07), Le(1)));
}

TEST(Plan, SaysWhenItIsTooCloseToCall) {
  const Settings present =
      Settings{"plan.load=0.5x", "duration=200s"} + choosing(storm_hosts + ": [1, 4]");
  const double typical = plan_with(present + Settings{"slo.p99=10s"}).best.value().p99.mean;
  const Level level = plan_with(present + Settings{"slo.p99=" + std::to_string(typical) + "s"});
  ASSERT_EQ(level.too_close.size(), 1);
  EXPECT_THAT(level.too_close[0].reason, HasSubstr("fresh seeds, against"));
  EXPECT_EQ(chosen(level, storm_hosts), "4");
}

TEST(Plan, GivesAnInvalidCandidateNoPriceAndNoPlaceAmongTheNearest) {
  const Plan plan =
      make_plan(question(Settings{"plan.load=0.3x", "cassandra.replication_factor=3"} +
                         choosing(store_hosts + ": 2..3")));
  EXPECT_TRUE(std::isnan(plan.result.levels.at(0).rejected.at(0).cost_per_hour));
  EXPECT_THAT(as_text(report::plan_page(plan.result)),
              AllOf(HasSubstr("Some could not be run"), Not(HasSubstr("nearest cheaper"))));
}

TEST(Plan, WithoutChoicesBlamesP99WhereNoLoadMeetsIt) {
  // Each message takes 80 ms and then 70 ms, however few there are.
  const Level level = plan_with({"plan.choose=null", "slo.p99=100ms"});
  EXPECT_THAT(level.limit, AllOf(HasSubstr("over 100 ms"), Not(HasSubstr("cores"))));
}

TEST(Plan, RefusesAQuestionThatMakesNoSense) {
  for (const auto& mistake : std::vector<std::pair<Settings, std::string>>{
           {choosing("storm.codec: [none, lz5]"), "lz5"},
           {choosing("storm.wokers: 1..3"), "workers"},
           {choosing("storm.workers: 1..1000, storm.ackers: 1..1000"), "1000000"},
           {{"plan.growth=5%"}, "5%/month"},
           {{"plan.load=3"}, "multiple"},
           {{"plan.survive=[casandra]"}, "cassandra"},
           {{"storm.spouts.source.rate=max", "storm.max_spout_pending=5"}, "rate: max"}}) {
    EXPECT_THAT([&] { question(mistake.first); },
                ThrowsMessage<BadInput>(HasSubstr(mistake.second)));
  }
}

TEST(PlanCommand, WritesAWinnerThatRunsAndMeetsTheObjective) {
  const testing::ScratchFolder out;
  const auto planned = testing::run_spillway({"plan", pipeline, "--out", out.path()});
  ASSERT_EQ(planned.status, 0) << planned.err;
  EXPECT_THAT(planned.out,
              AllOf(HasSubstr("2,409 a month"), HasSubstr("headroom"), HasSubstr("Disks fill")));
  EXPECT_THAT(planned.err,
              AllOf(HasSubstr("count=3: passes so far"), HasSubstr("count=3: confirmed on")));
  const auto run = testing::run_spillway({"run", out.path() / "scenario.yaml", "--json"});
  EXPECT_EQ(run.status, 0);
  EXPECT_NEAR(from_json<Summary>(run.out).throughput.value(), 30, 4);
}

TEST(PlanCommand, NamesTheLimitThatNoChoiceLifts) {
  const auto serial = testing::run_spillway(
      {"plan", pipeline, "--set", "storm.bolts.parse.parallelism=2", "--set", "plan.keep=storm"});
  EXPECT_EQ(serial.status, 3);
  EXPECT_THAT(serial.out, AllOf(HasSubstr("No candidate holds"), HasSubstr("% busy")));

  const auto hurried =
      testing::run_spillway({"plan", pipeline, "--set", "slo.p99=100ms", "--json"});
  EXPECT_EQ(hurried.status, 3);
  const Level level = from_json<PlanResult>(hurried.out).levels.at(0);
  EXPECT_FALSE(level.best);
  EXPECT_THAT(level.limit, HasSubstr("over 100 ms"));
}

}  // namespace
}  // namespace spillway::plan
