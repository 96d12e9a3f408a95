#pragma once

#include <vector>

#include "spillway/models/cassandra/row_format.hpp"
#include "spillway/models/codec/lookup.hpp"
#include "spillway/sim/engine/slow_state.hpp"
#include "spillway/sim/scenario/table.hpp"
#include "spillway/sim/scenario/workload.hpp"

namespace spillway {
struct BoltSpec;
struct Scenario;
struct StormSpec;
}  // namespace spillway

namespace spillway::cassandra {

/// What the run does with one table, over all nodes.
struct TableUse {
  /// A spout or a stream whose messages end in the table.
  struct Writer {
    const Load* load;
    double copies;
  };

  const TableSpec& spec;
  codec::Lookup stored;   ///< What the table's codec does to a row.
  codec::Lookup flushed;  ///< And the codec of flushes.
  Counter& writes;
  Counter& reads;

  Payload typical;  ///< Stands for the rows that the run did not write.
  Partitions partitions;
  std::vector<Writer> writers;
  bool is_read = false;

  /// The rate at which the writers will go on, over their rate between two times.
  [[nodiscard]] double usual_load_over(Seconds from, Seconds to) const;
};

/// What a bolt's rows inherit, by way of first inputs, from as far up as a spout.
struct InheritedRows {
  Payload payload;
  std::optional<KeyDistribution> keys;
  std::string key;        ///< The scenario key that sets `keys`.
  bool windowed = false;  ///< Whether a window lies between there and the bolt.
};
[[nodiscard]] InheritedRows rows_of(const StormSpec& storm, const BoltSpec& writer);

/// In the order of `CassandraSpec::tables`.
[[nodiscard]] std::vector<TableUse> table_uses(const Scenario& scenario, SlowState& state);

}  // namespace spillway::cassandra
