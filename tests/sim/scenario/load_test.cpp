#include "spillway/sim/scenario/load.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "spillway/sim/scenario/shipped.hpp"
#include "support/paths.hpp"
#include "support/refusal.hpp"

namespace spillway {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view ring = R"(version: 1
duration: 10s
platform: storm8-cassandra6
cassandra: {version: 2.1, hosts: cassandra, costs: ideal}
streams:
  a: {hosts: clients, rate: 100/s, size: 1kB, keys: {uniform: 9}}
events: [{at: 1s, hosts: cassandra-0, down: true}]
)";

Scenario with(const std::vector<std::string>& settings) {
  return load_scenario_text(ring, settings).scenario;
}

RateSchedule rate(const std::string& yaml) {
  return with({"streams.a.rate=" + yaml}).streams.at(0).load.rate.value();
}

CostOrigin origin_of(const Scenario& scenario, const std::string& key) {
  const auto found = std::ranges::find(scenario.cost_origins, key, &CostOrigin::key);
  return found == scenario.cost_origins.end() ? CostOrigin{} : *found;
}

TEST(Load, EveryShippedScenarioResolvesToItself) {
  const std::vector<std::string> names = shipped_names("scenarios");
  ASSERT_THAT(names, ::testing::Contains("pipeline"));
  for (const std::string& name : names) {
    const LoadedScenario loaded = load_scenario(name);
    const LoadedScenario again =
        load_scenario_text(to_yaml(loaded.resolved), {}, "/elsewhere/copy.yaml");
    EXPECT_EQ(to_yaml(again.resolved), to_yaml(loaded.resolved)) << name;
    EXPECT_EQ(again.fingerprint, loaded.fingerprint) << name;
  }
}

TEST(Load, SpellingDoesNotChangeTheFingerprintButValuesDo) {
  const auto fingerprint = [](const std::vector<std::string>& settings) {
    return load_scenario_text(ring, settings).fingerprint;
  };
  const std::string plain = fingerprint({"cassandra.consistency=QUORUM"});
  EXPECT_EQ(plain,
            fingerprint({"cassandra.consistency=quorum", "platform.groups.storm.nic=1 Gbit/s",
                         "cassandra.write_request_timeout_in_ms=2000"}));
  EXPECT_NE(plain, fingerprint({"cassandra.consistency=QUORUM", "seed=2"}));
}

TEST(Load, TheFingerprintFollowsATracesContentAndNotItsFolder) {
  const testing::ScratchFolder folder;
  const auto load = [&](const std::string& place, std::string_view trace) {
    folder.write(place + "/débit.csv", trace);
    std::string yaml(ring);
    yaml.replace(yaml.find("100/s"), 5, "{trace: débit.csv}");
    return load_scenario(folder.write(place + "/s.yaml", yaml));
  };
  const LoadedScenario first = load("été", "time,rate\n0,5\n");
  EXPECT_EQ(load_scenario_text(to_yaml(first.resolved)).scenario.streams[0].load.rate->peak(),
            Rate(5));
  EXPECT_EQ(first.fingerprint, load("moved", "time,rate\n0,5\n").fingerprint);
  EXPECT_NE(first.fingerprint, load("été", "time,rate\n0,6\n").fingerprint);
}

TEST(Settings, ReachIntoPlatformsListsAndProfiles) {
  const Scenario scenario =
      with({"cassandra.costs.mutation_cpu=5us", "platform.groups.cassandra.count=9",
            "events[0].at=2s", "events.1={at: 3s, hosts: storm, speed: 0.5}"});
  EXPECT_EQ(scenario.platform.hosts_in({"cassandra"}).size(), 9);
  EXPECT_EQ(scenario.platform.hosts_in({"spare"}).size(), 6);
  EXPECT_EQ(scenario.events.at(0).at, seconds(2));
  EXPECT_EQ(std::get<event::Speed>(scenario.events.at(1).kind).speed, 0.5);
  EXPECT_EQ(origin_of(scenario, "cassandra.costs.mutation_cpu").value, "5us");
  EXPECT_EQ(origin_of(scenario, "cassandra.costs.mutation_cpu").origin, "assumed");
  EXPECT_EQ(scenario.cassandra->costs.coordinator.each, Seconds());
  EXPECT_EQ(std::ranges::count(scenario.cost_origins, "cassandra.costs.coordinator_cpu",
                               &CostOrigin::key),
            0);
}

TEST(Replication, CountsCopiesHoweverTheyAreWritten) {
  const auto copies = [](const std::string& factor) {
    return with({"platform.groups.spare.datacenter=dc2", "cassandra.hosts=[cassandra, spare]",
                 "cassandra.replication_factor=" + factor})
        .copies_of_a_row();
  };
  EXPECT_EQ(copies("3"), 6);
  EXPECT_EQ(copies("{dc1: 3, dc2: 3}"), 6);
  EXPECT_EQ(copies("{dc1: 3}"), 3);
}

TEST(Settings, MergeSectionsReplaceAlternativesAndRemoveKeys) {
  const Scenario scenario = with({"platform.groups.storm={cores: 16, racks: 2}",
                                  "streams.a.keys={zipf: {count: 5, exponent: 1}}", "events=null"});
  const auto hosts = scenario.platform.hosts_in({"storm"});
  ASSERT_EQ(hosts.size(), 8);
  EXPECT_EQ(hosts[7]->cores, 16);
  EXPECT_EQ(hosts[7]->rack, "rack2");
  EXPECT_EQ(scenario.streams[0].load.keys->shape, KeyDistribution::Shape::zipf);
  EXPECT_TRUE(scenario.events.empty());
}

TEST(Rates, OfferWhatTheirFormsSay) {
  EXPECT_FALSE(with({"streams.a.rate=max"}).streams[0].load.rate);
  EXPECT_EQ(with({"load=3x"}).streams[0].load.rate->peak(), Rate(300));
  EXPECT_DOUBLE_EQ(
      rate("[{at: 0s, rate: 0/s}, {at: 10s, rate: 100/s, ramp: true}]").messages_by(seconds(20)),
      500 + 1000);
  EXPECT_DOUBLE_EQ(
      rate("{bursts: {base: 10/s, peak: 100/s, every: 60s, for: 5s}}").messages_by(seconds(120)),
      2 * (500 + 550));

  const RateSchedule daily = rate("{cycle: {low: 100/s, high: 300/s, peak_at: 14h}}");
  EXPECT_NEAR(daily.at(seconds(38 * 3600)).value(), 300, 0.01);
  EXPECT_NEAR(daily.at(seconds(2 * 3600)).value(), 100, 0.01);
  EXPECT_NEAR(daily.messages_by(seconds(86400)), 200 * 86400, 1);
}

TEST(Costs, ExtendOthersKeepTheirOriginAndWarnOutsideTheFit) {
  const testing::ScratchFolder folder;
  folder.write(
      "base.yaml",
      "version: 1\nextends: ideal\nheader: {value: 9B, origin: documented, source: a manual}");
  const std::string use = "cassandra.costs=" + folder
                                                   .write("fit.yaml", R"(version: 1
cassandra:
  extends: base.yaml
  mutation_cpu: {value: 7us, origin: fitted, source: runs.csv}
  fitted_over: {streams.a.rate: [50/s, 200/s]}
)")
                                                   .string();
  const Scenario scenario = with({use});
  EXPECT_EQ(origin_of(scenario, "cassandra.costs.header").source, "a manual");
  EXPECT_EQ(origin_of(scenario, "cassandra.costs.mutation_cpu").origin, "fitted");
  EXPECT_TRUE(scenario.warnings.empty());
  EXPECT_THAT(with({use, "load=5x"}).warnings.at(0).text(),
              HasSubstr("500/s is well outside the 50/s to 200/s"));

  folder.write("base.yaml", "version: 1\nextends: fit.yaml");
  EXPECT_THAT(testing::refusal_of([&] { return with({use}); }), HasSubstr("in a circle"));
  folder.write("base.yaml", "version: 2");
  EXPECT_THAT(testing::refusal_of([&] { return with({use}); }),
              HasSubstr("needs a newer Spillway"));
}

TEST(Costs, KeepTheirRangeAsANumberWhichOldProfilesGaveInWords) {
  const auto cost_with = [](const std::string& labels) {
    const std::string key = "cassandra.costs.mutation_cpu";
    return origin_of(with({key + "={value: 7us, origin: fitted, " + labels + "}"}), key);
  };
  EXPECT_EQ(cost_with("source: within a factor of 3, within_factor: 1.4").within_factor, 1.4);
  EXPECT_EQ(cost_with("source: runs.csv").within_factor, std::nullopt);
  EXPECT_EQ(cost_with("source: not determined at capacity").within_factor, 10);
  const CostOrigin old =
      cost_with("source: 'within a factor of 1.32, as one of 3 scaled together'");
  EXPECT_EQ(old.within_factor, 1.32);
  EXPECT_TRUE(old.scaled_together);
  EXPECT_THAT(testing::refusal_of([&] { return cost_with("within_factor: 0.5"); }),
              HasSubstr("within_factor"));
}

TEST(Payloads, BorrowARatioAtAnotherSize) {
  const Scenario scenario =
      with({"payloads={page: {profile: web-pages}, part: {size: 2kB, like: web-pages}, raw: {size: "
            "2kB}}"});
  const auto ratio = [&](const std::string& name) {
    const Payload& payload = scenario.payloads.at(name);
    return payload->with("lz4")[0].size / payload->raw()[0].size;
  };
  EXPECT_EQ(scenario.payloads.at("part")->raw()[0].size, Bytes(2000));
  EXPECT_NEAR(ratio("part"), ratio("page"), 0.001);
  EXPECT_EQ(ratio("raw"), 1);
  EXPECT_EQ(origin_of(scenario, "payloads.page").origin, "measured");
}

TEST(Load, CoordinatorsAreReadFromTheirFormerPlaceAndWrittenInTheirOwn) {
  const std::string three_nodes = R"(
version: 1
duration: 1s
platform: {groups: {node: {count: 3, cores: 2, nic: 1Gbps}}}
cassandra: {hosts: node}
streams: {rows: {hosts: node, rate: 1/s, size: 1kB}}
)";
  const LoadedScenario former = load_scenario_text(three_nodes, {"cassandra.costs.coordinators=2"});
  EXPECT_EQ(former.scenario.cassandra->coordinators, 2);
  EXPECT_EQ(former.fingerprint,
            load_scenario_text(three_nodes, {"cassandra.coordinators=2"}).fingerprint);

  const auto in_testbed = [&](const std::string& setting) {
    return load_scenario_text(three_nodes, {"cassandra.costs=arion-testbed", setting})
        .scenario.cassandra->coordinators;
  };
  EXPECT_EQ(in_testbed("seed=1"), 1);
  EXPECT_EQ(in_testbed("cassandra.coordinators=0"), 0);
}

}  // namespace
}  // namespace spillway
