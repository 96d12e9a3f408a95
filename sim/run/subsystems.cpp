#include "spillway/sim/run/subsystems.hpp"

#include "spillway/sim/cassandra/subsystem.hpp"
#include "spillway/sim/clients/subsystem.hpp"
#include "spillway/sim/control/subsystem.hpp"
#include "spillway/sim/storm/subsystem.hpp"

namespace spillway {
namespace {

template <class Kind>
const Kind built_in;

}  // namespace

std::vector<const SubsystemKind*>& subsystem_kinds() {
  static std::vector<const SubsystemKind*> all{
      &built_in<cassandra::Kind>,
      &built_in<storm::Kind>,
      &built_in<streams::Kind>,
      &built_in<control::Kind>,
  };
  return all;
}

Outline outline_of(const Scenario& scenario) {
  Outline outline;
  for (const SubsystemKind* kind : subsystem_kinds()) kind->add_outline(outline, scenario);
  return outline;
}

Forecast forecast_of(const SectionSet& summary, Seconds horizon) {
  Forecast fullest{horizon};
  for (const SubsystemKind* kind : subsystem_kinds()) {
    const Forecast own = kind->forecast(summary, horizon);
    if (own.disk_share > fullest.disk_share) fullest = own;
  }
  return fullest;
}

std::vector<AgedState> aged_states(const std::vector<const SectionSet*>& summaries) {
  std::vector<AgedState> states;
  for (std::size_t kind = 0; kind < subsystem_kinds().size(); ++kind) {
    if (auto aged = subsystem_kinds()[kind]->aged_state(summaries))
      states.emplace_back(*aged).kind = kind;
  }
  return states;
}

}  // namespace spillway
