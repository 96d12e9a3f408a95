#include "spillway/sim/engine/engine.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/version.h>

#include "spillway/sim/engine/disk.hpp"
#include "spillway/sim/engine/hardware.hpp"
#include "spillway/sim/engine/network.hpp"
#include "spillway/sim/engine/processor.hpp"

namespace spillway {

struct Engine::Parts {
  Parts(Platform described, Dispatch dispatch)
      : platform(std::move(described)),
        activities(simgrid, scheduler.calendar(),
                   needs_simgrid_throughout(platform) ? Dispatch::simgrid : dispatch) {}

  Platform platform;
  s4u::Engine& simgrid = start_simgrid();
  Scheduler scheduler;
  Activities activities;
  SlowState slow_state;
  Crossings crossings{platform.between_racks.latency, slow_state};
  std::deque<Meter> meters;
  std::deque<Host> hosts;
  std::optional<Network> network;
};

Engine::Engine(const Platform& platform, std::uint64_t seed, Dispatch dispatch)
    : parts_(std::make_unique<Parts>(platform, dispatch)), seed_(seed) {
  const std::vector<s4u::Host*> machines = build_hardware(parts_->simgrid, platform);
  std::map<std::string, ResourceId> cards;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const HostSpec& spec = platform.hosts[i];
    const auto part = [&](const char* name, ResourceKind kind, const char* key) {
      return ResourceId{spec.name, kind, spec.name, spec.group}.with_part(
          name, kind, platform.xml.empty() ? "platform.groups." + spec.group + key : "");
    };
    Meter& cpu_use = new_meter(part("cpu", ResourceKind::cpu, ".cores"), spec.cores);
    Meter& disk_use = new_meter(part("disk", ResourceKind::disk, ".disk.write"));
    for (const char* way : {"nic-in", "nic-out"}) {
      const ResourceId card = part(way, ResourceKind::network, ".nic");
      cards[card.name] = card;
    }
    auto processor = std::make_unique<Processor>(parts_->activities, parts_->scheduler, machines[i],
                                                 spec.threads_per_core, cpu_use);
    auto disk = std::make_unique<Disk>(
        parts_->activities, parts_->scheduler, machines[i], spec.disk, disk_use,
        [this, id = part("iops", ResourceKind::disk, ".disk.iops")]() -> Meter& {
          return new_meter(id);
        });
    parts_->hosts.emplace_back(i, spec, std::move(processor), std::move(disk), cpu_use);
  }
  parts_->simgrid.seal_platform();
  parts_->network.emplace(parts_->activities, parts_->scheduler, platform, machines,
                          parts_->crossings, [&](const std::string& link) -> Meter& {
                            return new_meter(cards.contains(link)
                                                 ? cards[link]
                                                 : ResourceId{link, ResourceKind::network});
                          });
}

Engine::~Engine() = default;

Clock& Engine::traffic_clock() {
  return parts_->scheduler.clock(Lane::traffic);
}

Clock& Engine::calendar() {
  return parts_->scheduler.clock(Lane::background);
}

Host& Engine::host(const HostSpec& spec) {
  const std::vector<HostSpec>& all = parts_->platform.hosts;
  return parts_->hosts.at(std::ranges::find(all, spec.name, &HostSpec::name) - all.begin());
}

std::size_t Engine::host_count() const {
  return parts_->hosts.size();
}

std::vector<Host*> Engine::hosts(std::string_view name) {
  return hosts(std::vector{std::string(name)});
}

std::vector<Host*> Engine::hosts(const std::vector<std::string>& names) {
  std::vector<Host*> found;
  for (const HostSpec* spec : parts_->platform.hosts_in(names)) {
    found.push_back(&parts_->hosts[spec - parts_->platform.hosts.data()]);
  }
  return found;
}

[[gnu::flatten]] void Engine::carry(Host& from, Host& to, Transfer& transfer, Lane lane) {
  parts_->network->send(from, to, transfer, lane);
}

[[gnu::flatten]] bool Engine::carry_in_time(Host& from, Host& to, Bytes size, Seconds deadline) {
  return parts_->network->send_in_time(from, to, size, deadline);
}

void Engine::take_in(Host& to, Bytes size, Callback delivered) {
  if (!to.up()) return;
  parts_->network->take_in(to, *new TransferThen<Callback>(size, to, to, std::move(delivered)));
}

void Engine::set_nic(Host& host, std::optional<Bandwidth> bandwidth) {
  parts_->network->set_nic(host, bandwidth);
}

Engine::Crossed Engine::crossed() const {
  return {parts_->crossings.between_racks(), parts_->crossings.between_datacenters()};
}

Meter& Engine::new_meter(ResourceId id, double capacity) {
  Counter* overhead = id.kind == ResourceKind::cpu ? &slow_state().new_counter() : nullptr;
  return parts_->meters.emplace_back(std::move(id), capacity, traffic_clock(), calendar(),
                                     slow_state().new_counter(), overhead);
}

std::deque<Meter>& Engine::meters() {
  for (Meter& meter : parts_->meters) (void)meter.busy();
  return parts_->meters;
}

SlowState& Engine::slow_state() {
  return parts_->slow_state;
}

void Engine::run() {
  parts_->scheduler.run(parts_->activities);
}

void Engine::stop() {
  parts_->scheduler.stop();
}

std::uint64_t Engine::events() const {
  return parts_->scheduler.clock(Lane::traffic).events() + parts_->scheduler.calendar().events();
}

void Engine::freeze_traffic() {
  parts_->scheduler.freeze_traffic();
  parts_->network->freeze_traffic();
  for (Host& host : parts_->hosts) {
    host.processor_->freeze_traffic();
    host.disk_->freeze_traffic();
  }
}

void Engine::thaw_traffic() {
  parts_->scheduler.thaw_traffic();
  parts_->network->thaw_traffic();
  for (Host& host : parts_->hosts) {
    host.processor_->thaw_traffic();
  }
}

std::string simgrid_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  sg_version_get(&major, &minor, &patch);
  return fmt::format("{}.{}", major, minor);
}

}  // namespace spillway
