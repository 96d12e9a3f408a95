#include <gmock/gmock.h>

#include "support/run.hpp"

namespace spillway::testing {
namespace {

/// `together`, with the same bytes in a tenth of the rows, and the steps in its load sooner.
Json together(const std::string& change) {
  const std::string steps = "[{at: 0s, rate: 100/s}, {at: 2s, rate: 500/s}]";
  return run_scenario("together",
                      {"storm.bolts.match.selectivity=3", "payloads.extract.size=10kB",
                       "storm.spouts.crawl.rate=" + steps, "duration=30s", "warmup=20s", change})
      .summary;
}

TEST(Together, TheLoadIsHeldWithBothControllersAndNotWithEitherAlone) {
  const Json both = together("controllers.arion.startup=1s");
  EXPECT_EQ(both["verdict"], "held") << both["findings"];
  EXPECT_GE(both["arion"]["splits"], 1);
  EXPECT_GE(both["arion"]["redirects"], 1);
  EXPECT_EQ(both["messages"]["replayed"], 0);

  // Two links of 1 Gbps carry 440 pages a second, and two clients the rows of 311.
  for (const char* without : {"controllers.disco=null", "controllers.arion=null"}) {
    const Json alone = together(without);
    EXPECT_EQ(alone["verdict"], "not_held") << without;
    EXPECT_LT(alone["throughput_per_s"], 450) << without;
  }
}

TEST(Rivals, ArionRelievesAFullStoreWhereTheScalerCannot) {
  // 100 writes a second of 13 ms each need two servers.
  const auto without = [](const std::string& controller) {
    return run_scenario("rivals",
                        {"storm.bolts.parse.selectivity=2", "duration=120s",
                         "controllers.shedder=null", "controllers." + controller + "=null"})
        .summary;
  };
  EXPECT_EQ(without("scaler")["verdict"], "held");
  EXPECT_EQ(without("arion")["verdict"], "not_held");
}

TEST(ThetaStudy, ProfilingTooOftenAndTooLateBothCostThroughput) {
  const auto run = [](const std::string& setting) {
    return run_scenario("disco/theta", {"controllers.disco." + setting}).summary;
  };
  const Json often = run("reports=1");
  const Json balanced = run("reports=30");
  const Json late = run("reports=300");
  EXPECT_GT(often["disco"]["time_lost_s"], balanced["disco"]["time_lost_s"]);
  EXPECT_GT(balanced["throughput_per_s"], often["throughput_per_s"]);
  EXPECT_GT(balanced["throughput_per_s"], late["throughput_per_s"]);
  // A fixed codec carries 90 pages a second for half the time, and 22 for the rest.
  EXPECT_NEAR(late["throughput_per_s"], (90 + 22) / 2.0, 4);
}

}  // namespace
}  // namespace spillway::testing
