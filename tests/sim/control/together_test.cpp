#include <gmock/gmock.h>

#include "support/run.hpp"

namespace spillway::testing {
namespace {

/// `together`, with the same bytes in a tenth of the rows, and the steps in its load sooner.
Json together(const std::string& change) {
  const std::string steps = "[{at: 0s, rate: 100/s}, {at: 2s, rate: 500/s}]";
  return run_scenario("together",
                      {"storm.bolts.match.selectivity=3", "payloads.extract.size=10kB",
                       "storm.spouts.crawl.rate=" + steps, "controllers.arion.startup=1s",
                       "duration=30s", "warmup=20s", change})
      .summary;
}

TEST(Together, TheLoadIsHeldWithBothControllersAndNotWithEitherAlone) {
  const Json both = together("seed=1");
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

TEST(ThetaStudy, ALargerThetaProfilesLessAndLosesLessTime) {
  const auto run = [](const std::string& theta) {
    return run_scenario("disco/theta",
                        {"duration=14s", "events=null", "controllers.disco.reports=1",
                         "controllers.disco.theta=" + theta})
        .summary;
  };
  const Json small = run("0.5");
  const Json large = run("32");
  EXPECT_GT(small["disco"]["profilings"], large["disco"]["profilings"]);
  EXPECT_GT(small["disco"]["time_lost_s"], large["disco"]["time_lost_s"]);
  EXPECT_LT(small["disco"]["time_lost_s"], small["disco"]["profiling_time_s"]);
  EXPECT_LT(small["throughput_per_s"], large["throughput_per_s"]);
}

}  // namespace
}  // namespace spillway::testing
