#include "spillway/analysis/plan/dominance.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/plan/lasting_load.hpp"
#include "spillway/analysis/plan/prices.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/models/core/full.hpp"

namespace spillway::plan {
namespace {

/// Compaction may double a disk's use in one ring and not in another.
constexpr double most_luck_with_space = 2;

/// The groups whose hosts cannot take work from the run's bottleneck.
std::set<std::string> groups_of_no_help(const Scenario& scenario, const Summary& run) {
  const ResourceKind kind = run.bottleneck.kind;
  // A replay is work that one side's slowness makes for the other.
  if (!scenario.cassandra || scenario.arion || run.messages.replayed > 0 ||
      kind == ResourceKind::thread || kind == ResourceKind::window) {
    return {};
  }
  std::set<std::string> ring_groups;
  std::set<std::string> ring_hosts;
  for (const HostSpec* host : scenario.platform.hosts_in(scenario.cassandra->hosts)) {
    ring_groups.insert(host->group);
    ring_hosts.insert(host->name);
  }
  std::set<std::string> writer_groups;
  for (const HostSpec* host : scenario.platform.hosts_in(hosts_that_write(scenario))) {
    if (ring_groups.contains(host->group)) return {};
    writer_groups.insert(host->group);
  }
  const auto in_ring = [&](const ResourceUse& use) { return ring_hosts.contains(use.host); };
  const bool other_side_is_easy = std::ranges::all_of(run.resources, [&](const ResourceUse& use) {
    return in_ring(use) == in_ring(run.bottleneck) || use.kind == ResourceKind::window ||
           use.utilization < full_utilization;
  });
  if (!other_side_is_easy) return {};
  return in_ring(run.bottleneck) ? writer_groups : ring_groups;
}

Bytes room_of(const std::vector<HostSpec>& hosts) {
  Bytes room;
  for (const HostSpec& host : hosts) room += host.disk.size;
  return room;
}

/// Compaction that lacks time or room keeps expired rows, which a larger ring may well purge.
bool scales_with_room(const cassandra::Results& ring, const Question& question) {
  const auto expires = [](const TableSpec& table) { return table.rules.ttl < Seconds::infinite(); };
  const Seconds full_in = ring.disk_full_in.value_or(Seconds::infinite());
  return std::ranges::none_of(question.as_written().cassandra->tables, expires) ||
         (!ring.compaction_behind_in && full_in > question.terms().horizon);
}

}  // namespace

void Dominance::learn(std::size_t point, double load, const Summary& run) {
  learn_overload(point, load, run);
  const std::optional<double> limit = question_.slo().disk;
  if (!limit || !run.cassandra || question_.as_written().arion) return;
  if (fate_by_disks(*run.cassandra, *limit, question_.terms().horizon).misses())
    crowded_.push_back({point, load, *run.cassandra, ring_of(point, load)});
}

std::vector<HostSpec> Dominance::ring_of(std::size_t point, double load) const {
  const Scenario scenario = question_.scenario(point, load).scenario;
  std::vector<HostSpec> hosts;
  for (const HostSpec* host : scenario.platform.hosts_in(scenario.cassandra->hosts))
    hosts.push_back(*host);
  return hosts;
}

std::optional<Fate> Dominance::settle_by_disks(std::size_t point, double load) const {
  if (crowded_.empty()) return std::nullopt;
  const Grid& grid = question_.grid();
  const std::vector<HostSpec> hosts = ring_of(point, load);
  for (const CrowdedDisks& known : crowded_) {
    bool follows = load >= known.load;
    for (std::size_t axis = 0; follows && axis < grid.axes().size(); ++axis) {
      follows = grid.axes()[axis].key().starts_with("platform.groups.") ||
                grid.position(point, axis) == grid.position(known.point, axis);
    }
    const double limit = *question_.slo().disk;
    const Fate fate = fate_by_disks(known.ring, limit, question_.terms().horizon,
                                    room_of(known.hosts) / room_of(hosts));
    const bool same = std::ranges::equal(hosts, known.hosts, {}, machine_of, machine_of);
    const bool far_too_small =
        fate.disk_share > limit * most_luck_with_space && scales_with_room(known.ring, question_);
    if (follows && (same || far_too_small)) return fate;
  }
  return std::nullopt;
}

void Dominance::learn_overload(std::size_t point, double load, const Summary& run) {
  if (run.verdict != RunVerdict::not_held && !run.partial) return;
  if (run.bottleneck.utilization < full_utilization) return;
  const auto groups = groups_of_no_help(question_.scenario(point, load).scenario, run);
  Overload overload{point, load, {}, run.bottleneck};
  for (const Axis& axis : question_.grid().axes()) {
    overload.may_differ.push_back(std::ranges::any_of(groups, [&](const std::string& group) {
      return (axis.key() + ".").starts_with("platform.groups." + group + ".");
    }));
  }
  overloads_.push_back(std::move(overload));
}

std::optional<Fate> Dominance::settle(std::size_t point, double load) const {
  const Grid& grid = question_.grid();
  for (const Overload& known : overloads_) {
    bool follows = load >= known.load;
    for (std::size_t axis = 0; follows && axis < grid.axes().size(); ++axis) {
      follows =
          known.may_differ[axis] || grid.position(point, axis) == grid.position(known.point, axis);
    }
    if (!follows) continue;
    return Fate{Fate::Kind::misses,
                point == known.point
                    ? fmt::format("{} was already full at {:.3g}x", known.full.name, known.load)
                    : fmt::format("does nothing for {}, which was full with {}", known.full.name,
                                  settings_text(grid.setting_values(known.point)))};
  }
  return settle_by_disks(point, load);
}

}  // namespace spillway::plan
