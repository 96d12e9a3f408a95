#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "spillway/sim/run/events.hpp"
#include "spillway/sim/run/phases.hpp"
#include "spillway/sim/run/recorder.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "spillway/sim/run/witness.hpp"
#include "spillway/sim/skip/fast_forward.hpp"

namespace spillway {

/// One run: it wires a scenario's parts together, runs them, and gathers the result.
class Simulation {
 public:
  Simulation(const Scenario& scenario, Progress progress);

  [[nodiscard]] RunResult run();
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] Seconds skipped() const {
    return fast_forward_ ? fast_forward_->skipped() : Seconds();
  }
  [[nodiscard]] Effort effort();

 private:
  void start_skipping();
  void start_measuring();
  void report_progress();
  void finish();
  [[nodiscard]] std::vector<ResourceUse> resource_uses(Seconds measured);
  [[nodiscard]] Summary summarize();
  void pass_judgement();

  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  const Scenario& scenario_;
  Progress progress_;
  Engine engine_;
  Ledger ledger_{engine_, scenario_.time_for_rare_messages()};
  RunResult result_;
  Wiring wiring_{scenario_, engine_, ledger_, result_.decisions, result_.details.codecs};
  std::optional<Recorder> recorder_;
  std::optional<Events> events_;
  std::optional<Witness> witness_;
  std::optional<Phases> phases_;
  std::optional<skip::FastForward> fast_forward_;

  Seconds measuring_since_;
  std::vector<Seconds> busy_in_warmup_;
  std::vector<Seconds> overhead_in_warmup_;
  Engine::Crossed crossed_in_warmup_;
  bool interrupted_ = false;
};

}  // namespace spillway
