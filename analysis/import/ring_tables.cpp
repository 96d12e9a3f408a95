// From one node's counts to the whole ring's tables and load.

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/import/ring_files.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

constexpr std::size_t most_tables = 100;
/// What a memtable and an SSTable count beside the value of a row with a short key.
constexpr Bytes beside_row_in_memtable{60};
constexpr Bytes beside_row_on_disk{33};
/// Far below what one client's thread can send.
constexpr Rate rate_of_a_client{10'000};

double activity_of(const TableReading& reading) {
  return reading.writes + reading.reads;
}

std::optional<Bytes> row_size(const std::vector<TableReading>& readings, Bytes partition) {
  const TableReading& fullest =
      *std::ranges::max_element(readings, {}, &TableReading::memtable_rows);
  if (fullest.memtable_rows >= 1 && fullest.memtable > Bytes())
    return std::max(fullest.memtable / fullest.memtable_rows - beside_row_in_memtable, Bytes(1));
  if (partition <= Bytes()) return std::nullopt;
  return std::clamp(partition - beside_row_on_disk, Bytes(1), mebibytes(1));
}

class TableFigures {
 public:
  TableFigures(const RingFiles& files, const ImportedRing& ring, Draft& draft)
      : files_(files), ring_(ring), draft_(draft), owned_(std::min(1.0, ring.copies / ring.nodes)) {
    for (const auto& [id, readings] : files.stats) {
      const auto [least, most] = std::ranges::minmax(readings, {}, activity_of);
      two_times_ |= activity_of(most) > activity_of(least);
    }
  }

  void measure(const TableId& id, ImportedTable& table) {
    const std::vector<TableReading>& readings = files_.stats.at(id);
    const TableReading& last = *std::ranges::max_element(readings, {}, activity_of);
    table.where = last.where;
    table.data = last.on_disk / owned_;
    if (last.compression_ratio > 0)
      table.settings["compression_ratio"] =
          rounded_text(std::clamp(last.compression_ratio, 0.001, 2.0));
    if (last.snapshots > 0.05 * last.on_disk)
      draft_.warn(last.where, fmt::format("its snapshots take {} more, which is left out",
                                          readable(last.snapshots)));

    const auto median = files_.node.median_partition.find(id);
    const Bytes partition =
        last.mean_partition > Bytes() || median == files_.node.median_partition.end()
            ? last.mean_partition
            : median->second;
    table.row = row_size(readings, partition);
    table.rows_to_read = std::max(1.0, last.partitions / owned_);
    if (table.row && partition > 3 * (*table.row + beside_row_on_disk))
      table.partitions = table.rows_to_read;
    if (table.row && std::ranges::max(readings, {}, &TableReading::memtable_rows).memtable_rows < 1)
      draft_.warn(last.where, "its memtable is empty, so a row is taken to be a whole partition");
    measure_rates(readings, last, table);
  }

 private:
  void measure_rates(const std::vector<TableReading>& readings, const TableReading& last,
                     ImportedTable& table) {
    if (activity_of(last) == 0) return;
    const std::vector<Seconds>& uptimes = files_.node.uptimes;
    TableReading first;
    Seconds time;
    const std::string remedy = two_times_ ? "give --interval" : "save tablestats twice";
    if (two_times_ && files_.interval) {
      if (readings.size() == 1)
        return draft_.warn(last.where, "is in only one snapshot, so its load is left out");
      first = std::ranges::min(readings, {}, activity_of);
      time = *files_.interval;
    } else if (!uptimes.empty() && std::ranges::max(uptimes) > Seconds()) {
      time = std::ranges::max(uptimes);
      draft_.warn(last.where,
                  "its rates are means since the node started; for the present ones, " + remedy);
    } else {
      return draft_.warn(last.where, "has no rates, for want of a time; " + remedy);
    }
    // Every replica applies a write, but at QUORUM only a majority answers a read.
    const double local = ring_.replication.by_datacenter.empty()
                             ? ring_.copies
                             : ring_.replication.by_datacenter.begin()->second;
    const double asked = std::floor(local / 2) + 1;
    table.writes = std::max(0.0, last.writes - first.writes) / owned_ / time;
    table.reads =
        std::max(0.0, last.reads - first.reads) * ring_.nodes / std::min(asked, ring_.nodes) / time;
  }

  const RingFiles& files_;
  const ImportedRing& ring_;
  Draft& draft_;
  double owned_;  ///< The share of all rows that the mean node holds.
  bool two_times_ = false;
};

Bytes data_by_load(const RingFiles& files, const ImportedRing& ring) {
  Bytes sum;
  double nodes = 0;
  for (const auto& [address, node] : files.cluster.nodes) {
    sum += node.load.value_or(Bytes());
    nodes += node.load ? 1 : 0;
  }
  const Bytes mean = nodes > 0 ? sum / nodes : files.node.load.value_or(Bytes());
  return mean * ring.nodes / std::min(ring.copies, ring.nodes);
}

void write_stream(const ImportedTable& table, bool reads, int& clients, Draft& draft) {
  const Rate total = reads ? table.reads : table.writes;
  const double count = std::clamp(std::ceil(total / rate_of_a_client), 1.0, 1000.0);
  const std::string name = table.name + (reads ? "_reads" : "_writes");
  const std::string keys =
      reads ? fmt::format("{{uniform: {:.0f}}}", std::min(table.rows_to_read, 1e15)) : table.keys();
  const std::string line =
      fmt::format("  {}: {{hosts: clients, table: {},{}{} rate: {}, size: {}, keys: {}}}",
                  as_yaml(name), as_yaml(table.name), reads ? " operation: read," : "",
                  count > 1 ? fmt::format(" count: {},", count) : "", rounded_text(total / count),
                  rounded_text(table.row.value_or(Bytes(1000))), keys);
  clients += static_cast<int>(count);
  if (reads) {
    draft.assumed(line, "keys", "reads: one row each, evenly over the partitions and the replicas",
                  table.where);
    // The dynamic snitch favours some replicas, and the consistency level is a guess.
    draft.uncertain("streams." + name + ".rate", rounded_text(total / count / 1.5),
                    rounded_text(total / count * 2));
  } else if (table.row) {
    draft.line(line, "", table.where);
  } else {
    draft.assumed(line, "size", "the size of a row of " + table.name + ": 1 kB", table.where);
  }
}

void observe_latencies(const NodeReport::Latencies& latencies, const std::string& stream,
                       Draft& draft) {
  for (const auto& [percentile, time] : latencies)
    draft.observe(fmt::format("summary.sources.{}.latency_s.{}", stream, percentile), time.value());
}

}  // namespace

std::string ImportedTable::keys() const {
  return partitions ? fmt::format("{{uniform: {:.0f}}}", std::min(*partitions, 1e15)) : "distinct";
}

void add_tables(const RingFiles& files, ImportedRing& ring, Draft& draft) {
  std::set<TableId> ids;
  for (const auto& [id, table] : files.schema.tables) ids.insert(id);
  for (const auto& [id, readings] : files.stats) ids.insert(id);
  TableFigures figures(files, ring, draft);
  std::set<std::string> names{"cassandra", "nothing"};
  for (const TableId& id : ids) {
    ImportedTable& table = ring.tables.emplace_back();
    table.keyspace = id.first;
    table.name = usable_name(id.second);
    if (names.contains(table.name)) table.name = usable_name(id.first + "_" + id.second);
    while (!names.insert(table.name).second) table.name += '_';
    if (files.schema.tables.contains(id)) {
      table.settings = files.schema.tables.at(id).settings;
      table.where = files.schema.tables.at(id).where;
    }
    if (files.stats.contains(id)) figures.measure(id, table);
  }
  std::ranges::stable_sort(ring.tables, std::greater(), [](const ImportedTable& table) {
    return std::pair(table.writes + table.reads, table.data);
  });
  Bytes listed;
  Bytes kept;
  for (std::size_t i = 0; i < ring.tables.size(); ++i) {
    listed += ring.tables[i].data;
    if (i < most_tables) kept += ring.tables[i].data;
  }
  if (ring.tables.size() > most_tables) {
    draft.warn(
        {}, fmt::format("only the busiest {} of {} tables are kept; the others count only as data",
                        most_tables, ring.tables.size()));
    ring.tables.resize(most_tables);
  }
  if (!files.stats.empty() && files.schema.tables.empty()) {
    draft.warn({},
               "no file gives the tables' compaction or TTL; add the output of DESCRIBE KEYSPACE");
  }
  ring.other_data = std::max(listed, data_by_load(files, ring)) - kept;
  if (ring.other_data < 0.02 * kept) ring.other_data = {};
}

void write_tables(const ImportedRing& ring, Draft& draft) {
  if (ring.other_data >= Bytes(1)) {
    draft.line("  data: " + rounded_text(ring.other_data), ring.tables.empty()
                                                               ? "one copy, from the nodes' Load"
                                                               : "the rest of the nodes' Load");
  }
  if (!ring.tables.empty()) draft.line("  tables:");
  for (const ImportedTable& table : ring.tables) {
    std::vector<std::string> settings;
    for (const auto& [key, value] : table.settings) settings.push_back(key + ": " + value);
    if (table.data >= Bytes(1)) settings.push_back("data: " + rounded_text(table.data));
    draft.line(fmt::format("    {}: {{{}}}", as_yaml(table.name), joined(settings, ", ")), "",
               table.where);
  }
}

int write_streams(const NodeReport& node, const ImportedRing& ring, Draft& draft) {
  int clients = 0;
  for (const bool reads : {false, true}) {
    const int before = clients;
    for (const ImportedTable& table : ring.tables) {
      if ((reads ? table.reads : table.writes) <= Rate()) continue;
      draft.open(Draft::Section::streams);
      if (clients == before)
        observe_latencies(reads ? node.reads : node.writes,
                          table.name + (reads ? "_reads" : "_writes"), draft);
      write_stream(table, reads, clients, draft);
    }
  }
  if (clients > 0 || ring.has_writers) return clients;
  draft.open(Draft::Section::streams);
  const std::string table =
      ring.tables.empty() ? "" : " table: " + as_yaml(ring.tables[0].name) + ",";
  const Bytes row = ring.tables.empty() ? Bytes(1000) : ring.tables[0].row.value_or(Bytes(1000));
  draft.assumed(
      fmt::format("  writes: {{hosts: clients,{} rate: 1000/s, size: {}, keys: distinct}}", table,
                  rounded_text(row)),
      "",
      fmt::format("the load: 1,000 writes a second of {}, each to a new partition", readable(row)));
  observe_latencies(node.writes, "writes", draft);
  return 1;
}

}  // namespace spillway
