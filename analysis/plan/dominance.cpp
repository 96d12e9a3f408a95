#include "spillway/analysis/plan/dominance.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/plan/prices.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// Compaction may double a disk's use in one store and not in another.
constexpr double most_luck_with_space = 2;

/// The groups whose hosts cannot take work from the run's bottleneck.
std::set<std::string> groups_of_no_help(const Scenario& scenario, const Summary& run) {
  const Outline outline = outline_of(scenario);
  const ResourceKind kind = run.bottleneck.kind;
  // A replay is work that one side's slowness makes for the other.
  if (outline.store_hosts.empty() || outline.store_grows || run.messages.replayed > 0 ||
      kind == ResourceKind::thread || kind == ResourceKind::window) {
    return {};
  }
  std::set<std::string> store_groups;
  std::set<std::string> store_hosts;
  for (const HostSpec* host : outline.store_hosts) {
    store_groups.insert(host->group);
    store_hosts.insert(host->name);
  }
  std::set<std::string> writer_groups;
  for (const HostSpec* host : scenario.hosts_that_send()) {
    if (store_groups.contains(host->group)) return {};
    writer_groups.insert(host->group);
  }
  const auto in_store = [&](const ResourceUse& use) { return store_hosts.contains(use.host); };
  const bool other_side_is_easy = std::ranges::all_of(run.resources, [&](const ResourceUse& use) {
    return in_store(use) == in_store(run.bottleneck) || use.kind == ResourceKind::window ||
           use.utilization < full_utilization;
  });
  if (!other_side_is_easy) return {};
  return in_store(run.bottleneck) ? writer_groups : store_groups;
}

Bytes room_of(const std::vector<HostSpec>& hosts) {
  Bytes room;
  for (const HostSpec& host : hosts) room += host.disk.size;
  return room;
}

}  // namespace

void Dominance::learn(std::size_t point, double load, const Summary& run) {
  learn_overload(point, load, run);
  const std::optional<double> limit = question_.slo().disk;
  const Outline outline = outline_of(question_.as_written());
  const Forecast disks = forecast_of(run, question_.terms().horizon);
  if (!limit || outline.store_grows || disks.disk_share <= *limit) return;
  // Compaction that lacks time or room keeps expired rows, which a larger store may well purge.
  const bool purges =
      disks.keeps_up && disks.disk_full_in.value_or(Seconds::infinite()) > disks.horizon;
  crowded_.push_back({point, load, disks, purges || !outline.data_expires, store_of(point, load)});
}

std::vector<HostSpec> Dominance::store_of(std::size_t point, double load) const {
  const Scenario scenario = question_.scenario(point, load).scenario;
  std::vector<HostSpec> hosts;
  for (const HostSpec* host : outline_of(scenario).store_hosts) hosts.push_back(*host);
  return hosts;
}

std::optional<Outcome> Dominance::settle_by_disks(std::size_t point, double load) const {
  if (crowded_.empty()) return std::nullopt;
  const Grid& grid = question_.grid();
  const std::vector<HostSpec> hosts = store_of(point, load);
  for (const CrowdedDisks& known : crowded_) {
    bool follows = load >= known.load;
    for (std::size_t axis = 0; follows && axis < grid.axes().size(); ++axis) {
      follows = grid.axes()[axis].key().starts_with("platform.groups.") ||
                grid.position(point, axis) == grid.position(known.point, axis);
    }
    const double limit = *question_.slo().disk;
    const Outcome outcome =
        outcome_by_disks(known.disks, limit, room_of(known.hosts) / room_of(hosts));
    const bool same = std::ranges::equal(hosts, known.hosts, {}, machine_of, machine_of);
    const bool far_too_small =
        outcome.disk_share > limit * most_luck_with_space && known.scales_with_room;
    if (follows && (same || far_too_small)) return outcome;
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

std::optional<Outcome> Dominance::settle(std::size_t point, double load) const {
  const Grid& grid = question_.grid();
  for (const Overload& known : overloads_) {
    bool follows = load >= known.load;
    for (std::size_t axis = 0; follows && axis < grid.axes().size(); ++axis) {
      follows =
          known.may_differ[axis] || grid.position(point, axis) == grid.position(known.point, axis);
    }
    if (!follows) continue;
    return Outcome{Outcome::Kind::misses,
                   point == known.point
                       ? fmt::format("{} was already full at {:.3g}x", known.full.name, known.load)
                       : fmt::format("does nothing for {}, which was full with {}", known.full.name,
                                     settings_text(grid.setting_values(known.point)))};
  }
  return settle_by_disks(point, load);
}

}  // namespace spillway::plan
