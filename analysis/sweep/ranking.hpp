#pragma once

#include <vector>

#include "spillway/analysis/sweep/result.hpp"

namespace spillway {

/// What a sweep shows about which of its points is best. It points into the sweep's points.
struct Ranking {
  /// The points with the best verdict that any has, less those that miss the SLO if some meet it.
  std::vector<const SweepPoint*> leading;
  /// Those of them that are not held only just: the bottleneck has room for a little more load.
  std::vector<const SweepPoint*> with_headroom;
  /// Those of the last that no other is shown to beat. Only if there is just one is it the best.
  std::vector<const SweepPoint*> unbeaten;
};

/// Points without a result are left out.
[[nodiscard]] Ranking rank_points(const std::vector<SweepPoint>& points);

}  // namespace spillway
