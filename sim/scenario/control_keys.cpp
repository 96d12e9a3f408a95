#include <algorithm>

#include <fmt/core.h>

#include "spillway/models/control/registry.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

void declare_scaler(Keys& keys, rivals::ScalerSettings& scaler) {
  using Rule = rivals::ScalerSettings::Policy;
  keys.optional("policy", scaler.policy,
                "`ds2` sizes every bolt in one step; `threshold` doubles or halves a bolt.",
                one_of<Rule>({{"ds2", Rule::ds2}, {"threshold", Rule::threshold}}));
  keys.optional("utilization", scaler.utilization, "How busy it aims to keep an executor.",
                fraction)
      .between(0.05, 1.0);
  keys.optional("interval", scaler.interval, "The time that it watches before each decision.")
      .positive();
  keys.optional("shrink_after", scaler.shrink_after,
                "How long the topology must keep up before it gives back executors.")
      .by_default("100 times the pause of a rebalance");
  keys.optional("bolts", scaler.bolts, "The bolts that it may scale.", list_of()).by_default("all");
}

void check_scaler(Reading& reading, const Scenario& scenario) {
  if (!scenario.storm) return reading.error("controllers.scaler", "needs a `storm` section");
  for (const std::string& name : scenario.control.scaler->bolts) {
    if (std::ranges::count(scenario.storm->bolts, name, &BoltSpec::name) > 0) continue;
    reading.error("controllers.scaler.bolts", "there is no bolt " + in_quotes(name));
  }
}

void declare_shedder(Keys& keys, rivals::ShedderSettings& shedder) {
  keys.required("target", shedder.target, "The 99th percentile of latency that it holds.")
      .positive();
}

void declare_combined(Keys& keys, CombinedSpec& combined) {
  keys.optional("prepare", combined.prepare,
                "Whether it deploys an executor for each core, which would cost a pause later.");
}

/// A spare is made a node that has yet to join, so nothing else may have a claim on it.
void check_spare_hosts(Reading& reading, const Scenario& scenario) {
  const std::string key = "controllers.spares";
  if (!scenario.cassandra || !reading.sound(key) || !reading.sound("cassandra.hosts")) return;
  const auto ring = scenario.platform.hosts_in(scenario.cassandra->hosts);
  std::vector<std::string> claimed = scenario.cassandra->hosts;
  if (scenario.arion) claimed.push_back(scenario.arion->spares);
  for (const Event& event : scenario.events) {
    if (event.is_operation()) claimed.insert(claimed.end(), event.hosts.begin(), event.hosts.end());
  }
  const auto taken = scenario.platform.hosts_in(claimed);
  for (const HostSpec* spare : scenario.platform.hosts_in({scenario.control.spares})) {
    if (std::ranges::count(taken, spare) > 0) {
      return reading.error(
          key, fmt::format("{} is taken by the ring, by Arion or by an event", spare->name));
    }
    if (std::ranges::count(ring, spare->datacenter, &HostSpec::datacenter) == 0) {
      return reading.error(key, fmt::format("{} is in datacenter {}, where the ring has no node",
                                            spare->name, in_quotes(spare->datacenter)));
    }
  }
}

bool anything_writes(const Scenario& scenario) {
  return !std::ranges::all_of(scenario.streams, &Access::reads, &StreamSpec::access) ||
         (scenario.storm && std::ranges::any_of(scenario.storm->bolts, &BoltSpec::writes));
}

/// `combined` is made of the other controllers, so it fills in the sections that are not given.
void add_parts_of_combined(Reading& reading, Scenario& scenario) {
  if (scenario.storm) {
    if (!scenario.disco) scenario.disco.emplace();
    scenario.disco->policy = "adaptive";
  }
  if (!scenario.cassandra || !anything_writes(scenario)) return;
  if (!scenario.arion) {
    scenario.arion = {.own_model = true,
                      .own_spare_model = true,
                      .keeps_every_copy = true,
                      .declared_rates = false};
  }
  ArionSpec& arion = *scenario.arion;
  arion.policy = ArionSpec::Policy::adaptive;
  if ((!arion.own_model && !arion.model.limits) ||
      (!arion.own_spare_model && !arion.spare_model.limits)) {
    reading.error("controllers.combined", "needs Arion's models to have `limits`");
  }
}

}  // namespace

bool ControlSpec::any() const {
  return scaler || shedder || combined || !control::added_controllers().empty();
}

bool ControlSpec::scored() const {
  return deadline || combined || !control::added_controllers().empty();
}

void declare_controllers(Keys& keys, Scenario& scenario) {
  ControlSpec& spec = scenario.control;
  keys.optional("disco", scenario.disco, "DIsCO chooses Storm's codec.", section(declare_disco));
  keys.optional("arion", scenario.arion, "Arion splits and moves streams and bolts that write.",
                section(declare_arion));
  keys.optional("scaler", spec.scaler, "Changes the number of each bolt's executors.",
                section(declare_scaler));
  keys.optional("shedder", spec.shedder, "Drops messages at the sources to hold a latency.",
                section(declare_shedder));
  keys.optional("combined", spec.combined,
                "Finds the bottleneck, and takes the cheapest remedy first. It stands in for "
                "`disco`, `arion` and `scaler`, whose other keys it reads.",
                section(declare_combined));
  keys.optional(
      "outside", spec.outside,
      "Values for a controller from `--controller` or `--plugin`, which a sweep can vary.",
      named());
  keys.optional(
      "spares", spec.spares,
      "Idle hosts that such a controller, or `combined`, may add to Storm or to the ring.",
      host_group);
  keys.optional("deadline", spec.deadline,
                "A message that takes longer is late. With this key, the `adaptive` policies let "
                "queues grow towards it. With it, or such a controller, the run has a `score`.")
      .positive()
      .by_default("`2s`");

  // These two are no part of a resolved scenario that has no controller.
  keys.optional("period", spec.period,
                "The time between readings. DIsCO's reports keep their own pace.")
      .at_least(milliseconds(10))
      .resolved_only_if_given();
  keys.optional("delay", spec.delay,
                "How long a reading takes to reach a controller, and an order to take effect. "
                "DIsCO's reports and orders cross the simulated network instead.")
      .by_default("`100ms`")
      .resolved_only_if_given();
}

void check_controllers(Reading& reading, Scenario& scenario) {
  if (scenario.control.combined) add_parts_of_combined(reading, scenario);
  if (scenario.disco && !scenario.storm) {
    reading.error("controllers.disco", "needs a `storm` section");
  }
  if (scenario.control.scaler) check_scaler(reading, scenario);
  if (!scenario.control.spares.empty()) check_spare_hosts(reading, scenario);
  if (!scenario.control.outside.empty() && control::added_controllers().empty()) {
    reading.warn("controllers.outside", "nothing reads it without --controller or --plugin");
  }
  if (!scenario.arion || anything_writes(scenario)) return;
  if (!reading.sound("storm") || !reading.sound("streams")) return;
  const char* const cause = "needs `streams` that write, or a bolt with `writes`";
  scenario.streams.empty() ? reading.error("controllers.arion", cause)
                           : reading.warn("controllers.arion", cause);
}

}  // namespace spillway
