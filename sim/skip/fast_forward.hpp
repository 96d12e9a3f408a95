#pragma once

// `fidelity: auto` is stratified sampling over time: simulate a slice exactly, weight it, jump.
//
// A *slice* is some time in which every message was simulated: the difference between two snapshots
// of the run's totals. It joins the *stratum* of its conditions, which are the sources' rates and
// the background's regime. A pause, such as a garbage collection, has strata of its own, whose
// slices last until the queues have recovered. Only pauses that run into each other are left in the
// stratum that they interrupt. A *jump* freezes the traffic lane, and moves sources and counters on
// as they moved in the strata, each weighted by the time that the run really spends in it. The
// background lane (flushes, faults, controllers) is always simulated.
//
//      settling ──► sampling ◄──► recovering          Any state returns to `settling`
//                      ▲▼            ▲▼               at a disturbance.
//      auditing ◄───────────► jumping ◄──► updating
//
// A skip starts when the stratum of the present conditions is complete (steady, precise, and with
// each rare path in it), and the queues are as they were in its slices. It goes on from jump to
// jump, and from one complete stratum to the next. It ends:
//
// - for more slices, when conditions or a pause have no complete stratum;
// - for messages that no stratum stands for: the last of a backlog, or one of a quiet source;
// - for an audit, after an eighth of the run. One batch is simulated, and all strata are dropped
//   unless it agrees with its own. So a model that forgets `disturb()` is not wrong for long;
// - at a disturbance, such as a fault, which drops all strata. Nothing is sampled until every
//   subsystem has settled, so all that follows an event is simulated until traffic is steady again.
//
// step() takes every decision, and only a timer calls it. Models may ask for catch_up() or
// disturb(); what they say while a jump is updating them is noted, and acted on afterwards.

#include <deque>
#include <list>
#include <optional>
#include <vector>

#include "spillway/sim/skip/stratum.hpp"

namespace spillway::skip {

class FastForward {
 public:
  explicit FastForward(Run run);
  FastForward(const FastForward&) = delete;
  FastForward& operator=(const FastForward&) = delete;

  [[nodiscard]] Seconds skipped() const { return skipped_; }
  /// The error of what was skipped, as a share of the whole run so far.
  [[nodiscard]] SamplingError error() const;

 private:
  enum class State {
    settling,    ///< Simulating, and recording nothing.
    sampling,    ///< Recording a slice for a stratum that is not complete.
    auditing,    ///< Recording a slice for one that is.
    recovering,  ///< Recording the slice of a pause.
    jumping,
    updating,  ///< In a jump, while sources, counters and subsystems are brought up to the present.
    disturbed  ///< The same, after a subsystem has called disturb().
  };
  using Place = std::list<Stratum>::iterator;
  /// A slice under way.
  struct Recording {
    Slice start;
    Slice pauses;
    std::vector<LatencyHistogram> latencies;  ///< Of each account.
    std::vector<bool> backlogged;             ///< Whether the account has a saturated source.
  };

  void step();
  void step_at(Seconds time) {
    next_step_.set(time, [this] { step(); });
  }
  void disturb();
  void meet(Pause pause);

  /// Freezes or thaws traffic, as the state needs.
  void enter(State state);
  void settle();
  void start_over();
  void simulate(const Pause& pause, bool recorded);
  [[nodiscard]] Seconds next_change_of_rate() const;

  void begin_slice(const TrafficState& now, bool audit);
  /// Lengthens a wait so that the slice's stratum has as much of each phase of traffic's rhythm.
  [[nodiscard]] Seconds in_whole_cycles(Seconds wait) const;
  void look_again();
  [[nodiscard]] bool slice_is_over(const TrafficState& now);
  void end_slice(const TrafficState& now);
  [[nodiscard]] Place stratum_of(const Pause& pause);

  /// Makes a stratum that can stand for what comes next the present one, and returns until when.
  [[nodiscard]] std::optional<Seconds> choose_stratum(const TrafficState& now);
  [[nodiscard]] Seconds horizon(const Stratum& stratum, const TrafficState& state) const;
  /// Counts a pause without simulating it, if a stratum stands for it.
  [[nodiscard]] bool pass_over(const Pause& pause);
  void jump(Seconds until);
  void catch_up();
  /// Returns how many messages finished.
  double move_sources(const Slice& traffic, Seconds elapsed);

  Run run_;
  std::vector<std::size_t> account_of_;  ///< Each source's.
  State state_ = State::settling;
  Timer next_step_{run_.engine.calendar()};
  Seconds look_interval_ = milliseconds(1);

  std::list<Stratum> strata_;  ///< The latest used are first.
  Place present_ = strata_.end();
  std::optional<Recording> slice_;
  std::deque<Pause> pauses_due_;
  std::vector<LifeToken> pauses_under_way_;
  Pause first_pause_;  ///< Of the slice, while `recovering`.

  Seconds jumped_to_;
  Seconds earliest_landing_;  ///< Where the latest jumps would end if all were the shortest.
  std::vector<double> room_used_per_second_;
  Seconds skipped_;
  Seconds skipped_at_audit_;
  SamplingError error_by_time_;
};

}  // namespace spillway::skip
