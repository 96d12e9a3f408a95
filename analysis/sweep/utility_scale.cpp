#include "spillway/analysis/sweep/utility_scale.hpp"

#include <algorithm>
#include <cmath>

#include "spillway/models/disco/utility.hpp"

namespace spillway {

Summary UtilityScale::applied_to(Summary summary) {
  if (!summary.disco) return summary;
  DiscoResults& results = *summary.disco;
  if (results.compressed) compressed_ = compressed_.value_or(0) + *results.compressed;
  if (!std::isnan(results.utility) || !has_closed_loop(summary)) return summary;
  if (!best_) best_ = highest_throughput();
  results.utility = disco::utility(summary.throughput, results.accuracy, *best_, results.weight);
  return summary;
}

Rate UtilityScale::highest_throughput() const {
  Rate best;
  for (std::size_t run = 0; run < sweep_.size(); ++run) {
    const auto ended = sweep_.outcome(run, store_);
    if (ended.ok()) best = std::max(best, ended.result.throughput);
  }
  return best;
}

}  // namespace spillway
