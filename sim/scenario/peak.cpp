#include "spillway/sim/scenario/peak.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "spillway/io/text/values.hpp"
#include "spillway/sim/scenario/loading.hpp"

namespace spillway {
namespace {

/// So many staggered sources stand for any larger number.
constexpr int most_delays = 32;
/// A schedule that repeats every moment is followed for no more than this many of its points.
constexpr std::size_t most_repeated_points = 5000;
/// Keeps rounding from putting the time of a step just before the step.
constexpr Seconds just_after = microseconds(1);

/// Busy stretches are looked for at half of the measured time, and at ever shorter lengths.
constexpr double between_lengths = 8;
constexpr Seconds shortest_stretch = seconds(1);

Rate highest_in_run(const Scenario& scenario, const BusyStretch& like, Seconds from) {
  const Seconds to = scenario.duration - like.length - 2 * just_after;
  return TotalLoad(scenario, like.source).peak(from, std::max(from, to), like.length).rate;
}

/// Staggered sources begin late in any run, so they too need time before a peak.
Seconds lead_in(const Scenario& scenario) {
  return std::max(scenario.warmup, TotalLoad(scenario).longest_stagger());
}

/// Of equal peaks, it takes the first that leaves `lead` before it.
BusyStretch peak_of_all_time(const TotalLoad& load, Seconds lead, Seconds length = {}) {
  const BusyStretch early = load.peak({}, lead, length);
  const BusyStretch late = load.peak(lead, std::max(lead, load.settled()) + load.period(), length);
  return early.rate > late.rate * 1.001 ? early : late;
}

/// A brief spike may be easier than a lower plateau, and one source's messages may cost far more
/// than another's.
std::vector<BusyStretch> busy_stretches(const Scenario& scenario) {
  std::vector<TotalLoad> loads{TotalLoad(scenario)};
  const std::vector<SourceSpec> sources = scenario.sources();
  for (std::size_t i = 0; i < sources.size() && sources.size() > 1; ++i)
    loads.emplace_back(scenario, sources[i].name);
  std::erase_if(loads, [](const TotalLoad& load) { return !load.varies(); });

  const Seconds lead = lead_in(scenario);
  std::vector<BusyStretch> all;
  for (const TotalLoad& load : loads) {
    all.push_back(peak_of_all_time(load, lead));
    const bool runs_whole_laps = load.settled() == Seconds() && load.period() <= scenario.duration;
    for (Seconds length = (scenario.duration - scenario.warmup) / 2;
         length >= shortest_stretch && !runs_whole_laps; length = length / between_lengths) {
      all.push_back(peak_of_all_time(load, lead, length));
    }
  }
  return all;
}

/// A run that ends or begins during a plateau has still met it.
bool overlaps(const Scenario& scenario, const BusyStretch& stretch) {
  const Seconds at = stretch.at - scenario.start.value_or(Seconds());
  return stretch.length > Seconds() && at < scenario.duration && at + stretch.length > Seconds();
}

}  // namespace

TotalLoad::TotalLoad(const Scenario& scenario, std::string source) : source_(std::move(source)) {
  for (const SourceSpec& it : scenario.sources()) {
    const Load& load = *it.load;
    if (!load.rate || (!source_.empty() && it.name != source_)) continue;
    const int delays = load.stagger > Seconds() ? std::min(it.count, most_delays) : 1;
    for (int i = 0; i < delays; ++i) {
      parts_.push_back({&*load.rate, 1.0 * it.copies / delays, load.stagger * i / delays});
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

Rate TotalLoad::mean(Seconds time, Seconds length) const {
  return length > Seconds() ? (messages_by(time + length) - messages_by(time)) / length
                            : at(time + just_after);
}

BusyStretch TotalLoad::peak(Seconds from, Seconds to, Seconds length) const {
  std::vector<Seconds> times{from, to};
  for (const auto& [schedule, copies, delay] : parts_) {
    Seconds time = std::max(from - delay, Seconds());
    for (std::size_t left = schedule->points().size() + most_repeated_points;
         left > 0 && time + delay < to + length; --left, time = schedule->next_point_after(time)) {
      // The busiest stretch begins or ends where a rate changes.
      if (time + delay < to) times.push_back(time + delay);
      if (length > Seconds() && time + delay - length > from)
        times.push_back(time + delay - length);
    }
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());

  BusyStretch peak{source_, from, length};
  for (const Seconds time : times) {
    const Rate rate = mean(time, length);
    if (rate > peak.rate * (1 + 1e-6)) std::tie(peak.at, peak.rate) = std::pair(time, rate);
  }
  return peak;
}

bool reaches(const Scenario& scenario, const BusyStretch& stretch, Seconds from) {
  return highest_in_run(scenario, stretch, from) >= stretch.rate * 0.99;
}

Seconds start_for(const Scenario& scenario, const BusyStretch& stretch) {
  return std::max(stretch.at - lead_in(scenario), Seconds());
}

std::string in_words(const BusyStretch& stretch) {
  const std::string who = stretch.source.empty() ? "the load" : stretch.source;
  if (stretch.length == Seconds())
    return fmt::format("{} peaks at {} at {}", who, readable(stretch.rate), readable(stretch.at));
  return fmt::format("{} averages {} for {} from {}", who, readable(stretch.rate),
                     readable(stretch.length), readable(stretch.at));
}

std::string peak_not_covered(const Scenario& scenario) {
  const std::vector<BusyStretch>& all = scenario.peak.stretches;
  const auto missed = std::ranges::find_if(all, [&](const BusyStretch& stretch) {
    return !overlaps(scenario, stretch) && !reaches(scenario, stretch, {});
  });
  if (missed == all.end()) return "";
  const bool staggered = TotalLoad(scenario).longest_stagger() >= scenario.duration;
  const std::string start =
      missed == all.begin() ? "peak" : exact_text(start_for(scenario, *missed));
  return fmt::format("the run reaches only {}, and {}; set {}",
                     readable(highest_in_run(scenario, *missed, {})), in_words(*missed),
                     staggered ? "a `duration` longer than `stagger`" : "`start: " + start + "`");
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
  const BusyStretch peak = peak_of_all_time(written, lead_in(scenario));
  scenario.peak = {peak.at, peak.rate, written.varies(), busy_stretches(scenario)};
  if (loading.starts_at_peak) scenario.start = start_for(scenario, peak);

  move_start(scenario, scenario.start.value_or(Seconds()));
  if (const std::string missed = peak_not_covered(scenario); !missed.empty())
    loading.warn(scenario.start ? "start" : "duration", missed);
}

}  // namespace spillway
