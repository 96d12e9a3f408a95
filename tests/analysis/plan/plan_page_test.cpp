#include <gmock/gmock.h>

#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/report/pages.hpp"

namespace spillway::plan {
namespace {

TEST(PlanPage, NamesTheWinnerOrWhatStopsEveryCandidate) {
  PlanResult plan{.levels = {{.load = 3, .limit = "every choice needs 140% of the disks"}}};
  EXPECT_EQ(report::plan_page(plan).verdict,
            "No candidate holds 3 times the load: every choice needs 140% of the disks. Add "
            "settings or larger hosts to `plan.choose`.");
  Winner& best = plan.levels[0].best.emplace();
  plan.levels[0].peak = Rate(900);
  best.cost_per_hour = 4.5;
  best.headroom = 0.2;
  best.bottleneck = {{"a-0/cpu", ResourceKind::cpu}, 0.8};
  best.hardware = {{.name = "client", .count = 1, .cores = 4},
                   {.name = "a", .count = 3, .cores = 8, .cost_per_hour = 1.5},
                   {.name = "ring", .count = 6, .type = "i4i.xlarge", .cost_per_hour = 3}};
  plan.today = Today{.cost_per_hour = 2};
  plan.headroom_needed = 0.6;
  plan.currency = "$";
  const report::Page page = report::plan_page(from_json<PlanResult>(to_json(plan)));
  EXPECT_EQ(page.verdict,
            "The cheapest cluster that holds 3 times the load (900/s at its peak) is 3 a hosts (8 "
            "cores) and 6 ring hosts (i4i.xlarge), for $3,285 a month against $1,460 today.");
  EXPECT_THAT(page.remarks.at(0),
              ::testing::HasSubstr("is 20%, and the model's known error would need 60%"));
  EXPECT_EQ(to_tree(plan).at_path("best.cost_per_month")->number, 3285);

  plan.today->hardware = {{.name = "ring", .count = 3}};  // Its hosts have no price.
  EXPECT_THAT(report::plan_page(plan).verdict, ::testing::EndsWith("for $3,285 a month."));
}

TEST(PlanPage, SaysWhoseSettingItChanges) {
  Winner best;
  best.settings = {{"storm.bolts.a.parallelism", typed_value("4")}};
  best.free_changes = {{"cassandra.compaction_throughput", "64MiB/s", "128MiB/s"}};
  EXPECT_THAT(report::plan_page({.levels = {{.best = best}}}).findings,
              ::testing::ElementsAre(
                  "At no cost, change Cassandra's compaction throughput from 64MiB/s to 128MiB/s.",
                  "Set the parallelism of bolt a to 4."));
}

TEST(PlanPage, TakesTheColourOfItsWeakestPoint) {
  PlanResult plan{.levels = {{.best = Winner()}}};
  EXPECT_EQ(report::plan_page(plan).tone, report::Tone::good);
  plan.levels[0].best->days_until_disks_fill = 120;
  EXPECT_EQ(report::plan_page(plan).tone, report::Tone::caution);
  plan.highest_load = plan.levels[0].load = 0.8;
  EXPECT_EQ(report::plan_page(plan).tone, report::Tone::bad);
}

TEST(PlanPage, DoesNotSayThatNothingHoldsWhileACandidateIsUndecided) {
  const PlanResult plan{.levels = {{.too_close = {{}}, .limit = "cannot tell"}}};
  EXPECT_EQ(report::plan_page(plan).verdict,
            "No candidate was shown to hold the load: cannot tell.");
}

TEST(PlanResult, HasNoIntervalBelowZero) {
  Winner best;
  best.p99 = {.count = 3, .mean = 0.02, .margin = 0.03};
  const PlanResult plan{.levels = {{.best = best}}};
  EXPECT_EQ(to_tree(plan).at_path("best.p99_s.low")->number, 0);
  EXPECT_THAT(as_text(report::plan_page(from_json<PlanResult>(to_json(plan)))),
              ::testing::HasSubstr("20 ms (up to 50 ms)"));
}

TEST(PlanPage, PrintsTheFactsOfEveryLevel) {
  Winner best;
  best.days_until_disks_fill = 2;
  const PlanResult plan{.levels = {{.load = 2, .best = best}, {.load = 3}}};
  EXPECT_THAT(as_text(report::plan_page(plan)), ::testing::HasSubstr("Disks fill in 2 days"));
}

TEST(PlanResult, RemembersThatItSoughtTheHighestLoadWhenNonePassed) {
  const PlanResult plan{.levels = {{.limit = "too slow"}}, .highest_load = no_value};
  EXPECT_EQ(report::plan_page(from_json<PlanResult>(to_json(plan))).verdict,
            "The cluster holds no load within the limits: too slow.");
}

TEST(PlanResult, IsRefusedWithoutLevels) {
  Tree tree = to_tree(PlanResult{.levels = {{}}});
  std::ranges::find(tree.items, "levels", &Tree::name)->items.clear();
  EXPECT_THROW(std::ignore = from_tree<PlanResult>(tree), BadInput);
}

}  // namespace
}  // namespace spillway::plan
