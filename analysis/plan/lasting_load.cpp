#include "spillway/analysis/plan/lasting_load.hpp"

#include <algorithm>

namespace spillway::plan {
namespace {

constexpr std::size_t most_window_ends = 64;
constexpr std::size_t most_changes = 100'000;
/// Twice the share that p99 lets be late, for the luck of one run.
constexpr double share_excused = 0.02;

/// Staggered sources follow their schedule at different times, so it says too little of them.
bool follows_schedule(const Load& load) {
  return load.rate && (load.stagger == Seconds() || load.rate->points().size() == 1);
}

double messages_between(const Load& load, Seconds from, Seconds to) {
  return follows_schedule(load) ? load.rate->messages_by(to) - load.rate->messages_by(from) : 0;
}

/// The end of the warm-up, each change of a rate after it, and `end`.
std::vector<Seconds> changes_until(const Scenario& scenario, Seconds end) {
  const std::vector<const Load*> loads = loads_of(scenario);
  std::vector<Seconds> times;
  for (Seconds time = scenario.warmup; time < end && times.size() < most_changes;) {
    times.push_back(time);
    time = end;
    for (const Load* load : loads) {
      if (load->rate) time = std::min(time, load->rate->next_point_after(times.back()));
    }
  }
  times.push_back(end);
  return times;
}

/// A backlog that grows both over the last quarter of the run and at its end is unstable.
Rates final_rates(const Scenario& scenario) {
  const Seconds end = scenario.duration;
  const Seconds quarter = (end - scenario.warmup) / 4;
  return [=](const Load& load) {
    const Seconds moment = quarter / 100;
    return std::min(messages_between(load, end - quarter, end) / quarter,
                    messages_between(load, end - moment, end) / moment);
  };
}

/// All but the excused messages of any stretch must be done by `p99` after its end. This takes the
/// stretch that asks most.
Rates peak_rates(const Scenario& scenario, Seconds p99, double loss) {
  const double excused =
      (share_excused + loss) * all_messages_between(scenario, Seconds(), scenario.duration);
  const std::vector<Seconds> times = changes_until(scenario, scenario.duration - p99);
  const std::size_t stride = times.size() / most_window_ends + 1;
  Rate highest;
  Seconds from;
  Seconds to;
  for (std::size_t first = 0; first < times.size(); first += stride) {
    for (std::size_t last = first + stride; last < times.size(); last += stride) {
      const Rate rate = (all_messages_between(scenario, times[first], times[last]) - excused) /
                        (times[last] - times[first] + p99);
      if (rate > highest) std::tie(highest, from, to) = std::tuple(rate, times[first], times[last]);
    }
  }
  // The excused messages could all be of any one source.
  return [=](const Load& load) {
    return std::max(0.0, messages_between(load, from, to) - excused) / (to - from + p99);
  };
}

}  // namespace

std::vector<const Load*> loads_of(const Scenario& scenario) {
  std::vector<const Load*> loads;
  if (scenario.storm) {
    for (const SpoutSpec& spout : scenario.storm->spouts) loads.push_back(&spout.load);
  }
  for (const StreamSpec& stream : scenario.streams) loads.push_back(&stream.load);
  return loads;
}

Slo loosest_limits(Slo slo, const Scenario& scenario) {
  std::vector<SourceSlo> limits;
  if (scenario.storm) {
    for (const SpoutSpec& spout : scenario.storm->spouts) limits.push_back(slo.of(spout.name));
  }
  for (const StreamSpec& stream : scenario.streams) limits.push_back(slo.of(stream.name));
  const auto loosest = [&](auto SourceSlo::*limit) {
    const bool all_have_one = std::ranges::all_of(
        limits, [&](const SourceSlo& source) { return (source.*limit).has_value(); });
    return all_have_one ? std::ranges::max(limits, {}, limit).*limit : std::nullopt;
  };
  slo.p99 = loosest(&SourceSlo::p99);
  slo.loss = loosest(&SourceSlo::loss);
  return slo;
}

std::vector<std::string> hosts_that_write(const Scenario& scenario) {
  std::vector<std::string> names;
  if (scenario.storm) names = scenario.storm->hosts;
  for (const StreamSpec& stream : scenario.streams)
    names.insert(names.end(), stream.hosts.begin(), stream.hosts.end());
  return names;
}

double all_messages_between(const Scenario& scenario, Seconds from, Seconds to) {
  double messages = 0;
  if (scenario.storm) {
    for (const auto& spout : scenario.storm->spouts)
      messages += messages_between(spout.load, from, to);
  }
  for (const StreamSpec& stream : scenario.streams) {
    messages += stream.count * messages_between(stream.load, from, to);
  }
  return messages;
}

std::vector<Rates> lasting_loads(const Scenario& scenario, const Slo& slo) {
  std::vector<Rates> loads{final_rates(scenario)};
  if (slo.p99 && slo.loss) loads.push_back(peak_rates(scenario, *slo.p99, *slo.loss));
  return loads;
}

}  // namespace spillway::plan
