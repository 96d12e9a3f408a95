#include <algorithm>
#include <limits>
#include <regex>

#include <fmt/core.h>

#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/upgrade.hpp"

namespace spillway {
namespace {

constexpr int most_tasks = 10'000;
constexpr int no_limit = std::numeric_limits<int>::max();

void storm_version(Field& field, StormSpec& storm) {
  std::string text = "2";
  plain(field, text);
  field.describe(Shape::Kind::any, "version");
  static const std::regex release(R"((0\.(9|10)|[1-3])(\.(\d+|x))*(-\w+)?)");
  if (text.size() > 40 || !std::regex_match(text, release)) {
    throw BadValue(R"(must be a version from 0.9 to 3.x, such as "0.10" or "2.6.1")");
  }
  storm.version = static_cast<StormVersion>(std::min(text[0] - '0', 2));
  // STORM-1956 turned it off in the defaults.yaml of 1.0.2.
  static const std::regex with_back_pressure(R"(1\.0\.[01](-\w+)?)");
  storm.back_pressure = std::regex_match(text, with_back_pressure);
}

void declare_back_pressure(Keys& keys, StormSpec& storm) {
  keys.optional("back_pressure", storm.back_pressure,
                "In 1.x, `topology.backpressure.enable`: all spouts stop from when any receive "
                "queue is 90% full until it is 40% full.")
      .by_default("true in 1.0.0 and 1.0.1")
      .resolved_only_if_given();
  if (!keys.given("back_pressure") ||
      !keys.field().reading().sound(keys.field().path_of("version")))
    return;
  if (storm.version == StormVersion::v0_10 && storm.back_pressure) {
    keys.error("back_pressure", "needs version 1.0 or later; use `max_spout_pending`");
  } else if (storm.version == StormVersion::v2 && !storm.back_pressure) {
    keys.error("back_pressure", "cannot be turned off in version 2");
  }
}

void declare_storm_costs(Keys& keys, StormCosts& costs) {
  keys.optional("tuple_cpu", costs.tuple_cpu,
                "To take one tuple, mini-batch or ack from a queue or a source.");
  keys.optional("wakeup_cpu", costs.wakeup_cpu, "To wake a thread that had nothing to do.");
  keys.optional("serialize_cpu", costs.serialize_cpu,
                "At each end, for each tuple, mini-batch or ack that leaves a worker.");
  keys.optional("serialize_cpu_per_byte", costs.serialize_cpu_per_byte,
                "The same, for each byte of payload before the codec.");
  keys.optional("network_cpu", costs.network_cpu, "For each write to a socket, and each read.");
  keys.optional("network_cpu_per_byte", costs.network_cpu_per_byte, "The same, for each byte.");
  keys.optional("tuple_header", costs.tuple_header,
                "On the wire, beside the payload. An ack is a header alone.");
  keys.optional("tuple_memory", costs.tuple_memory, "On the heap, beside the payload.");
  keys.optional("spout_sleep", costs.spout_sleep, "How long an idle spout sleeps.");
  keys.optional("back_pressure_poll", costs.back_pressure_poll,
                "How often version 2 looks for room in a queue that was full.")
      .must_be("0s or at least 10us",
               [](Seconds poll) { return poll == Seconds() || poll >= microseconds(10); });
  keys.optional("supervisor_poll", costs.supervisor_poll,
                "How often a supervisor checks its workers' heartbeats.");
  keys.optional("nimbus_poll", costs.nimbus_poll, "How often Nimbus checks heartbeats.");
  keys.optional("worker_start", costs.worker_start,
                "From the decision to start a worker until it runs.");
  keys.optional("poll_cpu", costs.poll_cpu, "In version 2, for each look at an empty queue.");
  keys.optional("bolt_park_period", costs.bolt_park_period,
                "The time between those looks, for a bolt that has just had work.");
  keys.optional("bolt_park_time", costs.bolt_park_time, "For how long it looks that often.");
  keys.optional("bolt_sleep", costs.bolt_sleep,
                "The time between its looks from then on. In 1.x, between the flushes of an "
                "executor's two queues.");
  keys.optional("transfer_sleep", costs.transfer_sleep,
                "The time between the looks of a worker's transfer thread, from version 1.0.");
  keys.optional("tuple_allocation", costs.tuple_allocation,
                "Allocated each time a tuple or an ack is queued, beside the payload.");
  declare_gc_costs(keys, costs.gc);
}

void declare_selectivity(Keys& keys, StreamOutput& output) {
  keys.optional("selectivity", output.selectivity,
                "Tuples emitted for each one taken in; it may be a fraction.")
      .at_most(100'000);
}

void declare_output(Keys& keys, StreamOutput& output) {
  declare_selectivity(keys, output);
  keys.optional("payload", output.payload, "What the emitted tuples carry.", payload_name)
      .by_default("that of the tuple taken in");
  keys.optional("keys", output.keys, "The keys of the emitted tuples.", key_distribution)
      .by_default("that of the tuple taken in");
}

void declare_component(Keys& keys, ComponentSpec& component) {
  keys.optional("parallelism", component.parallelism, "Executors: the threads that run its tasks.")
      .between(1, most_tasks);
  keys.optional("tasks", component.tasks,
                "Tasks, shared among the executors. No rebalance gives more executors than this.")
      .between(1, most_tasks)
      .by_default("one an executor, after a rebalance too");
  keys.optional("cost", component.cost, "The CPU time of its own code, for each tuple.",
                time_distribution);
  keys.optional("streams", component.streams, "Output streams beside `default`.",
                named(section(declare_output)));
}

void declare_kafka(Keys& keys, KafkaSpec& kafka) {
  keys.required("partitions", kafka.partitions, "Partitions, dealt to the spout's tasks in turn.")
      .between(1, 100'000);
  keys.optional("retention", kafka.retention, "A message that waits longer than this is lost.")
      .positive()
      .or_unlimited();
  keys.optional("commit_period", kafka.commit_period,
                "How often a task commits its offsets. After a crash it reads on from there.")
      .at_least(milliseconds(1));
  keys.optional("max_uncommitted_offsets", kafka.max_uncommitted_offsets,
                "A task stops polling while each of its partitions has so many messages that it "
                "has read and not committed.")
      .at_least(1);
}

void declare_spout(Keys& keys, SpoutSpec& spout) {
  declare_component(keys, spout);
  keys.required("payload", spout.output.payload, "What its messages carry.", payload_name);
  declare_load(keys, spout.load);
  keys.optional("kafka", spout.load.kafka, "The topic that it reads.", section(declare_kafka));
  declare_selectivity(keys, spout.output);
  keys.optional("replay", spout.replay,
                "Emit a message again when it fails or times out, which needs ackers, and read "
                "from Kafka's last commit after a crash.");
}

void declare_input(Keys& keys, InputSpec& input) {
  keys.required("from", input.from, "A spout or a bolt.");
  keys.optional("stream", input.stream, "Which of its streams.");
  keys.optional("grouping", input.grouping, "Which tasks get each tuple.",
                one_of_enum<storm::Grouping>(storm::grouping_names));
  keys.optional("codec", input.codec, "The codec on this edge.", codec_name)
      .by_default("`storm.codec`");
}

/// A table's name, or a section with `table` and the keys that `declare_rest` declares.
void table_and_access(Field& field, std::optional<std::size_t>& table,
                      const std::function<void(Keys&)>& declare_rest) {
  if (!field.given() && field.shape() == nullptr) return table_or_nothing(field, table);
  either(table_or_nothing, section([&](Keys& keys, std::optional<std::size_t>& named_table) {
           keys.optional("table", named_table.emplace(), "The table.", table_name);
           declare_rest(keys);
         }))(field, table);
}

void bolt_reads(Field& field, BoltSpec& bolt) {
  Access access;
  access.set_only(Operation::read);
  std::optional<std::size_t> table;
  table_and_access(field, table, [&](Keys& keys) { declare_access(keys, access); });
  if (table) bolt.reads = {*table, access};
}

void bolt_writes(Field& field, BoltSpec& bolt) {
  std::optional<std::size_t> table;
  table_and_access(field, table, [&](Keys& keys) {
    declare_operation(keys, bolt.access);
    if (bolt.access.reads()) keys.error("operation", "cannot read; give the bolt `reads`");
    declare_access(keys, bolt.access);
  });
  bolt.writes = table.has_value();
  bolt.table = table.value_or(0);
}

void declare_bolt(Keys& keys, BoltSpec& bolt) {
  keys.required("inputs", bolt.inputs, "The streams that it takes in.",
                list_of(section(declare_input)))
      .not_empty();
  declare_component(keys, bolt);
  keys.optional("wait", bolt.wait,
                "Time that each tuple waits without using CPU, after its `cost`.",
                time_distribution);
  keys.optional("concurrency", bolt.concurrency, "Tuples that may `wait` at once in each task.")
      .between(1, 1'000'000)
      .by_default("the wait blocks the executor");
  declare_output(keys, bolt.output);
  keys.optional("join", bolt.join, "Hold a tuple until every input has given one with its key.");
  keys.optional("window", bolt.window, "A tumbling window, which gives one result for each key.")
      .at_least(milliseconds(1));
  keys.optional("reads", bolt,
                "Read this table for each tuple, after its `cost` and `wait`, and go on with the "
                "tuple when the answer comes.",
                bolt_reads)
      .resolved_only_if_given();
  keys.optional("writes", bolt,
                "Write a row for each tuple to this table, and ack the tuple when the row is. "
                "`cassandra` is the default table.",
                bolt_writes);
  keys.optional("in_flight", bolt.in_flight, "Reads and writes that a task may have unanswered.")
      .between(1, 1'000'000);
}

void declare_batch(Keys& keys, BatchSpec& batch) {
  if (keys.given("timeout")) batch.size = no_limit;
  keys.optional("size", batch.size, "Tuples in a full mini-batch; 1 sends each by itself.")
      .at_least(1)
      .or_unlimited()
      .by_default("1; unlimited if only `timeout` is given");
  keys.optional("timeout", batch.timeout, "A mini-batch is sent at this age, full or not.")
      .positive()
      .at_most(seconds(3600));
}

/// Puts the bolts in the order of flow: by the longest path from a spout, and then by name.
void order_by_flow(StormSpec& storm) {
  const storm::Topology topology = topology_of(storm);
  if (!find_cycle(topology).empty()) return;
  std::map<std::string, int> depth;
  for (const std::size_t component : flow_order(topology)) {
    if (component < storm.spouts.size()) continue;
    const BoltSpec& bolt = storm.bolt_at(component);
    for (const InputSpec& input : bolt.inputs)
      depth[bolt.name] = std::max(depth[bolt.name], depth[input.from] + 1);
  }
  std::ranges::stable_sort(storm.bolts, {}, [&](const BoltSpec& bolt) { return depth[bolt.name]; });
}

/// WindowedBoltExecutor throws if a window's length and slide together pass the timeout.
void check_windows(const Keys& keys, const StormSpec& storm) {
  if (!keys.field().reading().sound(keys.field().path_of("message_timeout"))) return;
  for (const BoltSpec& bolt : storm.bolts) {
    if (!bolt.window || 2 * *bolt.window <= storm.message_timeout) continue;
    const std::string key = "bolts." + bolt.name + ".window";
    const std::string cause = fmt::format(
        "Storm refuses a window of over half of `message_timeout`, which is {}, as a tuple is "
        "acked up to two windows after it arrives; raise that to at least {}",
        readable(storm.message_timeout), readable(2 * *bolt.window));
    if (storm.ackers == 0) {
      keys.warn(key, cause);  // The timeout then changes no result.
    } else {
      keys.error(key, cause);
    }
  }
}

}  // namespace

void declare_storm(Keys& keys, StormSpec& storm) {
  keys.optional("version", storm,
                "0.9 behaves as 0.10, every 1.x as 1.2, and later versions as 2.8.", storm_version);
  keys.required("hosts", storm.hosts, "Where the workers run.", host_list);
  keys.optional(
      "costs", storm.costs, "What Storm itself costs.",
      cost_profile("storm", declare_storm_costs, std::to_string(static_cast<int>(storm.version))));
  keys.optional("workers", storm.workers, "Worker processes.")
      .between(1, most_tasks)
      .by_default("one a host");
  keys.optional("slots", storm.slots, "Workers that each host may run.")
      .between(1, most_tasks)
      .by_default("4, or as many as `workers` need");
  keys.optional("worker_memory", storm.worker_memory,
                "A worker's heap, as `-Xmx`. It dies if its tuples outgrow this.")
      .positive()
      .by_default("768MiB before 2; in 2, 128MiB for each of the worker's executors");
  keys.optional("gc_threads", storm.gc_threads, "The threads that share a garbage collection.")
      .between(1, 1024)
      .by_default("as the JVM sets it, from the host's cores");
  keys.optional("ackers", storm.ackers, "Acker tasks. With none, nothing times out or is replayed.")
      .between(0, most_tasks)
      .by_default("one a worker");
  keys.optional("max_spout_pending", storm.max_spout_pending,
                "Tuples that a spout's task may have unacked. It needs ackers.")
      .at_least(1)
      .or_unlimited()
      .by_default("unlimited");
  keys.optional("message_timeout", storm.message_timeout,
                "A tuple tree fails at an age between this and twice this.")
      .at_least(milliseconds(1));
  keys.optional("failure_detection", storm.failure_detection,
                "How long a worker's heartbeats must stop before it is replaced.")
      .at_least(milliseconds(1));
  keys.optional("tcp_timeout", storm.tcp_timeout,
                "How long TCP retries a host that does not answer. The default is the one that "
                "Linux documents for `net.ipv4.tcp_retries2 = 15`.")
      .at_most(seconds(86400));
  keys.optional("queue_size", storm.queue_size, "The slots in an executor's receive queue.")
      .at_least(1)
      .by_default("1024 before 2; 32768 in 2");
  declare_back_pressure(keys, storm);
  keys.optional("load_aware", storm.load_aware,
                "In version 2, shuffles prefer near tasks with short queues.");
  keys.optional("batch", storm.batch, "Mini-batches, formed for each destination task.",
                section(declare_batch));
  keys.optional("codec", storm.codec, "For tuples that leave a worker.", codec_name);
  keys.optional("codec_threads", storm.codec_threads,
                "The threads that share the codec's work on a mini-batch, for each task.")
      .between(1, 1024);
  keys.required("spouts", storm.spouts, "The sources.", named(section(declare_spout))).not_empty();
  keys.optional("bolts", storm.bolts, "The operators.", named(section(declare_bolt)));
  order_by_flow(storm);
  check_windows(keys, storm);
  upgrade_codecs(keys, storm);
  for (const IdleCodec& idle : idle_codecs(keys, storm)) keys.error(idle.key, idle.cause());
}

}  // namespace spillway
