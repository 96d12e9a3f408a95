#include "spillway/analysis/import/table_stats.hpp"

#include <fmt/core.h>

#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/json/exported.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

/// "Space used (live)" becomes "space_used_live", its name in JSON.
std::string field_name(std::string_view label) {
  std::string name;
  for (const char letter : lower_case(trimmed(label))) {
    if (letter != '(' && letter != ')') name += letter == ' ' ? '_' : letter;
  }
  return name;
}

void take_field(const std::string& name, std::string_view value, TableReading& table) {
  static const std::map<std::string, double TableReading::*> numbers{
      {"local_write_count", &TableReading::writes},
      {"local_read_count", &TableReading::reads},
      {"number_of_partitions_estimate", &TableReading::partitions},
      {"number_of_keys_estimate", &TableReading::partitions},
      {"memtable_cell_count", &TableReading::memtable_rows},
      {"sstable_compression_ratio", &TableReading::compression_ratio}};
  static const std::map<std::string, Bytes TableReading::*> sizes{
      {"memtable_data_size", &TableReading::memtable},
      {"space_used_live", &TableReading::on_disk},
      {"space_used_by_snapshots_total", &TableReading::snapshots},
      {"compacted_partition_mean_bytes", &TableReading::mean_partition}};
  if (numbers.contains(name)) table.*numbers.at(name) = printed_number(value).value_or(0);
  if (sizes.contains(name)) table.*sizes.at(name) = printed_size(value).value_or(Bytes());
}

TableReading* new_reading(TableId id, const Location& where, TableStats& stats) {
  if (is_system_keyspace(id.first)) return nullptr;
  if (stats.size() > limits::imported_tables)
    throw BadValue(fmt::format("has more tables than the limit of {}", limits::imported_tables));
  const Location place{where.file, where.line, 0, id.first + "." + id.second};
  return &stats[std::move(id)].emplace_back(TableReading{place});
}

}  // namespace

bool is_system_keyspace(std::string_view name) {
  return name == "system" || name.starts_with("system_") || name.starts_with("dse_");
}

bool read_table_stats(std::string_view text, const std::string& file, TableStats& stats) {
  std::string keyspace;
  TableReading* table = nullptr;
  bool found = false;
  bool has_counts = true;
  Location opened;
  const auto end_table = [&] {
    if (!has_counts)
      throw BadInput(opened, "this table has no write count, so the output is cut short");
    table = nullptr;
  };
  each_line(text, file, [&](std::string_view line, const Location& where) {
    const std::size_t colon = line.find(':');
    if (colon > 100) return;
    const std::string name = field_name(line.substr(0, colon));
    const std::string value(trimmed(line.substr(colon + 1)));
    if (name == "keyspace") {
      end_table();
      keyspace = value;
    } else if (!keyspace.empty() && (name == "table" || name == "table_index")) {
      end_table();
      found = true;
      has_counts = false;
      opened = where;
      table = new_reading({keyspace, value}, where, stats);
    } else {
      has_counts |= name == "local_write_count";
      if (table != nullptr) take_field(name, value, *table);
    }
  });
  end_table();
  return found;
}

bool read_table_stats(const Tree& document, const std::string& file, TableStats& stats) {
  bool found = false;
  for (const Tree& keyspace : document.items) {
    for (const Tree& table : items_at(keyspace, "tables")) {
      if (table.find("local_write_count") == nullptr) continue;
      found = true;
      read_at({.file = file, .key = keyspace.name + "." + table.name}, [&] {
        TableReading* reading = new_reading({keyspace.name, table.name}, {.file = file}, stats);
        if (reading == nullptr) return;
        for (const Tree& field : table.items) take_field(field.name, scalar_text(field), *reading);
      });
    }
  }
  return found;
}

}  // namespace spillway
