#pragma once

#include <deque>

#include "spillway/sim/clients/stream.hpp"
#include "spillway/sim/subsystem/subsystem.hpp"

namespace spillway::streams {

/// Every client of the scenario's `streams`.
class Subsystem final : public spillway::Subsystem {
 public:
  Subsystem(Engine& engine, const Scenario& scenario, const SourceFactory& new_source, Sink& sink);

  [[nodiscard]] std::deque<Stream>& clients() { return clients_; }
  [[nodiscard]] std::unique_ptr<Skippable> skippable() override;

 private:
  std::deque<Stream> clients_;
};

struct Kind final : SubsystemKind {
  [[nodiscard]] std::unique_ptr<spillway::Subsystem> start(Wiring& run) const override;
  void add_outline(Outline& outline, const Scenario& scenario) const override;
  void thin_out(Scenario& scenario, const Outline& outline, Rate most) const override;
};

}  // namespace spillway::streams
