#pragma once

#include <optional>

#include "spillway/analysis/sweep/sweep.hpp"

namespace spillway {

/// Under `rate: max` a run has no load to scale DIsCO's Eq. 2 by. A sweep scales all its runs by
/// the highest throughput among them, so that their utilities can be compared.
class UtilityScale {
 public:
  UtilityScale(const Sweep& sweep, const RunStore& store) : sweep_(sweep), store_(store) {}

  /// The summary, with a utility if it has DIsCO.
  [[nodiscard]] Summary applied_to(Summary summary);
  /// Whether it was applied to runs with DIsCO, and no codec acted in any of them.
  [[nodiscard]] bool no_codec_was_used() const { return compressed_ == 0; }

 private:
  [[nodiscard]] Rate highest_throughput() const;

  const Sweep& sweep_;
  const RunStore& store_;
  std::optional<Rate> best_;
  std::optional<std::int64_t> compressed_;
};

}  // namespace spillway
