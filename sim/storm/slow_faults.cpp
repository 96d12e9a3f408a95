#include "spillway/sim/storm/slow_faults.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::storm {
namespace {

/// The backlog then grows in a sawtooth, which hides its trend for many commits.
void find_kafka_ceiling(const judge::Evidence& evidence, judge::Charges& charges) {
  const StormSpec& spec = *evidence.scenario.storm;
  for (const SpoutSpec& spout : spec.spouts) {
    const Load& load = spout.load;
    if (!load.kafka || !load.rate || load.usual_rate(evidence.end()) <= load.kafka->ceiling())
      continue;
    const std::string key = "storm.spouts." + spout.name + ".kafka.max_uncommitted_offsets";
    const Phrase effect{"kafka_ceiling",
                        {{"spout", spout.name}, {"most_per_s", load.kafka->ceiling()}}};
    charges.insert(charges.begin(),
                   {{FindingKind::overload, effect, {{}, {"raise", {{"key", key}}}}},
                    RunVerdict::not_held,
                    true});
  }
}

/// A join takes one tuple of each input, so a surplus never ends, however slowly it gathers. Rates
/// are known only up to the first bolt that gathers tuples.
void find_unequal_join(const judge::Evidence& evidence, judge::Charges& charges) {
  const StormSpec& spec = *evidence.scenario.storm;
  const Topology topology = topology_of(spec);
  std::vector<Rate> rates(topology.components.size());
  for (std::size_t index = 0; index < spec.spouts.size(); ++index) {
    const Load& load = spec.spouts[index].load;
    rates[index] = load.rate ? load.usual_rate(evidence.end()) : Rate(no_value);
  }
  for (std::size_t index = spec.spouts.size(); index < spec.component_count(); ++index) {
    if (spec.bolt_at(index).join || spec.bolt_at(index).window) rates[index] = Rate(no_value);
  }
  rates = propagate_rates(topology, rates);
  for (std::size_t index = spec.spouts.size(); index < spec.component_count(); ++index) {
    const BoltSpec& bolt = spec.bolt_at(index);
    if (!bolt.join || bolt.window) continue;
    double least = HUGE_VAL;
    double most = 0;
    for (const Edge& edge : topology.edges) {
      if (edge.to != index) continue;
      least = std::fmin(least, rates[edge.from].value() * edge.selectivity);
      most = std::fmax(most, rates[edge.from].value() * edge.selectivity);
    }
    if (most <= least * (1 + 1e-9)) continue;
    const Phrase effect{"unequal_join", {{"bolt", bolt.name}, {"surplus_per_s", most - least}}};
    const Finding finding{
        FindingKind::overload, effect, {{}, {"join_in_window", {{"bolt", bolt.name}}}}};
    if (spec.ackers != 0 && std::ranges::all_of(spec.spouts, &SpoutSpec::replay)) {
      charges.insert(charges.begin(), {finding, RunVerdict::not_held, true});
    } else if (evidence.end() < 2 * evidence.timeout) {
      charges.push_back(too_short(evidence, effect, 2 * evidence.timeout));
    }
  }
}

/// What a first cycle gathers shows its cost only in the second.
void find_unseen_cycle(const judge::Evidence& evidence, const Results& results,
                       judge::Charges& charges) {
  const StormSpec& spec = *evidence.scenario.storm;
  Seconds longest;
  Phrase effect;
  const auto note = [&](Seconds cycle, const char* what, const std::string& component) {
    if (cycle <= longest) return;
    longest = cycle;
    effect = {what, {{"component", component}, {"cycle_s", cycle}}};
  };
  for (const BoltSpec& bolt : spec.bolts)
    note(bolt.window.value_or(Seconds()), "window_unseen", bolt.name);
  for (const SpoutSpec& spout : spec.spouts) {
    const std::optional<KafkaSpec>& kafka = spout.load.kafka;
    const auto emitted = static_cast<double>(find_named(results.components, spout.name)->executed);
    if (kafka && emitted / evidence.measured().length() > kafka->ceiling())
      note(kafka->commit_period, "commits_unseen", spout.name);
  }
  const bool known = std::ranges::any_of(charges, &judge::Charge::unstable);
  if (known || evidence.end() >= 2 * longest) return;
  std::erase_if(charges, [&](const Finding& it) {
    return it.kind == FindingKind::too_short && it.to < 2 * longest;
  });
  charges.push_back(too_short(evidence, effect, 4 * longest));
}

}  // namespace

void find_slow_faults(const judge::Evidence& evidence, const Results& results,
                      judge::Charges& charges) {
  find_kafka_ceiling(evidence, charges);
  find_unequal_join(evidence, charges);
  find_unseen_cycle(evidence, results, charges);
}

}  // namespace spillway::storm
