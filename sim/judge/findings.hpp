#pragma once

#include "spillway/sim/judge/examiner.hpp"

// Each adds what it finds. A later one may leave out what an earlier one has explained.

namespace spillway::judge {

void find_loss(const Evidence& evidence, Charges& charges);
void find_outage(const Evidence& evidence, Charges& charges);
void find_overload(const Evidence& evidence, Charges& charges);
/// It weighs all the other charges, so it comes last.
void find_chance(const Evidence& evidence, Charges& charges);

/// How far off the run's capacity may be. Adds a finding if the load could be past it.
[[nodiscard]] ModelError find_near_capacity(const Evidence& evidence, Charges& charges);

/// Whether another seed could put a count of rare things on the other side of the limit.
[[nodiscard]] bool within_chance(double count, double limit);

}  // namespace spillway::judge
