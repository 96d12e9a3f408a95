#include "spillway/sim/clients/subsystem.hpp"

namespace spillway::streams {

Subsystem::Subsystem(Engine& engine, const Scenario& scenario, const SourceFactory& new_source,
                     Sink& sink) {
  for (const Seat& seat : roster(scenario)) {
    Source& source = new_source(seat.spec.name, seat.spec.load, seat.index, seat.spec.count);
    clients_.emplace_back(engine, seat, source, sink);
  }
}

std::unique_ptr<spillway::Subsystem> Kind::start(Wiring& run) const {
  if (run.sink == nullptr) return nullptr;
  return std::make_unique<Subsystem>(run.engine, run.scenario, run.new_source, *run.sink);
}

void Kind::add_outline(Outline& outline, const Scenario& scenario) const {
  for (const StreamSpec& stream : scenario.streams)
    outline.threads.push_back({stream.name, stream.hosts, stream.count * stream.threads});
}

void Kind::thin_out(Scenario& scenario, const Outline& /*outline*/, Rate most) const {
  for (StreamSpec& it : scenario.streams)
    divide_alike({&it.load}, {&it.in_flight}, it.load.rate.value().peak() * it.count / most);
}

}  // namespace spillway::streams
