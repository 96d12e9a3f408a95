#include "spillway/analysis/plan/bounds.hpp"

#include <algorithm>
#include <cmath>

#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

using Rates = decltype(Demands::rate_of);

constexpr std::size_t most_window_ends = 64;
constexpr std::size_t most_changes = 100'000;
/// Twice the share that p99 lets be late, for the luck of one run.
constexpr double share_excused = 0.02;

/// Staggered sources follow their schedule at different times, so it says too little of them.
double messages_between(const Load& load, Seconds from, Seconds to) {
  if (!load.rate || (load.stagger > Seconds() && load.rate->points().size() > 1)) return 0;
  return load.rate->messages_by(to) - load.rate->messages_by(from);
}

/// The end of the warm-up, each change of a rate after it, and `end`.
std::vector<Seconds> changes_until(const Scenario& scenario, Seconds end) {
  const std::vector<SourceSpec> sources = scenario.sources();
  std::vector<Seconds> times;
  for (Seconds time = scenario.warmup; time < end && times.size() < most_changes;) {
    times.push_back(time);
    time = end;
    for (const SourceSpec& source : sources) {
      if (source.load->rate)
        time = std::min(time, source.load->rate->next_point_after(times.back()));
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
  const auto all_between = [sources = scenario.sources()](Seconds from, Seconds to) {
    double messages = 0;
    for (const SourceSpec& source : sources)
      messages += source.copies * messages_between(*source.load, from, to);
    return messages;
  };
  const double excused = (share_excused + loss) * all_between(Seconds(), scenario.duration);
  const std::vector<Seconds> times = changes_until(scenario, scenario.duration - p99);
  const std::size_t stride = times.size() / most_window_ends + 1;
  Rate highest;
  Seconds from;
  Seconds to;
  for (std::size_t first = 0; first < times.size(); first += stride) {
    for (std::size_t last = first + stride; last < times.size(); last += stride) {
      const Rate rate =
          (all_between(times[first], times[last]) - excused) / (times[last] - times[first] + p99);
      if (rate > highest) std::tie(highest, from, to) = std::tuple(rate, times[first], times[last]);
    }
  }
  // The excused messages could all be of any one source.
  return [=](const Load& load) {
    return std::max(0.0, messages_between(load, from, to) - excused) / (to - from + p99);
  };
}

}  // namespace

std::map<std::string, double> least_utilizations(const Scenario& scenario, const Slo& slo) {
  std::map<std::string, double> least;
  if (outline_of(scenario).rescaled) return least;
  const auto add = [&](const Rates& rates) {
    Demands demands{scenario, rates, least};
    std::for_each(subsystem_kinds().rbegin(), subsystem_kinds().rend(),
                  [&](const SubsystemKind* kind) { kind->add_demands(demands); });
  };
  add(final_rates(scenario));
  if (slo.p99 && slo.loss) add(peak_rates(scenario, *slo.p99, *slo.loss));
  return least;
}

std::string worst_overload(const std::map<std::string, double>& overloads) {
  const auto& [resource, share] =
      *std::ranges::max_element(overloads, {}, [](const auto& entry) { return entry.second; });
  if (std::isinf(share)) return "no host is left for " + resource;
  return "needs at least " + whole_percent(share) + " of " + resource;
}

Slo loosest_limits(Slo slo, const Scenario& scenario) {
  std::vector<SourceSlo> limits;
  for (const SourceSpec& source : scenario.sources()) limits.push_back(slo.of(source.name));
  const auto loosest = [&](auto SourceSlo::*limit) {
    const bool all_have_one = std::ranges::all_of(
        limits, [&](const SourceSlo& source) { return (source.*limit).has_value(); });
    return all_have_one ? std::ranges::max(limits, {}, limit).*limit : std::nullopt;
  };
  slo.p99 = loosest(&SourceSlo::p99);
  slo.loss = loosest(&SourceSlo::loss);
  return slo;
}

}  // namespace spillway::plan
