#pragma once

#include <string>
#include <vector>

#include "spillway/sim/judge/evidence.hpp"

namespace spillway::judge {

/// How one source fared against one of its limits.
struct Standing {
  std::string source;
  std::string limit;    ///< "p99" or "loss".
  double beyond = 0;    ///< Messages that were late, or lost.
  double allowed = 0;   ///< How many may be.
  double messages = 0;  ///< Of how many.

  [[nodiscard]] bool missed() const { return beyond > allowed; }
};

/// Against each limit on p99 or loss that a source has. A source with no messages misses none.
[[nodiscard]] std::vector<Standing> standings(const Evidence& evidence, const Slo& slo);

/// The limits that did not hold, by their keys in `slo`.
[[nodiscard]] std::vector<std::string> missed_limits(const Evidence& evidence, const Slo& slo);

/// The longest that a message waited at its source after the warm-up.
[[nodiscard]] Seconds longest_lag(const Evidence& evidence);

/// The time after the warm-up in which any source was beyond its limits.
[[nodiscard]] Seconds time_missed(const Evidence& evidence, const Slo& slo);

}  // namespace spillway::judge
