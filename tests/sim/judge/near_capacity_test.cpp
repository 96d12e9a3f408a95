// Each resource's use follows from its arithmetic, and so does the range of capacity.

#include <algorithm>

#include <gmock/gmock.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/sim/run/simulate.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"
#include "support/refusal.hpp"

namespace spillway {
namespace {

using ::testing::HasSubstr;

/// The ring's core is 40% busy, and nothing else does any work.
constexpr std::string_view pipeline_with_errors = R"(
version: 1
duration: 20s
warmup: 1s
platform:
  groups:
    storm: {count: 1, cores: 4, nic: 1Gbps}
    ring: {count: 1, cores: 1, nic: 1Gbps}
payloads: {item: {size: 1kB}}
cassandra:
  hosts: ring
  replication_factor: 1
  costs:
    extends: ideal
    mutation_cpu: 4ms
    model_error: {capacity_low: 0.5, capacity_high: 1.6, basis: rings}
storm:
  hosts: storm
  costs: {extends: ideal, model_error: {capacity_low: 0.2, capacity_high: 4, basis: topologies}}
  ackers: 0
  spouts: {source: {payload: item, rate: 100/s, arrivals: periodic}}
  bolts:
    work: {inputs: [{from: source}]}
    store: {inputs: [{from: work}], writes: cassandra}
)";

RunResult run_with_errors(const std::vector<std::string>& settings = {}) {
  return simulate(load_scenario_text(std::string(pipeline_with_errors), settings).scenario);
}

bool is_near_capacity(const RunResult& run) {
  return std::ranges::count(run.summary.findings, FindingKind::near_capacity, &Finding::kind) > 0;
}

TEST(ModelErrorOfARun, IsThatOfTheSystemThatFillsFirst) {
  const RunResult run = run_with_errors();
  EXPECT_EQ(run.summary.model_error.value().capacity_low, 0.5);
  EXPECT_EQ(run.summary.model_error->capacity_high, 1.6);
  EXPECT_EQ(run.summary.model_error->basis, "rings");
  EXPECT_FALSE(is_near_capacity(run));
}

TEST(ModelErrorOfARun, CountsASystemThatOnlyItsErrorWouldFill) {
  // An executor that is 30% busy could need 150%, where the ring could need only 80%.
  const RunResult run =
      run_with_errors({"storm.costs.tuple_cpu=3ms", "platform.groups.storm.cores=8"});
  EXPECT_EQ(run.summary.model_error.value().basis, "topologies");
  EXPECT_LT(run.summary.model_error->capacity_low, 0.3);
  EXPECT_TRUE(is_near_capacity(run));
}

TEST(ModelErrorOfARun, IsSmallWhereTheScenariosOwnFiguresSetTheLimit) {
  for (const char* limit : {"storm.bolts.work.cost=7ms", "storm.bolts.work.wait=7ms",
                            "platform.groups.ring.nic=1.2Mbps"}) {
    const RunResult run = run_with_errors({limit, "cassandra.costs.mutation_cpu=1ms"});
    const ModelError error = run.summary.model_error.value();
    EXPECT_NEAR(error.capacity_low, 1 / factor_of_own_figures, 0.02) << limit;
    EXPECT_NEAR(error.capacity_high, factor_of_own_figures, 0.02) << limit;
    EXPECT_FALSE(is_near_capacity(run)) << limit;
  }
}

TEST(ModelErrorOfARun, LeadsTheFirstSentenceIfTheLoadCouldBePastCapacity) {
  const RunResult run = run_with_errors({"load=1.5x"});
  EXPECT_EQ(run.summary.verdict, RunVerdict::held);
  const report::Page page = report::run_page(run);
  EXPECT_EQ(page.verdict,
            "The load of 150/s is held, but a real cluster could be past its capacity: ring-0/cpu "
            "is 60% busy, and within the model's error could need 120%.");
  EXPECT_EQ(page.tone, report::Tone::caution);
  EXPECT_THAT(report::as_html(page), HasSubstr("could be past its capacity"));
  EXPECT_FALSE(is_near_capacity(run_with_errors({"load=3x"})));
  EXPECT_FALSE(is_near_capacity(run_with_errors(
      {"storm.spouts.source.rate=max", "storm.ackers=1", "storm.max_spout_pending=8"})));
}

TEST(ModelErrorOfARun, LooksAtThePeak) {
  EXPECT_TRUE(is_near_capacity(run_with_errors(
      {"duration=60s",
       "storm.spouts.source.rate=[{at: 0s, rate: 50/s}, {at: 40s, rate: 150/s}]"})));
}

TEST(ModelErrorOfAProfile, IsSafeWhereNoneIsStated) {
  const auto error_of = [](const std::string& costs) {
    return load_scenario("ingest", {"cassandra.costs=" + costs})
        .scenario.model_errors.at("cassandra");
  };
  EXPECT_TRUE(error_of("ideal").is_exact());
  EXPECT_EQ(error_of("{extends: ideal, mutation_cpu: 1ms}").capacity_high, 3);
  EXPECT_EQ(error_of("{mutation_cpu: 1ms}").basis, error_of("default").basis);
  const auto released = testing::source_folder() / "tests/release/650fc5f/costs/azure.yaml";
  EXPECT_EQ(error_of(released).capacity_low, 0.5);
  EXPECT_EQ(error_of(released).capacity_high, 2);
  EXPECT_THAT(testing::refusal_of(
                  [&] { return error_of("{model_error: {capacity_low: 2, capacity_high: 1}}"); }),
              HasSubstr("model_error.capacity_high"));
}

}  // namespace
}  // namespace spillway
