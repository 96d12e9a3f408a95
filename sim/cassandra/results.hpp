#pragma once

#include "spillway/io/json/fields.hpp"
#include "spillway/models/cassandra/regime.hpp"
#include "spillway/sim/cassandra/operation_results.hpp"
#include "spillway/sim/jvm/results.hpp"
#include "spillway/sim/workload/latency.hpp"

namespace spillway::cassandra {

/// How requests ended for their clients, after retries.
struct OutcomeCounts {
  std::int64_t acknowledged = 0;
  std::int64_t timed_out = 0;
  std::int64_t unavailable = 0;
  std::int64_t overloaded = 0;
  std::int64_t failed = 0;
};

struct ReadResults : OutcomeCounts {
  Seconds mean_latency;
  std::int64_t repaired = 0;
};

struct NodeResults {
  std::string host;
  std::size_t ring = 0;
  std::string datacenter;
  std::string rack;
  double ownership = 0;
  std::int64_t dropped = 0;
  std::int64_t hinted = 0;
  std::optional<jvm::GcResults> gc;
  std::int64_t flushes = 0;
  std::int64_t compactions = 0;
  std::int64_t pending_compactions = 0;
  std::int64_t sstables = 0;
  std::int64_t disk_used_bytes = 0;
  Bandwidth disk_growth;
  std::int64_t missed_writes = 0;
  std::optional<double> read_share;
};

/// Over all nodes.
struct TableResults {
  std::int64_t writes = 0;
  std::int64_t reads = 0;
  std::int64_t sstables = 0;
  std::int64_t disk_used_bytes = 0;
  Bandwidth disk_growth;
  double write_amplification = 1;
  std::optional<double> sstables_per_read;
  std::optional<double> tombstones_per_read;
  std::int64_t aborted_reads = 0;
  std::optional<double> most_tombstones;
  std::optional<Seconds> tombstone_warning_in;
  std::optional<Seconds> tombstone_abort_in;
};

/// The largest share of any disk that is in use, from the start until some time after the end.
struct DiskUse {
  Seconds within;
  double share = 0;
};

struct Results {
  OutcomeCounts writes;
  std::int64_t stored = 0;
  std::int64_t dropped = 0;
  std::int64_t hinted = 0;
  std::int64_t hints_pending = 0;
  std::int64_t pending_compactions = 0;
  std::int64_t disk_used_bytes = 0;
  std::optional<Seconds> disk_full_in;
  std::string fills_first;  ///< That host. It is not stored.
  std::optional<ReadResults> reads;
  std::optional<Latency> coordinator_writes;
  std::optional<Latency> coordinator_reads;
  std::vector<NodeResults> nodes;
  Named<TableResults> tables;
  std::vector<DiskUse> disk_forecast;
  std::vector<OperationResults> operations;
  std::optional<Seconds> compaction_behind_in;
  std::optional<Regime> hardest_regime;
  std::vector<OperationResults> scheduled_repairs;
  std::optional<Seconds> shortest_repair_period;
};

/// Of a summary.
struct Section {
  std::optional<Results> cassandra;
};

/// The largest share of any disk that is in use, compaction included, from the run's start until
/// `horizon` after its end. It can be above 1. It is 0 for a result that has no forecast.
[[nodiscard]] double disk_share_within(const Results& results, Seconds horizon);

void declare(Fields& fields, Regime& regime);
void declare(Fields& fields, Results& results);

}  // namespace spillway::cassandra
