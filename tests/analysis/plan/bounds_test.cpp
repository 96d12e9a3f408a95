#include "spillway/analysis/plan/bounds.hpp"

#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/plan/outcome.hpp"
#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"

namespace spillway::plan {
namespace {

const Slo objective{.p99 = seconds(2), .loss = 0.001};

Scenario pipeline_with(const std::vector<std::string>& settings) {
  return load_scenario(testing::source_folder() / "tests/analysis/plan/pipeline.yaml", settings)
      .scenario;
}

double least(const std::string& resource, const std::vector<std::string>& settings) {
  return least_utilizations(pipeline_with(settings), objective)[resource];
}

TEST(Bounds, FollowTheUtilisationLaw) {
  EXPECT_NEAR(least("Storm's cores", {"load=3x", "platform.groups.storm.count=2"}), 30 * 0.08 / 2,
              1e-9);
  EXPECT_NEAR(least("Storm's cores", {"platform.groups.storm.speed=2"}), 10 * 0.08 / 2, 1e-9);
  EXPECT_NEAR(least("the busiest thread of parse", {}), 10 * 0.08 / 12, 1e-9);
  EXPECT_NEAR(least("the pending limit of source", {"storm.max_spout_pending=2"}), 10 * 0.08 / 2,
              1e-9);
  EXPECT_NEAR(least("Cassandra's network", {}), 10 * 1000 / (3 * 125e6), 1e-12);
}

TEST(Bounds, CountOnlyTheReplicasThatAWriteWaitsForAndTheHostsThatStayUp) {
  std::vector<std::string> settings{"cassandra.replication_factor=3",
                                    "cassandra.consistency=QUORUM"};
  EXPECT_NEAR(least("Cassandra's cores", settings), 10 * 2 * 0.07 / 3, 1e-9);
  settings.emplace_back("events=[{at: 2s, hosts: cassandra-0, down: true}]");
  EXPECT_NEAR(least("Cassandra's cores", settings), 10 * 2 * 0.07 / 2, 1e-9);
  settings.emplace_back("events[0].for=5s");
  EXPECT_NEAR(least("Cassandra's cores", settings), 10 * 2 * 0.07 / 3, 1e-9);
}

TEST(Bounds, SpareWhatAControllerOrAnEventCanEnlarge) {
  std::vector<std::string> settings{"load=2x", "storm.bolts.parse={parallelism: 1, tasks: 8}"};
  EXPECT_NEAR(least("the busiest thread of parse", settings), 20 * 0.08, 1e-9);
  settings.emplace_back("controllers.scaler={}");
  EXPECT_EQ(least("the busiest thread of parse", settings), 0);
  EXPECT_EQ(least("Cassandra's cores", {"events=[{at: 0s, hosts: cassandra, add: 3}]"}), 0);
}

TEST(Bounds, SeeAHotKey) {
  // Of four keys under Zipf's law, the first has 1 / (1 + 1/2 + 1/3 + 1/4) of the messages.
  EXPECT_NEAR(least("the busiest thread of parse",
                    {"storm.spouts.source.keys={zipf: {count: 4, exponent: 1}}",
                     "storm.bolts.parse.inputs[0].grouping=fields"}),
              10 * 0.08 * 12 / 25, 1e-9);
}

TEST(Bounds, AllowAPeakThatAQueueCanAbsorb) {
  const auto with_peak_until = [](const std::string& end) {
    return least("Storm's cores",
                 {"storm.spouts.source.rate=[{at: 0s, rate: 1/s}, {at: 5s, rate: 25/s}, {at: " +
                  end + ", rate: 1/s}]"});
  };
  // The peak is twice the capacity, so the queue's delay grows by a second each second.
  EXPECT_LT(with_peak_until("6s"), 1);
  EXPECT_GT(with_peak_until("12s"), 1);
}

TEST(Bounds, NeverRuleOutARandomScenarioThatMeetsTheObjective) {
  std::mt19937 random(1);
  const auto any = [&](const std::string& key, const std::vector<std::string>& values) {
    return key + "=" + values[random() % values.size()];
  };
  std::vector<Scenario> at_the_bound;
  for (int i = 0; i < 24; ++i) {
    std::vector<std::string> settings{
        "duration=40s",
        any("platform.groups.storm",
            {"{count: 1}", "{count: 3}", "{cores: 4, speed: 0.5}", "{count: 4, nic: 100kbps}"}),
        any("storm.version", {"0.10", "2"}),
        any("storm.batch", {"{size: 1}", "{size: 3, timeout: 50ms}"}),
        any("storm.max_spout_pending", {"null", "null", "2"}),
        any("storm.bolts.parse.parallelism", {"2", "12"}),
        any("storm.bolts.parse.inputs[0].grouping",
            {"shuffle", "local_or_shuffle", "fields", "all", "global"}),
        any("cassandra.replication_factor", {"1", "3"}),
        any("cassandra.consistency", {"ONE", "QUORUM", "ALL"})};
    double worst = 0;
    for (const auto& [resource, share] : least_utilizations(pipeline_with(settings), objective))
      worst = std::max(worst, share);
    settings.push_back(fmt::format("load={}x", 1.2 / worst));
    at_the_bound.push_back(pipeline_with(settings));
  }
  for (const Finished<Summary>& run : simulate_all(at_the_bound)) {
    ASSERT_TRUE(run.ok()) << run.cause;
    EXPECT_FALSE(outcome_of(run).passes()) << run.result.bottleneck.name;
  }
}

}  // namespace
}  // namespace spillway::plan
