#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/plan/plan.hpp"
#include "spillway/analysis/plan/uncertainty.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace spillway::plan {
namespace {

using ::testing::AllOf;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Le;

const std::string uncertain_file = testing::source_folder() / "tests/analysis/plan/uncertain.yaml";
const std::string parse_cost = "storm.bolts.parse.cost";

Question uncertain_question(const Settings& settings,
                            Question::Purpose purpose = Question::Purpose::plan) {
  return Question(StudyScenario(uncertain_file, settings), purpose);
}

SensitivityResult sensitivity_with(const Settings& settings) {
  const Question asked = uncertain_question(settings, Question::Purpose::sensitivity);
  Trials trials(asked, 0, {});
  return find_sensitivity(trials);
}

/// Cores of rising speed and price, from 0.5 to 2.5.
std::string choosing_speeds() {
  std::string types;
  for (int tenths = 5; tenths <= 25; ++tenths)
    types += fmt::format("{{speed: {}, price: {}/h}}, ", tenths / 10.0, tenths / 10.0);
  return "plan={keep: storm, choose: {platform.groups.storm: [" + types + "]}}";
}

/// Of 100,000 draws that no plan has seen, by arithmetic alone. `fits` gets three even fractions.
double share_that(const std::function<bool(double, double, double)>& fits) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> even;
  int passed = 0;
  for (int draw = 0; draw < 100'000; ++draw) {
    const std::array<double, 3> at{even(random), even(random), even(random)};
    passed += fits(at[0], at[1], at[2]) ? 1 : 0;
  }
  return passed / 1e5;
}

TEST(Sensitivity, RanksTheBottleneckFirstByItsArithmetic) {
  const SensitivityResult result = sensitivity_with({});
  ASSERT_EQ(result.inputs.size(), 2);
  const InputEffect& first = result.inputs[0];
  EXPECT_EQ(first.key, parse_cost);
  EXPECT_DOUBLE_EQ(first.low, 0.008);
  // Its threads go from 40% to 90% busy, and are 60% busy as given.
  EXPECT_NEAR(first.effect, (0.9 - 0.4) / 0.6, 0.02);
  EXPECT_NEAR(result.inputs[1].effect, 0, 0.01);
  EXPECT_THAT(result.measure_next, HasSubstr("Measure " + parse_cost));
}

TEST(Sensitivity, SeesHowFarAnInputOverloads) {
  const SensitivityResult result =
      sensitivity_with({"uncertain={storm.bolts.count.cost: 1ms..10ms}"});
  EXPECT_EQ(result.inputs.at(0).key, "storm.bolts.count.cost");
  EXPECT_NEAR(result.inputs[0].at_high.demand, 2, 0.1);
  EXPECT_THAT(as_text(report::sensitivity_page(result)),
              HasSubstr("passes at only one end of storm.bolts.count.cost."));
}

TEST(Sensitivity, OfAClosedLoopIsThatOfItsThroughput) {
  const SensitivityResult result = sensitivity_with(
      {"storm.spouts.source.rate=max", "storm.ackers=1", "storm.max_spout_pending=40", "slo=null"});
  EXPECT_NEAR(result.inputs.at(0).at_low.throughput.value(), 4 / 0.008, 25);
  EXPECT_NEAR(result.inputs[0].effect, (18.0 - 8) / 12, 0.05);
}

TEST(Ranges, ComeFromTheModelsErrorUnlessAFitsIsWider) {
  const std::vector<Factor> factors = factors_of(uncertain_question(
      {"uncertain=null", "storm.costs.model_error={capacity_low: 0.5, capacity_high: 1.25}",
       "storm.costs.tuple_cpu={value: 6us, origin: fitted, within_factor: 3}",
       "storm.costs.wakeup_cpu={value: 10us, origin: fitted, within_factor: 1.1}",
       "storm.costs.tuple_header=16B", "storm.costs.network_cpu={value: 1us, origin: measured}"}));
  ASSERT_EQ(factors.size(), 2);
  EXPECT_EQ(factors[0].inputs.at(0).range(), "2us..18us");
  EXPECT_EQ(factors[1].name, "storm.costs");
  EXPECT_THAT(factors[1].settings_for(22), ::testing::ElementsAre("storm.costs.wakeup_cpu*=2.2",
                                                                  "storm.costs.network_cpu*=2.2"));
  // Half the capacity is twice the cost, and a twentieth of the draws lie beyond each end.
  const Input& wakeup = factors[1].inputs.at(0);
  EXPECT_NEAR(wakeup.at(0.05), 8, 0.01);
  EXPECT_NEAR(wakeup.at(0.5), std::sqrt(8 * 20), 0.01);
  EXPECT_NEAR(wakeup.at(0.95), 20, 0.01);
  EXPECT_GT(wakeup.at(0.99), 24);
}

TEST(Ranges, OfACountAreWholeAndMustBeValidAtBothEnds) {
  const auto factors_with = [](const Settings& settings) {
    return factors_of(uncertain_question(settings));
  };
  const Input executors =
      factors_with({"uncertain={storm.bolts.parse.parallelism: 2..5}"}).back().inputs.at(0);
  EXPECT_EQ(executors.text_of(executors.at(0.3)), "3");
  EXPECT_THAT(testing::refusal_of(
                  [&] { return factors_with({"uncertain={platform.groups.storm.speed: 0..1}"}); }),
              HasSubstr("above zero"));
  EXPECT_THAT(testing::refusal_of(
                  [&] { return factors_with({"plan.choose={" + parse_cost + ": [1ms, 2ms]}"}); }),
              HasSubstr("has a range"));
}

TEST(Confidence, BuysForTheNinetiethPercentileOfOneInput) {
  // Nine draws in ten cost under 28 ms, which four threads get through at a speed of 1.4.
  const Settings asked{choosing_speeds(), "uncertain={" + parse_cost + ": 10ms..30ms}"};
  const PlanResult plain =
      make_plan(uncertain_question(asked + Settings{"plan.confidence=none"})).result;
  const PlanResult plan = make_plan(uncertain_question(asked)).result;
  const Level& level = plan.levels.at(0);
  EXPECT_THAT(level.best.value().cost_per_hour, AllOf(Ge(1.4), Le(1.5)));
  EXPECT_GE(level.best->confidence.value(), 0.9);
  EXPECT_EQ(level.cheapest.value().cost_per_hour, plain.levels.at(0).best.value().cost_per_hour);
  // A speed is priced at its value, and passes with costs of up to 20 ms times that.
  EXPECT_NEAR(level.cheapest->confidence, (20 * level.cheapest->cost_per_hour - 10) / 20, 0.05);
  EXPECT_EQ(level.cheapest->separating_input, parse_cost);
  EXPECT_LE(plan.provenance.runs, 10 * plain.provenance.runs);
  EXPECT_THAT(as_text(report::plan_page(from_json<PlanResult>(to_json(plan)))),
              AllOf(HasSubstr("with 90% confidence"),
                    HasSubstr("lies in the estimate of the cost of bolt parse")));
}

TEST(Confidence, ConfirmsTheCheaperOptionOnFreshSeedsToo) {
  const testing::Finished planned =
      testing::run_spillway({"plan", uncertain_file, "--set", choosing_speeds()});
  EXPECT_THAT(planned.err,
              ::testing::ContainsRegex("confirmed on 3 fresh seeds\n[^\n]*own values"));
}

TEST(Confidence, HoldsInFreshDrawsWhereTwoBoltsAndTheLoadAreUncertain) {
  const Plan plan = make_plan(
      uncertain_question({choosing_speeds(), "plan.confidence=90%",
                          "uncertain={storm.bolts.count.cost: 1ms..5ms, load: 0.8x..1.6x}"}));
  const double speed = plan.result.levels.at(0).best.value().cost_per_hour;
  const double share = share_that([&](double parse, double count, double load) {
    const double slowest =
        std::max(std::lerp(0.008, 0.018, parse) / 4, std::lerp(0.001, 0.005, count));
    return 200 * std::lerp(0.8, 1.6, load) * slowest < speed;
  });
  EXPECT_THAT(share, AllOf(Ge(0.85), Le(0.99)));
}

TEST(Confidence, TriesBothEndsOfARangeThatMovesNoMeter) {
  // A message takes 13 ms, and two in five of these timeouts are shorter.
  const Plan plan = make_plan(uncertain_question(
      {"plan.choose={storm.bolts.parse.parallelism: [4]}", "storm.ackers=1", "uncertain=null",
       "storm.message_timeout=20ms", "uncertain={storm.message_timeout: 1ms..30ms}"}));
  EXPECT_FALSE(plan.has_every_answer);
  EXPECT_TRUE(plan.result.levels.at(0).cheapest);
}

TEST(Confidence, WithoutChoicesLowersTheHighestLoad) {
  const Plan plan = make_plan(uncertain_question(
      {"plan.confidence=90%", "uncertain={platform.groups.storm.speed: 0.6..1.2}"}));
  const double share = share_that([&](double parse, double speed, double /*unused*/) {
    return 200 * plan.result.highest_load * std::lerp(0.008, 0.018, parse) / 4 <
           std::lerp(0.6, 1.2, speed);
  });
  EXPECT_THAT(share, AllOf(Ge(0.85), Le(0.97)));
  EXPECT_NEAR(plan.result.levels.at(0).cheapest.value().load, 1 / 0.6, 0.15);
}

TEST(Confidence, SaysWhenOnlyTheDrawsStopEveryCandidate) {
  const Plan plan = make_plan(uncertain_question(
      {"plan.choose={storm.bolts.parse.parallelism: [3]}", "plan.confidence=90%"}));
  EXPECT_FALSE(plan.has_every_answer);
  EXPECT_THAT(plan.result.levels.at(0).limit, HasSubstr("under 90% of draws"));
  // Three threads take costs up to 15 ms.
  EXPECT_NEAR(plan.result.levels[0].cheapest.value().confidence, 0.7, 0.1);
}

/// Stand-ins for Slurm's commands, which run each task at once and keep what they were given.
class OnSlurm : public ::testing::Test {
 protected:
  OnSlurm() {
    tool("scontrol", "echo 'MaxArraySize = 3'");
    tool("sbatch", R"(printf '%s\n' "$@" >sbatch.words
for word; do case $word in --array=*) tasks=${word#*=};; esac; done
for task in $(seq "${tasks%-*}" "${tasks#*-}"); do
  [ -e cancelled ] || SLURM_ARRAY_TASK_ID=$task sh "$word" >/dev/null
done
echo 7)");
    tool("squeue", R"(env | grep ^SQUEUE_ >filters
[ -e asked ] || echo 'task PENDING JobHeldUser'
touch asked)");
  }

  void tool(const std::string& name, const std::string& script) {
    permissions(folder_.write("bin/" + name, "#!/bin/sh\n" + script + "\n"),
                std::filesystem::perms::owner_all);
  }

  testing::Finished in_folder(const std::string& line) {
    return testing::run_shell(
        fmt::format("cd '{}' && PATH=$PWD/bin:$PATH && {}", folder_.path().string(), line));
  }

  testing::ScratchFolder folder_;
};

TEST_F(OnSlurm, PlansAndSensitivitiesAreThoseOfThisMachine) {
  for (const std::string command : {"plan", "sensitivity"}) {
    const std::string line = fmt::format(
        "spillway {} '{}' --set 'plan.choose={{storm.bolts.parse.parallelism: [4]}}' --json ",
        command, uncertain_file);
    const testing::Finished there = in_folder(line + "--slurm --out " + command);
    EXPECT_EQ(there.status, 0) << there.err;
    EXPECT_EQ(there.out, in_folder(line).out);
    EXPECT_EQ(in_folder("spillway report " + command).status, 0);
  }
}

TEST_F(OnSlurm, TheUsersOptionsWinAndNoFilterHidesTheJob) {
  const testing::Finished finished =
      in_folder("SQUEUE_PARTITION=other spillway sensitivity '" + uncertain_file +
                R"(' --slurm --sbatch='--output=mine.log --comment="a b"' --out out)");
  EXPECT_THAT(finished.err, HasSubstr("Slurm job 7 is pending: JobHeldUser"));
  EXPECT_THAT(in_folder("cat sbatch.words").out,
              HasSubstr("%a.log\n--output=mine.log\n--comment=a b\n--array=0-2\n"));
  EXPECT_EQ(in_folder("cat filters").out, "");
}

TEST_F(OnSlurm, ACancelledJobIsNotTakenForCandidatesThatMiss) {
  const testing::Finished finished =
      in_folder("touch cancelled asked; spillway plan '" + uncertain_file + "' --slurm --out out");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("left 1 run undone"));
}

}  // namespace
}  // namespace spillway::plan
