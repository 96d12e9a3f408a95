#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cases.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/own_models.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/program.hpp"
#include "support/run.hpp"

namespace spillway::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// A client carries 500/s, and a node 100/s. So the ring carries 200/s, and three spares 100/s.
constexpr std::string_view slow_nodes = R"(
version: 1
duration: 20s
platform:
  latency: 50us
  groups:
    clients: {count: 1, cores: 8, nic: 1Gbps}
    ring: {count: 6, cores: 1, nic: 1Gbps}
    spare: {count: 3, cores: 1, nic: 1Gbps}
cassandra:
  hosts: ring
  consistency: ALL
  costs: {extends: ideal, client_cpu: 2ms, mutation_cpu: 10ms}
streams:
  s: {hosts: clients, size: 100B, count: 8, rate: 30/s, arrivals: periodic, in_flight: 8,
      keys: {uniform: 100000}}
controllers: {arion: {policy: adaptive, spares: spare, startup: 0s}}
)";

ArionSpec trained(const LoadedScenario& loaded) {
  return *with_own_models(loaded.scenario).arion;
}

TEST(OwnModel, FindsTheCostsOfTheRingAndOfASpareServer) {
  const ArionSpec spec = trained(load_scenario_text(slow_nodes));
  EXPECT_NEAR(1 / spec.model.limits->ring.of(Bytes(100), 3).value(), 200, 20);
  EXPECT_NEAR(1 / spec.spare_model.limits->ring.of(Bytes(100), 3).value(), 100, 5);
}

TEST(OwnModel, ScalesASampleOfALargeRing) {
  const ArionSpec spec = trained(
      load_scenario_text(slow_nodes, {"platform.groups.ring={count: 90, racks: [a, b, c]}"}));
  EXPECT_NEAR(1 / spec.model.limits->ring.of(Bytes(100), 3).value(), 3000, 300);
}

TEST(OwnModel, FindsTheLinksThatLargeRowsFill) {
  // 20 kB take 160 us at 1 Gbps.
  const ArionSpec spec = trained(load_scenario(control_case("large-rows")));
  const Bytes row(20'000);
  EXPECT_NEAR(spec.model.limits->ring.of(row, 1) / microseconds(160), 1.0 / 6, 0.01);
  EXPECT_NEAR(spec.spare_model.limits->ring.of(row, 1) / microseconds(160), 1, 0.05);
  EXPECT_NEAR(spec.model.hosts->client.of(row, 1) / microseconds(160), 1, 0.05);
}

TEST(OwnModel, OnlyThePapersCostsGetThePapersCoefficients) {
  const LoadedScenario papers = load_scenario("arion");
  EXPECT_EQ(trained(papers).model.regression.intercept, 11.811);
  EXPECT_FALSE(load_scenario_text(to_yaml(papers.resolved)).scenario.arion->own_model);
  EXPECT_TRUE(load_scenario("arion", {"cassandra.costs.client_cpu=1ms"}).scenario.arion->own_model);
}

TEST(OwnModel, NothingMovesOnARingThatHoldsItsLoad) {
  // The last misleads Eq. 1, which takes the mean of the streams' sizes.
  const std::vector<std::pair<std::string, std::string>> rings{
      {"large-rows", "duration=10s"},
      {"idle-quorum-ring", "duration=4s"},
      {"idle-quorum-ring", "streams.large={hosts: clients, size: 1MB, rate: 2/s}"}};
  for (const auto& [ring, change] : rings) {
    for (const std::string policy : {"paper", "adaptive"}) {
      const Json summary = run_scenario(control_case(ring), {"duration=4s", change,
                                                             "controllers.arion.policy=" + policy})
                               .summary;
      EXPECT_EQ(summary["arion"]["splits"], 0) << ring << " " << policy;
      EXPECT_EQ(summary["arion"]["extra_servers"], 0) << ring << " " << policy;
      EXPECT_EQ(summary["messages"]["lost"], 0) << ring << " " << policy;
    }
  }
}

TEST(OwnModel, AnOverloadIsRelievedWithEveryReplicaKept) {
  for (const std::string policy : {"paper", "adaptive"}) {
    const Json summary =
        run_yaml(slow_nodes, {"warmup=10s", "controllers.arion.policy=" + policy}).summary;
    EXPECT_NEAR(summary["throughput_per_s"], 240, 5) << policy;
    EXPECT_EQ(summary["arion"]["extra_servers"], 1) << policy;
    EXPECT_EQ(summary["arion"]["rows_at_fewer_replicas"], 0) << policy;
  }
}

TEST(OwnModel, NoStreamMovesToASpareThatIsTooSlowForIt) {
  for (const std::string policy : {"paper", "adaptive"}) {
    const Json summary = run_yaml(slow_nodes, {"platform.groups.spare.speed=0.1",
                                               "controllers.arion.policy=" + policy})
                             .summary;
    EXPECT_EQ(summary["arion"]["redirects"], 0) << policy;
  }
}

TEST(SpareRing, TooFewSparesForEveryReplicaAreNotUsed) {
  const std::vector<std::string> two{"platform.groups.spare.count=2"};
  EXPECT_EQ(run_yaml(slow_nodes, two).summary["arion"]["redirects"], 0);
  EXPECT_THAT(load_scenario_text(slow_nodes, two).scenario.warnings.at(0).cause,
              HasSubstr("no stream is redirected"));
}

TEST(SpareRing, AServerNeedsHostsInEachDatacenterOfTheRing) {
  const std::vector<std::string> two_sites{
      "platform.groups.far={count: 3, cores: 1, nic: 1Gbps, datacenter: dc2}",
      "platform.between_datacenters={latency: 10ms, bandwidth: 1Gbps}",
      "platform.groups.spare.count=6", "cassandra.hosts=[ring, far]"};
  EXPECT_THAT(spare_servers(load_scenario_text(slow_nodes, two_sites).scenario), IsEmpty());
  EXPECT_THAT(
      spare_servers(load_scenario_text(slow_nodes, {"platform.groups.spare.count=7"}).scenario),
      ElementsAre(ElementsAre("spare-0", "spare-1", "spare-2"),
                  ElementsAre("spare-3", "spare-4", "spare-5")));
}

/// With a cache of its own.
class ArionCommands : public ::testing::Test {
 protected:
  ArionCommands() { folder_.write("ring.yaml", slow_nodes); }

  Finished shell(const std::string& line) const {
    Finished ended = run_shell(fmt::format("cd '{}' && export XDG_CACHE_HOME=$PWD/cache && {}",
                                           folder_.path().string(), line));
    EXPECT_EQ(ended.status, 0) << line << "\n" << ended.err;
    return ended;
  }

  static std::ptrdiff_t trainings(const Finished& ended) {
    return std::ranges::count_if(
        split(ended.err, '\n'), [](std::string_view line) { return line.starts_with("Training"); });
  }

  ScratchFolder folder_;
};

TEST_F(ArionCommands, ParallelRunsTrainEachStoreOnceAndCheckTrainsNothing) {
  EXPECT_EQ(trainings(shell("spillway check ring.yaml")), 0);
  EXPECT_EQ(trainings(shell("spillway sweep ring.yaml --vary load=0.5x,1x --seeds 2 --jobs 4 "
                            "--out sweep")),
            2);
  EXPECT_EQ(trainings(shell("spillway run ring.yaml")), 0);
  EXPECT_EQ(trainings(shell("spillway run ring.yaml --set platform.groups.ring.cores=2")), 2);
}

TEST_F(ArionCommands, AStoredRunRepeatsWhateverHasBecomeOfTheCache) {
  shell("spillway run ring.yaml --out first");
  for (const char* mishap : {"true", "for f in cache/spillway/arion/*; do echo '{' > $f; done",
                             "rm -r cache; touch cache"}) {
    shell(
        fmt::format("{}; spillway run first/scenario.yaml --out again && cmp "
                    "first/decisions.jsonl again/decisions.jsonl && cmp first/timeline.csv "
                    "again/timeline.csv",
                    mishap));
  }
}

TEST_F(ArionCommands, AnOutsideControllerDoesNotSteerTheTraining) {
  folder_.write("mine.sh", "echo >> starts; while read -r line; do echo '{}'; done");
  shell("spillway run ring.yaml --controller 'sh mine.sh' && test $(wc -l < starts) = 1");
}

TEST_F(ArionCommands, PredictUsesTheScenariosRing) {
  const auto overloaded = [&](const std::string& rates) {
    return Json::parse(shell("spillway arion predict ring.yaml --json --size 100B --rates " + rates)
                           .out)["adaptive"]["overloaded"];
  };
  // Wherever their rows lie, 80/s fit a node and 240/s overfill the ring.
  EXPECT_EQ(overloaded("20,20,20,20"), false);
  EXPECT_EQ(overloaded("60,60,60,60"), true);
  // Evenly spread they would need 65% of each node, but two rows nearly always share one.
  EXPECT_EQ(overloaded("65,65"), true);
}

TEST_F(ArionCommands, RowsAtFewerReplicasLeadTheVerdictAndAreLostWithTheirHost) {
  const std::string run = "spillway run ring.yaml --set controllers.arion.spare_ring=1 ";
  EXPECT_THAT(shell(run).out, ::testing::ContainsRegex(
                                  "is held, but [0-9,]+ acknowledged rows are kept at 1 replica"));
  EXPECT_THAT(shell("spillway run ring.yaml").out, Not(HasSubstr("acknowledged rows")));

  const auto after = [&](const std::string& event) {
    return Json::parse(shell(run +
                             "--json --set platform.groups.spare.count=1 --set 'events=[{at: "
                             "10s, hosts: spare, down: true" +
                             event + "}]'")
                           .out);
  };
  const Json lost = after("");
  // Two or three streams of 30/s, for 10 s.
  EXPECT_NEAR(lost["arion"]["rows_lost"], 750, 160);
  EXPECT_EQ(lost["arion"]["rows_lost"], lost["arion"]["rows_at_fewer_replicas"]);
  EXPECT_EQ(lost["findings"][0]["kind"], "fewer_replicas");
  EXPECT_EQ(after(", for: 1min")["arion"]["rows_lost"], 0);
}

}  // namespace
}  // namespace spillway::testing
