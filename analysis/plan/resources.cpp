#include "spillway/analysis/plan/resources.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// In place of no limit on a disk's requests a second, since sizes are added up.
constexpr double any_requests = 1e7;

using Hosts = std::vector<const HostSpec*>;

Size size_over(const Hosts& hosts, double (*amount_of)(const HostSpec&)) {
  const auto count = static_cast<double>(hosts.size());
  double total = 0;
  for (const HostSpec* host : hosts) total += amount_of(*host);
  return {count, total / std::max(count, 1.0), count};
}

std::set<std::vector<std::string>> groups_that_share_work(const Platform& platform,
                                                          const Outline& outline) {
  std::map<std::string, std::set<std::string>> partners;
  for (const HostSpec& host : platform.hosts) partners[host.group] = {host.group};
  for (const Threads& threads : outline.threads) {
    std::set<std::string> together;
    for (const HostSpec* host : platform.hosts_in(threads.hosts))
      together.insert(partners[host->group].begin(), partners[host->group].end());
    for (const std::string& group : together) partners[group] = together;
  }
  std::set<std::vector<std::string>> all;
  for (const auto& [group, together] : partners) all.emplace(together.begin(), together.end());
  return all;
}

}  // namespace

std::string Resource::words() const {
  constexpr std::array parts{"cores",      "network", "disks",  "disk requests",
                             "disk space", "memory",  "threads"};
  std::string names = joined(owners, " and ");
  names.erase(0, names.find_first_not_of('_'));
  return std::string("the ") + parts.at(static_cast<std::size_t>(part)) + " of " + names;
}

bool Resource::includes(const ResourceId& meter) const {
  const bool of_its_kind = (part == Part::cores && meter.kind == ResourceKind::cpu) ||
                           (part == Part::network && meter.kind == ResourceKind::network) ||
                           (part == Part::disk && meter.kind == ResourceKind::disk) ||
                           (part == Part::threads && meter.kind == ResourceKind::thread);
  return of_its_kind && std::ranges::count(owners, meter.owner) > 0;
}

std::vector<Resource> resources_of(const Scenario& scenario,
                                   const std::vector<std::string>& lost_hosts) {
  using enum Resource::Part;
  const Outline outline = outline_of(scenario);
  const Hosts lost = scenario.platform.hosts_in(lost_hosts);
  const auto left_of = [&](const std::vector<std::string>& names) {
    Hosts hosts = scenario.platform.hosts_in(names);
    for (const HostSpec* host : lost) std::erase(hosts, host);
    return hosts;
  };
  std::vector<Resource> all;
  for (const std::vector<std::string>& groups :
       groups_that_share_work(scenario.platform, outline)) {
    const Hosts hosts = left_of(groups);
    const auto add = [&](Resource::Part part, const Hosts& over,
                         double (*amount_of)(const HostSpec&)) {
      all.push_back({part, groups, "", size_over(over, amount_of)});
    };
    add(cores, hosts, [](const HostSpec& it) { return it.cores * it.busy_speed(); });
    add(network, hosts, [](const HostSpec& it) { return it.nic.value(); });
    add(disk, hosts, [](const HostSpec& it) { return it.disk.write.value(); });
    add(requests, hosts,
        [](const HostSpec& it) { return std::min(it.disk.request_limit(), any_requests); });
    add(memory, hosts, [](const HostSpec& it) { return it.memory.value(); });
    // A lost host keeps its share of the data.
    const Hosts stores = scenario.platform.hosts_in(groups);
    if (std::ranges::find_first_of(stores, outline.store_hosts) != stores.end())
      add(space, stores, [](const HostSpec& it) { return it.disk.size.value(); });
  }
  for (const Threads& work : outline.threads) {
    const Hosts hosts = left_of(work.hosts);
    Size size = size_over(hosts, [](const HostSpec& it) { return it.speed; });
    if (size.hosts == 0)
      throw BadInput({.key = "plan.survive"}, "leaves no host for " + work.owner);
    size.count = work.count;
    const auto theirs = std::ranges::find_if(all, [&](const Resource& it) {
      return it.part == cores && std::ranges::count(it.owners, hosts.front()->group) > 0;
    });
    all.push_back(
        {threads, {work.owner}, work.key, size, static_cast<std::size_t>(theirs - all.begin())});
  }
  return all;
}

Use use_of(const Resource& resource, const Summary& run) {
  Use use;
  // A card's two ways, or a worker's two threads, do not share their work.
  std::map<std::string, double> by_part;
  for (const ResourceUse& meter : run.resources) {
    if (!resource.includes(meter)) continue;
    use.mean = std::max(use.mean, by_part[meter.part] += meter.utilization / resource.size.count);
    use.most = std::max(use.most, meter.utilization);
  }
  return use;
}

}  // namespace spillway::plan
