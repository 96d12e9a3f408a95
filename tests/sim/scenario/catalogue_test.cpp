#include <gmock/gmock.h>

#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/scenario/shipped.hpp"
#include "support/paths.hpp"
#include "support/refusal.hpp"

namespace spillway {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

LoadedScenario with_group(const std::string& group, const std::vector<std::string>& settings = {}) {
  return load_scenario_text(R"(version: 1
duration: 1s
payloads: {p: {size: 1B}}
storm:
  hosts: a
  spouts: {in: {payload: p, rate: 1/s}}
  bolts: {work: {inputs: [{from: in}], cost: {lognormal: {mean: 2ms, cv: 1}}}}
platform:
  groups:
    a: {count: 1, )" + group + "}",
                            settings);
}

HostSpec host_of(const std::string& group, const std::vector<std::string>& settings = {}) {
  return with_group(group, settings).scenario.platform.hosts.at(0);
}

TEST(Prices, AreByTheHourOrByAMonthOf730Hours) {
  const auto hourly = [](const std::string& text) {
    return host_of("cores: 1, nic: 1Gbps, price: " + text).price_per_hour;
  };
  for (const char* text :
       {"0.5/h", "$0.50/h", "365/month", "€ 365 / Month", "₹365/mo", "12/day", "US$4380/year"}) {
    EXPECT_DOUBLE_EQ(hourly(text), 0.5) << text;
  }
  for (const char* text : {"365", "365/fortnight", "365/MB", "-365/month", "cheap"})
    EXPECT_THAT(testing::refusal_of([&] { return hourly(text); }), HasSubstr("290/month")) << text;
}

TEST(Prices, KeepTheirCurrencyInTheResolvedScenario) {
  const std::string resolved = to_yaml(with_group("cores: 1, nic: 1Gbps, price: €1/h").resolved);
  EXPECT_EQ(load_scenario_text(resolved).scenario.platform.hosts.at(0).currency, "€");
}

TEST(Catalogue, GivesWhatTheGroupLeavesOut) {
  const HostSpec host = host_of("type: i4i.4xlarge, disk: {size: 1TB}, price: 2/h");
  EXPECT_EQ(host.cores, 16);
  EXPECT_EQ(host.disk.size, Bytes(1e12));
  EXPECT_EQ(host.disk.write, Bandwidth(2289e6));
  EXPECT_EQ(host.price_per_hour, 2);
}

TEST(Catalogue, AChosenTypeReplacesTheHardwareOfTheFileButNotOtherSettings) {
  const HostSpec host =
      host_of("cores: 3, nic: 1Gbps, price: 9/h",
              {"platform.groups.a.type=i4i.4xlarge", "platform.groups.a.memory=1GB"});
  EXPECT_EQ(host.cores, 16);
  EXPECT_NEAR(host.price_per_hour, 4842.0 / 8760, 1e-9);
  EXPECT_EQ(host.memory, Bytes(1e9));
}

TEST(Catalogue, EveryShippedTypeLoadsAndNamesItsSource) {
  const Node catalogue = read_yaml(data_folder() / "platforms/instances.yaml");
  for (const Node& type : catalogue.find("types")->items) {
    const LoadedScenario loaded = with_group("type: " + type.key);
    EXPECT_GT(loaded.scenario.platform.hosts.at(0).price_per_hour, 0) << type.key;
    EXPECT_THAT(type.find("source")->text, HasSubstr("2026-")) << type.key;
    EXPECT_EQ(load_scenario_text(to_yaml(loaded.resolved)).fingerprint, loaded.fingerprint);
  }
}

TEST(Catalogue, OfTheUserComesFirstAndIsChecked) {
  const testing::ScratchFolder folder;
  const auto cores_by = [&](const std::string& name, const std::string& content) {
    return host_of("type: i4i.large",
                   {"platform.catalogue=" + folder.write(name, content).string()})
        .cores;
  };
  EXPECT_EQ(cores_by("a.yaml", "version: 1\ntypes: {i4i.large: {cores: 7, nic: 1Gbps}}"), 7);
  EXPECT_THAT(testing::refusal_of([&] { return cores_by("b.yaml", "version: 2\ntypes: {}"); }),
              HasSubstr("newer Spillway"));
  EXPECT_THAT(testing::refusal_of([&] {
                return cores_by("c.yaml",
                                "version: 1\ntypes:\n  i4i.large: {cores: 0, nic: 1Gbps}");
              }),
              AllOf(HasSubstr("c.yaml:3"), HasSubstr("at least 1")));
  EXPECT_THAT(testing::refusal_of([] { return host_of("type: i4i.9xlarge"); }),
              ::testing::HasSubstr("`platform.catalogue`"));
  EXPECT_THAT(testing::refusal_of([] { return host_of("type: i4i.larg"); }),
              HasSubstr("did you mean \"i4i.large\""));
}

LoadedScenario with_range(const std::string& range) {
  return with_group("cores: 1, nic: 1Gbps", {"uncertain={" + range + "}"});
}

TEST(UncertainKey, OfARandomTimeIsItsMeanAndChangesNoRun) {
  const LoadedScenario loaded = with_range("storm.bolts.work.cost: 500us..4ms");
  const Uncertain& input = loaded.scenario.uncertain.at(0);
  EXPECT_EQ(input.setting, "storm.bolts.work.cost.lognormal.mean");
  EXPECT_DOUBLE_EQ(input.low, 0.5);
  EXPECT_DOUBLE_EQ(input.value, 2);
  EXPECT_EQ(loaded.fingerprint, with_group("cores: 1, nic: 1Gbps").fingerprint);
  EXPECT_EQ(load_scenario_text(to_yaml(loaded.resolved)).scenario.uncertain.size(), 1);
}

TEST(UncertainKey, IsRefusedWithItsCause) {
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {"storm.bolts.wrok.cost: 1ms..2ms", "did you mean \"work\""},
           {"storm.bolts.work.cost: 2ms", "LOW..HIGH"},
           {"storm.bolts.work.cost: 1ms..2ms:1ms", "LOW..HIGH"},
           {"storm.bolts.work.cost: 3ms..2ms", "backwards"},
           {"storm.bolts.work.cost: 1kB..2ms", "different kinds"},
           {"storm.bolts.work.cost: 1..2", "2ms"},
           {"storm.bolts.work: 1..2", "not a single number"}}) {
    EXPECT_THAT(testing::refusal_of([&] { return with_range(mistake.first); }),
                HasSubstr(mistake.second));
  }
}

}  // namespace
}  // namespace spillway
