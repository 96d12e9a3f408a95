#pragma once

#include <span>
#include <vector>

#include "spillway/analysis/report/reproduction.hpp"
#include "spillway/models/disco/trigger.hpp"

namespace spillway::reproduce {

/// When Algorithm 1 fires on a recorded series, under one θ and one size of set.
struct Replay {
  double theta = 0;
  int reports = 0;
  std::vector<Seconds> times;
};

void declare(Fields& fields, Replay& replay);

/// Every pair of settings, with the report counts varying fastest.
[[nodiscard]] std::vector<Replay> replay_grid(std::span<const disco::Score> series,
                                              std::span<const double> thetas,
                                              std::span<const int> reports);

/// The paper's Figs. 7 and 8, and their counts as a table. `grid` is not empty.
[[nodiscard]] report::Reproduction trigger_figures(std::span<const Replay> grid,
                                                   std::size_t series_length);

}  // namespace spillway::reproduce
