#include <gmock/gmock.h>

#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway {
namespace {

Scenario daily(const std::vector<std::string>& settings = {}) {
  constexpr std::string_view yaml = R"(version: 1
duration: 20s
platform: storm8-cassandra6
cassandra: {hosts: cassandra}
streams:
  a: {hosts: clients, count: 2, size: 1kB, rate: {cycle: {low: 5/s, high: 90/s, peak_at: 14h}}}
)";
  return load_scenario_text(yaml, settings).scenario;
}

TEST(Start, MovesEveryKindOfSchedule) {
  for (const std::string rate :
       {"{cycle: {low: 5/s, high: 90/s, period: 48s}}", "{bursts: {peak: 9/s, every: 7s, for: 2s}}",
        "[{at: 1s, rate: 9/s}, {at: 30s, rate: 2/s, ramp: true}, {at: 40s, rate: 7/s}]", "4/s"}) {
    const RateSchedule written = daily({"streams.a.rate=" + rate}).streams[0].load.rate.value();
    for (const double start : {0.5, 2.0, 14.0, 30.0, 1000.25}) {
      const Scenario scenario =
          daily({"streams.a.rate=" + rate, "start=" + std::to_string(start) + "s"});
      const RateSchedule moved = scenario.streams[0].load.rate.value();
      for (int step = 0; step < 300; ++step) {
        const Seconds time = seconds(0.37 * step);
        ASSERT_NEAR(
            moved.messages_by(time),
            written.messages_by(time + seconds(start)) - written.messages_by(seconds(start)), 1e-4)
            << rate << " from " << start;
      }
    }
  }
}

TEST(Start, ARunThatMissesThePeakIsWarned) {
  const Scenario night = daily();
  EXPECT_EQ(night.peak.at, seconds(14 * 3600));
  EXPECT_NEAR(night.peak.rate.value(), 180, 1e-3);
  ASSERT_EQ(night.warnings.size(), 1);
  EXPECT_THAT(night.warnings[0].text(), ::testing::HasSubstr("peaks at 180/s at 14 h"));
  for (const char* setting : {"start=peak", "start=14h", "duration=15h", "streams.a.rate=max"}) {
    EXPECT_THAT(daily({setting}).warnings, ::testing::IsEmpty()) << setting;
  }
}

TEST(Start, AtThePeakLeavesTheWarmUpBeforeIt) {
  const Scenario scenario = daily(
      {"start=peak", "warmup=5s", "streams.a.rate={bursts: {peak: 9/s, every: 60s, for: 2s}}"});
  EXPECT_EQ(scenario.start, seconds(55));
  EXPECT_NEAR(TotalLoad(scenario).messages_by(seconds(20)), 36, 1e-6);
}

TEST(Start, StaggeredBurstsDoNotAddUp) {
  const Scenario scenario =
      daily({"streams.a.stagger=10s", "streams.a.rate={bursts: {peak: 9/s, every: 10s, for: 2s}}"});
  EXPECT_EQ(scenario.peak.rate, Rate(9));
}

}  // namespace
}  // namespace spillway
