#pragma once

#include <vector>

#include "spillway/models/cassandra/query.hpp"
#include "spillway/models/codec/lookup.hpp"
#include "spillway/sim/engine/slow_state.hpp"
#include "spillway/sim/scenario/table.hpp"
#include "spillway/sim/scenario/workload.hpp"

namespace spillway {
struct Scenario;
}  // namespace spillway

namespace spillway::cassandra {

/// What the run does with one table, over all nodes.
struct TableUse {
  /// A spout or a stream whose messages end in the table.
  struct Writer {
    const Load* load;
    Bytes size;  ///< What it writes to the table for each message of `load`.
  };

  const TableSpec& spec;
  codec::Lookup stored;   ///< What the table's codec does to a row.
  codec::Lookup flushed;  ///< And the codec of flushes.
  Counter& writes;
  Counter& reads;
  Counter& aborted_reads;

  Payload typical;  ///< Stands for the rows that the run did not write.
  Partitions partitions;
  std::vector<Writer> writers;
  bool has_deletes = false;
  bool sizes_are_bounds = false;  ///< A window or a join may write less than its writer's `size`.
  std::vector<Query> queries;

  [[nodiscard]] bool is_read() const { return !queries.empty(); }
  /// Its share of the table's reads.
  [[nodiscard]] double share_of(const Query& query) const;
  [[nodiscard]] bool reads_meet_tombstones() const;
  /// How the writers will go on, beside what they wrote between two times.
  struct UsualLoad {
    double times_seen = 1;  ///< By bytes.
    Bandwidth unseen;       ///< More, from writers whose few messages are no measure.
  };
  /// Only the `simulated` share of their messages is a sample of its own.
  [[nodiscard]] UsualLoad usual_load(Seconds from, Seconds to, double simulated) const;
};

/// In the order of `CassandraSpec::tables`.
[[nodiscard]] std::vector<TableUse> table_uses(const Scenario& scenario, SlowState& state);

}  // namespace spillway::cassandra
