#include <cmath>
#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/fit/observations.hpp"
#include "spillway/analysis/runner/measures.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "support/paths.hpp"

// The shipped profiles against the published rows, to the aims of docs/validation.md.

namespace spillway::testing {
namespace {

/// A line of the CSV file, and a measure.
using Cell = std::pair<int, std::string>;
/// Simulated over published, as docs/validation.md gives it for each cell that misses its aim.
using Misses = std::map<Cell, double>;

bool meets_aim(const std::string& measure, double ratio) {
  if (measure == "throughput_per_s") return std::abs(ratio - 1) <= 0.2;
  if (measure == "p95_s" || measure == "p99_s") return ratio >= 0.5 && ratio <= 2;
  return std::abs(ratio - 1) <= 0.3;
}

/// Every cell meets its aim, but for those `known` to miss. Each of these must still miss, and by
/// as much, within the noise of one short run.
void expect_misses(const std::string& name, Misses known, const Settings& settings = {}) {
  const std::string stem = source_folder() / "scenarios/validation" / name;
  const StudyScenario scenario(stem + ".yaml", settings);
  const fit::Observations published = fit::read_observations({stem + ".csv"}, scenario);
  EXPECT_THAT(published.warnings, ::testing::IsEmpty());
  for (const fit::Observation& row : published.rows) {
    const Summary summary = simulate(scenario.load(row.settings).scenario).summary;
    for (const auto& [measure, value] : row.measured) {
      const double ratio = number_of(summary, measure).value_or(0) / value;
      SCOPED_TRACE(fmt::format("{}.csv:{}: {} is {:.3f} of the published value", name,
                               row.where.line, measure, ratio));
      const auto miss = known.extract({row.where.line, measure});
      EXPECT_EQ(meets_aim(measure, ratio), miss.empty());
      if (miss.empty()) continue;
      EXPECT_NEAR(ratio / miss.mapped(), 1, measure == "p99_s" ? 0.25 : 0.1);
    }
  }
  EXPECT_THAT(known, ::testing::IsEmpty());
}

TEST(Published, AzureMissesOnlyWhereTheManualSays) {
  expect_misses("azure", {{{6, "p99_s"}, 1 / 2.5}, {{8, "throughput_per_s"}, 1.27}});
}

// The clusters of these two are large, and their closed loops settle within a few latencies.
TEST(Published, NetflixScalesOut) {
  expect_misses("netflix", {}, {"warmup=20ms", "duration=35ms"});
}

}  // namespace
}  // namespace spillway::testing
