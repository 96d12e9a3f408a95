// Decides where Arion's models come from when the scenario names none. Nothing is trained here.

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/sim/scenario/arion_model_file.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {
namespace {

/// By value, because a stored scenario spells its costs out.
bool has_the_papers_costs(const Node& costs) {
  const auto papers =
      cached<read_yaml>(data_folder() / "platforms/costs/cassandra" / "arion-testbed.yaml");
  const auto value_in = [](const Node& profile, const std::string& key) {
    const Node* cost = profile.find(key);
    const Node* value = cost == nullptr ? nullptr : cost->find("value");
    return value == nullptr || !value->is_scalar() ? 0 : parse_any_quantity(value->text);
  };
  const auto same = [&](const Node& cost) {
    // Those that a profile has no say in have defaults of their own.
    const Node* source = cost.find("source");
    if (papers->find(cost.key) == nullptr && source != nullptr && source->text == "in no profile") {
      return true;
    }
    const double expected = value_in(*papers, cost.key);
    return std::abs(value_in(costs, cost.key) - expected) <= 1e-9 * expected;
  };
  return std::ranges::all_of(costs.items, same);
}

void note_rows(ArionSurvey& survey, const Payload& payload) {
  const Bytes size = codec::summarize(payload->raw()).size;
  survey.smallest = std::min(survey.smallest, size);
  survey.largest = std::max(survey.largest, size);
}

void note_writers(ArionSurvey& survey, const HostSpec& host, int count, int in_flight) {
  if (survey.streams == 0) survey.client = host.name;
  survey.streams += count;
  survey.in_flight = std::max(survey.in_flight, in_flight);
}

void note_writers(ArionSurvey& survey, const Scenario& scenario) {
  const Platform& platform = scenario.platform;
  for (const StreamSpec& stream : scenario.streams) {
    if (stream.access.reads()) continue;
    note_writers(survey, *platform.hosts_in(stream.hosts).front(), stream.count, stream.in_flight);
    note_rows(survey, stream.payload);
    const auto hosts = static_cast<int>(platform.hosts_in(stream.hosts).size());
    survey.client_hosts = std::max(survey.client_hosts, hosts);
    survey.one_row = survey.one_row || !stream.load.keys;
  }
  if (!scenario.storm) return;
  for (const BoltSpec& bolt : scenario.storm->bolts) {
    if (!bolt.writes) continue;
    note_writers(survey, *platform.hosts_in(scenario.storm->hosts).front(), bolt.parallelism,
                 bolt.in_flight);
    // It writes what it would emit.
    for (const Payload& row : payloads_on(*scenario.storm, {.from = bolt.name})) {
      note_rows(survey, row);
    }
  }
}

/// It leaves out the hosts that training does not use, so that a plan's candidates for Storm share
/// a model.
std::string fingerprint_of_ring(const Scenario& scenario, const Node& resolved) {
  std::vector<std::string> names = scenario.cassandra->hosts;
  names.push_back(scenario.arion->survey.client);
  if (scenario.arion->redirect) names.push_back(scenario.arion->spares);
  std::string facts = to_flow_yaml(*resolved.find("cassandra"));
  std::set<std::string> groups;
  for (const HostSpec* host : scenario.platform.hosts_in(names)) {
    groups.insert(host->group);
    facts += fmt::format(" {} {} {}", host->name, host->rack, host->datacenter);
  }

  Node platform = *resolved.find("platform");
  if (!scenario.platform.xml.empty()) {
    facts += *cached<file_hash>(scenario.platform.xml);
  } else if (Node* all = platform.find("groups")) {
    std::erase_if(all->items, [&](const Node& group) { return !groups.contains(group.key); });
    for (Node& group : all->items) group.erase("count");
  }
  return content_hash(
      fmt::format("{} {} {}", facts, to_flow_yaml(platform), static_cast<int>(scenario.dispatch)));
}

}  // namespace

void default_arion_models(Scenario& scenario, const Node& resolved) {
  ArionSpec& arion = *scenario.arion;
  if (has_the_papers_costs(*resolved.find("cassandra")->find("costs"))) {
    if (arion.own_model && arion.policy == ArionSpec::Policy::adaptive) {
      arion.model = read_arion_model(find_arion_model("arion-testbed", "/"));
    }
    if (arion.own_spare_model) arion.spare_model = arion.model;
    arion.own_model = arion.own_spare_model = false;
    return;
  }

  note_writers(arion.survey, scenario);
  if (arion.survey.streams == 0) arion.policy = ArionSpec::Policy::fixed;  // Nothing to govern.
  if (arion.policy == ArionSpec::Policy::fixed) {
    arion.own_model = arion.own_spare_model = false;
    return;
  }
  arion.survey.fingerprint = fingerprint_of_ring(scenario, resolved);
  arion.survey.ring =
      std::make_shared<const Scenario>(Scenario{.dispatch = scenario.dispatch,
                                                .platform = scenario.platform,
                                                .cassandra = scenario.cassandra,
                                                .model_errors = scenario.model_errors});
}

}  // namespace spillway
