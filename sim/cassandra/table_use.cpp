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

/// Since 4.0 a flush uses LZ4 in place of a slow codec (flush_compression).
std::string flush_codec(const CassandraSpec& spec, const TableSpec& table) {
  const bool slow = table.compression == "zlib" || table.compression == "zstd";
  return slow && spec.release >= Release{4} ? "lz4" : table.compression;
}

bool feeds(const StormSpec& storm, const std::string& spout, const BoltSpec& writer) {
  std::vector<const BoltSpec*> upstream{&writer};
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t i = 0; i < upstream.size(); ++i) {
    for (const InputSpec& input : upstream[i]->inputs) {
      if (input.from == spout) return true;
      const auto bolt = std::ranges::find(storm.bolts, input.from, &BoltSpec::name);
      if (bolt != storm.bolts.end() && std::ranges::count(upstream, &*bolt) == 0)
        upstream.push_back(&*bolt);
    }
  }
  return false;
}

void add_bolt(TableUse& use, const StormSpec& storm, const BoltSpec& writer) {
  use.has_deletes = use.has_deletes || writer.access.share_of(Operation::remove) > 0;
  for (const SpoutSpec& source : storm.spouts) {
    if (feeds(storm, source.name, writer)) use.writers.push_back({&source.load, 1});
  }
  if (writer.access.share_of(Operation::write) == 0) return;
  const InheritedRows rows = rows_of(storm, writer);
  if (!use.typical) use.typical = rows.payload;
  use.partitions.add(rows.keys.value_or(KeyDistribution()), writer.access.rows);
}

void add_stream(TableUse& use, const StreamSpec& stream) {
  use.has_deletes = use.has_deletes || stream.share_of(Operation::remove) > 0;
  use.writers.push_back({&stream.load, stream.count * stream.access.mutations()});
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
    for (const SpoutSpec& source : storm.spouts) {
      if (feeds(storm, source.name, bolt)) rate += mean_rate(source.load, scenario.duration);
    }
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

double TableUse::usual_load_over(Seconds from, Seconds to) const {
  Rate usual;
  Rate seen;
  for (const auto [load, copies] : writers) {
    if (!load->rate) return 1;
    const RateSchedule& rate = *load->rate;
    const auto mean_until = [&, weight = copies](Seconds end) {
      return weight * (rate.messages_by(end) - rate.messages_by(from)) / (end - from);
    };
    const bool repeats = rate.period() < Seconds::infinite();
    const RateSchedule::Point& last = rate.points().back();
    const Rate mean = mean_until(repeats ? from + rate.period() : std::max(to, last.at));
    usual += load->stepped && !repeats ? std::max(mean, last.rate * copies) : mean;
    seen += mean_until(to);
  }
  return seen > Rate() ? usual / seen : 1;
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
      if (bolt.writes) add_bolt(uses[bolt.table], *scenario.storm, bolt);
    }
  }
  for (const StreamSpec& stream : scenario.streams) {
    if (stream.access.mutations() > 0) add_stream(uses[stream.table], stream);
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
