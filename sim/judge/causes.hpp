#pragma once

#include <span>

#include "spillway/sim/judge/examiner.hpp"

namespace spillway::judge {

/// Why messages waited, or did not complete, in the stretch.
[[nodiscard]] Cause cause_of_delay(const Evidence& evidence, Stretch stretch);
/// Why messages were lost in it.
[[nodiscard]] Cause cause_of_loss(const Evidence& evidence, Stretch stretch);

/// That the resource is so busy, and the key that would give more of it.
[[nodiscard]] Cause busy_resource(const Scenario& scenario, const ResourceUse& use);
/// The same of the bottleneck among `uses`, as the examiners explain it, if that is full.
[[nodiscard]] std::optional<Cause> full_resource(const Evidence& evidence, Stretch stretch,
                                                 std::span<const ResourceUse> uses,
                                                 bool windows_too);

/// The latest event that took a process out of reach and is still felt in the stretch.
[[nodiscard]] std::optional<Event> crash_in(const Evidence& evidence, Stretch stretch);
/// As in "ring-0 goes down".
[[nodiscard]] Phrase what_happens(const Event& event);
/// As in "`what` after ring-0 goes down", if an event is felt in the stretch.
[[nodiscard]] Phrase amid_events(const Evidence& evidence, Stretch stretch, const Phrase& what);

}  // namespace spillway::judge
