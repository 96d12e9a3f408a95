#pragma once

#include <functional>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::plan {

/// The loads of all spouts, and then of all streams.
[[nodiscard]] std::vector<const Load*> loads_of(const Scenario& scenario);

/// With the loosest limits on p99 and loss that any source has, which all together must then meet.
[[nodiscard]] Slo loosest_limits(Slo slo, const Scenario& scenario);

/// The names of the hosts that Storm and the streams run on.
[[nodiscard]] std::vector<std::string> hosts_that_write(const Scenario& scenario);

/// As many as are scheduled, not counting staggered sources whose rate changes.
[[nodiscard]] double all_messages_between(const Scenario& scenario, Seconds from, Seconds to);

/// A rate for each of a scenario's loads.
using Rates = std::function<Rate(const Load&)>;

/// Sets of rates that a cluster must be able to keep up for good, if the run is to be stable and to
/// meet `slo`. A peak that a queue can absorb within the p99 limit is not among them.
[[nodiscard]] std::vector<Rates> lasting_loads(const Scenario& scenario, const Slo& slo);

}  // namespace spillway::plan
