#include "node.hpp"

namespace spillway::testing {
namespace {

using ::testing::HasSubstr;

/// 100 writes fill the young generation, which is 60% of the heap.
constexpr const char* a_pause_a_second = "cassandra.costs={write_allocation: 600kB, gc_cpu: 200ms}";

double gc(const PrintedRun& run, const std::string& field) {
  return figure(run, "/cassandra/nodes/0/gc/" + field);
}

TEST(Collector, PausesFollowAllocationAndTheHeap) {
  const PrintedRun run = run_node({a_pause_a_second});
  EXPECT_NEAR(gc(run, "pauses"), 20, 1);
  EXPECT_THAT(gc(run, "longest_s"), within(0.01, 0.050));
  EXPECT_THAT(gc(run, "time_fraction"), within(0.06, 0.05));
  EXPECT_THAT(cpu_share(run, "ring-0", "utilization"), within(0.06, 0.05));
  // Of each 100 writes, five wait 50, 40, 30, 20 and 10 ms, less the one that starts the pause.
  EXPECT_GT(figure(run, "/latency_s/p99"), 0.025);
  EXPECT_LT(figure(run, "/latency_s/p50"), 0.001);

  EXPECT_NEAR(gc(run_node({a_pause_a_second, "streams.rows.rate=200/s"}), "pauses"), 40, 1);
  EXPECT_NEAR(gc(run_node({a_pause_a_second, "cassandra.heap=400MB"}), "pauses"), 5, 1);
}

TEST(Collector, ItsThreadsShareThePauseUpToTheCores) {
  const auto pause_with = [](const std::string& threads) {
    return gc(run_node({a_pause_a_second, "cassandra.gc_threads=" + threads}), "longest_s");
  };
  EXPECT_THAT(pause_with("1"), within(0.01, 0.200));
  EXPECT_THAT(pause_with("16"), within(0.1, 0.050));
}

TEST(Collector, APauseIsNoLongerBesideTheCompactionsThatItStops) {
  // A flush of 350 kB comes each 0.35 s, and a compaction of four takes over a minute.
  const PrintedRun run = run_node({a_pause_a_second, "platform.groups.ring.cores=1",
                                   "streams.rows.size=10kB", "cassandra.memtable_heap_space=1MiB",
                                   "cassandra.costs.compaction_cpu_per_byte=50us/B"});
  EXPECT_GE(figure(run, "/cassandra/pending_compactions"), 2);
  EXPECT_THAT(gc(run, "time_fraction"), within(0.1, 0.2));
}

TEST(Collector, APauseGrowsWithWhatSurvives) {
  // Each cycle leaves 100 rows of 10 kB in the memtable.
  const PrintedRun run =
      run_node({"cassandra.costs={write_allocation: 600kB, gc_cpu_per_byte: 100ns/B}",
                "streams.rows.size=10kB", "duration=5s"});
  EXPECT_THAT(gc(run, "longest_s"), within(0.02, 1e6 * 100e-9 / 4));
}

TEST(Collector, FixedPausesTakeItsPlace) {
  const PrintedRun run = run_node({a_pause_a_second, "cassandra.pauses={every: 4s, for: 1s}"});
  EXPECT_EQ(gc(run, "pauses"), 5);
  EXPECT_EQ(gc(run, "longest_s"), 1);
  EXPECT_THAT(figure(run, "/latency_s/p99"), within(0.05, 0.96));
  EXPECT_THAT(run.summary["findings"].dump(), ::testing::Not(HasSubstr("garbage_collection")));
}

TEST(Collector, ANodeWhoseHeapFillsSpiralsAndDies) {
  // 80 MB and rows at 1 MB a second reach 98% of the heap in 18 s.
  const PrintedRun run = run_node(
      {"cassandra.costs={write_allocation: 100kB, gc_old_cpu_per_byte: 4ns/B, heap_floor: 80MB}",
       "cassandra.memtable_heap_space=90MB", "streams.rows.size=10kB", "duration=25s",
       "events=[{at: 20s, for: 0.5s, hosts: ring, nic: 50Gbps}]"});
  EXPECT_THAT(gc(run, "out_of_memory_s"), within(0.05, 18));
  EXPECT_GT(value_at(run, "p50_s", 17), 10 * value_at(run, "p50_s", 2));
  EXPECT_EQ(value_at(run, "completed_per_s", 22), 0);
  EXPECT_EQ(run.summary["verdict"], "not_held");
  EXPECT_EQ(run.summary["findings"][0]["kind"], "garbage_collection");
  EXPECT_THAT(run.summary["findings"][0]["text"], HasSubstr("`cassandra.heap`"));
}

TEST(SmallHeap, IsDominatedByCollectionUntilItIsRaised) {
  const PrintedRun small = run_scenario("failures/small-heap", {"duration=10s"});
  EXPECT_GT(gc(small, "time_fraction"), 0.15);
  EXPECT_GT(figure(small, "/latency_s/p95"), 0.1);
  EXPECT_EQ(small.summary["findings"][0]["kind"], "garbage_collection");
  EXPECT_THAT(small.summary["findings"][0]["text"], HasSubstr("`cassandra.heap`"));

  const PrintedRun cured =
      run_scenario("failures/small-heap", {"duration=10s", "cassandra.heap=1GiB"});
  EXPECT_LT(gc(cured, "time_fraction"), 0.02);
  EXPECT_LT(figure(cured, "/latency_s/p95"), 0.005);
  EXPECT_THAT(cured.summary["findings"].dump(), ::testing::Not(HasSubstr("garbage_collection")));
}

}  // namespace
}  // namespace spillway::testing
