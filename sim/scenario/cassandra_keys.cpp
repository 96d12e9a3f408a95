#include <algorithm>
#include <regex>

#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/upgrade.hpp"

namespace spillway {
namespace {

using cassandra::Consistency;
using cassandra::Version;
using Spec = CassandraSpec;

constexpr int most_threads = 65'536;

void declare_row_cost(Keys& keys, const std::string& name, RowCost& cost, const std::string& help) {
  keys.optional(name + "_cpu", cost.each, help);
  keys.optional(name + "_cpu_per_byte", cost.per_byte, "The same, for each byte of the row.");
}

void declare_delay(Keys& keys, const std::string& name, Delay& delay, const std::string& help) {
  keys.optional(name, delay.mean, help);
  keys.optional(name + "_cv", delay.cv, "It is lognormal, with this deviation over the mean.")
      .at_most(100);
}

void declare_process_costs(Keys& keys, CassandraCosts& costs) {
  keys.optional("cpu_cv", costs.cpu_cv,
                "A node's CPU time for each step is lognormal, with this deviation over the mean.")
      .at_most(10);
  keys.optional("handover_cpu", costs.handover_cpu,
                "To pass a request or an answer to an idle thread. It falls as the cores fill.");
  keys.optional("client_handover_cpu", costs.client_handover_cpu,
                "To wake an idle driver for a request. It falls as more are in flight.");
  keys.optional("wait_cpu", costs.wait_cpu,
                "To park a coordinator's thread until other nodes answer, and to wake it.");
  keys.optional("client_wait_cpu", costs.client_wait_cpu,
                "The same for a client's thread. Its requests in flight share that cost.");
  keys.optional("spin_cores", costs.spin_cores, "What a node's pools use to look for more work.")
      .at_most(64);
  keys.optional("spin_time", costs.spin_time, "For how long they look, after the last work.");
  keys.optional("write_allocation", costs.write_allocation,
                "What a replica allocates for a write, beside the row.");
  keys.optional("read_allocation", costs.read_allocation, "The same for a read.");
  declare_gc_costs(keys, costs.gc);
}

void declare_cassandra_costs(Keys& keys, Spec& spec) {
  CassandraCosts& costs = spec.costs;
  declare_row_cost(keys, "client", costs.client, "The calling thread's work on a request.");
  declare_delay(keys, "client_delay", costs.client_delay,
                "The mean time that a request waits inside its client, using no CPU.");
  declare_row_cost(keys, "network_thread", costs.network_thread,
                   "Work on a request by the one thread that all of a node's requests pass.");
  keys.optional("network_thread_per_replica", costs.network_thread_per_replica,
                "The share by which that work grows with each replica after the first.");
  declare_row_cost(keys, "coordinator", costs.coordinator, "The coordinator's work on a request.");
  declare_row_cost(keys, "internode", costs.internode,
                   "Each end's work on a request to another node, and on its answer.");
  declare_delay(keys, "wake_delay", costs.wake_delay,
                "The mean time for a coordinator's thread to resume after another node's answer.");
  declare_row_cost(keys, "mutation", costs.mutation, "A replica's work to log and apply a write.");
  keys.optional("mutation_cpu_per_row", costs.mutation_per_row,
                "The same, for each row of a batch after the first.");
  keys.optional("mutation_cpu_per_cell", costs.mutation_per_cell,
                "The same, for each of a row's `columns` after the first.");
  declare_row_cost(keys, "partition", costs.partition,
                   "Further work, which only one writer of a partition can do at a time.");
  declare_row_cost(keys, "read", costs.read, "A replica's work on a read.");
  keys.optional("read_cpu_per_sstable", costs.read_per_sstable,
                "The same, for each SSTable that it looks in.");
  keys.optional("read_cpu_per_row", costs.read_per_row, "The same, for each row after the first.");
  keys.optional("read_cpu_per_cell", costs.read_per_cell,
                "The same, for each of a row's `columns` after the first.");
  keys.optional("read_cpu_per_tombstone", costs.read_per_tombstone,
                "The same, for each tombstone, expired row or deleted row that it passes.");
  keys.optional("flush_cpu_per_byte", costs.flush, "Flushing, apart from compression.");
  keys.optional("compaction_cpu_per_byte", costs.compaction, "Merging, apart from compression.");
  declare_row_cost(keys, "validation", costs.validation,
                   "To hash a row for a repair, apart from decompression.");
  keys.optional("header", costs.header, "Added to each message on the network.");
  keys.optional("row_overhead", costs.row_overhead,
                "The key and framing of a row, before compression. Its index grows in proportion.");
  keys.optional("memtable_row_overhead", costs.memtable_row_overhead,
                "Further memory for each row in a memtable.");
  declare_process_costs(keys, costs);
  upgrade_coordinators(keys, spec);
}

void version(Field& field, cassandra::Release& release) {
  std::string text = "5.0";
  plain(field, text);
  field.describe(Shape::Kind::any, "version");
  std::smatch parts;
  if (text.size() > 20 ||
      !std::regex_match(text, parts,
                        std::regex(R"(([2-5])(?:\.(\d{1,9}|x))?(?:\.(\d{1,9}|x))?)"))) {
    throw BadValue(R"(must be a version from 2.0 to 5.x, such as "2.1" or "5.0")");
  }
  const auto part = [&](std::size_t i) {
    return parts[i].matched && parts[i] != "x" ? std::stoi(parts[i]) : cassandra::Release::newest;
  };
  release = {part(1), part(2), part(3)};
}

/// cassandra.yaml gives some throttles as a size, and means that much a second.
void throttle(Field& field, Bandwidth& limit) {
  if (field.given() && field.text().ends_with('B')) {
    limit = parse<Bytes>(field.text()) / seconds(1);
    field.resolved = Node::scalar(exact_text(limit));
  } else {
    plain(field, limit);
  }
}

void replication_factor(Field& field, cassandra::Replication& replication) {
  const auto everywhere = [&](Field& one) { plain(one, replication.factor); };
  const auto by_name = [&](Field& each) { named()(each, replication.by_datacenter); };
  if (field.shape() != nullptr) {
    field.describe_alternative(everywhere);
    field.describe_alternative(by_name);
  } else if (field.is_map()) {
    by_name(field);
  } else {
    everywhere(field);
  }
}

void declare_ring(Keys& keys, Spec& spec) {
  using enum cassandra::Strategy;
  keys.optional("replication_factor", spec.replication,
                "Copies of each row in each datacenter, or by name: `{dc1: 3, dc2: 2}`.",
                replication_factor)
      .by_default("3");
  keys.optional("replication_strategy", spec.replication.strategy,
                "SimpleStrategy ignores racks and datacenters.",
                one_of<cassandra::Strategy>(
                    {{"NetworkTopologyStrategy", network_topology}, {"SimpleStrategy", simple}}));
  keys.optional("num_tokens", spec.num_tokens, "Tokens of each node.")
      .between(1, 1536)
      .by_default("256 in 2.1, 16 in 5.0");
  keys.optional("tokens", spec.tokens, "Each host's own tokens, in place of `num_tokens`.",
                named(list_of()));
  keys.optional("consistency", spec.consistency, "Of writes.", consistency_level);
  if (spec.consistency != Consistency::any) spec.read_consistency = spec.consistency;
  keys.optional("read_consistency", spec.read_consistency, "Of reads.", consistency_level)
      .must_be("other than ANY", [](Consistency level) { return level != Consistency::any; })
      .by_default("as `consistency`");
  keys.optional("routing", spec.routing, "How clients choose a coordinator in their datacenter.",
                one_of_enum<Spec::Routing>(std::array{"token_aware", "round_robin"}));
  keys.optional("coordinators", spec.coordinators,
                "If not 0, clients take turns among only this many nodes of their datacenter, "
                "whatever `routing` says.");
  // Left out, it lets another profile's default apply to a resolved scenario.
  if (spec.coordinators == 0) keys.field().resolved.erase("coordinators");
}

void declare_pauses(Keys& keys, Spec::Pauses& pauses) {
  keys.required("every", pauses.every, "From the start of one to the next.")
      .at_least(milliseconds(1));
  keys.required("for", pauses.duration, "The length of each.").positive();
  if (pauses.every > Seconds() && pauses.duration >= pauses.every) {
    keys.error("for", "must be shorter than `every`");
  }
}

void declare_requests(Keys& keys, Spec& spec) {
  using enum Spec::InternodeCompression;
  keys.optional("native_transport_max_threads", spec.native_transport_max_threads,
                "Requests that a node coordinates at once.")
      .between(1, most_threads);
  keys.optional("concurrent_writes", spec.concurrent_writes, "Threads of the MutationStage.")
      .between(1, most_threads);
  keys.optional("concurrent_reads", spec.concurrent_reads, "Threads of the ReadStage.")
      .between(1, most_threads);
  keys.optional("write_request_timeout", spec.write_request_timeout,
                "How long a coordinator waits, and the age at which a mutation is dropped.")
      .at_least(milliseconds(1))
      .alias("write_request_timeout_in_ms", "ms");
  keys.optional("read_request_timeout", spec.read_request_timeout, "The same for reads.")
      .at_least(milliseconds(1))
      .alias("read_request_timeout_in_ms", "ms");
  keys.optional("internode_timeout", spec.internode_timeout,
                "Whether a message's age includes its time on the way.")
      .alias("cross_node_timeout")
      .by_default("false in 2.1, true in 5.0");
  keys.optional("internode_compression", spec.internode_compression,
                "Where rows are sent compressed with LZ4.",
                one_of<Spec::InternodeCompression>(
                    {{"all", all}, {"dc", between_datacenters}, {"none", none}}))
      .by_default("`all` before 3.11, then `dc`");
  keys.optional("failure_detection", spec.failure_detection,
                "From a crash until the other nodes mark the host dead.");
  keys.optional("pauses", spec.pauses,
                "Fixed stop-the-world pauses, on each node at its own times, in place of the "
                "collector's.",
                section(declare_pauses));
  // CASSANDRA-18027
  spec.gc = spec.release.major < 5 ? Gc::cms : Gc::g1;
  keys.optional("gc", spec.gc, "The garbage collector.",
                one_of_enum<Gc>(std::array{"g1", "cms", "zgc"}))
      .by_default("`cms` before 5.0, then `g1`");
  keys.optional("gc_threads", spec.gc_threads, "The threads that share a garbage collection.")
      .between(1, 1024)
      .by_default("as the JVM sets it, from the host's cores");
}

void declare_repair_schedule(Keys& keys, Spec::RepairSchedule& repair) {
  keys.required("every", repair.every, "All ranges are repaired once in this time.")
      .at_least(seconds(10));
}

void declare_replica_choice_and_repair(Keys& keys, Spec& spec) {
  keys.optional("dynamic_snitch", spec.dynamic_snitch,
                "Whether coordinators steer reads away from replicas that have been slow.");
  if (spec.release.major < 4) spec.dclocal_read_repair_chance = 0.1;
  keys.optional("dclocal_read_repair_chance", spec.dclocal_read_repair_chance,
                "The share of reads that go to all local replicas, to compare them.")
      .between(0.0, 1.0)
      .by_default("0.1 before 4.0, which removed it")
      .resolved_only_if_given();
  if (spec.release.major >= 4 && spec.dclocal_read_repair_chance > 0)
    keys.error("dclocal_read_repair_chance", "was removed in Cassandra 4.0");
  keys.optional("repair", spec.repair, "Full repairs on a schedule, each node's at its own time.",
                section(declare_repair_schedule));
}

void declare_driver(Keys& keys, DriverSpec& driver) {
  keys.optional("version", driver.version, "The major version of the Java driver.")
      .between(2, 4)
      .by_default("2 for Cassandra 2, 3 for Cassandra 3, and 4 since");
  driver.timeout = seconds(driver.version == 4 ? 2 : 12);
  driver.idempotent = driver.version == 2;
  keys.optional("timeout", driver.timeout,
                "How long a client waits: for each attempt, or in version 4 for the whole request.")
      .at_least(milliseconds(1))
      .by_default("12s, or 2s in version 4");
  keys.optional("idempotent", driver.idempotent,
                "Whether a request that may have been carried out is tried on another node.")
      .by_default("false, or true in version 2");
}

void declare_hints(Keys& keys, Spec& spec) {
  keys.optional("hinted_handoff_enabled", spec.hinted_handoff_enabled,
                "Whether coordinators keep the writes that a replica misses.");
  keys.optional("max_hint_window", spec.max_hint_window, "For how long a dead node gets hints.")
      .alias("max_hint_window_in_ms", "ms");
  keys.optional("hinted_handoff_throttle", spec.hinted_handoff_throttle,
                "A delivery thread replays at this rate ÷ (nodes − 1). Zero is no limit.", throttle)
      .alias("hinted_handoff_throttle_in_kb", "KiB/s");
  keys.optional("max_hints_delivery_threads", spec.max_hints_delivery_threads,
                "Peers to which a node replays at once.")
      .between(1, most_threads);
}

void declare_storage(Keys& keys, Spec& spec) {
  keys.optional("commitlog_sync", spec.commitlog_sync,
                "With `batch`, a write is acknowledged only once it is on disk.",
                one_of_enum<Spec::CommitLogSync>(std::array{"periodic", "batch"}));
  keys.optional("commitlog_sync_period", spec.commitlog_sync_period, "Between periodic syncs.")
      .at_least(milliseconds(1))
      .alias("commitlog_sync_period_in_ms", "ms");
  keys.optional("heap", spec.heap, "The JVM's heap. The rest of the memory is page cache.")
      .at_least(mebibytes(4))
      .by_default("as cassandra-env.sh sets it");
  keys.optional("memtable_heap_space", spec.memtable_heap_space,
                "Memory for memtables. Writes block while it is full.")
      .at_least(mebibytes(1))
      .alias("memtable_heap_space_in_mb", "MiB")
      .by_default("a quarter of the heap");
  keys.optional("memtable_flush_writers", spec.memtable_flush_writers,
                "Flushes at once. A memtable is flushed at 1 ÷ (this + 1) of the space.")
      .between(1, 64);
  keys.optional("concurrent_compactors", spec.concurrent_compactors, "Compactions at once.")
      .between(1, 256);
  keys.optional("compaction_throughput", spec.compaction_throughput,
                "The throttle that a node's compactions share. Zero is no limit.", throttle)
      .alias("compaction_throughput_mb_per_sec", "MiB/s")
      .by_default("16MiB/s before 4.0, then 64MiB/s");
  declare_tables(keys, spec);
}

}  // namespace

void declare_cassandra(Keys& keys, CassandraSpec& cassandra) {
  keys.optional("version", cassandra.release,
                "It sets the defaults and some rules. A part that is left out means the newest.",
                version);
  cassandra.version = cassandra.release.major < 4 ? Version::v2_1 : Version::v5_0;
  if (cassandra.version == Version::v2_1) {
    cassandra.num_tokens = 256;
    cassandra.internode_timeout = false;
    cassandra.compaction_throughput = mebibytes(16) / seconds(1);
  }
  if (cassandra.release < cassandra::Release{3, 11}) {
    cassandra.internode_compression = Spec::InternodeCompression::all;
  }
  keys.required("hosts", cassandra.hosts, "Where the nodes run.", host_list);
  keys.optional("costs", cassandra, "What each step of a request costs.",
                cost_profile("cassandra", declare_cassandra_costs,
                             cassandra.version == Version::v5_0 ? "5" : ""));
  declare_ring(keys, cassandra);
  declare_requests(keys, cassandra);
  cassandra.driver.version = std::clamp(cassandra.release.major, 2, 4);
  keys.optional("driver", cassandra.driver, "The driver that all clients use.",
                section(declare_driver));
  keys.optional("max_mutation_size", cassandra.max_mutation_size, "A larger write is refused.")
      .positive()
      .alias("max_mutation_size_in_kb", "KiB");
  keys.optional("startup_time", cassandra.startup_time,
                "How long a node takes to start, when it is restarted or added.");
  keys.optional("stream_throughput_outbound", cassandra.stream_throughput_outbound,
                "The throttle on all that a node streams. Zero is no limit.")
      .alias("stream_throughput_outbound_megabits_per_sec", "Mbps");
  declare_replica_choice_and_repair(keys, cassandra);
  declare_hints(keys, cassandra);
  declare_storage(keys, cassandra);
}

}  // namespace spillway
