#include <cmath>
#include <set>

#include <gmock/gmock.h>

#include "spillway/analysis/fit/observations.hpp"
#include "spillway/analysis/runner/measures.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "support/paths.hpp"

// The shipped profiles against the published rows, to the aims of docs/validation.md.

namespace spillway::testing {
namespace {

/// The settings of a row, and a measure.
using Cell = std::pair<Settings, std::string>;

bool meets_aim(const std::string& measure, double ratio) {
  if (measure == "throughput_per_s") return std::abs(ratio - 1) <= 0.2;
  if (measure == "p95_s" || measure == "p99_s") return ratio >= 0.5 && ratio <= 2;
  return std::abs(ratio - 1) <= 0.3;
}

/// Of the first so many rows.
std::set<Cell> misses_of(const std::string& name, std::size_t rows) {
  const std::string stem = source_folder() / "scenarios/validation" / name;
  const StudyScenario scenario(stem + ".yaml");
  const fit::Observations published = fit::read_observations({stem + ".csv"}, scenario);
  EXPECT_THAT(published.warnings, ::testing::IsEmpty());
  std::set<Cell> misses;
  for (std::size_t i = 0; i < rows; ++i) {
    const fit::Observation& row = published.rows.at(i);
    const Summary summary = simulate(scenario.load(row.settings).scenario).summary;
    for (const auto& [measure, value] : row.measured) {
      if (meets_aim(measure, number_of(summary, measure).value_or(0) / value)) continue;
      misses.emplace(row.settings, measure);
    }
  }
  return misses;
}

TEST(Published, AzureMissesOnlyWhereTheManualSays) {
  const std::string size = "streams.stress.size=4100B";
  const std::set<Cell> known{
      {{"cassandra.replication_factor=6", "streams.stress.in_flight=256", size}, "p99_s"},
      {{"cassandra.replication_factor=3", "streams.stress.in_flight=512", size},
       "throughput_per_s"}};
  EXPECT_THAT(misses_of("azure", 7), ::testing::IsSubsetOf(known));
}

// The row with 288 nodes is slow, and is left to scripts/fit-validation.
TEST(Published, NetflixScalesOut) {
  EXPECT_THAT(misses_of("netflix", 2), ::testing::IsEmpty());
}

TEST(Published, WordCountMissesOnlyWhereTheManualSays) {
  const Settings one_counter{"storm.bolts.splitter.parallelism=1",
                             "storm.bolts.counter.parallelism=1", "storm.max_spout_pending=1000"};
  const Settings many_threads{"storm.bolts.splitter.parallelism=6",
                              "storm.bolts.counter.parallelism=18", "storm.max_spout_pending=100"};
  const std::set<Cell> known{{many_threads, "throughput_per_s"},
                             {many_threads, "storm.complete_latency_s"},
                             {one_counter, "throughput_per_s"},
                             {one_counter, "storm.complete_latency_s"}};
  EXPECT_THAT(misses_of("wordcount", 7), ::testing::IsSubsetOf(known));
}

}  // namespace
}  // namespace spillway::testing
