#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/inherited_rows.hpp"
#include "spillway/sim/scenario/loading.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

using cassandra::CompactionStrategy;

constexpr std::size_t most_tables = 100;
/// A node keeps a record of each window.
constexpr double most_windows = 5000;

bool is_chunk_length(Bytes length) {
  return length >= kibibytes(1) && length <= mebibytes(16) &&
         length.value() == std::exp2(std::round(std::log2(length.value())));
}

/// `codec_key` differs between the default table and the others.
void declare_table_options(Keys& keys, TableSpec& table, const std::string& codec_key,
                           cassandra::Release release) {
  cassandra::CompactionRules& rules = table.rules;
  keys.optional("compaction", rules.strategy,
                "Size-tiered, leveled, time-window or unified compaction.",
                one_of_enum<CompactionStrategy>(std::array{"stcs", "lcs", "twcs", "ucs"}));
  keys.optional("compaction_window", rules.window, "The length of a window, with `twcs`.")
      .at_least(seconds(60));
  keys.optional("ttl", rules.ttl, "The age at which rows expire.").positive().or_unlimited();
  keys.optional("gc_grace", rules.gc_grace, "For how long tombstones and expired files are kept.");
  keys.optional(codec_key, table.compression, "The codec of SSTables.",
                one_word_of({"lz4", "snappy", "zlib", "zstd", "none"}));
  keys.optional("data", table.data,
                "Its size on disk at the start, for one copy of each row. Nodes hold it by their "
                "ownership, with ages spread over the `ttl`.");
  keys.optional("overwrite", rules.overwrite,
                "The share of writes that replace a row of their key. At 100%, the table's size "
                "follows its writers' `keys`.",
                fraction);
  keys.optional("columns", rules.columns,
                "Columns beside the key. Each takes CPU time to write and to read, and memory in a "
                "memtable, and leaves a tombstone when it expires.")
      .between(1, 10'000);
  keys.optional("chunk_length", rules.chunk_length, "What is compressed, and so read, at a time.")
      .must_be("a power of two from 1KiB to 16MiB, such as 4KiB", is_chunk_length)
      .by_default("64KiB before 4.0, then 16KiB");
  keys.optional("uses", table.uses,
                "Features whose cost is not simulated. The result then says that it errs.",
                list_of(one_word_of({"transactions", "counters", "indexes", "views"})));

  if (rules.strategy == CompactionStrategy::unified && release < cassandra::Release{5} &&
      keys.given("compaction")) {
    keys.error("compaction", "unified compaction needs Cassandra 5.0; set `cassandra.version`");
  }
  if (rules.strategy == CompactionStrategy::time_window && rules.ttl < Seconds::infinite() &&
      rules.ttl / rules.window > most_windows) {
    keys.error("compaction_window",
               fmt::format("cuts the `ttl` into {} windows, and the limit is {}",
                           readable_count(rules.ttl / rules.window), readable_count(most_windows)));
  }
}

void declare_named_table(Keys& keys, TableSpec& table, const CassandraSpec& spec) {
  const TableSpec& first = spec.tables.front();
  if (table.name == first.name) {
    keys.error("", "is the default table, whose keys go straight under `cassandra`");
  } else if (table.name == "nothing") {
    keys.error("", "cannot be a table's name, since `writes: nothing` means no table");
  }
  table.rules = first.rules;
  table.rules.overwrite = 0;
  table.rules.columns = 1;
  table.compression = first.compression;
  declare_table_options(keys, table, "compression", spec.release);
  keys.optional("compression_ratio", table.compression_ratio,
                "Compressed size over raw size, as `nodetool tablestats` prints it.")
      .between(0.001, 2)
      .by_default("that of the payloads");
}

/// The place of the given word among `words` and then the tables.
std::size_t read_table(Field& field, std::vector<std::string> words) {
  const std::optional<CassandraSpec>& ring = Loading::of(field).scenario.cassandra;
  for (const TableSpec& table : ring ? ring->tables : std::vector<TableSpec>(1)) {
    words.push_back(table.name);
  }
  auto found = static_cast<std::size_t>(
      field.given() ? std::ranges::find(words, field.text()) - words.begin() : 0);
  try {
    if (found == words.size()) found = read_choice(field, words, 0);
  } catch (const BadValue&) {
    throw BadValue(fmt::format("no table {} under `cassandra.tables`{}", in_quotes(field.text()),
                               did_you_mean(field.text(), words)));
  }
  field.resolved = Node::scalar(words[found]);
  return found;
}

}  // namespace

void declare_tables(Keys& keys, CassandraSpec& spec) {
  keys.optional("read_ahead", spec.read_ahead,
                "That of the data disk. Before 5.0, a miss of the page cache reads at least this.")
      .at_most(mebibytes(64));
  if (spec.release < cassandra::Release{4}) spec.tables.front().rules.chunk_length = kibibytes(64);
  declare_table_options(keys, spec.tables.front(), "table_compression", spec.release);
  std::vector<TableSpec> others;
  keys.optional("tables", others,
                "Further tables. What one leaves out is as in the default table, except `data`, "
                "`overwrite`, `columns` and `uses`.",
                named(section([&](Keys& its_keys, TableSpec& table) {
                  declare_named_table(its_keys, table, spec);
                })))
      .must_be(fmt::format("at most {} tables", most_tables),
               [](const auto& tables) { return tables.size() <= most_tables; });
  spec.tables.insert(spec.tables.end(), others.begin(), others.end());
}

void table_name(Field& field, std::size_t& table) {
  field.describe(Shape::Kind::text, "table name");
  table = read_table(field, {});
}

void table_or_nothing(Field& field, std::optional<std::size_t>& table) {
  field.describe(Shape::Kind::text, "`nothing`, `cassandra` or a table name");
  const std::size_t place = read_table(field, {"nothing"});
  table = place > 0 ? std::optional(place - 1) : std::nullopt;
}

void check_overwrites(Reading& reading, const Scenario& scenario) {
  const CassandraSpec& spec = *scenario.cassandra;
  const auto check = [&](std::size_t table, const KeyDistribution& keys, const std::string& key) {
    if (spec.tables[table].rules.overwrite <= 0 || keys.shape != KeyDistribution::Shape::distinct)
      return;
    reading.error(spec.key_of_table(spec.tables[table]) + ".overwrite",
                  fmt::format("needs writes that repeat their keys, and `{}` is `distinct`; say "
                              "how many there are, as in `{{uniform: 100000}}`",
                              key));
  };
  if (!reading.sound("cassandra") || !reading.sound("streams") || !reading.sound("storm")) return;
  for (const StreamSpec& stream : scenario.streams) {
    if (stream.share_of(Operation::write) > 0 && stream.load.keys)
      check(stream.table, *stream.load.keys, "streams." + stream.name + ".keys");
  }
  if (!scenario.storm) return;
  for (const BoltSpec& bolt : scenario.storm->bolts) {
    if (!bolt.writes || bolt.access.share_of(Operation::write) == 0) continue;
    const InheritedRows rows = rows_of(*scenario.storm, bolt);
    check(bolt.table, rows.keys.value_or(KeyDistribution()), rows.key);
  }
}

void check_table_data(Reading& reading, const CassandraSpec& spec,
                      const std::vector<HostSpec>& hosts, int copies) {
  Bytes data;
  Bytes disks;
  for (const TableSpec& table : spec.tables) data += table.data;
  for (const HostSpec& host : hosts) disks += host.disk.size;
  if (data <= Bytes() || data * copies < disks || !reading.sound("platform")) return;
  const TableSpec& largest = *std::ranges::max_element(spec.tables, {}, &TableSpec::data);
  reading.error(spec.key_of_table(largest) + ".data",
                fmt::format("the tables hold {}, which is {} with its replicas, and the ring's "
                            "disks have {} in all; raise `disk.size` or add nodes",
                            readable(data), readable(data * copies), readable(disks)));
}

}  // namespace spillway
