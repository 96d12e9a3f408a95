#pragma once

#include "spillway/sim/judge/examiner.hpp"
#include "spillway/sim/storm/results.hpp"

namespace spillway::storm {

/// What a topology's own figures foretell, and a run may be too short to show.
void find_slow_faults(const judge::Evidence& evidence, const Results& results,
                      judge::Charges& charges);

}  // namespace spillway::storm
