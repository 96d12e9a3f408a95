#include "spillway/sim/run/summary.hpp"

#include <algorithm>

#include "spillway/sim/run/subsystems.hpp"

namespace spillway {

bool has_closed_loop(const Summary& summary) {
  return std::ranges::any_of(summary.sources,
                             [](const auto& source) { return source.second.closed_loop; });
}

static void declare(Fields& fields, MessageCounts& count) {
  fields.add("offered", count.offered, "Always `completed` + `lost` + `pending`.");
  fields.add("completed", count.completed,
             "The whole tuple tree was processed, and its writes acknowledged.");
  fields.add("lost", count.lost, "Overflowed a source's buffer, or failed and were not replayed.");
  fields.add("pending", count.pending, "Neither completed nor lost at the end.");
  fields.add("overflowed", count.overflowed,
             "The part of `lost` that found a buffer full, or outlived Kafka's retention.");
  fields.add("replayed", count.replayed,
             "Further attempts at messages that failed, and those read again from Kafka.");
  fields.add_if(count.shed > 0, "shed", count.shed,
                "The part of `lost` that a controller dropped.");
}

static void declare_traffic(Fields& fields, Traffic& traffic) {
  fields.add("messages", traffic.messages, "Source messages, over the whole run.");
  fields.add("offered_per_s", traffic.offered,
             "Offered after the warm-up. Under `rate: max` a message is offered when it is taken.");
  fields.add("throughput_per_s", traffic.throughput, "Completed after the warm-up.");
  fields.add("loss_fraction", traffic.loss_fraction, "`lost` divided by `offered`.",
             Unit::fraction);
  fields.add("latency_s", traffic.latency,
             "Of the messages completed after the warm-up, from when each was due at its source.");
}

static void declare(Fields& fields, SourceResults& source) {
  declare_traffic(fields, source);
  fields.add("closed_loop", source.closed_loop, "True under `rate: max`.");
}

void declare(Fields& fields, TimeSpent& spent) {
  static constexpr std::array<const char*, phase_count> help{
      "Waiting at the source.",        "Waiting for a batch or a window to fill.",
      "Waiting in Storm's queues.",    "Being compressed and decompressed.",
      "Travelling between workers.",   "In spouts, bolts and clients.",
      "Waiting for Cassandra's reply."};
  for (std::size_t phase = 0; phase < phase_count; ++phase) {
    fields.add(phase_names[phase], spent.by_phase[phase], help[phase]);
  }
}

void declare(Fields& fields, ResourceUse& use) {
  fields.add("resource", use.name, "Its name, as in `storm-1/cpu` or `parse[3]`.");
  fields.add("kind", use.kind, "What it is. A `window` is a limit on messages in flight.");
  fields.add_if(!use.host.empty(), "host", use.host, "Its host, unless it can move between hosts.");
  fields.add_if(!use.owner.empty(), "owner", use.owner,
                "The group of hosts, stream, component or system that has it.");
  fields.add_if(!use.part.empty(), "part", use.part,
                "Which of its owner's resources, as in `cpu`.");
  fields.add_if(!use.key.empty(), "key", use.key, "The scenario key that gives more of it.");
  fields.add("utilization", use.utilization, "The share of it that was in use.", Unit::fraction);
  fields.add_if(use.overhead > 0, "overhead", use.overhead,
                "A further share of a host's cores, spent polling for work and waking threads. It "
                "falls as load rises, so it is not lost capacity.",
                Unit::fraction);
}

static void declare(Fields& fields, SourceSloResults& slo) {
  fields.add_if_any("p99_s", slo.p99, "Its limit on p99.");
  fields.add_if_any("loss_fraction", slo.loss_fraction, "Its limit on loss.", Unit::fraction);
  fields.add("missed", slo.missed, "Its limits that did not hold.");
}

static void declare(Fields& fields, SloResults& slo) {
  fields.add_if_any("p99_s", slo.p99,
                    "The limit on each source's p99. Messages still pending past it count as late, "
                    "and so do lost ones if there is no limit on loss.");
  fields.add_if_any("loss_fraction", slo.loss_fraction, "The limit on each source's loss.",
                    Unit::fraction);
  fields.add_if_any("lag_s", slo.lag, "The limit on lag.");
  fields.add_if_any("longest_lag_s", slo.longest_lag,
                    "With that limit, the longest wait at a source after the warm-up.");
  fields.add_if_any("disk_fraction", slo.disk_fraction,
                    "The limit on the share of any disk in use during the run.", Unit::fraction);
  fields.add("met", slo.met, "Whether every limit held.");
  fields.add("missed", slo.missed, "The limits that did not hold, by their keys in `slo`.");
  fields.add_if_any("time_missed_s", slo.time_missed,
                    "For how long after the warm-up a limit was exceeded.");
  fields.add_if(!slo.sources.empty(), "sources", slo.sources, "How each spout and stream fared.");
}

namespace event {
static void declare(Fields& fields, Disk& disk) {
  fields.add_if_any("read_bytes_per_s", disk.read, "The speed of reads, if that changed.");
  fields.add_if_any("write_bytes_per_s", disk.write, "The speed of writes, if that changed.");
  fields.add_if_any("iops", disk.iops, "The limit on requests a second, if that changed.");
}
}  // namespace event

static void declare(Fields& fields, CrossTraffic& traffic) {
  fields.add("between_racks_bytes_per_s", traffic.between_racks,
             "Between racks of one datacenter, both ways together.");
  fields.add("between_datacenters_bytes_per_s", traffic.between_datacenters,
             "Between datacenters, both ways together.");
}

static void declare(Fields& fields, EventResults& event) {
  fields.add("at_s", event.at, "When it began.");
  fields.add("for_s", event.duration,
             "How long it lasted. Null if it never ends, or is an operation that had not ended.");
  fields.add("hosts", event.hosts, "The hosts that it struck.");
  fields.add_if(event.down, "down", event.down, "True if they went down.");
  fields.add_if(event.silent, "silent", event.silent, "True if they vanished without a reset.");
  fields.add_if(event.isolate, "isolate", event.isolate, "True if they were cut off.");
  fields.add_if_any("worker", event.worker, "The worker that was killed, if only one was.");
  fields.add_if(event.restart, "restart", event.restart, "True for a rolling restart.");
  fields.add_if(event.add > 0, "add", event.add, "The nodes that joined.");
  fields.add_if(event.remove, "remove", event.remove, "True if their nodes left the ring.");
  fields.add_if(event.repair, "repair", event.repair, "True if their ranges were repaired.");
  fields.add_if(event.replace, "replace", event.replace, "True if new hosts took their tokens.");
  fields.add_if_any("nic_bytes_per_s", event.nic, "Their NICs' bandwidth, if that changed.");
  fields.add_if_any("speed", event.speed, "Their cores' speed, if that changed.");
  fields.add_if_any("disk", event.disk, "Their disks' limits, if those changed.");
  fields.add("time_to_recover_s", event.time_to_recover,
             "Until backlog and loss were back to normal. Null if that had not happened by the "
             "next event or the end of the run.");
  fields.add_defaulted(
      "time_to_repair_s", event.time_to_repair,
      "Until hints were replayed and data was streamed, from the end of a fault or the "
      "start of an operation. Null if that had not happened.");
}

static void declare(Fields& fields, PhaseResults& phase) {
  fields.add("from_s", phase.from, "When it began.");
  fields.add("to_s", phase.to, "When it ended.");
  fields.add(
      "events", phase.events,
      "The events in force, by their place in `events`; at most 100. Empty before and after them.");
  fields.add("offered_per_s", phase.offered, "Messages offered.");
  fields.add("throughput_per_s", phase.throughput, "Messages completed.");
  fields.add("loss_fraction", phase.loss_fraction,
             "The share lost, of the messages that completed or were lost.", Unit::fraction);
  fields.add("latency_s", phase.latency, "Of the messages completed.");
}

static void declare(Fields& fields, SamplingError& error) {
  fields.add("throughput", error.throughput, "Of throughput.");
  fields.add("mean_latency", error.mean_latency, "Of the mean latency.");
  fields.add("p99", error.p99, "Of p99.");
}

static void declare(Fields& fields, FidelityResults& fidelity) {
  fields.add("mode", fidelity.mode, "`exact` or `auto`.");
  fields.add("exact_fraction", fidelity.exact_fraction,
             "The share of the run that was simulated message by message.", Unit::fraction);
  fields.add("relative_error", fidelity.relative_error,
             "The half-width of the 95% interval that skipping adds.", Unit::fraction);
  fields.add_defaulted("events", fidelity.events,
                       "How many were simulated: a measure of the run's cost on any machine.");
  fields.add_defaulted("unsampled", fidelity.unsampled,
                       "Empty. Release 0.2 listed here the rare paths that it skipped without.");
}

void declare(Fields& fields, CostOrigin& cost) {
  fields.add("key", cost.key, "The scenario key.");
  fields.add("value", cost.value, "Its value, with its unit.");
  fields.add("origin", cost.origin, "`measured`, `fitted`, `documented` or `assumed`.");
  fields.add("source", cost.source, "On what, to what, or where.");
}

void declare(Fields& fields, ModelError& error) {
  fields.add(
      "capacity_low", error.capacity_low,
      "In about nine cases of ten, the real capacity lies between this multiple of the simulated "
      "one and `capacity_high`.");
  fields.add("capacity_high", error.capacity_high, "The upper multiple.");
  fields.add("basis", error.basis, "The measurements that show it.");
}

static void declare(Fields& fields, Provenance& provenance) {
  fields.add("version", provenance.version, "Spillway's version.");
  fields.add("simgrid", provenance.simgrid, "SimGrid's version.");
  fields.add("seed", provenance.seed, "The run's seed.");
  fields.add("wall_s", provenance.wall, "The real time that the run took.");
}

void declare(Fields& fields, Summary& summary) {
  fields.format(result_format);
  fields.add("name", summary.name, "The scenario's name.");
  fields.add("duration_s", summary.duration, "The time simulated.");
  fields.add("warmup_s", summary.warmup, "The time at the start that rates and means leave out.");
  fields.add("partial", summary.partial, "True if the run was interrupted at `duration_s`.");
  fields.add_defaulted("verdict", summary.verdict, "Whether the load is held.");
  fields.add_defaulted("findings", summary.findings, "What an operator should know, worst first.");
  declare_traffic(fields, summary);
  fields.add("time_spent_s", summary.time_spent,
             "The mean latency in parts, along each message's slowest branch.");
  fields.add("stable", summary.stable,
             "False if, at the end, a backlog is still growing, a full buffer is still shedding, "
             "over 1% is still being lost, or nothing completes.");
  fields.add("bottleneck", summary.bottleneck, "The resource that limits the flow.");
  fields.add_if_any("peak", summary.peak, "The bottleneck of the busiest stretch of the run.");
  fields.add_if_any("model_error", summary.model_error, "How far off capacity may be.");
  fields.add_if_any("slo", summary.slo, "The scenario's limits, if it has any.");
  fields.add("events", summary.events, "Each event that began during the run.");
  fields.add_defaulted(
      "phases", summary.phases,
      "The run after its warm-up, cut wherever an event starts or ends. Empty without "
      "events.");
  fields.add("sources", summary.sources, "Each spout and stream.");
  for (const SubsystemKind* kind : subsystem_kinds()) kind->declare_results(fields, summary);
  fields.add("resources", summary.resources,
             "Every CPU, link, disk, thread and window, after the warm-up.");
  fields.add_defaulted("traffic", summary.traffic, "What hosts sent far, after the warm-up.");
  fields.add("fidelity", summary.fidelity, "How much of the run was skipped.");
  fields.add("costs", summary.costs, "Each cost that the run used.");
  fields.add("provenance", summary.provenance,
             "Outside this, the same scenario, profiles and seed give the same summary.");
}

}  // namespace spillway
