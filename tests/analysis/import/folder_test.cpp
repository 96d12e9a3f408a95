// What else an operator's folder holds.

#include <boost/algorithm/string/replace.hpp>
#include <gmock/gmock.h>

#include "saved.hpp"

namespace spillway::saved {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::vector<std::string> old_topology_with(std::vector<std::string> more) {
  more.push_back(file("ui-restarted-worker.json"));
  more.push_back(file("ui-graph.json"));
  return more;
}

Rate spout_rate(const std::vector<std::string>& files) {
  return scenario(files).storm->spouts.at(0).load.rate->peak();
}

TEST(ImportOldTopology, TheRateIsThatOfTheLastTenMinutes) {
  EXPECT_EQ(spout_rate(old_topology_with({})), Rate(500));
  EXPECT_THAT(warnings(old_topology_with({})), Not(HasSubstr("capacity")));
}

/// At 1,000 tuples a second, with 400 µs in its last ten minutes.
std::string page_of_price(int uptime, const char* lifetime_mean) {
  return fmt::format(
      R"({{"id": "price", "topologyId": "billing-4-1717400000", "componentType": "bolt", "window": ":all-time",
      "executorStats": [{{"id": "[1-1]", "uptimeSeconds": {0}}}],
      "boltStats": [{{"window": ":all-time", "executed": {0}000, "executeLatency": "{1}"}},
                    {{"window": "600", "executed": 600000, "executeLatency": "0.400"}}]}})",
      uptime, lifetime_mean);
}

TEST(ImportOldTopology, ARoundedLifetimeMeanIsNotMagnified) {
  // After a week, the mean's last digit steps up between the snapshots.
  for (const char* later : {"0.300", "0.301"}) {
    EXPECT_THAT(
        import(old_topology_with({page_of_price(604'800, "0.300"), page_of_price(605'100, later)}))
            .yaml,
        HasSubstr("cost: 400us"));
  }
}

TEST(ImportOldTopology, ADifferenceThatRulesOutTheWindowIsBelieved) {
  // (30,000 × 0.305 − 29,700 × 0.300) / 300 is 0.8, and rounding explains only 0.1 of it.
  EXPECT_THAT(
      import(old_topology_with({page_of_price(29'700, "0.300"), page_of_price(30'000, "0.305")}))
          .yaml,
      HasSubstr("cost: 800us"));
}

TEST(ImportStormSettings, NumbersInQuotesAreTheSameNumbers) {
  const std::string quoted =
      boost::replace_all_copy(topology(200), "\"lines\": 1", "\"lines\": \"1\"");
  EXPECT_EQ(spout_rate({quoted, visualization}), Rate(150));
}

TEST(ImportStormSettings, AckersThatNimbusWorkedOutFollowTheWorkers) {
  const auto yaml = [](const std::string& ackers) {
    return import({boost::replace_all_copy(topology(200), "executors\": null",
                                           "executors\": " + ackers),
                   visualization})
        .yaml;
  };
  EXPECT_THAT(yaml("2"), Not(HasSubstr("ackers")));
  EXPECT_THAT(yaml("5"), HasSubstr("ackers: 5"));
}

TEST(ImportStormSettings, StormYamlFillsInWhatTheTopologyLeavesOut) {
  const std::string settings = file("storm.yaml") + "storm.zookeeper.auth.password: hunter2\n";
  const std::vector<std::string> files = old_topology_with({settings});
  const StormSpec storm = scenario(files).storm.value();
  EXPECT_EQ(storm.slots, 2);
  EXPECT_EQ(storm.worker_memory, gibibytes(3));
  EXPECT_EQ(storm.max_spout_pending, 200);
  EXPECT_THAT(import(files).yaml + warnings(files), Not(HasSubstr("hunter2")));
  EXPECT_EQ(scenario({"spouts: [{id: a}]", settings}).storm->max_spout_pending, 800);
  EXPECT_THAT(refusal({settings}), HasSubstr("is storm.yaml, which needs a topology"));
}

/// Four partitions, which each gain 250 messages a second, of which the group reads 125.
std::string offsets(int time) {
  std::string text = fmt::format(
      "{}\n\nGROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n",
      1'717'400'000 + time);
  for (int i = 0; i < 4; ++i)
    text += fmt::format("billing sales {} {} {} {} - - -\n", i, 125 * time, 250 * time, 125 * time);
  return text;
}

TEST(ImportKafka, TheTopicGivesItsPartitionsAndWhatIsOnOffer) {
  const std::vector<std::string> files = old_topology_with({offsets(1300), offsets(1000)});
  EXPECT_EQ(scenario(files).storm->spouts.at(0).load.kafka.value().partitions, 4);
  EXPECT_EQ(spout_rate(files), Rate(1000));
  EXPECT_THAT(warnings(files), AllOf(HasSubstr("by Storm's UI"), HasSubstr("lag of 650,000")));
}

TEST(ImportKafka, OneSnapshotGivesOnlyThePartitionsAndACutRowIsRefused) {
  const std::string old_form =
      "GROUP, TOPIC, PARTITION, CURRENT OFFSET, LOG END OFFSET, LAG, OWNER\n"
      "billing, sales, 0, unknown, 9, unknown, none\nbilling, sales, 1, 5, 9, 4, none\n";
  EXPECT_EQ(scenario(old_topology_with({old_form})).storm->spouts.at(0).load.kafka->partitions, 2);
  EXPECT_EQ(spout_rate(old_topology_with({old_form})), Rate(500));
  EXPECT_THAT(refusal(old_topology_with({offsets(9) + "billing sales 4 70 9"})),
              HasSubstr(":8: is not a whole row"));
}

TEST(ImportFolder, AFileThatNoReaderTakesIsNamedAndPassedOver) {
  const std::pair<std::string, const char*> cases[] = {
      {file("ui-topology-summary.json"), "Storm's list of topologies"},
      {"<!DOCTYPE html><html>Sign in</html>", "a web page"},
      {"#!/bin/sh\nnodetool info: > a\n", "a script"},
      {"INFO  [main] 2024-06-03 09:00:00,000 Config.java:5 - password: hunter2\n", "the log of"},
      {"time,rate\n0,5\n", "CSV"},
      {file("ycsb.txt"), "a load test's report"},
      {std::string("\x1F\x8B\x08\0\0", 5), "an archive"},
      {R"({"token": "hunter2"})", "JSON"},
      {"\n", "is empty"},
      {"Create table for each day; it's quicker (we hope).\n", "is neither"},
      {"Load: heavy\n\tand: [rising\n", "is neither"}};
  for (const auto& [content, kind] : cases) {
    EXPECT_EQ(spout_rate(old_topology_with({content})), Rate(500)) << kind;
    EXPECT_THAT(warnings(old_topology_with({content})),
                AllOf(HasSubstr("0: is passed over"), HasSubstr(kind), Not(HasSubstr("hunter2"))));
  }
}

TEST(ImportFolder, AReadmeAndAFolderArePassedOver) {
  const testing::ScratchFolder folder;
  const Import imported =
      import_pipeline({folder.write("README.md", "# Saved\nCreate table names like this: (a\n"),
                       folder.path(), folder.write("status", status())});
  EXPECT_EQ(std::ranges::count(imported.files, "", &FileRead::kind), 2);
}

TEST(ImportFolder, JsonIsReadFromAFenceOrBehindHeaders) {
  for (const char* around : {"The page:\n```json\n{}\n```\n", "HTTP/1.1 200 OK\nServer: x\n\n{}"})
    EXPECT_EQ(spout_rate({fmt::format(fmt::runtime(around), topology(200)), visualization}),
              Rate(150));
}

TEST(ImportFolder, EveryLineAndSettingIsUsedIrrelevantOrReported) {
  const std::string output = "ReleaseVersion: 4.1.7\nUptime (seconds) : 9\nRack : a\nkey hunter2\n";
  const FileRead lines = import({output}).files.at(0);
  EXPECT_THAT(lines,
              ::testing::FieldsAre(::testing::_, "nodetool version, nodetool info", 2, 1, 1));
  const std::string settings =
      "num_tokens: 4\nrpc_port: 9160\nnew_knob: hunter2\nrow_cache_size: 1GiB\n";
  EXPECT_THAT(import({settings}).files.at(0),
              ::testing::FieldsAre(::testing::_, "cassandra.yaml", 1, 1, 2));
  EXPECT_THAT(warnings({output, settings}),
              AllOf(HasSubstr(":4: this line is not understood"), HasSubstr("\"new_knob\""),
                    HasSubstr("there is no row cache"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(warnings({settings + "keystore_password:hunter2: x\n"}), Not(HasSubstr("hunter2")));
}

TEST(ImportFolder, TheKeysOfCassandraYamlSuggestItsVersion) {
  const std::pair<const char*, const char*> cases[] = {
      {"max_hint_window_in_ms: 5", "2.1"},
      {"max_hint_window_in_ms: 5\nhints_flush_period_in_ms: 5", "3.0"},
      {"max_hint_window_in_ms: 5\ncdc_enabled: false", "3.11"},
      {"max_hint_window_in_ms: 5\ncdc_enabled: false\nnetwork_authorizer: a", "4.0"},
      {"max_hint_window: 3h", "4.1"},
      {"max_hint_window: 3h\nstorage_compatibility_mode: NONE", "5.0"}};
  for (const auto& [keys, version] : cases) {
    EXPECT_THAT(
        import({std::string("cluster_name: a\npartitioner: Murmur3Partitioner\n") + keys}).yaml,
        HasSubstr(fmt::format("version: \"{}\"  # assumed", version)));
  }
}

TEST(ImportFolder, AnInstancesTypeGivesTheHardware) {
  const std::string fleet = R"({"Reservations": [{"Instances": [
      {"InstanceType": "c6i.xlarge", "PrivateIpAddress": "10.9.0.1"},
      {"InstanceType": "i4i.4xlarge", "PrivateIpAddress": "10.0.0.2", "KeyName": "hunter2"}]}]})";
  for (const std::string& type :
       {fleet, std::string("i4i.4xlarge\n"), std::string("instance-type: i4i.4xlarge\n")})
    EXPECT_EQ(scenario({status(), type}).platform.hosts_in({"cassandra"}).at(0)->cores, 16);
  EXPECT_THAT(import({status(), "m6i.2xlarge"}).yaml, HasSubstr("disk: {size: 2TB}  # assumed"));
  EXPECT_THAT(warnings({status(), R"({"instanceType": "z9.huge"})"}),
              HasSubstr("not in the catalogue"));
}

}  // namespace
}  // namespace spillway::saved
