#include "spillway/sim/control/host_port.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace spillway::control {

HostPort::HostPort(const Wiring& run, const TopologyPort* topology, cassandra::Subsystem* store)
    : engine_(run.engine), scenario_(run.scenario), topology_(topology), store_(store) {
  std::map<const Host*, const cassandra::Node*> nodes;
  if (store != nullptr) {
    for (const auto& node : store->stores().front().cluster.nodes())
      nodes[&node->host] = node.get();
  }
  const auto spares = scenario_.platform.hosts_in({scenario_.control.spares});

  for (const HostSpec& spec : scenario_.platform.hosts) {
    const Host& host = run.engine.host(spec);
    Machine machine{
        .host = &host, .node = nodes[&host], .spare = std::ranges::count(spares, &spec) > 0};
    machine.due_in_storm = in_storm(machine);
    machine.may_run_storm = topology != nullptr && (machine.due_in_storm || machine.spare);
    machine.due_in_ring = machine.sent_to_ring = machine.in_ring();
    if (machine.may_run_storm || machine.node != nullptr) machines_.push_back(std::move(machine));
  }
}

bool HostPort::Machine::in_ring() const {
  return node != nullptr && node->standing == cassandra::Node::Standing::member;
}

bool HostPort::in_storm(const Machine& machine) const {
  return topology_ != nullptr && topology_->runs_on(*machine.host);
}

bool HostPort::is_changing(const Machine& machine) const {
  return machine.operations_under_way > 0 ||
         (topology_ != nullptr && topology_->is_changing(*machine.host));
}

std::vector<HostPort::Machine>::iterator HostPort::find_machine(const std::string& name) {
  return std::ranges::find(machines_, name, [](const Machine& it) { return it.host->name(); });
}

std::size_t HostPort::in_use() const {
  return std::ranges::count_if(machines_, [this](const Machine& machine) {
    return in_storm(machine) || machine.in_ring() || is_changing(machine);
  });
}

void HostPort::describe(Setup& setup) const {
  for (const Machine& machine : machines_) {
    const HostSpec& spec = machine.host->spec();
    const double price = spec.price_per_hour + spec.disk.price_per_hour;
    setup.hosts.push_back({spec.name, spec.cores, price, machine.spare, in_storm(machine)});
  }
}

/// Some meters, such as that of a disk's requests, are made only when they are first needed.
void HostPort::add_new_gauges() {
  for (std::deque<Meter>& meters = engine_.meters(); meters_seen_ < meters.size();) {
    Meter& meter = meters[meters_seen_++];
    const auto owner = find_machine(meter.id().host);
    if (owner != machines_.end()) owner->gauges.push_back({&meter});
  }
}

void HostPort::read(Observation& seen) {
  add_new_gauges();
  for (Machine& machine : machines_) {
    HostReading reading{.name = machine.host->name(),
                        .up = machine.host->up(),
                        .storm = in_storm(machine),
                        .cassandra = machine.in_ring(),
                        .changing = is_changing(machine)};
    for (auto& [meter, busy_before] : machine.gauges) {
      const Seconds busy = meter->busy();
      // A link is credited when a transfer ends, so its share can pass 1 by a little.
      const double share = std::clamp(
          (busy - std::exchange(busy_before, busy)) / scenario_.control.period, 0.0, 1.0);
      const auto note = [&, kind = meter->kind()](ResourceKind of, double& busiest) {
        if (kind == of) busiest = std::max(busiest, share);
      };
      note(ResourceKind::cpu, reading.cpu);
      note(ResourceKind::network, reading.network);
      note(ResourceKind::disk, reading.disk);
    }
    if (reading.cassandra)
      reading.pending_compactions = machine.node->storage.tables().pending_compactions();
    seen.hosts.push_back(std::move(reading));
  }
}

void HostPort::accept(const Orders& orders) {
  for (const HostOrder& order : orders.hosts) {
    Machine& machine = *find_machine(order.host);
    if (order.storm && *order.storm != machine.due_in_storm)
      accept_for_storm(machine, *order.storm);
    if (order.cassandra && *order.cassandra != machine.due_in_ring)
      accept_for_ring(machine, *order.cassandra);
  }
}

void HostPort::accept_for_storm(Machine& machine, bool wanted) {
  const std::string& name = machine.host->name();
  if (!machine.may_run_storm) {
    throw std::invalid_argument(
        name + " cannot run Storm, which takes only `storm.hosts` and `controllers.spares`");
  }
  if (!wanted && std::ranges::count(machines_, true, &Machine::due_in_storm) == 1)
    throw std::invalid_argument(name + " is Storm's last host");
  machine.due_in_storm = wanted;
}

void HostPort::accept_for_ring(Machine& machine, bool wanted) {
  const HostSpec& host = machine.host->spec();
  if (std::ranges::any_of(scenario_.events, &Event::is_operation))
    throw std::invalid_argument("the ring cannot be changed while `events` operate on it too");
  if (machine.node == nullptr || machine.has_left_ring) {
    throw std::invalid_argument(
        host.name + " cannot join the ring, which takes each of `controllers.spares` once");
  }
  machine.due_in_ring = wanted;
  machine.has_left_ring = !wanted;
  if (wanted) return;

  const cassandra::Replication& replication = scenario_.cassandra->replication;
  const auto left = std::ranges::count_if(machines_, [&](const Machine& other) {
    return other.due_in_ring && (replication.strategy == cassandra::Strategy::simple ||
                                 other.host->spec().datacenter == host.datacenter);
  });
  const int factor = replication.factor_in(host.datacenter);
  if (left >= factor) return;
  throw std::invalid_argument(fmt::format(
      "without {} the ring has fewer nodes than the replication factor of {}", host.name, factor));
}

void HostPort::obey(const Orders& orders) {
  for (const HostOrder& order : orders.hosts) {
    Machine& machine = *find_machine(order.host);
    if (!order.cassandra || *order.cassandra == machine.sent_to_ring) continue;
    machine.sent_to_ring = *order.cassandra;
    Event& operation = operations_.emplace_back();
    operation.nodes = {order.host};
    operation.kind = event::Remove();
    if (machine.sent_to_ring) operation.kind = event::Add{1};
    ++machine.operations_under_way;
    store_->begin(operation, [&machine] { --machine.operations_under_way; });
  }
}

}  // namespace spillway::control
