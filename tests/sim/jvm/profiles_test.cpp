#include "node.hpp"
#include "support/paths.hpp"

namespace spillway::testing {
namespace {

bool uses_cost(const PrintedRun& run, const std::string& name) {
  return run.summary["costs"].dump().find("cassandra.costs." + name + "\"") != std::string::npos;
}

PrintedRun run_with_costs(const std::string& costs, const std::string& version = "5.0") {
  return run_node({"duration=1s", "cassandra.heap=1GiB", "cassandra.version=" + version,
                   "cassandra.costs=" + costs});
}

TEST(CostProfiles, TheDefaultDependsOnTheVersion) {
  const PrintedRun newer = run_with_costs("default");
  const PrintedRun older = run_with_costs("default", "3.11");
  EXPECT_TRUE(uses_cost(newer, "spin_cores"));
  EXPECT_FALSE(uses_cost(older, "spin_cores"));
  EXPECT_TRUE(uses_cost(older, "gc_cpu"));
}

TEST(CostProfiles, OneThatWasFittedWithoutTheJvmGetsNoneOfIt) {
  const std::string stored = source_folder() / "tests/release/650fc5f/costs/azure.yaml";
  const PrintedRun run = run_with_costs(stored);
  for (const char* cost : {"gc_cpu", "cpu_cv", "handover_cpu", "wait_cpu", "spin_cores"}) {
    EXPECT_FALSE(uses_cost(run, cost)) << cost;
  }
  EXPECT_FALSE(run.summary["cassandra"]["nodes"][0].contains("gc"));
}

}  // namespace
}  // namespace spillway::testing
