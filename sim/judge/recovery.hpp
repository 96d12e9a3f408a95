#pragma once

#include <optional>
#include <span>

#include "spillway/sim/judge/evidence.hpp"
#include "spillway/sim/judge/verdict.hpp"

namespace spillway::judge {

// Each looks at what followed an event, from its start until the next event. It gives the start if
// there was no harm, and nothing if the harm remains.

/// When loss and pending messages were no longer worse than before, and no outage or overload among
/// the `findings` was going on. A closed loop has no backlog to show harm, so there a fall in
/// throughput counts too. `all` is the evidence's total. Once the event has `ended`, harm that
/// follows a long quiet stretch has another cause.
[[nodiscard]] std::optional<Seconds> time_of_recovery(const Evidence& evidence, const Flow& all,
                                                      std::span<const Finding> findings,
                                                      Stretch aftermath, Seconds ended);

/// When no more repair was owed than before. It may outlast the aftermath.
[[nodiscard]] std::optional<Seconds> time_of_repair(const Evidence& evidence, Stretch aftermath);

}  // namespace spillway::judge
