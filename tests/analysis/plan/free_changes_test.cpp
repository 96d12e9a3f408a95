#include <gmock/gmock.h>

#include "spillway/analysis/plan/plan.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "support/paths.hpp"
#include "support/refusal.hpp"

namespace spillway::plan {
namespace {

/// One host of 32 cores, or a dearer one whose cores are thrice as fast. 200 messages come each
/// second, and take 12 ms of one of four threads.
Question with_faster_cores(const Settings& settings) {
  return Question(StudyScenario(
      testing::source_folder() / "tests/analysis/plan/uncertain.yaml",
      Settings{"plan={confidence: none, choose: {platform.groups.storm: [{price: 1/h}, {speed: 3, "
               "price: 3/h}]}}"} +
          settings));
}

std::string purchase_for(const Settings& settings) {
  const Winner best = make_plan(with_faster_cores(settings)).result.levels.at(0).best.value();
  std::string text = price(best.cost_per_hour);
  for (const auto& [key, from, to] : best.free_changes) text += " " + key + "=" + to;
  return text;
}

TEST(FreeChange, AddsThreadsBeforeItBuysCores) {
  // Twice the load keeps 4.8 threads busy.
  const Plan plan = make_plan(with_faster_cores({"plan.load=2x"}));
  EXPECT_EQ(plan.result.levels.at(0).best.value().cost_per_hour, 1);
  EXPECT_THAT(
      report::plan_page(from_json<PlanResult>(to_json(plan.result))).findings,
      ::testing::ElementsAre("At no cost, change the parallelism of bolt parse from 4 to 8."));
  EXPECT_THAT(plan.winners.at("scenario.yaml"), ::testing::HasSubstr("parallelism: 8"));
}

TEST(FreeChange, IsNotMadeWhereItIsNotNeededOrIsKept) {
  EXPECT_EQ(purchase_for({}), "1.00/h");
  EXPECT_EQ(purchase_for({"plan.load=2x", "plan.keep=storm.bolts.parse"}), "3.00/h");
  EXPECT_THAT(testing::refusal_of([] { return with_faster_cores({"plan.keep=storm.wokers"}); }),
              ::testing::HasSubstr("storm.workers"));
}

TEST(FreeChange, NeverSplitsAKeysWindowAmongTasks) {
  const auto with = [](const std::string& grouping) {
    return purchase_for({"plan.load=2x", "slo=null", "storm.bolts.parse.window=100ms",
                         "storm.bolts.parse.inputs[0].grouping=" + grouping});
  };
  EXPECT_EQ(with("shuffle"), "3.00/h");
  EXPECT_EQ(with("fields"), "1.00/h storm.bolts.parse.parallelism=8");
}

TEST(FreeChange, RaisesThePendingLimit) {
  // By Little's law, 200 a second that take 13 ms each are 2.6 at a time.
  EXPECT_EQ(purchase_for({"storm.ackers=1", "storm.max_spout_pending=2"}),
            "1.00/h storm.max_spout_pending=4");
}

TEST(FreeChange, CompressesWhatFillsTheNetwork) {
  // Half of 200 pages of 20 kB a second cross to the other host, which is 16 Mbps.
  EXPECT_EQ(purchase_for({"platform.groups.storm={count: 2, nic: 12Mbps}",
                          "plan.keep=storm.workers", "payloads.item={size: 20kB, like: web-pages}",
                          "storm.bolts.parse.payload=small",
                          "payloads.small={size: 100B, like: web-pages}"}),
            "2.00/h storm.codec=lz4");
}

}  // namespace
}  // namespace spillway::plan
