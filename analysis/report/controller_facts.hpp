#pragma once

#include <vector>

#include "spillway/analysis/report/page.hpp"
#include "spillway/sim/run/summary.hpp"

namespace spillway::report {

/// What each controller did, under its own name.
[[nodiscard]] std::vector<Fact> controller_facts(const Summary& summary);

}  // namespace spillway::report
