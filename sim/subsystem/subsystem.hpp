#pragma once

#include <functional>
#include <memory>
#include <span>

#include "spillway/models/control/decision.hpp"
#include "spillway/sim/engine/engine.hpp"
#include "spillway/sim/judge/examiner.hpp"
#include "spillway/sim/skip/skippable.hpp"
#include "spillway/sim/subsystem/codec_change.hpp"
#include "spillway/sim/subsystem/planning.hpp"
#include "spillway/sim/workload/ledger.hpp"
#include "spillway/sim/workload/sink.hpp"

// A simulation is a list of subsystems. The run, the judge and the planner go through that list and
// name none of them, so a new one is a folder and one line in sim/run/subsystems.cpp.
//
// Each is two classes. Its SubsystemKind lasts as long as the program, and answers what can be
// asked without a run, from a scenario or from stored results. Its Subsystem is its part of one
// run. Every hook but `start` has a default that is safe: the run is exact, and the planner rules
// nothing out.
//
// Subsystems start in the order of the list: stores, then what writes to them, then what steers
// both. They share hosts through the engine and messages through the ledger and a Sink, so each
// gets the faults of hosts, the meters of its hardware and the verdict on its sources with no hook.

namespace spillway {

class Subsystem {
 public:
  virtual ~Subsystem() = default;

  /// Its columns of the timeline.
  [[nodiscard]] virtual std::vector<Probe> probes() { return {}; }
  /// Null keeps the whole run exact.
  [[nodiscard]] virtual std::unique_ptr<Skippable> skippable() { return nullptr; }
  /// Null leaves it with the judge's own findings and remedies. Both arguments outlive the
  /// examiner, and `summary` is filled in before it concludes.
  [[nodiscard]] virtual std::unique_ptr<judge::Examiner> examiner(judge::Evidence& /*evidence*/,
                                                                  const SectionSet& /*summary*/) {
    return nullptr;
  }

  /// The warm-up has ended: the results leave out all that has been counted so far.
  virtual void start_measuring() {}
  /// A row of the timeline has ended.
  virtual void end_row() {}
  /// Any event has begun. The subsystem that carries out an operation calls `ended` once it is
  /// over.
  virtual void begin(const Event& /*event*/, const std::function<void()>& /*ended*/) {}
  /// The run is over. It fills in its own section of the summary.
  virtual void finish(SectionSet& /*summary*/, Seconds /*measured*/) {}
};

/// What the subsystems of a run share.
struct Wiring {
  const Scenario& scenario;
  Engine& engine;
  Ledger& ledger;
  std::vector<Decision>& decisions;
  std::vector<CodecChange>& codecs;
  SourceFactory new_source = std::bind_front(&Ledger::new_source, &ledger);
  Sink* sink = nullptr;  ///< A store sets it.
  std::vector<std::unique_ptr<Subsystem>> subsystems;

  /// Null unless one has started.
  template <class Wanted>
  [[nodiscard]] Wanted* find() const {
    for (const auto& subsystem : subsystems) {
      if (auto* found = dynamic_cast<Wanted*>(subsystem.get())) return found;
    }
    return nullptr;
  }
};

/// Each hook is called for every scenario and summary, whether or not it has this subsystem.
class SubsystemKind : public AddedSection {
 public:
  /// Null if the scenario has none.
  [[nodiscard]] virtual std::unique_ptr<Subsystem> start(Wiring& run) const = 0;
  /// Every column that it can have.
  virtual void list_columns(std::vector<Column>& /*columns*/) const {}
  /// Its fields of summary.json.
  virtual void declare_results(Fields& /*fields*/, SectionSet& /*summary*/) const {}

  virtual void add_outline(Outline& /*outline*/, const Scenario& /*scenario*/) const {}
  /// The settings that start a run in the state in which the loss of these hosts leaves it, once it
  /// has recovered. The hosts are also down from the start.
  [[nodiscard]] virtual std::vector<std::string> long_after_losing(
      const Scenario& /*scenario*/, const std::vector<const HostSpec*>& /*hosts*/) const {
    return {};
  }
  /// What the loss of these hosts does for good, whichever keys a run draws and whatever its load.
  [[nodiscard]] virtual std::optional<Finding> harm_of_losing(
      const Scenario& /*scenario*/, const std::vector<const HostSpec*>& /*hosts*/) const {
    return {};
  }
  /// Makes a recovery quick to simulate: each source comes down towards `most`, and its limits on
  /// messages with it. That must hide nothing but a lack of capacity.
  virtual void thin_out(Scenario& /*scenario*/, const Outline& /*outline*/, Rate /*most*/) const {}
  [[nodiscard]] virtual Forecast forecast(const SectionSet& /*summary*/,
                                          Seconds /*horizon*/) const {
    return {};
  }

  /// The hardest that any of these runs foresees, if time changes anything.
  [[nodiscard]] virtual std::optional<AgedState> aged_state(
      std::span<const SectionSet* const> /*summaries*/) const {
    return std::nullopt;
  }
  /// Makes the scenario hold that state. Returns how long a run must measure to feel it.
  virtual Seconds age(Scenario& /*scenario*/, const AgedState& /*aged*/) const { return {}; }
};

}  // namespace spillway
