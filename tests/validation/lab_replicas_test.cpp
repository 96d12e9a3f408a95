// The model against live rings of two and three nodes.

#include "lab.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway::testing {
namespace {

double share_of_third_node(const LabRow& row, int seed) {
  std::vector<std::string> settings = {
      fmt::format("seed={}", seed),
      "warmup={healthy_s}s",
      fmt::format("duration={}s", row["healthy_s"] + row["slow_s"]),
      "platform.groups.ring.count=3",
      ("cassandra={replication_factor: 3, consistency: QUORUM, coordinators: {coordinators}, "
       "dynamic_snitch: {dynamic_snitch}}"),
      "cassandra.tables.events.data=100kB",
      ("streams.reads={hosts: client, table: events, operation: read, rate: {reads_per_s}/s, size: "
       "100B, keys: distinct}")};
  if (row.cells.at("slowed") == "True")
    settings.emplace_back("events=[{at: {healthy_s}s, hosts: ring-2, speed: {slow_speed}}]");
  // Each read at QUORUM goes to two replicas.
  return 2 * figure(run_lab_ring(row, settings), "/cassandra/nodes/2/read_share");
}

TEST(LabReplicas, TheShareOfReadsThatASlowedReplicaGets) {
  constexpr int seeds = 10;
  for (const LabRow& row : lab_rows("snitch")) {
    double share = 0;
    for (int seed = 1; seed <= seeds; ++seed) share += share_of_third_node(row, seed) / seeds;
    expect_as_in_lab(row, "share", share);
  }
}

double throughput_of_pair(const LabRow& row) {
  std::vector<std::string> settings;
  for (const auto& [column, cell] : row.cells) {
    if (column.find('.') != std::string::npos) settings.push_back(column + "=" + cell);
  }
  const auto file = source_folder() / "scenarios/validation/lab-pair.yaml";
  return figure(run_yaml(read_text(file, mebibytes(1)), settings), "/throughput_per_s");
}

TEST(LabReplicas, WaitingForAnotherNodeSlowsARingAsMuch) {
  for (const std::string operation : {"write", "read"}) {
    std::map<std::string, LabRow> full;
    for (const LabRow& row : lab_rows("pair")) {
      if (row.cells.at("streams.load.operation") == operation &&
          row["streams.load.in_flight"] == 256 && row["cassandra.replication_factor"] == 2)
        full[row.cells.at("cassandra.consistency")] = row;
    }
    const LabRow& one = full.at("ONE");
    const LabRow& all = full.at("ALL");
    expect_as_in_lab(all, "ONE over ALL", throughput_of_pair(one) / throughput_of_pair(all),
                     one["throughput_per_s"] / all["throughput_per_s"]);
  }
}

TEST(LabReplicas, TheTimeOfARepair) {
  for (const LabRow& row : lab_rows("repair")) {
    // The second node is down while the missed rows are written.
    const PrintedRun run =
        run_lab_ring(row, {"duration=120s", "platform.groups.ring.count=2",
                           ("cassandra={replication_factor: 2, consistency: ONE, "
                            "hinted_handoff_enabled: false, failure_detection: 0s}"),
                           "cassandra.tables.events.compression_ratio={compression_ratio}",
                           fmt::format("cassandra.tables.events.data={}B",
                                       row["disk_bytes"] * (1 - row["missed"] / row["rows"])),
                           fmt::format("streams.rows={{hosts: client, table: events, size: {}B, "
                                       "keys: distinct, arrivals: periodic, rate: [{{at: 0s, rate: "
                                       "0/s}}, {{at: 5s, rate: {}/s}}, {{at: 15s, rate: 0/s}}]}}",
                                       row["size_bytes"], row["missed"] / 10),
                           ("events=[{at: 1s, for: 15s, hosts: ring-1, down: true}, "
                            "{at: 100s, hosts: ring-0, repair: true}]")});
    expect_as_in_lab(row, "repair_s",
                     figure(run, "/cassandra/operations/0/to_s") -
                         figure(run, "/cassandra/operations/0/from_s"));
  }
}

}  // namespace
}  // namespace spillway::testing
