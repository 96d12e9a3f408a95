// How threads share cores: on a bare host, and then in the models.

#include <string>

#include "sim/engine/bench.hpp"
#include "support/run.hpp"

namespace spillway {
namespace {

/// On one core a slice is 0.75 ms, and then up to one tick of 4 ms.
constexpr double longest_slice = 4.75e-3;

/// Short jobs, each on a thread that wakes when the last ends.
void ask_for_short_jobs(Host& host) {
  host.compute(microseconds(40), [&host] { ask_for_short_jobs(host); });
}

/// They want nine tenths of a core, and leave it free between one and the next.
void ask_for_jobs_with_gaps(Bench& bench) {
  bench.node[0]->compute(microseconds(90), [] {});
  bench.engine.calendar().at(Seconds(bench.now() + 100e-6),
                             [&bench] { ask_for_jobs_with_gaps(bench); });
}

void work_on(Bench& bench, int jobs) {
  if (jobs == 0) return bench.note()();
  bench.node[0]->keep_computing(microseconds(100), [&bench, jobs] { work_on(bench, jobs - 1); });
}

TEST(Threads, ShortJobsTakeTurns) {
  expect_notes({1e-4, 1e-4, 2e-4}, [](Bench& bench) {
    for (int i = 0; i < 3; ++i) bench.node[0]->compute(microseconds(100), bench.note());
  });
}

TEST(Threads, LongJobsShareTheCores) {
  const auto three_jobs = [](Bench& bench) {
    for (int i = 0; i < 3; ++i) bench.node[0]->compute(seconds(1), bench.note());
  };
  // Slices differ in length, so one job may be a few of them ahead.
  expect_notes({1.5, 1.5, 1.5}, three_jobs, three_hosts(), 3 * longest_slice);
}

TEST(Threads, AThreadKeepsItsCoreWhileItHasWork) {
  const auto five_jobs_and_one = [](Bench& bench) {
    bench.node[0]->compute(microseconds(100), [&] { work_on(bench, 4); });
    bench.node[0]->compute(microseconds(100), bench.note());
  };
  expect_notes({5e-4, 6e-4}, five_jobs_and_one, three_hosts(1));
}

TEST(Threads, AThreadThatAlwaysHasWorkGivesWayAfterASlice) {
  const auto many_jobs_and_one = [](Bench& bench) {
    bench.node[0]->compute(microseconds(100), [&] { work_on(bench, 999); });
    bench.node[0]->compute(microseconds(100), bench.note());
  };
  const std::vector<double> ends = notes_of(many_jobs_and_one, three_hosts(1));
  ASSERT_EQ(ends.size(), 2);
  EXPECT_GE(ends[0], 0.75e-3 + 1e-4);
  EXPECT_LE(ends[0], longest_slice + 1e-4);
  EXPECT_NEAR(ends[1], 0.1001, 1e-9);
}

TEST(Threads, AThreadThatWakesDoesNotWaitForLongJobs) {
  const auto long_jobs_then_short = [](Bench& bench) {
    for (int i = 0; i < 3; ++i) bench.node[0]->compute(seconds(1), [] {});
    bench.engine.calendar().at(seconds(2),
                               [&] { bench.node[0]->compute(microseconds(40), bench.note()); });
  };
  expect_notes({2.00004}, long_jobs_then_short, three_hosts(1));
}

TEST(Threads, ALongJobGetsItsShareOfASaturatedHost) {
  for (const int cores : {1, 4}) {
    const auto flood = [](Bench& bench) {
      for (int i = 0; i < 100; ++i) ask_for_short_jobs(*bench.node[0]);
      const auto end = [&] {
        bench.note()();
        bench.engine.stop();
      };
      bench.node[0]->compute(seconds(0.5), end, Lane::background);
    };
    // It is one thread, beside one for each core.
    const double share = cores / (cores + 1.0);
    expect_notes({0.5 / share}, flood, three_hosts(cores), 0.02 / share);
  }
}

void time_a_long_job(Bench& bench, Lane lane) {
  const auto done = [&] {
    bench.note()();
    bench.engine.stop();
  };
  bench.node[0]->compute(seconds(0.5), done, lane);
}

TEST(Threads, ALongJobGetsItsShareBesideJobsThatLeaveGaps) {
  const auto both = [](Bench& bench) {
    ask_for_jobs_with_gaps(bench);
    time_a_long_job(bench, Lane::background);
  };
  // Two threads that each want over half of a core get half. The gaps alone would take 5 s.
  expect_notes({1}, both, three_hosts(1), 0.04);
}

void wake_again_and_again(Bench& bench) {
  bench.node[0]->compute(microseconds(100), [&bench] {
    bench.engine.traffic_clock().after({}, [&bench] { wake_again_and_again(bench); });
  });
}

TEST(Threads, ABusyThreadHasOneShareAmongAllThatCanRun) {
  const auto four = [](Bench& bench) {
    for (int i = 0; i < 3; ++i) wake_again_and_again(bench);
    time_a_long_job(bench, Lane::traffic);
  };
  expect_notes({4 * 0.5}, four, three_hosts(1), 0.04);
}

TEST(Threads, AChangeOfSpeedReachesRunningJobs) {
  expect_notes({3}, [](Bench& bench) {
    bench.node[0]->compute(seconds(2), bench.note());
    bench.engine.calendar().at(seconds(1), [&] { bench.node[0]->set_speed(0.5); });
  });
}

constexpr std::string_view chain = R"(
version: 1
duration: 6s
warmup: 2s
fidelity: exact
platform: {groups: {storm: {count: 1, cores: 1, nic: 10Gbps}}}
payloads: {tuple: {size: 124B}}
storm:
  version: "2"
  hosts: storm
  workers: 1
  max_spout_pending: 100
  spouts:
    spout: {payload: tuple, rate: max}
  bolts:
    a: {inputs: [{from: spout, grouping: shuffle}], cost: 200us}
    b: {inputs: [{from: a, grouping: shuffle}], cost: 200us}
)";

/// By Little's law.
double mean_in_flight(const Json& summary) {
  return summary["throughput_per_s"].get<double>() * summary["latency_s"]["mean"].get<double>();
}

// The acks a second and complete latencies of a live Storm 2.8 on one core.
TEST(Threads, ASpoutOnAFullHostFillsItsWindow) {
  for (const auto& [window, live] :
       {std::pair{10, 1643 * 0.0055}, {100, 1605 * 0.062}, {1000, 1673 * 0.604}}) {
    const Json summary =
        testing::run_yaml(chain, {fmt::format("storm.max_spout_pending={}", window)}).summary;
    const double pending = summary["throughput_per_s"].get<double>() *
                           summary["storm"]["complete_latency_s"].get<double>();
    EXPECT_NEAR(pending, live, 0.05 * live);  // Those rows repeat within 5%.
  }
}

TEST(Threads, AClientOnTheNodesOwnCoreFillsItsWindow) {
  const Json summary = testing::run_yaml(R"(
version: 1
duration: 2s
warmup: 1s
fidelity: exact
platform: {groups: {node: {count: 1, cores: 1, nic: 10Gbps}}}
cassandra: {hosts: node, replication_factor: 1}
streams: {stress: {hosts: node, rate: max, in_flight: 256, size: 100B, keys: {uniform: 100000}}}
)")
                           .summary;
  EXPECT_NEAR(mean_in_flight(summary), 256, 0.1 * 256);
}

// The steps are at 1 ms, and at both ends of the slices of a host with four cores.
TEST(Threads, NoCostIsACliff) {
  for (const int cost_us : {1000, 2250, 6250}) {
    for (const std::string& rate : {std::string("max"), fmt::format("{}/s", 1'600'000 / cost_us)}) {
      const auto latency_at = [&](int microseconds) {
        return testing::run_yaml(
                   chain,
                   {"duration=40s", "platform.groups.storm.cores=4",
                    "storm.spouts.spout.rate=" + rate,
                    fmt::format("storm.bolts.a={{parallelism: 4, cost: {}us}}", microseconds),
                    fmt::format("storm.bolts.b={{parallelism: 4, cost: {}us}}", microseconds)})
            .summary["latency_s"]["mean"]
            .get<double>();
      };
      EXPECT_NEAR(latency_at(cost_us + 1) / latency_at(cost_us - 1), 1, 0.03)
          << cost_us << " µs at " << rate;
    }
  }
}

}  // namespace
}  // namespace spillway
