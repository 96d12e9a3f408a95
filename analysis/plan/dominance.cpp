#include "spillway/analysis/plan/dominance.hpp"

#include <algorithm>
#include <cmath>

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

std::vector<HostSpec> store_of(const Scenario& scenario) {
  std::vector<HostSpec> hosts;
  for (const HostSpec* host : outline_of(scenario).store_hosts) hosts.push_back(*host);
  return hosts;
}

/// Whether the points differ only on the axes whose keys `may_differ`.
bool alike(const Grid& grid, std::size_t one, std::size_t other, const auto& may_differ) {
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    if (grid.position(one, axis) != grid.position(other, axis) &&
        !may_differ(grid.axes()[axis].key() + "."))
      return false;
  }
  return true;
}

}  // namespace

void Dominance::learn(std::size_t point, double load, const Summary& run) {
  const Scenario scenario = question_.scenario(point, load).scenario;
  if ((run.verdict == RunVerdict::not_held || run.partial) &&
      run.bottleneck.utilization >= full_utilization)
    overloads_.push_back({point, load, groups_of_no_help(scenario, run), run.bottleneck});

  const Outline outline = outline_of(scenario);
  const Forecast disks = forecast_of(run, question_.terms().horizon);
  if (outline.store_grows || disks.disk_share <= question_.slo().disk.value_or(HUGE_VAL)) return;
  // Compaction that lacks time or room keeps expired rows, which a larger store may well purge.
  const bool purges =
      disks.keeps_up && disks.disk_full_in.value_or(Seconds::infinite()) > disks.horizon;
  crowded_.push_back({point, load, disks, purges || !outline.data_expires, store_of(scenario)});
}

std::optional<Outcome> Dominance::settle(std::size_t point, double load) const {
  const Grid& grid = question_.grid();
  for (const Overload& known : overloads_) {
    const auto is_no_help = [&](const std::string& key) {
      return std::ranges::any_of(known.groups_of_no_help, [&](const std::string& group) {
        return key.starts_with("platform.groups." + group + ".");
      });
    };
    if (load < known.load || !alike(grid, point, known.point, is_no_help)) continue;
    return Outcome{Outcome::Kind::misses,
                   point == known.point
                       ? fmt::format("{} was already full at {:.3g}x", known.full.name, known.load)
                       : fmt::format("does nothing for {}, which was full with {}", known.full.name,
                                     settings_text(grid.setting_values(known.point)))};
  }
  if (crowded_.empty()) return std::nullopt;
  const std::vector<HostSpec> hosts = store_of(question_.scenario(point, load).scenario);
  const auto is_hardware = [](const std::string& key) {
    return key.starts_with("platform.groups.");
  };
  for (const CrowdedDisks& known : crowded_) {
    if (load < known.load || !alike(grid, point, known.point, is_hardware)) continue;
    const double limit = *question_.slo().disk;
    const Outcome outcome =
        outcome_by_disks(known.disks, limit, room_of(known.hosts) / room_of(hosts));
    const bool far_too_small =
        outcome.disk_share > limit * most_luck_with_space && known.scales_with_room;
    if (far_too_small || std::ranges::equal(hosts, known.hosts, {}, machine_of, machine_of))
      return outcome;
  }
  return std::nullopt;
}

}  // namespace spillway::plan
