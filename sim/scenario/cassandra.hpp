#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spillway/models/cassandra/compactors.hpp"
#include "spillway/models/cassandra/consistency.hpp"
#include "spillway/models/cassandra/memory.hpp"
#include "spillway/models/cassandra/regime.hpp"
#include "spillway/models/cassandra/ring.hpp"
#include "spillway/sim/scenario/jvm.hpp"
#include "spillway/sim/scenario/table.hpp"

namespace spillway {

/// CPU time on the reference core, for a row of some size.
struct RowCost {
  Seconds each;
  SecondsPerByte per_byte;

  [[nodiscard]] Seconds of(Bytes size) const { return each + per_byte * size; }
};

/// A wait that uses no CPU: lognormal, or constant when `cv` is 0.
struct Delay {
  Seconds mean;
  double cv = 0;
};

/// A cost profile. All zero is `ideal`. cassandra_keys.cpp explains each.
struct CassandraCosts {
  RowCost client;
  Delay client_delay;
  RowCost network_thread;
  double network_thread_per_replica = 0;
  RowCost coordinator;
  RowCost internode;
  Delay wake_delay;
  double cpu_cv = 0;
  Seconds handover_cpu;
  Seconds client_handover_cpu;
  Seconds wait_cpu;
  Seconds client_wait_cpu;
  double spin_cores = 0;
  Seconds spin_time;
  Bytes write_allocation;
  Bytes read_allocation;
  GcCosts gc;
  RowCost mutation;
  Seconds mutation_per_row;
  Seconds mutation_per_cell;
  RowCost partition;
  RowCost read;
  Seconds read_per_row;
  Seconds read_per_cell;
  Seconds read_per_sstable;
  Seconds read_per_tombstone;
  SecondsPerByte flush;
  SecondsPerByte compaction;
  RowCost validation;
  Bytes header;
  Bytes row_overhead;
  Bytes memtable_row_overhead;
};

/// The Java driver that clients use. cassandra_keys.cpp explains each.
struct DriverSpec {
  int version = 4;
  Seconds timeout = seconds(2);
  bool idempotent = false;
};

struct CassandraSpec {
  enum class Routing { token_aware, round_robin };
  enum class CommitLogSync { periodic, batch };
  enum class InternodeCompression { none, between_datacenters, all };

  /// Stop-the-world pauses, on each node at its own times.
  struct Pauses {
    Seconds every;
    Seconds duration;
  };

  struct RepairSchedule {
    Seconds every;
  };

  cassandra::Version version = cassandra::Version::v5_0;
  cassandra::Release release{5, 0, cassandra::Release::newest};
  std::vector<std::string> hosts;  ///< Groups, or single hosts.
  CassandraCosts costs;

  cassandra::Replication replication;
  int num_tokens = 16;
  /// By host name. If not empty, it covers every host and replaces `num_tokens`.
  std::map<std::string, std::vector<cassandra::Token>> tokens;
  cassandra::Consistency consistency = cassandra::Consistency::one;
  cassandra::Consistency read_consistency = cassandra::Consistency::one;
  Routing routing = Routing::token_aware;
  int coordinators = 0;  ///< In each datacenter. Zero is all, and any other overrides `routing`.
  bool dynamic_snitch = true;
  double dclocal_read_repair_chance = 0;
  std::optional<RepairSchedule> repair;

  DriverSpec driver;
  Bytes max_mutation_size = mebibytes(16);
  int native_transport_max_threads = 128;
  int concurrent_writes = 32;
  int concurrent_reads = 32;
  Seconds write_request_timeout = seconds(2);
  Seconds read_request_timeout = seconds(5);
  bool internode_timeout = true;
  InternodeCompression internode_compression = InternodeCompression::between_datacenters;
  Seconds failure_detection = seconds(20);
  std::optional<Pauses> pauses;
  Gc gc = Gc::g1;
  std::optional<int> gc_threads;

  Seconds startup_time = seconds(40);
  Bandwidth stream_throughput_outbound = mebibytes(24) / seconds(1);  ///< Zero is unthrottled.

  bool hinted_handoff_enabled = true;
  Seconds max_hint_window = seconds(3 * 3600);
  Bandwidth hinted_handoff_throttle = kibibytes(1024) / seconds(1);  ///< Zero is unthrottled.
  int max_hints_delivery_threads = 2;

  CommitLogSync commitlog_sync = CommitLogSync::periodic;
  Seconds commitlog_sync_period = seconds(10);
  std::optional<Bytes> heap;
  std::optional<Bytes> memtable_heap_space;
  int memtable_flush_writers = 2;
  int concurrent_compactors = 2;
  Bandwidth compaction_throughput = mebibytes(64) / seconds(1);  ///< Zero is unthrottled.
  Bytes read_ahead = kibibytes(128);                             ///< Linux's.
  std::vector<TableSpec> tables{TableSpec()};  ///< The first is the default table.

  /// If set, every node is held in this regime. It has no key: see sim/run/aged.hpp.
  std::optional<cassandra::Regime> aged;

  [[nodiscard]] cassandra::CompactionCosts compaction_costs() const {
    return {costs.compaction, release < cassandra::Release{3, 11}};
  }
  /// What a repair's Merkle tree of the data asks of a node. Only releases whose throttle counts
  /// raw bytes hold validation to it.
  [[nodiscard]] cassandra::CompactionWork validation_of(const cassandra::SsTable& data) const {
    cassandra::CompactionCosts scan = compaction_costs();
    scan.cpu = costs.validation.per_byte;
    cassandra::CompactionWork work = scan.of(data, {});
    work.cpu += costs.validation.each * data.rows;
    if (!scan.throttles_raw_bytes) work.throttled = {};
    return work;
  }
  [[nodiscard]] int concurrent_validations() const {
    return release.major < 4 ? std::numeric_limits<int>::max() : concurrent_compactors;
  }
  /// Whether the replicas of a range build their trees in turn, as `nodetool repair` first had it.
  [[nodiscard]] bool repairs_sequentially() const { return release < cassandra::Release{2, 2}; }
  [[nodiscard]] Bytes heap_on(Bytes memory) const {
    return heap.value_or(cassandra::default_heap(release, memory));
  }
  /// The scenario key of the section that holds the keys of one of `tables`.
  [[nodiscard]] std::string key_of_table(const TableSpec& table) const {
    return &table == &tables.front() ? "cassandra" : "cassandra.tables." + table.name;
  }
};

}  // namespace spillway
