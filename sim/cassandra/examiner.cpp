#include "spillway/sim/cassandra/examiner.hpp"

#include <algorithm>

#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/causes.hpp"
#include "spillway/sim/jvm/findings.hpp"

namespace spillway::cassandra {

void Examiner::note() {
  conditions_.resize(evidence.moments.size());
  const Condition& now = conditions_.back() = condition_();
  judge::Moment& moment = evidence.moments.back();
  moment.repair_owed += now.hints_pending;
  moment.fullest_disk = std::max(moment.fullest_disk, now.fullest_disk);
  if (!now.full_disk.empty()) moment.full_disk = now.full_disk;
}

void Examiner::conclude() {
  evidence.fullest_disk = std::max(evidence.fullest_disk, disk_share_within(ring(), Seconds()));
  const auto writes = static_cast<double>(ring().writes.acknowledged);
  const double messages_a_write = evidence.total().counts.back().completed / std::max(writes, 1.0);
  for (std::size_t i = 0; i < conditions_.size(); ++i) {
    const Condition& then = conditions_[i];
    evidence.moments[i].half_done +=
        (then.unreplicated + then.dropped) * std::min(messages_a_write, 1.0);
  }
}

Seconds Examiner::start_of(double Condition::*count) const {
  const auto first =
      std::ranges::find_if(conditions_, [&](const Condition& it) { return it.*count > 0; });
  return first == conditions_.end() ? evidence.end()
                                    : evidence.moments[first - conditions_.begin()].time;
}

bool Examiner::is_node(const std::string& host) const {
  return std::ranges::count(ring().nodes, host, &NodeResults::host) > 0;
}

/// The error that clients heard most, if they heard at least `fewest` errors.
std::optional<Cause> Examiner::error_heard(judge::Stretch stretch, double fewest) const {
  const auto heard = [&](double Condition::*count) {
    return at(stretch.to).*count - at(stretch.from).*count;
  };
  const double timed_out = heard(&Condition::timed_out);
  const double unavailable = heard(&Condition::unavailable);
  const double overloaded = heard(&Condition::overloaded);
  const double failed = heard(&Condition::failed);
  if (timed_out + unavailable + overloaded + failed < std::max(fewest, 0.5)) return std::nullopt;

  const double most = std::max({timed_out, unavailable, overloaded, failed});
  const auto amid = [&](const Phrase& what) { return amid_events(evidence, stretch, what); };
  // Requests that need a dead replica time out only until the ring has marked it dead.
  if (most == unavailable || (most == timed_out && unavailable > judge::notable_share * timed_out))
    return Cause{amid({"unavailable", {{"after_timeouts", most != unavailable}}}),
                 {"more_replicas"}};
  if (most == failed) {
    if (heard(&Condition::aborted) > failed / 2) return aborted_reads();
    if (heard(&Condition::too_large) > failed / 2)
      return Cause{{"too_large"}, {"larger_mutations"}};
    if (heard(&Condition::not_retried) > failed / 2)
      return Cause{amid({"not_retried"}), {"idempotent"}};
    return Cause{amid({"no_node"}), {"spread_nodes"}};
  }

  // A busy client is no cause of what the ring answers, but a full link may be.
  std::vector<ResourceUse> uses = evidence.uses_in(stretch);
  std::erase_if(uses, [&](const ResourceUse& use) {
    return use.kind != ResourceKind::network && !is_node(use.host);
  });
  const Phrase told = most == overloaded ? Phrase{"overloaded"} : Phrase{"timed_out"};
  if (const auto full = full_resource(evidence, stretch, uses, false))
    return Cause{{"as", {{"what", amid(told)}, {"cause", full->what}}}, full->remedy};
  // No Unavailable followed, so enough replicas were left, and a lower consistency would not help.
  const judge::Stretch lately{stretch.from - evidence.echo_of_an_event(), stretch.to};
  if (crash_in(evidence, lately))
    return Cause{amid_events(evidence, lately, told), {"notice_sooner"}};
  const bool idle = judge::find_bottleneck(uses, true).utilization < judge::half_busy;
  return Cause{amid(told), idle ? Phrase{"longer_timeouts"} : Phrase{"nodes_or_timeout"}};
}

std::optional<judge::Diagnosis> Examiner::diagnose(judge::Harm harm, judge::Stretch stretch) const {
  using judge::Diagnosis;
  if (const std::string host = evidence.full_disk_in(stretch); !host.empty())
    return Diagnosis{{{"disk_is_full", {{"host", host}}}, more_disk(host)}};
  if (harm == judge::Harm::overflow) return std::nullopt;
  const judge::Counts counts = evidence.counts_in(evidence.total(), stretch);
  const double fewest = harm == judge::Harm::loss ? (counts.lost - counts.overflowed) / 2
                                                  : judge::negligible_share * counts.offered;
  if (const auto error = error_heard(stretch, fewest))
    return Diagnosis{*error, Diagnosis::Depth::error_reply};
  const std::optional<Event> crash = crash_in(evidence, stretch);
  if (!crash) return std::nullopt;
  return Diagnosis{{judge::what_happens(*crash), {"spread_or_detect"}}, Diagnosis::Depth::guess};
}

void Examiner::explain(const ResourceUse& use, judge::Stretch stretch, Cause& cause) const {
  if (use.owner == "cassandra" &&
      (use.kind == ResourceKind::thread || use.kind == ResourceKind::window)) {
    cause.remedy = use.part == "hottest-partition" ? Phrase{"more_keys"}
                                                   : Phrase{"more_nodes", {{"key", use.key}}};
  }
  if (is_node(use.host) && repairs_in(stretch))
    cause.remedy = {"repair_off_peak", {{"otherwise", cause.remedy}}};
  if (const auto hot = hot_partition_behind(use, stretch))
    cause = {{"where", {{"what", cause.what}, {"cause", hot->what}}}, hot->remedy};
}

/// Its profile also holds the costs of the streams' clients.
std::optional<judge::CostShare> Examiner::cost_share(const ResourceUse& use,
                                                     std::span<const ResourceUse> /*all*/) const {
  const Scenario& scenario = evidence.scenario;
  const auto runs_here = [&](const StreamSpec& stream) {
    return std::ranges::count(scenario.platform.hosts_in(stream.hosts), use.host, &HostSpec::name);
  };
  const bool of_cores = use.kind == ResourceKind::cpu &&
                        (is_node(use.host) || std::ranges::any_of(scenario.streams, runs_here));
  const bool of_thread = use.kind == ResourceKind::thread &&
                         (use.owner == "cassandra" || use.key.starts_with("streams."));
  if (!of_cores && !of_thread) return std::nullopt;
  return judge::CostShare{"cassandra"};
}

void Examiner::find(judge::Charges& charges) const {
  find_lagging_disk(charges);
  find_troubled_operations(charges);
  find_troubled_repairs(charges);
  // Pauses that the scenario itself sets are no news.
  std::vector<jvm::HeapOf> heaps;
  for (const NodeResults& node : ring().nodes) {
    if (node.gc && !spec_.pauses) heaps.push_back({{"node", {{"host", node.host}}}, *node.gc});
  }
  jvm::find_small_heap(heaps, {"more_heap"}, charges);
  evidence.has_filled_a_disk() ? find_full_disk(charges) : find_filling_disk(charges);
  find_missing_writes(charges);
  find_dropped_copies(charges);
  find_pending_hints(charges);
  find_hot_partition(charges);
  find_tombstones(charges);
  find_what_is_left_out(charges);
  if (!evidence.has_filled_a_disk()) find_compaction_backlog(charges);
}

}  // namespace spillway::cassandra
