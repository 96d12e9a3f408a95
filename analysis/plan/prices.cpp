#include "spillway/analysis/plan/prices.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/sim/scenario/catalogue.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway::plan {

/// All that a host is paid for, as text that is equal for like hosts.
static std::string machine_of(const HostSpec& host) {
  const DiskSpec& disk = host.disk;
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {}", host.cores, host.speed,
                     host.memory.value(), host.nic.value(), disk.size.value(), disk.read.value(),
                     disk.write.value(), disk.latency.value(), host.price_per_hour,
                     host.threads_per_core, disk.iops, disk.largest_request.value(),
                     disk.write_latency.value_or(disk.latency).value(), disk.price_per_hour);
}

/// For a group in which unlike hosts have one price. Whole sections may be so on purpose.
static void refuse_hardware_for_nothing(const Grid& grid, const std::string& group) {
  for (const Axis& axis : grid.axes()) {
    for (const char* part :
         {".cores", ".threads_per_core", ".speed", ".memory", ".nic", ".disk."}) {
      if (!axis.key().starts_with(group + part)) continue;
      throw BadInput(axis.where(),
                     fmt::format("changes the hosts and not their price, so more would be free; "
                                 "choose `{0}.type`, or sections with a price, as in `{0}: "
                                 "[{{cores: 8, price: 0.40/h}}, {{cores: 16, price: 0.75/h}}]`",
                                 group));
    }
  }
}

double without_rounding_error(double cost_per_hour) {
  return std::round(cost_per_hour * 1e6) / 1e6;
}

double traffic_per_hour(const Platform& platform, const Summary& run) {
  const auto gigabytes = [](Bandwidth flow) { return flow * seconds(3600) / Bytes(1e9); };
  return gigabytes(run.traffic.between_racks) * platform.between_racks.price_per_gb +
         gigabytes(run.traffic.between_datacenters) *
             platform.between_datacenters.value_or(WideAreaLink()).price_per_gb;
}

bool charges_for_traffic(const Platform& platform) {
  return platform.between_racks.price_per_gb > 0 ||
         platform.between_datacenters.value_or(WideAreaLink()).price_per_gb > 0;
}

Bill bill_of(const Platform& platform, double traffic_per_hour) {
  const auto monthly = [](double per_hour) {
    return std::round(per_hour * hours_a_month * 100) / 100;
  };
  double hosts = 0;
  double disks = 0;
  for (const HostSpec& host : platform.hosts) {
    hosts += host.price_per_hour;
    disks += host.disk.price_per_hour;
  }
  return {monthly(hosts), monthly(disks), monthly(traffic_per_hour)};
}

std::vector<HostGroup> hardware_of(const Platform& platform) {
  std::vector<HostGroup> groups;
  for (const HostSpec& host : platform.hosts) {
    auto group = std::ranges::find(groups, host.group, &HostGroup::name);
    if (group == groups.end())
      group =
          groups.insert(group, {host.group, 0, host.type, host.cores, host.memory, host.disk.size});
    ++group->count;
    group->cost_per_hour += host.price_per_hour + host.disk.price_per_hour;
  }
  return groups;
}

void add_price_basis(PlanResult& plan, const LoadedScenario& loaded) {
  const Platform& platform = loaded.scenario.platform;
  const Node* own = find_key(loaded.resolved, "platform.catalogue");
  const auto add = [&](const std::string& sentence) {
    if (std::ranges::count(plan.price_basis, sentence) == 0) plan.price_basis.push_back(sentence);
  };
  for (const HostGroup& group : hardware_of(platform)) {
    const HostSpec& host = *std::ranges::find(platform.hosts, group.name, &HostSpec::group);
    if (plan.currency.empty()) plan.currency = host.currency;
    const std::string basis = group.type.empty() ? ""
                                                 : basis_of_price(group.type, host.price_per_hour,
                                                                  own == nullptr ? "" : own->text);
    if (host.price_per_hour == 0) {
      add("The " + group.name + " hosts have no price.");
    } else {
      add(basis.empty() ? "The price of the " + group.name + " hosts follows your own." : basis);
    }
  }
  add(charges_for_traffic(platform) ? "Traffic is at the mean load." : "Traffic has no price.");
}

void Prices::note(const Platform& platform) {
  for (const HostGroup& hosts : hardware_of(platform)) {
    const HostSpec& host = *std::ranges::find(platform.hosts, hosts.name, &HostSpec::group);
    Group& group = groups_[hosts.name];
    group.counts.insert(hosts.count);
    group.machines.insert(machine_of(host));
    group.offers.emplace(host.type, host.price_per_hour + host.disk.price_per_hour);
    group.unpriced = group.unpriced || host.price_per_hour == 0;
    if (!host.currency.empty()) group_by_currency_.try_emplace(host.currency, hosts.name);
  }
}

bool Prices::complete() const {
  return std::ranges::none_of(
      groups_, [](const auto& group) { return group.second.unpriced && group.second.varies(); });
}

bool Prices::only_a_count_decides() const {
  const auto varying =
      std::ranges::count_if(groups_, [](const auto& group) { return group.second.varies(); });
  return varying == 1 && std::ranges::all_of(groups_, [](const auto& group) {
           return group.second.machines.size() == 1;
         });
}

void Prices::check(const Grid& grid, const std::string& file) const {
  if (group_by_currency_.size() > 1) {
    const auto& [currency, group] = *group_by_currency_.begin();
    const auto& [other_currency, other_group] = *group_by_currency_.rbegin();
    throw BadInput({.file = file, .key = "platform.groups"},
                   fmt::format("a plan cannot add a price in {} ({}) to one in {} ({}); give each "
                               "group a `price` in one currency, with the same sign",
                               currency, group, other_currency, other_group));
  }
  if (only_a_count_decides()) return;
  for (const auto& [name, group] : groups_) {
    const std::string key = "platform.groups." + name;
    if (!group.unpriced && group.machines.size() > group.offers.size())
      refuse_hardware_for_nothing(grid, key);
    if (!group.unpriced || !group.varies()) continue;
    const auto axis = std::ranges::find_if(
        grid.axes(), [&](const Axis& one) { return (one.key() + ".").starts_with(key + "."); });
    throw BadInput((axis == grid.axes().end() ? grid.axes().front() : *axis).where(),
                   fmt::format("chooses among hosts that have no price, so the cheapest cannot be "
                               "told; give `{}` a `price` or a `type`",
                               key));
  }
}

}  // namespace spillway::plan
