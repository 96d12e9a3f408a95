#include "spillway/sim/cassandra/table_use.hpp"

#include <algorithm>

#include "spillway/sim/scenario/inherited_rows.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::cassandra {
namespace {

// Rates decide only how readers share the page cache, and their weights in a mean. These two stand
// in where the scenario gives none.
constexpr Rate rate_of_a_closed_loop(10'000);
constexpr Rate rate_of_an_idle_reader(1e-6);

/// Chance moves so many by a tenth.
constexpr double messages_to_scale_from = 100;

/// Since 4.0 a flush uses LZ4 in place of a slow codec (flush_compression).
std::string flush_codec(const CassandraSpec& spec, const TableSpec& table) {
  const bool slow = table.compression == "zlib" || table.compression == "zstd";
  return slow && spec.release >= Release{4} ? "lz4" : table.compression;
}

/// The tuples that reach a bolt for each message of a spout.
double tuples_for(const StormSpec& storm, const SpoutSpec& spout, const BoltSpec& bolt) {
  std::vector<Rate> tuples(storm.component_count());
  tuples[&spout - storm.spouts.data()] = Rate(1);
  tuples = propagate_rates(topology_of(storm), tuples);
  return tuples[storm.spouts.size() + (&bolt - storm.bolts.data())].value();
}

Bytes written_by(const Access& access, const Payload& payload, Bytes overhead) {
  const Bytes rows = (codec::summarize(payload->raw()).size + overhead) * access.rows;
  return rows * access.share_of(Operation::write) + overhead * access.share_of(Operation::remove);
}

void add_bolt(TableUse& use, const StormSpec& storm, const BoltSpec& writer, Bytes overhead) {
  use.has_deletes = use.has_deletes || writer.access.share_of(Operation::remove) > 0;
  use.sizes_are_bounds =
      std::ranges::any_of(storm.bolts, [](const BoltSpec& it) { return it.window || it.join; });
  const InheritedRows rows = rows_of(storm, writer);
  const Bytes size = written_by(writer.access, rows.payload, overhead);
  for (const SpoutSpec& source : storm.spouts) {
    if (const double tuples = tuples_for(storm, source, writer); tuples > 0)
      use.writers.push_back({&source.load, size * tuples});
  }
  if (writer.access.share_of(Operation::write) == 0) return;
  if (!use.typical) use.typical = rows.payload;
  use.partitions.add(rows.keys.value_or(KeyDistribution()), writer.access.rows);
}

void add_stream(TableUse& use, const StreamSpec& stream, Bytes overhead) {
  use.has_deletes = use.has_deletes || stream.share_of(Operation::remove) > 0;
  use.writers.push_back(
      {&stream.load, written_by(stream.access, stream.payload, overhead) * stream.count});
  if (stream.share_of(Operation::write) == 0) return;
  if (!use.typical) use.typical = stream.payload;
  const KeyDistribution one_each{KeyDistribution::Shape::uniform,
                                 static_cast<std::uint64_t>(stream.count)};
  use.partitions.add(stream.load.keys.value_or(one_each), stream.access.rows);
}

/// A stream or a bolt that reads a table.
struct TableReader {
  std::size_t table;
  const Access& access;
  KeyDistribution keys;
  Rate rate;
};

Rate mean_rate(const Load& load, Seconds duration) {
  return load.rate ? load.rate->messages_by(duration) / duration : rate_of_a_closed_loop;
}

std::vector<TableReader> readers_in(const Scenario& scenario) {
  std::vector<TableReader> readers;
  for (const StreamSpec& stream : scenario.streams) {
    if (!stream.access.reads()) continue;
    readers.push_back({stream.table, stream.access, stream.load.keys.value_or(KeyDistribution()),
                       mean_rate(stream.load, scenario.duration) *
                           (stream.count * stream.share_of(Operation::read))});
  }
  if (!scenario.storm) return readers;
  const StormSpec& storm = *scenario.storm;
  for (const BoltSpec& bolt : storm.bolts) {
    if (!bolt.reads) continue;
    Rate rate;
    for (const SpoutSpec& source : storm.spouts)
      rate += mean_rate(source.load, scenario.duration) * tuples_for(storm, source, bolt);
    readers.push_back({bolt.reads->table, bolt.reads->access,
                       rows_of(storm, bolt).keys.value_or(KeyDistribution()), rate});
  }
  return readers;
}

void add_readers(std::vector<TableUse>& uses, const std::vector<TableReader>& readers) {
  // The `data` of a table that nothing writes lies evenly in the partitions that are read.
  std::vector<bool> written;
  written.reserve(uses.size());
  for (const TableUse& use : uses) written.push_back(use.typical != nullptr);
  for (const TableReader& reader : readers) {
    KeyDistribution even = reader.keys;
    if (even.shape == KeyDistribution::Shape::zipf) even.shape = KeyDistribution::Shape::uniform;
    if (!written[reader.table]) uses[reader.table].partitions.add(even);
  }
  for (const TableReader& reader : readers) {
    TableUse& use = uses[reader.table];
    const Access& access = reader.access;
    const int rows = access.rows_of(Operation::read);
    const auto same = std::ranges::find_if(
        use.queries, [&](const Query& query) { return query.is_for(rows, access.within); });
    Query& query = same != use.queries.end()
                       ? *same
                       : use.queries.emplace_back(rows, access.within, use.partitions);
    query.add_reader(reader.keys, std::max(reader.rate, rate_of_an_idle_reader));
  }
}

}  // namespace

double TableUse::share_of(const Query& query) const {
  Rate all;
  for (const Query& one : queries) all += one.rate();
  return query.rate() / all;
}

bool TableUse::reads_meet_tombstones() const {
  return is_read() && !partitions.distinct() && spec.rules.overwrite < 1 &&
         (has_deletes || spec.rules.ttl < Seconds::infinite());
}

TableUse::UsualLoad TableUse::usual_load(Seconds from, Seconds to, double simulated) const {
  Bandwidth scaled;
  Bandwidth seen;
  Bandwidth unseen;
  double variance = 0;
  for (const auto [load, size] : writers) {
    if (!load->rate) return {};
    const RateSchedule& rate = *load->rate;
    const Rate usual = load->usual_rate(to);
    const double messages = rate.messages_by(to) - rate.messages_by(from);
    const Rate sent = messages / (to - from);
    const Rate known = messages < messages_to_scale_from ? std::min(usual, sent) : usual;
    seen += size * sent;
    scaled += size * known;
    unseen += size * (usual - known);
    variance += messages * size.value() * size.value();
  }
  // A few large rows make the sum as unsure as a few rows in all.
  const double bytes = (seen * (to - from)).value();
  if (!sizes_are_bounds && bytes * bytes * simulated < messages_to_scale_from * variance)
    return {0, scaled + unseen};
  return {seen > Bandwidth() ? scaled / seen : 1, unseen};
}

std::vector<TableUse> table_uses(const Scenario& scenario, SlowState& state) {
  const CassandraSpec& spec = *scenario.cassandra;
  std::vector<TableUse> uses;
  uses.reserve(spec.tables.size());
  for (const TableSpec& table : spec.tables) {
    uses.push_back({table,
                    {table.compression, table.rules.chunk_length},
                    {flush_codec(spec, table), table.rules.chunk_length},
                    state.new_counter(),
                    state.new_counter(),
                    state.new_counter()});
  }
  if (scenario.storm) {
    for (const BoltSpec& bolt : scenario.storm->bolts) {
      if (bolt.writes) add_bolt(uses[bolt.table], *scenario.storm, bolt, spec.costs.row_overhead);
    }
  }
  for (const StreamSpec& stream : scenario.streams) {
    if (stream.access.mutations() > 0)
      add_stream(uses[stream.table], stream, spec.costs.row_overhead);
  }
  add_readers(uses, readers_in(scenario));
  for (const StreamSpec& stream : scenario.streams) {
    TableUse& use = uses[stream.table];
    if (!use.typical) use.typical = stream.payload;
  }
  for (TableUse& use : uses) {
    if (!use.typical) use.typical = payload_of_size(Bytes(1000));
  }
  return uses;
}

}  // namespace spillway::cassandra
