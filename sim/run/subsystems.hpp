#pragma once

#include "spillway/sim/subsystem/subsystem.hpp"

namespace spillway {

/// In the order in which they start.
[[nodiscard]] std::vector<const SubsystemKind*>& subsystem_kinds();

/// Adds one from outside this library: `const bool added = add_subsystem<Mine>();`.
template <class Kind>
bool add_subsystem() {
  static const Kind kind;
  subsystem_kinds().push_back(&kind);
  added_sections().push_back(&kind);
  return true;
}

// What they all say together.

[[nodiscard]] Outline outline_of(const Scenario& scenario);
[[nodiscard]] Forecast forecast_of(const SectionSet& summary, Seconds horizon);
[[nodiscard]] std::vector<AgedState> aged_states(const std::vector<const SectionSet*>& summaries);

}  // namespace spillway
