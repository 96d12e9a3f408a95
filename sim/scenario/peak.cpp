#include "spillway/sim/scenario/peak.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/sim/scenario/loading.hpp"

namespace spillway {
namespace {

/// So many staggered sources stand for any larger number.
constexpr int most_delays = 32;
/// A schedule that repeats every moment is followed for no more than this many of its points.
constexpr std::size_t most_repeated_points = 5000;
/// Keeps rounding from putting the time of a step just before the step.
constexpr Seconds just_after = microseconds(1);

Rate highest_in_run(const Scenario& scenario) {
  return TotalLoad(scenario).peak({}, scenario.duration - 2 * just_after).rate;
}

/// Of equal peaks, it takes the first that leaves `lead` before it.
PeakLoad peak_of_all_time(const TotalLoad& load, Seconds lead) {
  const PeakLoad early = load.peak({}, lead);
  const PeakLoad late = load.peak(lead, std::max(lead, load.settled()) + load.period());
  PeakLoad peak = early.rate > late.rate * 1.001 ? early : late;
  peak.varies = load.settled() + load.period() > Seconds();
  return peak;
}

}  // namespace

TotalLoad::TotalLoad(const Scenario& scenario) {
  for (const SourceSpec& source : scenario.sources()) {
    const Load& load = *source.load;
    if (!load.rate) continue;
    const int delays = load.stagger > Seconds() ? std::min(source.count, most_delays) : 1;
    for (int i = 0; i < delays; ++i) {
      parts_.push_back({&*load.rate, 1.0 * source.copies / delays, load.stagger * i / delays});
    }
    const bool repeats = load.rate->period() < Seconds::infinite();
    if (repeats) period_ = std::max(period_, load.rate->period());
    const Seconds last_change = repeats ? Seconds() : load.rate->points().back().at;
    settled_ = std::max(settled_, last_change + parts_.back().delay);
    longest_stagger_ = std::max(longest_stagger_, parts_.back().delay);
  }
}

Rate TotalLoad::at(Seconds time) const {
  Rate total;
  for (const auto& [schedule, copies, delay] : parts_) {
    if (time >= delay) total += schedule->at(time - delay) * copies;
  }
  return total;
}

double TotalLoad::messages_by(Seconds time) const {
  double total = 0;
  for (const auto& [schedule, copies, delay] : parts_) {
    if (time >= delay) total += schedule->messages_by(time - delay) * copies;
  }
  return total;
}

PeakLoad TotalLoad::peak(Seconds from, Seconds to) const {
  std::vector<Seconds> times{from, to};
  for (const auto& [schedule, copies, delay] : parts_) {
    Seconds time = std::max(from - delay, Seconds());
    for (std::size_t left = schedule->points().size() + most_repeated_points;
         left > 0 && time + delay < to; --left, time = schedule->next_point_after(time)) {
      times.push_back(time + delay);
    }
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());

  PeakLoad peak{.at = from};
  for (const Seconds time : times) {
    const Rate rate = at(time + just_after);
    if (rate > peak.rate * (1 + 1e-6)) peak = {time, rate};
  }
  return peak;
}

bool covers_peak(const Scenario& scenario) {
  return !scenario.peak.varies || highest_in_run(scenario) >= scenario.peak.rate * 0.99;
}

std::string peak_not_covered(const Scenario& scenario) {
  const bool staggered = TotalLoad(scenario).longest_stagger() >= scenario.duration;
  return fmt::format("the run reaches only {}, and the load peaks at {} at {}; set {}",
                     readable(highest_in_run(scenario)), readable(scenario.peak.rate),
                     readable(scenario.peak.at),
                     staggered ? "a `duration` longer than `stagger`" : "`start: peak`");
}

void move_start(Scenario& scenario, Seconds later) {
  for (const SourceSpec& source : scenario.sources()) {
    auto& rate = const_cast<Load*>(source.load)->rate;  // It is part of `scenario`.
    if (rate && later > Seconds()) rate = rate->from(later);
  }
}

void apply_start(Loading& loading) {
  Scenario& scenario = loading.scenario;
  const TotalLoad written(scenario);
  // Staggered sources begin late in any run, so they too need time before the peak.
  const Seconds lead = std::max(scenario.warmup, written.longest_stagger());
  scenario.peak = peak_of_all_time(written, lead);
  if (loading.starts_at_peak) scenario.start = std::max(scenario.peak.at - lead, Seconds());

  move_start(scenario, scenario.start.value_or(Seconds()));
  if (!covers_peak(scenario)) {
    loading.warn(scenario.start ? "start" : "duration", peak_not_covered(scenario));
  }
}

}  // namespace spillway
