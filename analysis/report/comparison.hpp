#pragma once

#include <string>
#include <vector>

#include "spillway/analysis/report/page.hpp"
#include "spillway/sim/run/result.hpp"

namespace spillway::report {

/// Stored runs side by side. Each list of values has one for each run, or null where it has none.
struct Comparison {
  std::vector<std::string> folders;
  Named<std::vector<Tree>> keys;
  Named<std::vector<Tree>> results;
  std::vector<RunResult> runs;  ///< Not stored.
};

/// Throws BadInput unless each folder holds a run.
[[nodiscard]] Comparison compare_runs(const std::vector<std::string>& folders);
[[nodiscard]] Page comparison_page(const Comparison& comparison);

void declare(Fields& fields, Comparison& comparison);

}  // namespace spillway::report
