#include <map>
#include <numeric>

#include <gmock/gmock.h>

#include "spillway/analysis/studies/arion/cases.hpp"
#include "spillway/analysis/studies/arion/reproduce.hpp"
#include "spillway/sim/control/read_back.hpp"
#include "spillway/sim/scenario/arion_model_file.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"

namespace spillway::arion {
namespace {

Testbed papers_testbed() {
  return Testbed(load_scenario("arion/testbed").scenario);
}

TEST(ArionTestbed, GivesThePapersRates) {
  const Testbed testbed = papers_testbed();
  const auto rate = [&](int streams, int substreams = 1) {
    return testbed.highest_rate_briefly({streams, Bytes(100), 3, substreams}).value();
  };
  const double two = rate(2);
  EXPECT_NEAR(rate(1), 45'000, 4500);
  EXPECT_NEAR(two, 38'000, 3800);
  EXPECT_NEAR(rate(10), 7000, 1050);
  EXPECT_NEAR(rate(1, 2) / (2 * two), 0.8, 0.02);
}

TEST(ArionTestbed, TheRateFoundIsWhereOverloadBegins) {
  const Testbed testbed = papers_testbed();
  for (const int streams : {1, 8}) {  // The client's limit, and the ring's.
    const Demand each{testbed.highest_rate_briefly({streams, Bytes(500), 2}), Bytes(500)};
    const Workload full{std::vector(streams, each), 2};
    EXPECT_NEAR(testbed.load_of(full), 1, 0.01);
    EXPECT_FALSE(testbed.overloads(full.scaled(0.94), 0.94));
    EXPECT_TRUE(testbed.overloads(full.scaled(1.06), 1.06));
  }
}

TEST(ArionTestbed, MeasuresManyStreamsWithDefaultSettings) {
  const Testbed testbed(load_scenario_text(R"(
version: 1
duration: 20s
platform: storm8-cassandra6
cassandra: {hosts: cassandra, consistency: QUORUM}
streams: {s: {hosts: clients, size: 1kB, count: 6, rate: 4000/s}}
)")
                            .scenario);
  // The two clients' links carry 250,000 rows of 1 kB a second, and one node's link half of that.
  const Measurement run{40, Bytes(1000), 1};
  for (const Rate rate : {testbed.highest_rate_briefly(run), testbed.highest_rate(run)}) {
    EXPECT_THAT(rate.value() * 40,
                ::testing::AllOf(::testing::Gt(125'000), ::testing::Lt(250'000)));
  }
}

/// Two nodes that each carry 1,000/s, with clients that are never the limit.
Testbed two_slow_nodes() {
  return Testbed(load_scenario_text(R"(
version: 1
duration: 20s
fidelity: exact
platform:
  latency: 50us
  groups: {clients: {count: 1, cores: 8, nic: 1Gbps}, ring: {count: 2, cores: 1, nic: 1Gbps}}
cassandra: {hosts: ring, replication_factor: 1, costs: {extends: ideal, mutation_cpu: 1ms}}
streams: {s: {hosts: clients, size: 100B, rate: max, in_flight: 8}}
)")
                     .scenario);
}

TEST(ArionTestbed, AModelWithHostLimitsIsReadAsItWasWritten) {
  const testing::ScratchFolder folder;
  const ServiceTime time{microseconds(3), SecondsPerByte(2e-9)};
  write_arion_model(
      folder.path() / "model.yaml",
      {.limits = Limits(), .hosts = HostLimits{.coordinator = time, .clients = 2, .nodes = 6}},
      "nothing");
  const HostLimits hosts = read_arion_model(folder.path() / "model.yaml").hosts.value();
  EXPECT_NEAR(hosts.coordinator.of(Bytes(1000), 1).value(), 5e-6, 1e-12);
  EXPECT_EQ(hosts.clients, 2);
  EXPECT_EQ(hosts.nodes, 6);
}

TEST(ArionTestbed, KnowsWhichRowsShareANodeWithoutARun) {
  const Testbed testbed = two_slow_nodes();
  for (const int streams : {2, 3, 4, 5}) {
    const Measurement run{streams, Bytes(100), 1};
    std::map<std::string, int> rows;
    for (const Placement& one : testbed.placements({run.demands(), 1})) ++rows[one.replicas.at(0)];
    const int most = std::max(rows["ring-0"], rows["ring-1"]);
    EXPECT_NEAR(testbed.highest_rate_briefly(run).value() * most, 1000, 50) << streams;
    EXPECT_NEAR(testbed.highest_rate(run).value() * most, 1000, 50) << streams;
  }
}

// The rates are worked out by hand from the costs in arion-testbed.yaml.
TEST(ArionTestbed, TheSlowestStageSetsTheRateOfBothTheRingAndTheShippedModel) {
  const Limits limits = read_arion_model(find_arion_model("arion-testbed")).limits.value();
  const auto expect_rate = [&](const Testbed& testbed, Measurement run, double microseconds_each) {
    run.rate = 1 / microseconds(microseconds_each);
    EXPECT_NEAR(testbed.highest_rate_briefly(run) / run.rate, 1, 0.02) << microseconds_each;
    EXPECT_NEAR(highest_rate(limits, run) / run.rate, 1, 0.02) << microseconds_each;
  };
  const Testbed ring = papers_testbed();
  expect_rate(ring, {1, Bytes(700), 1}, 0.851 + 700 * 0.214);              // The client.
  expect_rate(ring, {1, Bytes(50), 2, 3}, 16.9);                           // The row.
  expect_rate(ring, {7, Bytes(200), 3}, 7 * (3.99 + 200 * 0.0446) * 1.6);  // The coordinator.

  const Testbed additional_server(
      load_scenario("arion/testbed", {"cassandra.hosts=spare-0", "cassandra.replication_factor=1"})
          .scenario);
  expect_rate(additional_server, {6, Bytes(100), 1}, 6 * (3.99 + 100 * 0.0446));
  expect_rate(additional_server, {6, Bytes(1000), 1}, 6 * (3.99 + 1000 * 0.0446));
}

/// What comes back of 1,000 messages.
std::vector<std::uint64_t> read_back_with(const std::vector<std::string>& settings) {
  const Scenario scenario = load_scenario("arion/testbed", settings).scenario;
  return run_trials(1, [&](std::size_t) { return read_back_split_stream(scenario, 1000); }, {})[0];
}

TEST(ArionReadBack, GivesEachIdOfASplitStreamOnceInOrder) {
  std::vector<std::uint64_t> sent(1000);
  std::iota(sent.begin(), sent.end(), 0);
  EXPECT_EQ(read_back_with({}), sent);
}

TEST(ArionReadBack, MissesTheIdsThatWentToAnotherRow) {
  // Half of 1,000, give or take four standard deviations.
  EXPECT_NEAR(read_back_with({"streams.sensors.keys={uniform: 2}"}).size(), 500, 64);
}

TEST(ArionReadBack, GivesNothingWhenReadsTimeOut) {
  EXPECT_THAT(read_back_with({"cassandra.costs.read_cpu=2s", "cassandra.read_request_timeout=1s"}),
              ::testing::IsEmpty());
}

TEST(ReproduceArion, ScoresEveryClaimAndExplainsEachMiss) {
  using enum report::Verdict;
  const report::Reproduction page = reproduce_arion(0, 25, {"duration=150ms"});
  ASSERT_EQ(page.scorecard.size(), 33);
  std::map<std::string, report::Claim> claims;
  for (const report::Claim& claim : page.scorecard) {
    EXPECT_EQ(claim.reason.empty(), claim.verdict == reproduced) << claim.claim;
    claims[claim.claim] = claim;
  }
  for (const char* name :
       {"Highest rate of one stream", "Highest rate of each of 2 streams",
        "Highest rate of each of 10 streams", "σ, two substreams against two streams",
        "Splitting ends the loss at 50,000/s", "Splitting cuts the loss at 60,000/s",
        "A split stream reads back as the original"}) {
    EXPECT_EQ(claims.at(name).verdict, reproduced) << name;
  }
  // A row takes 16.9 µs a write, so no split carries more than 59,172/s.
  const report::Claim& too_fast = claims.at("Splitting cuts the loss at 100,000/s");
  EXPECT_EQ(too_fast.verdict, not_reproduced);
  EXPECT_THAT(too_fast.reason, ::testing::ContainsRegex("and 5[89],[0-9]{3}/s split"));
  // Case 2 totals 70,000/s, which the ring carries by Fig. 2. The paper drops 37.49% of it.
  const report::Claim& carried = claims.at("Case 2: dropped with no handling, then with splitting");
  EXPECT_EQ(carried.verdict, not_reproduced);
  EXPECT_THAT(carried.reason, ::testing::HasSubstr("leaves 43,757/s"));
}

TEST(ArionScore, CountsEachErrorAgainstTheCasesThatCouldHaveIt) {
  // Eq. 1 allows one stream 17,170/s.
  const auto one = [](double rate, bool overloaded) {
    return Case{{{{Rate(rate), Bytes(100)}}, 3}, 0, overloaded};
  };
  const std::vector<Case> cases{one(1000, false),  one(20'000, false), one(1000, true),
                                one(50'000, true), one(60'000, true),  one(70'000, true)};
  const Score score = score_paper(cases, {});
  EXPECT_DOUBLE_EQ(score.accuracy, 4.0 / 6);
  EXPECT_DOUBLE_EQ(score.false_positives, 0.5);
  EXPECT_DOUBLE_EQ(score.false_negatives, 0.25);
}

}  // namespace
}  // namespace spillway::arion
