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

TEST(Catalogue, AChosenTypeKeepsTheFilesTermsOfPurchase) {
  const auto chosen = [](const std::string& type) {
    return host_of("type: i4i.xlarge, price: €0.30/h, memory: 9GB",
                   {"platform.groups.a.type=" + type});
  };
  EXPECT_EQ(chosen("i4i.xlarge").price_per_hour, 0.30);
  EXPECT_EQ(chosen("i4i.xlarge").memory, Bytes(9e9));
  EXPECT_NEAR(chosen("i4i.4xlarge").price_per_hour, 4 * 0.30, 1e-9);
  EXPECT_EQ(chosen("i4i.4xlarge").currency, "€");
}

TEST(Catalogue, EveryShippedTypeLoadsAndResolves) {
  const Node catalogue = read_yaml(data_folder() / "platforms/instances.yaml");
  const auto checked = [](const std::string& type) {
    const LoadedScenario loaded = with_group("type: " + type);
    EXPECT_TRUE(loaded.scenario.warnings.empty()) << type;
    return loaded;
  };
  const auto expect_to_resolve = [](const LoadedScenario& loaded) {
    EXPECT_EQ(load_scenario_text(to_yaml(loaded.resolved)).fingerprint, loaded.fingerprint);
  };
  for (const Node& type : catalogue.find("types")->items) expect_to_resolve(checked(type.key));
  // A family's lists are checked whichever size is asked for.
  for (const Node& family : catalogue.find("families")->items) {
    const LoadedScenario loaded = checked(family.key + ".large");
    EXPECT_GT(loaded.scenario.platform.hosts.at(0).price_per_hour, 0) << family.key;
    expect_to_resolve(loaded);
  }
}

TEST(Catalogue, MakesEachSizeFromItsFamily) {
  const HostSpec intel = host_of("type: m5.4xlarge");
  EXPECT_EQ(intel.cores, 16);
  EXPECT_EQ(intel.threads_per_core, 2);
  EXPECT_NEAR(intel.memory / gibibytes(64), 1 - 0.046, 0.001);
  EXPECT_EQ(intel.nic, Bandwidth(5e9 / 8));
  EXPECT_EQ(host_of("type: i4g.8xlarge").threads_per_core, 1);
}

double disk_price_a_month(const std::string& disk) {
  return host_of("type: m7i.8xlarge, disk: " + disk).disk.price_per_hour * hours_a_month;
}

// Amazon's prices for a month: $0.10 a GiB of gp2; and of gp3 $0.08 a GiB, $0.005 for each request
// a second beyond 3,000, and $0.04 for each MiB/s beyond 125.
TEST(Volumes, CostWhatTheirSizeAndSpeedsCost) {
  EXPECT_NEAR(disk_price_a_month("{}"), 8, 1e-6);
  EXPECT_NEAR(disk_price_a_month("{size: 16TiB, read: 1000MiB/s, iops: 10000}"),
              16384 * 0.08 + 875 * 0.04 + 7000 * 0.005, 1e-6);
  EXPECT_NEAR(disk_price_a_month("{type: gp2, size: 1000GiB}"), 100, 1e-6);
  EXPECT_NEAR(disk_price_a_month("{size: 1TB, price: 30/month}"), 30, 1e-6);
  EXPECT_EQ(disk_price_a_month("{type: local, read: 5GB/s}"), 0);
}

TEST(Volumes, HaveTheirOwnLimitsAndThoseOfTheirHost) {
  EXPECT_EQ(host_of("type: m6i.xlarge").disk.iops, 3000);
  EXPECT_EQ(host_of("type: i4i.xlarge, disk: {type: gp2, size: 500GiB}").disk.iops, 1500);
  const Scenario capped =
      with_group("type: m6i.xlarge, disk: {iops: 16000, write: 1GB/s}").scenario;
  EXPECT_EQ(capped.platform.hosts.at(0).disk.iops, 6000);
  EXPECT_EQ(capped.platform.hosts.at(0).disk.write, Bandwidth(156e6));
  EXPECT_THAT(capped.warnings.at(0).text(), HasSubstr("paid for but never reached"));
}

TEST(Volumes, MoveToAChosenTypeOnlyIfItHasNoDisk) {
  const auto disk_on = [](const std::string& type) {
    return host_of("type: m5.2xlarge, disk: {type: gp3, size: 2TB, iops: 5000}",
                   {"platform.groups.a.type=" + type})
        .disk;
  };
  EXPECT_EQ(disk_on("r7g.2xlarge").size, Bytes(2e12));
  EXPECT_EQ(disk_on("r7g.2xlarge").iops, 5000);
  EXPECT_EQ(disk_on("i4i.large").size, gibibytes(436));
  EXPECT_EQ(disk_on("i4i.large").price_per_hour, 0);
}

TEST(Volumes, KeepTheirSizeUnderAChosenTypeThoughTheFileNamesNone) {
  const std::vector<std::string> chosen{"platform.groups.a.type=r7g.2xlarge"};
  const DiskSpec disk = host_of("type: m5.2xlarge, disk: {size: 4TB, iops: 5000}", chosen).disk;
  EXPECT_EQ(disk.size, Bytes(4e12));
  EXPECT_EQ(disk.iops, 5000);
  EXPECT_EQ(host_of("cores: 2, nic: 1Gbps, disk: {size: 4TB}", chosen).disk.size, Bytes(4e12));
}

TEST(Hardware, ThatCannotBeIsRefusedWithItsLine) {
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {"disk: {type: gp4}", "no volume type \"gp4\"; use gp2, gp3"},
           {"disk: {type: gp2, size: 100GiB, iops: 3000}", "at most 300 for this gp2 volume"},
           {"disk: {type: gp2, size: 20TiB}", "at most 16TiB"},
           {"disk: {read: 3GB/s}", "at most 2000MiB/s"},
           {"disk: {price: €9/month}", "priced in €, and its host in $"},
           {"threads_per_core: 3", "at most 2"}}) {
    EXPECT_THAT(testing::refusal_of([&] { return host_of("type: m5.large, " + mistake.first); }),
                AllOf(HasSubstr(":10:"), HasSubstr(mistake.second)));
  }
  EXPECT_THAT(testing::refusal_of([] {
                return host_of("type: m5.large", {"events=[{at: 0s, hosts: a, disk: {}}]"});
              }),
              HasSubstr("needs `read`, `write` or `iops`"));
}

TEST(Racks, OfCloudTypesAreZones) {
  const auto racks_of = [](const std::string& group, const std::vector<std::string>& settings) {
    return with_group(group, settings).scenario.platform.between_racks;
  };
  EXPECT_NEAR(racks_of("type: m5.large", {}).price_per_gb, 0.02 / 1.073741824, 1e-9);
  EXPECT_GT(racks_of("type: m5.large", {}).latency, Seconds());
  EXPECT_EQ(racks_of("type: m5.large", {"platform.between_racks.price=0.01"}).price_per_gb, 0.01);
  EXPECT_EQ(racks_of("type: i4i.large, price: €1/h", {}).price_per_gb, 0);
  EXPECT_EQ(racks_of("cores: 1, nic: 1Gbps", {}).latency, Seconds());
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
