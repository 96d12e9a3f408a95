#pragma once

#include <string>
#include <vector>

#include "spillway/io/json/fields.hpp"
#include "spillway/sim/engine/resource.hpp"
#include "spillway/sim/judge/thresholds.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::judge {

class Examiner;

struct Stretch {
  Seconds from;
  Seconds to;

  [[nodiscard]] Seconds length() const { return to - from; }
};

/// Messages since the start of the run, or within a stretch.
struct Counts {
  double expected = 0;  ///< By the schedule, without the luck of the arrivals.
  double offered = 0;
  double completed = 0;
  double lost = 0;
  double overflowed = 0;
  double replayed = 0;
  double shed = 0;
  double late = 0;  ///< Completed after their source's limit on p99.
  /// In flight during a skip. They stand for messages whose lateness the skip has counted.
  double frozen = 0;

  [[nodiscard]] double finished() const { return completed + lost; }
  [[nodiscard]] double pending() const { return offered - finished(); }
  /// These, plus `times` the others.
  [[nodiscard]] Counts plus(const Counts& other, double times = 1) const;
};

/// The messages of one spout or stream, or of several.
struct Flow {
  std::string name;  ///< Empty for several.
  bool closed_loop = false;
  std::vector<Counts> counts;  ///< At each moment.
  Counts in_warmup;
};

struct Moment {
  Seconds time;
  Seconds lag;  ///< The longest wait at a source since the moment before.
  // From the examiners.
  double half_done = 0;     ///< Messages that count as finished, though some of their work is not.
  double repair_owed = 0;   ///< Work that a fault has left, in any unit.
  double fullest_disk = 0;  ///< Its share in use.
  std::string full_disk;    ///< A host whose disk is full, if there is one.
};

/// Each resource's time at full use so far, in seconds. A resource that is added later has none.
struct MeterReading {
  Seconds time;
  std::vector<double> busy;
};

/// What a run gathered. Moments and readings run from time 0 to the end, and need not be evenly
/// spaced. Between them, figures are taken to change steadily.
struct Evidence {
  const Scenario& scenario;
  std::vector<Moment> moments;
  std::vector<Flow> flows;
  std::vector<ResourceUse> resources;  ///< For their names and kinds.
  std::vector<MeterReading> readings;
  Seconds quickest_latency = Seconds::infinite();  ///< The lowest median of any stretch.
  bool interrupted = false;

  double exact_fraction = 1;
  double throughput_error = 0;  ///< What skipping adds, as in `fidelity.relative_error`.
  double latency_error = 0;

  std::vector<Event> events = scenario.events;  ///< With the time that each operation took.

  std::vector<Examiner*> examiners;
  // From them.
  Seconds timeout;              ///< The longest until a message that a crash destroyed is missed.
  double fullest_disk = 0;      ///< At any time in the run.
  double lost_once_stored = 0;  ///< These belong to no one source.
  Named<Rate> writes;           ///< To a store, by each sender that is not itself a source.

  [[nodiscard]] Seconds end() const { return moments.back().time; }
  /// After the warm-up, unless the run ended in it.
  [[nodiscard]] Stretch measured() const {
    return {scenario.warmup < end() ? scenario.warmup : Seconds(), end()};
  }
  /// The end of the run, in so many times `closing_share` of it.
  [[nodiscard]] Stretch closing(double times = 1) const {
    return {end() * (1 - times * closing_share), end()};
  }
  /// The last moment at or before `time`.
  [[nodiscard]] std::size_t moment_at(Seconds time) const;

  /// The sum of all flows, or only of those that have a schedule.
  [[nodiscard]] Flow total(bool with_closed_loops = true) const;
  [[nodiscard]] Counts counts_at(const Flow& flow, Seconds time) const;
  [[nodiscard]] Counts counts_in(const Flow& flow, Stretch stretch) const;

  [[nodiscard]] double utilization(std::size_t resource, Stretch stretch) const;
  [[nodiscard]] std::vector<ResourceUse> uses_in(Stretch stretch) const;

  /// The name of a host whose disk was full within the stretch, or an empty one.
  [[nodiscard]] std::string full_disk_in(Stretch stretch) const;
  [[nodiscard]] bool has_filled_a_disk() const { return !full_disk_in({{}, end()}).empty(); }

  /// How long after an event starts or ends its harm may first show.
  [[nodiscard]] Seconds echo_of_an_event() const;
  /// Whether the event has taken the host down, or cut it off, at the run's end.
  [[nodiscard]] bool keeps_away(const Event& event, const std::string& host) const;
  /// When the last event of the run started or ended, or zero.
  [[nodiscard]] Seconds last_event_change() const;

  /// The longest stretches, in order, in which `holds` for every interval. It is given the moment
  /// that ends the interval.
  [[nodiscard]] std::vector<Stretch> stretches_where(const auto& holds) const {
    std::vector<Stretch> found;
    for (std::size_t i = 1; i < moments.size(); ++i) {
      if (!holds(i)) continue;
      if (found.empty() || found.back().to < moments[i - 1].time) {
        found.push_back({moments[i - 1].time, {}});
      }
      found.back().to = moments[i].time;
    }
    return found;
  }
};

}  // namespace spillway::judge
