#pragma once

#include <map>
#include <string>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::plan {

/// By resource, as in "the busiest thread of parse": the least share of it that the load needs.
/// Above 1, the scenario cannot be stable and meet `slo`. A peak that a queue can absorb does not
/// count.
[[nodiscard]] std::map<std::string, double> least_utilizations(const Scenario& scenario,
                                                               const Slo& slo);

/// The largest of some of those shares, as in "needs at least 120% of …".
[[nodiscard]] std::string worst_overload(const std::map<std::string, double>& overloads);

/// With the loosest limits on p99 and loss that any source has, which all together must then meet.
[[nodiscard]] Slo loosest_limits(Slo slo, const Scenario& scenario);

}  // namespace spillway::plan
