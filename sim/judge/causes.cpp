#include "spillway/sim/judge/causes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/hot_partition.hpp"
#include "spillway/sim/judge/remedies.hpp"

namespace spillway::judge {
namespace {

/// The latest event in force during the stretch that did, or did not, take a process out of reach.
const Event* event_in(const Evidence& evidence, Stretch stretch, bool down) {
  const Event* latest = nullptr;
  for (const Event& event : evidence.events) {
    // What a crash destroyed is missed until it times out.
    const auto& storm = evidence.scenario.storm;
    const Seconds echo = down && storm ? 2 * storm->message_timeout : Seconds();
    const bool overlaps = event.at < stretch.to && event.at + event.duration + echo > stretch.from;
    if (event.is<event::Down, event::Worker, event::Isolate>() == down && overlaps &&
        (latest == nullptr || event.at > latest->at)) {
      latest = &event;
    }
  }
  return latest;
}

/// As in "ring-0 goes down".
std::string what_happens(const Event& event) {
  const std::string subject = event.subject();
  const bool several = event.hosts.size() > 1 && !event.is<event::Worker>();
  const std::string subject_is = subject + (several ? " are" : " is");
  if (event.is<event::Isolate>()) return subject_is + " cut off";
  if (event.is<event::Worker>()) return subject_is + " killed";
  if (event.is<event::Down>()) return subject + (several ? " go down" : " goes down");
  if (event.is<event::Restart>()) return subject_is + " restarted";
  if (event.is<event::Remove>())
    return subject + (several ? " leave the ring" : " leaves the ring");
  if (const auto* add = event.as<event::Add>())
    return "the ring grows by " + counted(add->count, "node");
  if (const auto* nic = event.as<event::Nic>())
    return subject_is + " at " + readable(nic->bandwidth);
  return subject_is + " at speed " + amount(event.as<event::Speed>()->speed);
}

/// As in " after ring-0 goes down", or nothing.
std::string circumstance(const Evidence& evidence, Stretch stretch) {
  if (const Event* event = event_in(evidence, stretch, true))
    return " after " + what_happens(*event);
  const Event* event = event_in(evidence, stretch, false);
  return event == nullptr ? "" : " while " + what_happens(*event);
}

std::optional<Cause> full_resource(const Evidence& evidence, Stretch stretch,
                                   std::span<const ResourceUse> uses, bool windows_too) {
  const ResourceUse& use = find_bottleneck(uses);
  const bool window = use.kind == ResourceKind::window;
  if (use.utilization < nearly_full || (window && !windows_too)) return std::nullopt;
  const std::string clause = fmt::format("{} is {} {}", use.name, whole_percent(use.utilization),
                                         window ? "full" : "busy");
  if (const auto hot = window ? std::nullopt : hot_partition_behind(evidence, use, stretch))
    return Cause{fmt::format("{}, where {}", clause, hot->clause), hot->remedy};
  return Cause{clause, remedy_for(evidence, use)};
}

/// A busy client is no cause of what the ring answers, but a full link may be.
std::vector<ResourceUse> uses_by_ring(const Evidence& evidence, Stretch stretch) {
  std::vector<ResourceUse> uses = evidence.uses_in(stretch);
  std::erase_if(uses, [&](const ResourceUse& use) {
    const auto is_its_host = [&](const auto& node) {
      return use.name.starts_with(node.host + "/");
    };
    return use.kind != ResourceKind::network &&
           std::ranges::none_of(evidence.ring->nodes, is_its_host);
  });
  return uses;
}

/// The error that Cassandra's clients heard most, if they heard at least `fewest` errors.
std::optional<Cause> error_heard(const Evidence& evidence, Stretch stretch, double fewest) {
  const cassandra::Condition& before = evidence.moments[evidence.moment_at(stretch.from)].ring;
  const cassandra::Condition& after = evidence.moments[evidence.moment_at(stretch.to)].ring;
  const double timed_out = after.timed_out - before.timed_out;
  const double unavailable = after.unavailable - before.unavailable;
  const double overloaded = after.overloaded - before.overloaded;
  const double failed = after.failed - before.failed;
  if (timed_out + unavailable + overloaded + failed < std::max(fewest, 0.5)) return std::nullopt;

  const double most = std::max({timed_out, unavailable, overloaded, failed});
  const std::string when = circumstance(evidence, stretch);
  constexpr const char* more_replicas =
      "Raise `cassandra.replication_factor`, or spread the replicas over more racks. A lower "
      "`cassandra.consistency` also helps, if stale reads are acceptable.";
  if (most == unavailable) return Cause{"Cassandra answers Unavailable" + when, more_replicas};
  // Requests that need a dead replica time out only until the ring has marked it dead.
  if (most == timed_out && unavailable > 0.1 * timed_out)
    return Cause{"Cassandra times out and then answers Unavailable" + when, more_replicas};
  if (most == failed && after.too_large - before.too_large > failed / 2) {
    return Cause{"rows are larger than Cassandra accepts",
                 "Raise `cassandra.max_mutation_size`, or write smaller rows."};
  }
  if (most == failed && after.not_retried - before.not_retried > failed / 2) {
    return Cause{"the driver does not retry requests whose connection breaks" + when,
                 "Set `cassandra.driver.idempotent: true`, if a request may safely be repeated."};
  }
  if (most == failed) {
    return Cause{"clients reach no Cassandra node" + when,
                 "Spread `cassandra.hosts` over hosts that do not fail together."};
  }
  const std::string told =
      most == overloaded ? "Cassandra answers Overloaded" : "requests to Cassandra time out";
  const std::vector<ResourceUse> uses = uses_by_ring(evidence, stretch);
  if (const auto full = full_resource(evidence, stretch, uses, false)) {
    return Cause{fmt::format("{}{}, as {}", told, when, full->clause), full->remedy};
  }
  // No Unavailable followed, so enough replicas were left, and a lower consistency would not help.
  const Stretch lately{stretch.from - echo_of_an_event(evidence.scenario), stretch.to};
  if (event_in(evidence, lately, true) != nullptr) {
    return Cause{told + circumstance(evidence, lately),
                 "Requests go to a lost node until the driver and the ring notice. Retry them in "
                 "the client, or lower `cassandra.failure_detection`."};
  }
  const bool idle = find_bottleneck(uses, true).utilization < half_busy;
  return Cause{told + when,
               idle
                   ? "Raise `cassandra.write_request_timeout` or `cassandra.read_request_timeout`."
                   : "Add nodes to `cassandra.hosts`, or raise `cassandra.write_request_timeout`."};
}

std::optional<Cause> out_of_memory(const Evidence& evidence, Stretch stretch) {
  if (!evidence.storm) return std::nullopt;
  const Seconds echo = 2 * evidence.scenario.storm->message_timeout;
  for (const storm::Incident& incident : evidence.storm->incidents) {
    if (incident.what != "out_of_memory") continue;
    if (incident.time > stretch.to || incident.time + echo < stretch.from) continue;
    return Cause{fmt::format("a worker on {} runs out of memory", incident.host),
                 "Bound its queues with `storm.max_spout_pending` and ackers, or with "
                 "`storm.version: 2`."};
  }
  return std::nullopt;
}

std::optional<Cause> stalled_worker(const Evidence& evidence, Stretch stretch) {
  if (!evidence.storm) return std::nullopt;
  const StormSpec& spec = *evidence.scenario.storm;
  const std::vector<storm::Incident>& incidents = evidence.storm->incidents;
  for (auto stall = incidents.begin(); stall != incidents.end(); ++stall) {
    if (stall->what != "stalled" || stall->time > stretch.to) continue;
    const auto end =
        std::ranges::find(stall + 1, incidents.end(), stall->worker, &storm::Incident::worker);
    if (end != incidents.end() && end->time + 2 * spec.message_timeout < stretch.from) continue;
    return Cause{
        fmt::format("a worker on {} stalls at {}: its connection to a silent host is full, and it "
                    "sends to no other worker until TCP gives up",
                    stall->host, spoken(stall->time)),
        fmt::format("Lower `storm.max_spout_pending` until the connection cannot fill, or lower "
                    "`storm.tcp_timeout` from {} with `net.ipv4.tcp_retries2`.",
                    spoken(spec.tcp_timeout))};
  }
  return std::nullopt;
}

/// A rebalance stops the spouts for a message timeout, and then starts every worker anew.
std::optional<Cause> rebalance(const Evidence& evidence, Stretch stretch) {
  if (!evidence.storm) return std::nullopt;
  const StormSpec& spec = *evidence.scenario.storm;
  const auto overlaps = [&](Seconds restart) {
    return restart - spec.message_timeout < stretch.to &&
           restart + spec.costs.worker_start > stretch.from;
  };
  const auto is_one = [&](const storm::Incident& incident) {
    return incident.what == "rebalanced" && overlaps(incident.time);
  };
  if (std::ranges::none_of(evidence.storm->incidents, is_one) &&
      !(evidence.ends_rebalancing && overlaps(evidence.end()))) {
    return std::nullopt;
  }
  return Cause{"a controller rebalances the topology",
               fmt::format("Each rebalance stops the spouts for {}. Rescale less often, or lower "
                           "`storm.message_timeout`.",
                           spoken(spec.message_timeout + spec.costs.worker_start))};
}

/// The spout, if any, that reads from Kafka and accounts for most of the stretch's overflow.
const SpoutSpec* expiring_spout(const Evidence& evidence, Stretch stretch) {
  if (!evidence.scenario.storm) return nullptr;
  const auto worst = std::ranges::max_element(evidence.flows, {}, [&](const Flow& flow) {
    return evidence.counts_in(flow, stretch).overflowed;
  });
  for (const SpoutSpec& spout : evidence.scenario.storm->spouts) {
    if (spout.name == worst->name && spout.load.kafka) return &spout;
  }
  return nullptr;
}

std::optional<Cause> crash(const Evidence& evidence, Stretch stretch) {
  const Event* event = event_in(evidence, stretch, true);
  if (event == nullptr) return std::nullopt;
  const auto is_struck = [&](const storm::Incident& incident) {
    return (incident.what == "host_down" || incident.what == "killed") &&
           incident.time >= event->at && incident.time <= stretch.to;
  };
  const bool storm = evidence.storm && std::ranges::any_of(evidence.storm->incidents, is_struck);
  return Cause{what_happens(*event),
               storm
                   ? "Storm recovers sooner with a lower `storm.message_timeout` and "
                     "`storm.failure_detection`."
                   : "Spread the work over more `hosts`, or lower `cassandra.failure_detection`."};
}

}  // namespace

std::string Cause::of(const std::string& effect) const {
  return fmt::format("{}, because {}. {}", effect, clause, remedy);
}

Cause full_disk(const Evidence& evidence, const std::string& host) {
  return {fmt::format("the disk of {} is full", host), more_disk(evidence.scenario, host)};
}

Cause cause_of_delay(const Evidence& evidence, Stretch stretch) {
  if (const std::string host = full_disk_in(evidence, stretch); !host.empty()) {
    return full_disk(evidence, host);
  }
  const Counts counts = evidence.counts_in(evidence.total(), stretch);
  if (const auto cause = out_of_memory(evidence, stretch)) return *cause;
  if (const auto cause = stalled_worker(evidence, stretch)) return *cause;
  if (const auto cause = error_heard(evidence, stretch, 0.01 * counts.offered)) return *cause;

  const std::optional<Cause> crashed = crash(evidence, stretch);
  const std::optional<Cause> rebalanced = rebalance(evidence, stretch);
  const std::vector<ResourceUse> uses = evidence.uses_in(stretch);
  if (auto full = full_resource(evidence, stretch, uses, !crashed && !rebalanced)) {
    if (!crashed && counts.replayed > 0.1 * counts.offered) {
      return {"tuples time out and are replayed, so that " + full->clause,
              "Lower `storm.max_spout_pending`, or raise `storm.message_timeout`."};
    }
    full->clause += rebalanced ? " after " + rebalanced->clause : circumstance(evidence, stretch);
    return *full;
  }
  if (crashed) return *crashed;
  if (rebalanced) return *rebalanced;
  // A pool that is far from full on average only shows that something behind it stalled.
  const ResourceUse& use = find_bottleneck(uses, true);
  const std::string stalls = "the flow stalls at times" + circumstance(evidence, stretch);
  if (use.utilization < half_busy) {
    return {fmt::format("{}, though nothing is more than {} busy", stalls,
                        whole_percent(std::max(use.utilization, 0.01))),
            "Run with `--trace 10` to see where messages wait."};
  }
  const std::optional<HotPartition> hot = hot_partition_behind(evidence, use, stretch);
  return {fmt::format("{}, though the busiest resource, {}, is only {} busy", stalls, use.name,
                      whole_percent(use.utilization)),
          hot ? hot->remedy : remedy_for(evidence, use)};
}

Cause cause_of_loss(const Evidence& evidence, Stretch stretch) {
  if (const std::string host = full_disk_in(evidence, stretch); !host.empty()) {
    return full_disk(evidence, host);
  }
  const Counts counts = evidence.counts_in(evidence.total(), stretch);
  if (counts.shed > counts.lost / 2) {
    return {"a controller sheds them at the source",
            "Add capacity at the bottleneck, or raise the shedder's `target`."};
  }
  if (counts.overflowed > counts.lost / 2) {
    const Cause delay = cause_of_delay(evidence, stretch);
    if (const SpoutSpec* spout = expiring_spout(evidence, stretch)) {
      return {fmt::format("the lag of {} passes Kafka's retention of {} when {}", spout->name,
                          readable(spout->load.kafka->retention), delay.clause),
              fmt::format("{} A longer `storm.spouts.{}.kafka.retention` buys time.", delay.remedy,
                          spout->name)};
    }
    return {"a source's `buffer` overflows when " + delay.clause, delay.remedy};
  }
  const double failed = counts.lost - counts.overflowed;
  if (const auto cause = error_heard(evidence, stretch, failed / 2)) return *cause;
  if (const auto cause = out_of_memory(evidence, stretch)) return *cause;
  if (const auto cause = stalled_worker(evidence, stretch)) return *cause;
  if (auto cause = crash(evidence, stretch)) {
    if (evidence.storm)
      cause->remedy = "Storm replays only with `storm.ackers` and a spout's `replay`.";
    return *cause;
  }
  if (const auto cause = rebalance(evidence, stretch)) return *cause;
  return {"tuples fail or time out, and are not replayed",
          "Raise `storm.message_timeout`, or set the spout's `replay`."};
}

}  // namespace spillway::judge
