// The model against what overwrites, time windows and tombstones did on a live node.

#include <numeric>
#include <ranges>

#include "lab.hpp"

namespace spillway::testing {
namespace {

/// The timeline counts the commit log too, so this takes the rows just after each flush empties it.
double mean_size_of_sstables(const std::vector<double>& disk, std::size_t from) {
  std::vector<double> lows;
  for (std::size_t i = from; i + 1 < disk.size(); ++i) {
    if (disk[i] < disk[i - 1] && disk[i] < disk[i + 1]) lows.push_back(disk[i]);
  }
  return std::reduce(lows.begin(), lows.end()) / static_cast<double>(lows.size());
}

TEST(LabTables, BytesOnDiskUnderOverwrites) {
  for (const LabRow& row : lab_rows("overwrites")) {
    const PrintedRun run = run_lab_ring(
        row,
        {fmt::format("duration={}s", row["writes"] / 100),
         fmt::format("cassandra.tables.events.overwrite={}%", row["overwrite"] * 100),
         "cassandra.memtable_heap_space={memtable_mib}MiB",
         ("cassandra.tables.events={compaction: {compaction}, compression_ratio: "
          "{compression_ratio}}"),
         ("streams.rows={hosts: client, table: events, rate: 100/s, size: {size_bytes}B, keys: "
          "{uniform: {keys}}}")});
    const std::vector<double> disk = run.timeline.column("cassandra_disk_used_bytes");
    expect_as_in_lab(row, "mean_disk_bytes", mean_size_of_sstables(disk, disk.size() / 2));
  }
}

TEST(LabTables, SSTablesForARecentRead) {
  for (const LabRow& row : lab_rows("recent")) {
    // The summary counts a read's SSTables only at the end. At 1 ms each, its latency gives their
    // mean over the run.
    const PrintedRun run = run_lab_ring(
        row, {"duration={to_s}s", "warmup={from_s}s", "platform.latency=0s",
              "platform.groups.ring.cores=4", "cassandra.memtable_heap_space={memtable_mib}MiB",
              "cassandra.tables.events={compaction: twcs, compaction_window: {window_s}s}",
              ("cassandra.costs={extends: ideal, read_cpu_per_sstable: 1ms, row_overhead: 33B, "
               "memtable_row_overhead: 492B}"),
              ("streams.rows={hosts: client, table: events, rate: {rows_per_s}/s, size: "
               "{size_bytes}B, keys: {uniform: {keys}}}"),
              ("streams.reads={hosts: client, table: events, operation: read, within: {within_s}s, "
               "rate: 2/s, arrivals: periodic, size: {size_bytes}B, keys: {uniform: {keys}}}")});
    expect_as_in_lab(row, "sstables_per_read",
                     figure(run, "/cassandra/reads/mean_latency_s") * 1000);
  }
}

/// The deletes take the first ten seconds. Then come some thousands of reads, one at a time.
double mean_read_ms(const LabRow& row) {
  std::vector<std::string> settings = {
      "warmup=20s", fmt::format("duration={}s", 20 + 4 * row["mean_ms"]),

      ("streams.reads={hosts: client, table: events, operation: read, rows: {rows}, size: "
       "{size_bytes}B, keys: {uniform: 1}, in_flight: 1, rate: max}")};
  if (row["tombstones"] > 0) {
    settings.push_back(
        fmt::format("streams.deletes={{hosts: client, table: events, operation: delete, size: "
                    "100B, keys: {{uniform: 1}}, arrivals: periodic, rate: [{{at: 0s, rate: "
                    "{}/s}}, {{at: 10s, rate: 0/s}}]}}",
                    row["tombstones"] / 10));
  }
  return figure(run_lab_ring(row, settings), "/cassandra/reads/mean_latency_s") * 1000;
}

TEST(LabTables, ReadTimeAgainstTombstonesAndRows) {
  const std::vector<LabRow> rows = lab_rows("scans");
  const double one_row = mean_read_ms(rows.front());
  for (const LabRow& row : rows | std::views::drop(1)) {
    expect_as_in_lab(row, "ms beyond a read of one row", mean_read_ms(row) - one_row,
                     row["mean_ms"] - rows.front()["mean_ms"]);
  }
}

/// With a full core, a request's CPU time is one over the throughput.
double node_cpu_us(const LabRow& row) {
  const std::string operation = row["rows_read"] > 0 ? "read, rows: {rows_read}" : "write";
  const PrintedRun run = run_lab_ring(
      row, {"duration=500ms", "warmup=100ms", "platform.groups.client.cores=4",
            "cassandra.tables.events={columns: {cells}, data: 15kB}",
            "streams.rows={hosts: client, table: events, size: 768B, rate: max, in_flight: 64, "
            "keys: distinct, operation: " +
                operation + "}"});
  return 1e6 / figure(run, "/throughput_per_s");
}

TEST(LabTables, CpuTimeAgainstColumns) {
  LabRow narrow;
  for (const LabRow& row : lab_rows("cells")) {
    if (row["cells"] == 1) narrow = row;
    expect_as_in_lab(row, "times the CPU time of one column",
                     node_cpu_us(row) / node_cpu_us(narrow),
                     row["server_cpu_us"] / narrow["server_cpu_us"]);
  }
}

}  // namespace
}  // namespace spillway::testing
