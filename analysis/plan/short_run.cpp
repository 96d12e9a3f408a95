#include <algorithm>

#include "spillway/analysis/plan/trial.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

constexpr Seconds least_length = seconds(10);
/// Fifty of them are slower than p99.
constexpr double least_messages = 5000;
/// Over so many p99 limits, an overload of 5% builds a backlog that misses the limit.
constexpr double least_limits = 20;
constexpr double least_cycles = 10;
constexpr double least_saving = 4;

bool is_steady(const Scenario& scenario) {
  const auto constant = [](const SourceSpec& source) {
    const Load* load = source.load;
    return load->rate && load->rate->points().size() == 1 && load->stagger == Seconds() &&
           load->rate->points().front().at == Seconds();
  };
  const auto lasting_loss = [&](const Event& event) {
    return event.is<event::Down>() && event.at == scenario.warmup &&
           event.at + event.duration >= scenario.duration;
  };
  return !outline_of(scenario).steered && std::ranges::all_of(scenario.sources(), constant) &&
         std::ranges::all_of(scenario.events, lasting_loss);
}

}  // namespace

std::optional<Scenario> shortened(Scenario scenario, const Slo& slo) {
  if (!is_steady(scenario)) return std::nullopt;
  const double each_second = TotalLoad(scenario).messages_by(seconds(1));
  const Seconds length = std::max({least_length, seconds(least_messages / each_second),
                                   slo.p99.value_or(Seconds()) * least_limits,
                                   scenario.longest_cycle() * least_cycles});
  if (length * least_saving > scenario.duration - scenario.warmup) return std::nullopt;

  scenario.warmup = std::min(scenario.warmup, length / 10);
  scenario.duration = scenario.warmup + length;
  for (Event& event : scenario.events) event.at = scenario.warmup;
  return scenario;
}

}  // namespace spillway::plan
