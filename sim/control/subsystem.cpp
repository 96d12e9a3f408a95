#include "spillway/sim/control/subsystem.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "spillway/models/arion/adapter.hpp"
#include "spillway/models/arion/adaptive_policy.hpp"
#include "spillway/models/arion/paper_policy.hpp"
#include "spillway/models/control/registry.hpp"
#include "spillway/models/disco/adapter.hpp"
#include "spillway/models/disco/policies.hpp"
#include "spillway/sim/control/placements.hpp"

namespace spillway::control {
namespace {

arion::Capacity capacity_of(const arion::TrainedModel& model, int replicas, int nodes,
                            std::vector<Placement> placed) {
  arion::Capacity store{model.limits.value(), model.hosts, replicas, std::move(placed)};
  if (store.hosts) store.hosts->nodes = nodes;
  return store;
}

std::unique_ptr<Controller> make_arion(const Scenario& scenario, int spare_servers) {
  const ArionSpec& spec = *scenario.arion;
  const int replicas = scenario.copies_of_a_row();
  const arion::Settings settings{
      .home = {spec.model.without_hosts(), replicas},
      .spare = {spec.spare_model.without_hosts(), std::min(replicas, spec.spare_ring)},
      .idle_servers = spare_servers,
      .split = spec.split,
      .release_after = spec.release_after};
  const bool paper = spec.policy == ArionSpec::Policy::paper;
  if (paper && !(spec.own_model && spec.spare_model.limits)) {
    return std::make_unique<arion::Adapter>(arion::paper_policy(settings), spec.declared_rates);
  }
  const auto nodes = static_cast<int>(scenario.platform.hosts_in(scenario.cassandra->hosts).size());
  arion::Capacity home = capacity_of(spec.model, replicas, nodes, placements(scenario));
  arion::Capacity spare = capacity_of(spec.spare_model, settings.spare.replication_factor,
                                      spec.spare_ring, home.placements);
  for (Placement& placement : spare.placements) placement.replicas.clear();
  return std::make_unique<arion::Adapter>(
      paper ? arion::paper_policy(settings, std::move(home), std::move(spare))
            : arion::adaptive_policy(settings, std::move(home), std::move(spare)),
      spec.declared_rates);
}

rivals::Rebalancing rebalancing_in(const Scenario& scenario) {
  const StormSpec& storm = *scenario.storm;
  rivals::Rebalancing terms{.pause = storm.message_timeout + storm.costs.worker_start};
  for (const SpoutSpec& spout : storm.spouts) {
    rivals::Rebalancing::Buffer& buffer = terms.buffers[spout.name];
    buffer.closed_loop = !spout.load.rate;
    if (buffer.closed_loop) continue;
    const auto* time = std::get_if<Seconds>(&spout.load.buffer);
    buffer.messages = time != nullptr
                          ? std::max(1.0, spout.load.rate->peak() * *time)
                          : static_cast<double>(std::get<std::uint64_t>(spout.load.buffer));
    if (spout.load.kafka) buffer.longest_wait = spout.load.kafka->retention;
    if (const auto& shedder = scenario.control.shedder) {
      buffer.longest_wait = std::min(buffer.longest_wait, shedder->target);
    }
    if (!scenario.slo) continue;
    for (const std::optional<Seconds>& limit :
         {scenario.slo->of(spout.name).p99, scenario.slo->lag}) {
      terms.misses_slo = terms.misses_slo || (limit && *limit < terms.pause);
    }
  }
  return terms;
}

/// The spouts whose backlog DIsCO watches. With `rate: max` there is always more to do.
std::vector<std::string> spouts_for_disco(const Scenario& scenario) {
  std::vector<std::string> names;
  if (!scenario.disco || scenario.disco->policy != "adaptive") return names;
  for (const SpoutSpec& spout : scenario.storm->spouts) {
    if (!spout.load.rate) return {};
    names.push_back(spout.name);
  }
  return names;
}

}  // namespace

Subsystem::Subsystem(Engine& engine, const Scenario& scenario, const Plant& plant, Loop::Log log)
    : scenario_(scenario), loop_(engine, scenario, std::move(log)) {
  for (const AddedController& each : added_controllers()) added_.push_back(each.name);
  add_ports(engine, plant);
  add_controllers(plant);
  loop_.start();
  if (middleware_ || sources_) loop_.start_reading();
}

void Subsystem::add_ports(Engine& engine, const Plant& plant) {
  if (plant.storm != nullptr && scenario_.disco) {
    loop_.add(link_.emplace(*plant.storm, loop_, *scenario_.disco, plant.ledger));
  }
  if (plant.cassandra != nullptr && (scenario_.arion || !added_.empty())) {
    loop_.add(middleware_.emplace(engine, loop_, scenario_, *plant.cassandra));
    middleware_->govern(plant.clients, placements(scenario_));
    if (plant.storm != nullptr) middleware_->govern(*plant.storm);
  }
  const bool reads_all = scenario_.control.any();
  if (reads_all || !spouts_for_disco(scenario_).empty()) loop_.add(sources_.emplace(plant.ledger));
  if (reads_all && plant.storm != nullptr) loop_.add(topology_.emplace(*plant.storm));
}

void Subsystem::add_controllers(const Plant& plant) {
  if (link_) {
    disco_ = disco::make_controller(*scenario_.disco, as_submitted(*plant.storm));
    loop_.add("disco", std::make_unique<disco::Adapter>(*disco_, spouts_for_disco(scenario_)));
  }
  if (middleware_ && scenario_.arion && scenario_.arion->policy != ArionSpec::Policy::fixed) {
    loop_.add("arion", make_arion(scenario_, middleware_->spare_servers()));
  }
  const ControlSpec& spec = scenario_.control;
  if (spec.scaler)
    loop_.add("scaler", rivals::make_scaler(*spec.scaler, rebalancing_in(scenario_)));
  if (spec.shedder) loop_.add("shedder", rivals::make_shedder(*spec.shedder));
  for (const AddedController& each : added_controllers()) loop_.add(each.name, each.make());
}

std::vector<Probe> Subsystem::probes() {
  std::vector<Probe> all;
  if (link_) all = link_->probes();
  if (middleware_) std::ranges::move(middleware_->probes(), std::back_inserter(all));
  return all;
}

std::vector<AddedResults> Subsystem::added_activity() const {
  return {loop_.activity().end() - std::ssize(added_), loop_.activity().end()};
}

std::optional<DiscoResults> Subsystem::disco_results() const {
  if (!link_) return std::nullopt;
  const bool overruled = std::ranges::any_of(
      added_activity(), [](const AddedResults& added) { return added.codec_orders > 0; });
  return link_->results(overruled ? std::nullopt : disco_->chosen(), disco_->profilings());
}

std::optional<ScalerResults> Subsystem::scaler_results() const {
  if (!topology_) return std::nullopt;
  const ScalerResults totals = topology_->results();
  if (!scenario_.control.scaler && totals.rebalances == 0) return std::nullopt;
  return totals;
}

std::optional<ArionResults> Subsystem::arion_results() const {
  if (!middleware_) return std::nullopt;
  const ArionResults totals = middleware_->results();
  if (!scenario_.arion && totals.splits == 0) return std::nullopt;
  return totals;
}

}  // namespace spillway::control
