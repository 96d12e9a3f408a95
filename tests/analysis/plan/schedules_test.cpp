// Plans for loads whose highest total rate is not all that matters.

#include <cmath>

#include <gmock/gmock.h>

#include "spillway/analysis/plan/plan.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway::plan {
namespace {

using ::testing::HasSubstr;

StudyScenario scenario_in(const std::string& file, const Settings& settings) {
  return StudyScenario(testing::source_folder() / "tests/analysis/plan" / file, settings);
}

Plan plan_of(const std::string& file, const Settings& settings) {
  return make_plan(Question(scenario_in(file, settings)));
}

const Settings ring_for_good{"cassandra.tables.t={compaction: twcs}",
                             "platform.groups.ring.count=3", "plan={confidence: none}"};

double days_until_full(const Settings& settings) {
  const Scenario scenario =
      scenario_in("defaults/a-year-of-rows.yaml",
                  Settings{"cassandra.tables=null"} + ring_for_good + settings)
          .load()
          .scenario;
  return forecast_of(simulate(scenario).summary, {}).disk_full_in.value() / seconds(86'400);
}

TEST(Schedules, APlanHoldsEachSourceAtItsOwnPeak) {
  // By night, 120 messages a second of 20 ms take 2.4 cores.
  const Plan plan = plan_of("two-sources.yaml", {});
  const Winner best = plan.result.levels.at(0).best.value();
  EXPECT_EQ(best.cost_per_hour, 3);
  EXPECT_NEAR(best.hardware.at(0).cpu_use.value(), 2.4 / 3, 0.08);
  EXPECT_THAT(plan.winners.at("scenario.yaml"), HasSubstr("start: 7198s"));
}

TEST(Schedules, APlanHoldsAPlateauThatIsLowerThanASpike) {
  // One core clears the spike within seconds, and the plateau takes 2.4.
  const Plan plan =
      plan_of("two-sources.yaml",
              {"storm.spouts.clicks.rate=1/s",
               "storm.spouts.batch.rate=[{at: 0s, rate: 10/s}, {at: 100s, rate: 130/s}, "
               "{at: 101s, rate: 10/s}, {at: 1h, rate: 120/s}, {at: 2h, rate: 10/s}]"});
  EXPECT_EQ(plan.result.levels.at(0).best.value().cost_per_hour, 3);
}

TEST(Schedules, APlanFindsAPeakThatAChoiceMakes) {
  const Plan plan = plan_of("two-sources.yaml",
                            {"storm.spouts.clicks.rate=1/s",
                             "storm.spouts.batch.rate={cycle: {low: 5/s, high: 5/s}}", "plan=null",
                             "plan={confidence: none, choose: {platform.groups.storm.count: 1..6, "
                             "storm.spouts.batch.rate.cycle.high: [120/s]}}"});
  EXPECT_EQ(plan.result.levels.at(0).best.value().cost_per_hour, 3);
}

TEST(Schedules, TheScenariosOwnEventsMeetItsOwnLoadToo) {
  // During the burst, 25 MB a second meet cards that take half of that.
  const Plan plan = plan_of(
      "defaults/a-year-of-rows.yaml",
      {"duration=100s", "streams.w.size=50kB", "cassandra.driver.idempotent=true",
       "streams.w.rate=[{at: 0s, rate: 10/s}, {at: 60s, rate: 500/s}, {at: 90s, rate: 10/s}]",
       "events=[{at: 60s, for: 30s, hosts: ring, nic: 100Mbps}]", "plan=null",
       "plan={confidence: none, horizon: 0s, survive: ring}",
       "plan.choose={platform.groups.ring.count: [3]}"});
  EXPECT_THAT(plan.result.levels.at(0).limit, HasSubstr("with the scenario's own start"));
}

TEST(Schedules, ARunAtThePeakNamesASourceThatPeaksAtAnotherTime) {
  const Scenario scenario = scenario_in("two-sources.yaml", {"start=peak"}).load().scenario;
  EXPECT_THAT(scenario.warnings.at(0).cause, HasSubstr("batch peaks at 120/s at 2 h"));
}

TEST(Schedules, DisksFillByBytesAndNotByMessages) {
  // The pings add 135 rows a second to the mean, and so about 1% to the bytes.
  const Settings rows{"streams.w.size=10kB", "streams.w.rate=100/s", "duration=60s", "start=peak"};
  const double alone = days_until_full(rows);
  EXPECT_NEAR(
      days_until_full(
          rows + Settings{"streams.pings={hosts: app, table: t, size: 50B, keys: distinct, rate: "
                          "{bursts: {base: 10/s, peak: 3000/s, every: 1d, for: 1h}}}"}),
      alone, 0.1 * alone);
}

TEST(Schedules, DisksFillAtTheMeanOfAWholeTraceWhereverTheRunStarts) {
  const testing::ScratchFolder folder;
  const std::string trace = folder.path() / "day.csv";
  write_atomically(trace, "time,rate\n0h,1000\n20h,1200\n21h,0\n24h,0\n");
  constexpr double mean = (20 * 1000 + 1200) / 24.0;
  const double steady = days_until_full({"streams.w.rate=" + std::to_string(mean) + "/s"});
  EXPECT_NEAR(days_until_full({"streams.w.rate={trace: '" + trace + "'}", "start=peak"}), steady,
              0.1 * steady);
}

TEST(Schedules, ATableThatIsWrittenAtAnotherHourGrowsToo) {
  const Settings night{"streams.night={hosts: app, size: 1kB, keys: distinct}"};
  const double steady = days_until_full(night + Settings{"streams.night.rate=1000/s"});
  EXPECT_NEAR(
      days_until_full(
          night +
          Settings{"start=12h", "streams.night.rate={bursts: {peak: 4000/s, every: 1d, for: 6h}}"}),
      steady, 0.1 * steady);
}

/// Nimbus takes 30 s to notice a lost host, and the buffer of `batch` holds 10 s of its peak.
const Settings with_a_small_buffer{
    "storm.costs=null",
    "storm.bolts.render.cost=1ms",
    "storm.max_spout_pending=100",
    "storm.spouts.batch.buffer=1200",
    "storm.spouts.clicks.buffer=unlimited",
    "plan=null",
    "plan={confidence: none, survive: storm, choose: {platform.groups.storm.count: [3]}}"};

TEST(Schedules, AHostIsLostAtTheHeightOfEachPeak) {
  // `clicks` is the busier, and `batch` rises in a step.
  const Level level =
      plan_of("two-sources.yaml",
              with_a_small_buffer + Settings{"storm.bolts.count.cost=2ms",
                                             "storm.spouts.batch.rate=[{at: 0s, rate: 1/s}, {at: "
                                             "2h, rate: 120/s}, {at: 3h, rate: 1/s}]"})
          .result.levels.at(0);
  EXPECT_FALSE(level.best);
  EXPECT_THAT(level.limit, ::testing::AllOf(HasSubstr("when batch peaks"), HasSubstr("overflows")));
  EXPECT_TRUE(
      plan_of("two-sources.yaml", with_a_small_buffer + Settings{"storm.spouts.batch.rate=1/s"})
          .result.levels.at(0)
          .best);
}

TEST(Schedules, RowsPileUpWhileTheLoadGrows) {
  const PlanResult plan =
      plan_of("defaults/a-year-of-rows.yaml",
              Settings{"cassandra.tables=null", "plan=null"} + ring_for_good +
                  Settings{"streams.w.rate=50/s", "duration=60s", "plan.growth=10%/month"})
          .result;
  // Each node holds every row, of 1,033 B, and may use 80% of 1,875 GB.
  int month = 0;
  for (double used = 0; used < 0.8 * 1875e9; ++month)
    used += 50 * std::pow(1.1, month + 0.5) * 1033 * hours_a_month * 3600;
  const Break& first = plan.levels.at(0).breaks.at(0);
  EXPECT_THAT(first.what, HasSubstr("disk space"));
  EXPECT_NEAR(std::ceil(first.month.value()), month, 1);
  EXPECT_THAT(as_text(report::plan_page(plan)), HasSubstr("reach their limit sooner"));
}

}  // namespace
}  // namespace spillway::plan
