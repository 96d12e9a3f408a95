#include "spillway/sim/control/subsystem.hpp"

#include <algorithm>
#include <iterator>

#include "spillway/models/arion/policies.hpp"
#include "spillway/models/control/registry.hpp"
#include "spillway/models/disco/policies.hpp"
#include "spillway/models/rivals/combined.hpp"
#include "spillway/sim/clients/subsystem.hpp"
#include "spillway/sim/control/placements.hpp"
#include "spillway/sim/storm/subsystem.hpp"

namespace spillway::control {
namespace {

/// The messages that a source with a rate can hold.
double room_in_buffer(const Load& load) {
  const auto* time = std::get_if<Seconds>(&load.buffer);
  return time != nullptr ? std::max(1.0, load.rate->peak() * *time)
                         : static_cast<double>(std::get<std::uint64_t>(load.buffer));
}

/// The scenario's `deadline`, or less if a source would overflow or the SLO be missed before that.
std::optional<Seconds> longest_wait(const Scenario& scenario) {
  std::optional<Seconds> longest = scenario.control.deadline;
  if (!longest) return {};
  const auto allow_for = [&](const auto& source) {
    const Load& load = source.load;
    if (load.rate) longest = std::min(*longest, room_in_buffer(load) / load.rate->peak());
    if (scenario.slo)
      longest = std::min(*longest, scenario.slo->of(source.name).p99.value_or(*longest));
  };
  std::ranges::for_each(scenario.streams, allow_for);
  if (scenario.storm) std::ranges::for_each(scenario.storm->spouts, allow_for);
  return longest;
}

std::unique_ptr<Controller> make_arion(const Scenario& scenario) {
  const ArionSpec& spec = *scenario.arion;
  const int replicas = scenario.copies_of_a_row();
  arion::Settings settings{.home = {spec.model, replicas, placements(scenario)},
                           .spare = {spec.spare_model, std::min(replicas, spec.spare_ring)},
                           .idle_servers = static_cast<int>(spare_servers(scenario).size()),
                           .split = spec.split,
                           .release_after = spec.release_after,
                           .confirm_by_limits = spec.own_model && spec.spare_model.limits,
                           .declared_rates = spec.declared_rates,
                           .deadline = longest_wait(scenario),
                           .startup = spec.startup,
                           .coordinators = scenario.cassandra->coordinators};
  for (const Placement& at_home : settings.home.placements)
    settings.spare.placements.push_back({.host = at_home.host});
  // A model may have been trained on a store of another size.
  if (auto& hosts = settings.home.model.hosts)
    hosts->nodes = static_cast<int>(scenario.platform.hosts_in(scenario.cassandra->hosts).size());
  if (auto& hosts = settings.spare.model.hosts) hosts->nodes = spec.spare_ring;
  return spec.policy == ArionSpec::Policy::paper ? arion::paper_policy(settings)
                                                 : arion::adaptive_policy(settings);
}

rivals::Rebalancing rebalancing_in(const Scenario& scenario) {
  const StormSpec& storm = *scenario.storm;
  rivals::Rebalancing terms{.pause = storm.message_timeout + storm.costs.worker_start};
  for (const SpoutSpec& spout : storm.spouts) {
    rivals::Rebalancing::Buffer& buffer = terms.buffers[spout.name];
    buffer.closed_loop = !spout.load.rate;
    if (buffer.closed_loop) continue;
    buffer.messages = room_in_buffer(spout.load);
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

/// The least that a new node takes to join: to start, and to fetch its share of the stored rows.
Seconds time_to_join(const Scenario& scenario) {
  const CassandraSpec& ring = *scenario.cassandra;
  Bytes stored;
  for (const TableSpec& table : ring.tables) stored += table.data;
  const auto nodes = static_cast<double>(scenario.platform.hosts_in(ring.hosts).size());
  const Bytes share = stored * (scenario.copies_of_a_row() / (nodes + 1));
  const Bandwidth pace = ring.stream_throughput_outbound * nodes;
  return ring.startup_time + (pace > Bandwidth() ? share / pace : Seconds());
}

}  // namespace

Subsystem::Subsystem(Wiring& run) : run_(run), scenario_(run.scenario), loop_(run) {
  if (auto* topology = run.find<storm::Subsystem>()) storm_ = &topology->cluster();
  for (const AddedController& each : added_controllers()) added_.push_back(each.name);
  add_ports();
  add_controllers();
  loop_.start();
  if (middleware_ || sources_ || score_) loop_.start_reading();
}

void Subsystem::add_ports() {
  if (storm_ != nullptr && scenario_.disco) {
    loop_.add(link_.emplace(*storm_, loop_, *scenario_.disco, run_.ledger));
  }
  auto* const store = run_.find<cassandra::Subsystem>();
  if (store != nullptr && (scenario_.arion || !added_.empty())) {
    loop_.add(middleware_.emplace(run_, loop_, *store));
    middleware_->govern(run_.find<streams::Subsystem>()->clients(), placements(scenario_));
    if (storm_ != nullptr) middleware_->govern(*storm_);
  }
  const bool scored = scenario_.control.scored();
  const bool reads_all = scenario_.control.any() || scored || link_;
  if (reads_all) loop_.add(sources_.emplace(run_.ledger));
  if (reads_all && storm_ != nullptr) loop_.add(topology_.emplace(*storm_));
  const bool ring_changes =
      middleware_ && std::ranges::any_of(scenario_.events, &Event::is_operation);
  if (scored || link_ || ring_changes)
    loop_.add(hosts_.emplace(run_, topology_ ? &*topology_ : nullptr, store));
  if (!scored) return;
  loop_.add(score_.emplace(
      run_, [this] { return link_ ? link_->misjudged() : 0; },
      [this] { return hosts_->in_use() + (middleware_ ? middleware_->hosts_in_use() : 0); }));
}

void Subsystem::add_controllers() {
  const ControlSpec& spec = scenario_.control;
  rivals::Parts parts;
  if (link_) {
    compression::Topology submitted = as_submitted(*storm_);
    submitted.deadline = longest_wait(scenario_);
    parts.codecs = disco_ = disco::make_controller(*scenario_.disco, submitted);
  }
  if (middleware_ && scenario_.arion && scenario_.arion->policy != ArionSpec::Policy::fixed)
    parts.routes = make_arion(scenario_);
  if (storm_ != nullptr && (spec.scaler || spec.combined)) {
    rivals::ScalerSettings settings = spec.scaler.value_or(rivals::ScalerSettings());
    settings.adds_hosts = spec.combined.has_value();
    settings.prepare = spec.combined && spec.combined->prepare;
    parts.scaler = rivals::make_scaler(settings, rebalancing_in(scenario_));
  }
  if (spec.combined) {
    const Seconds joining = scenario_.cassandra ? time_to_join(scenario_) : Seconds();
    // The ring takes no orders while events operate on it.
    const bool may_join =
        scenario_.cassandra && std::ranges::none_of(scenario_.events, &Event::is_operation);
    loop_.add("combined", rivals::make_combined(parts, may_join ? joining : Seconds::infinite()));
  } else {
    if (parts.codecs) loop_.add("disco", parts.codecs);
    if (parts.routes) loop_.add("arion", parts.routes);
    if (parts.scaler) loop_.add("scaler", parts.scaler);
  }
  if (spec.shedder) loop_.add("shedder", rivals::make_shedder(*spec.shedder));
  for (const AddedController& each : added_controllers()) loop_.add(each.name, each.make());
}

std::vector<Probe> Subsystem::probes() {
  std::vector<Probe> all;
  if (link_) all = link_->probes();
  if (middleware_) std::ranges::move(middleware_->probes(), std::back_inserter(all));
  return all;
}

void Subsystem::end_row() {
  if (!link_) return;
  const std::vector<compression::Choice>& choices = storm_->workers().front().plan().edges;
  const storm::Topology& topology = storm_->topology();
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i < last_codecs_.size() && last_codecs_[i] == choices[i]) continue;
    const storm::Edge& edge = topology.edges[i];
    run_.codecs.push_back(
        {run_.engine.calendar().now(),
         topology.components[edge.from].name + " → " + topology.components[edge.to].name,
         choices[i].codec});
  }
  last_codecs_ = choices;
}

void Subsystem::finish(SectionSet& summary, Seconds /*measured*/) {
  auto& own = summary.of<ControlSection>();
  own.added_controllers = added_;
  own.added_activity = {loop_.activity().end() - std::ssize(added_), loop_.activity().end()};
  const bool overruled = std::ranges::any_of(
      own.added_activity, [](const AddedResults& added) { return added.codec_orders > 0; });
  if (link_)
    own.disco = link_->results(overruled ? std::nullopt : disco_->chosen(), disco_->profilings());
  if (middleware_ && (scenario_.arion || middleware_->results().splits > 0))
    own.arion = middleware_->results();
  if (topology_ && (scenario_.control.scaler || scenario_.control.combined ||
                    topology_->results().rebalances > 0))
    own.scaler = topology_->results();
  if (score_) own.score = score_->so_far();
  loop_.stop();
}

void Kind::list_columns(std::vector<Column>& all) const {
  add_columns(all, MonitorLink::columns());
  add_columns(all, Middleware::columns());
}

void Kind::declare_results(Fields& fields, SectionSet& summary) const {
  auto& own = summary.of<ControlSection>();
  fields.add_if_any("disco", own.disco, "DIsCO, if it ran.");
  fields.add_if_any("arion", own.arion, "Arion, if it ran.");
  fields.add_if_any("scaler", own.scaler, "The scaler, if it ran or anything rebalanced.");
  fields.add_if(!own.added_controllers.empty(), "added_controllers", own.added_controllers,
                "The controllers from `--controller` and `--plugin` that steered the run.");
  fields.add_if(!own.added_activity.empty(), "added_activity", own.added_activity,
                "What each of those did.");
  fields.add_if_any("score", own.score,
                    "What the whole run cost, with one of those or with `controllers.deadline`.");
}

void Kind::add_outline(Outline& outline, const Scenario& scenario) const {
  outline.steered = scenario.control.any() || scenario.arion || scenario.disco;
  outline.repeatable = added_controllers().empty();
}

}  // namespace spillway::control
