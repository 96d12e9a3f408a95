// `dispatch: fast` against `simgrid`, on seeded cases. tests/bench/agreement runs the long form.

#include <cmath>
#include <cstdlib>
#include <string>

#include <fmt/ranges.h>

#include "sim/engine/bench.hpp"
#include "support/paths.hpp"
#include "support/seeds.hpp"

namespace spillway {
namespace {

double spread_between(RandomStream& random, double least, double most) {
  return least * std::pow(most / least, random.fraction());
}

/// Flows and disk writes of all sizes at random times, amid faults and a freeze. Notes how long
/// each took, or zero if it was lost.
void scatter_work(Bench& bench, std::uint64_t seed) {
  RandomStream random(seed, "work");
  Clock& calendar = bench.engine.calendar();
  const auto any_host = [&] { return bench.node[random.below(bench.node.size())]; };
  const auto any_time = [&] { return seconds(0.1) * random.fraction(); };

  bench.noted.resize(2000);
  for (double& took : bench.noted) {
    const Bytes size(std::round(spread_between(random, 100, random.below(50) == 0 ? 2e6 : 2e4)));
    const Lane lane = random.below(5) == 0 ? Lane::background : Lane::traffic;
    calendar.at(any_time(), [=, &bench, &took, from = any_host(), to = any_host()] {
      const auto done = [&bench, &took, began = bench.now()] { took = bench.now() - began; };
      if (from == to) return from->write(size, done, lane);
      bench.engine.send(*from, *to, size, done, Lane::background);
    });
  }
  const auto for_a_while = [&](Callback begin, Callback end) {
    const Seconds time = any_time();
    calendar.at(time, std::move(begin));
    calendar.at(time + milliseconds(10), std::move(end));
  };
  Host* slowed = any_host();
  Host* crashed = any_host();
  for_a_while([&bench, slowed] { bench.engine.set_nic(*slowed, Bandwidth(2e7)); },
              [&bench, slowed] { bench.engine.set_nic(*slowed, std::nullopt); });
  for_a_while([crashed] { crashed->crash(); }, [crashed] { crashed->recover(); });
  for_a_while([&] { bench.engine.freeze_traffic(); }, [&] { bench.engine.thaw_traffic(); });
}

void expect_each_flow_to_agree(std::uint64_t seed) {
  Platform platform = three_hosts();
  platform.hosts.push_back({.name = "node-3", .group = "node", .nic = Bandwidth(5e7)});
  platform.hosts.push_back(
      {.name = "node-4", .group = "node", .nic = Bandwidth(1e9), .datacenter = "dc2"});
  platform.between_datacenters = {milliseconds(1), Bandwidth(8e7)};
  const auto set_up = [seed](Bench& bench) { scatter_work(bench, seed); };
  const std::vector<double> fast = notes_of(set_up, platform, Dispatch::fast);
  const std::vector<double> reference = notes_of(set_up, platform, Dispatch::simgrid);
  ASSERT_EQ(fast.size(), 2000);
  ASSERT_EQ(reference.size(), 2000);

  // SimGrid counts whole bytes, which now and then moves a message into the next bundle.
  int apart = 0;
  for (std::size_t i = 0; i < fast.size(); ++i) {
    apart += static_cast<int>(std::abs(fast[i] - reference[i]) > 1e-6 + 1e-3 * reference[i]);
  }
  EXPECT_LE(apart, 20) << "seed " << seed;
}

/// Storm writes small rows to a ring, beside a stream of large ones.
constexpr std::string_view mixed_work = R"(
version: 1
warmup: 0.2s
fidelity: exact
payloads: {item: {size: 500B}}
storm:
  hosts: storm
  max_spout_pending: 100
  load_aware: false
  message_timeout: 1s
  failure_detection: 0.1s
  spouts:
    source: {payload: item}
  bolts:
    parse: {inputs: [{from: source, grouping: shuffle}], parallelism: 6}
    store: {inputs: [{from: parse, grouping: shuffle}], parallelism: 2, cost: 20us, writes: cassandra}
cassandra:
  hosts: ring
  replication_factor: 2
  memtable_heap_space: 16MiB
  write_request_timeout: 200ms
  failure_detection: 0.1s
streams:
  large: {hosts: storm, keys: {uniform: 1000}, in_flight: 8, arrivals: periodic}
)";

/// Two racks of hosts, joined by a backbone. Both directions share it, and Storm's NICs too.
std::string two_racks(int cores, double backbone_megabits, double nic_megabits) {
  return fmt::format(R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="world" routing="Full">
  <cluster id="a" prefix="storm-" suffix="" radical="0-1" speed="1Gf" core="{0}" bw="{2}Mbps"
           lat="20us" sharing_policy="SHARED" router_id="a-router"/>
  <cluster id="b" prefix="ring-" suffix="" radical="0-2" speed="1.5Gf" core="{0}" bw="{2}Mbps"
           lat="20us" bb_bw="10Gbps" bb_lat="5us" bb_sharing_policy="FATPIPE" router_id="b-router"/>
  <link id="backbone" bandwidth="{1}Mbps" latency="100us"/>
  <zoneRoute src="a" dst="b" gw_src="a-router" gw_dst="b-router"><link_ctn id="backbone"/></zoneRoute>
</zone></platform>)",
                     cores, backbone_megabits, nic_megabits);
}

/// Each run of eight seeds has every mix of a limit (cores or links), a platform and faults.
std::vector<std::string> case_for(std::uint64_t seed, double seconds,
                                  const testing::ScratchFolder& folder) {
  RandomStream random(seed, "case");
  const bool short_of_cores = (seed & 1U) != 0;
  const bool xml = (seed & 2U) != 0;
  const bool faults = (seed & 4U) != 0;
  const int cores = short_of_cores ? 1 + static_cast<int>(random.below(2)) : 8;
  const double megabits = std::round(spread_between(random, 20, 60)) * (short_of_cores ? 30 : 1);
  const double cost = spread_between(random, 3e-4, 1.5e-3);
  const double large_size = std::round(spread_between(random, 2e4, 2e5));

  const std::string hardware = fmt::format("cores: {}, nic: {}Mbps", cores, megabits);
  std::vector<std::string> settings{
      fmt::format("duration={}s", seconds),
      xml ? "platform=" +
                folder.write("racks.xml", two_racks(cores, megabits, 4 * megabits)).string()
          : fmt::format(
                "platform={{groups: {{storm: {{count: 2, {0}}}, ring: {{count: 3, {0}}}}}}}",
                hardware),
      random.below(2) == 0 ? "storm.version='2'" : "storm.version='0.10'",
      "storm.spouts.source.rate=max",
      fmt::format("storm.bolts.parse.cost={{lognormal: {{mean: {:.6f}s, cv: 0.1}}}}", cost),
      random.below(2) == 0 ? "cassandra.consistency=ONE" : "cassandra.consistency=ALL",
      fmt::format("streams.large.size={}B", large_size),
      fmt::format("streams.large.rate={:.1f}/s", 0.1 * megabits * 125e3 / large_size)};
  if (faults) {
    settings.push_back(fmt::format(
        "events=[{{at: {1}s, for: {0}s, hosts: storm-0, speed: 0.5}}, {{at: {2}s, for: {0}s, "
        "hosts: ring, nic: {4}Mbps}}, {{at: {3}s, for: {0}s, hosts: ring-1, down: true}}]",
        seconds * 0.1, seconds * 0.3, seconds * 0.5, seconds * 0.7, megabits / 2));
  }
  return settings;
}

TEST(Dispatch, EachFlowTakesAsLongAsInSimGrid) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) expect_each_flow_to_agree(seed);
}

bool is_long_form() {
  return std::getenv("SPILLWAY_LONG_AGREEMENT") != nullptr;
}

class Dispatches : public ::testing::TestWithParam<int> {};

TEST_P(Dispatches, AgreeOverSeveralSeeds) {
  const testing::ScratchFolder folder;
  // On full cores, the median of one run moves by a factor of three with the seed.
  const int seeds = is_long_form() || GetParam() % 2 == 1 ? 10 : 4;
  std::vector<std::string> settings = case_for(GetParam(), is_long_form() ? 10 : 2, folder);
  SCOPED_TRACE(fmt::format("{}", fmt::join(settings, "\n")));
  const std::vector<Json> fast = testing::run_seeds(mixed_work, settings, seeds);
  settings.emplace_back("dispatch=simgrid");
  const std::vector<Json> reference = testing::run_seeds(mixed_work, settings, seeds);

  // Ports and fluid sharing are two models of one link, which docs/performance.md holds this close.
  for (const char* field : {"/throughput_per_s", "/latency_s/p50", "/latency_s/p99"}) {
    const double expected = testing::mean_over(reference, field);
    const bool is_time = std::string_view(field).starts_with("/latency");
    const double margin = is_time ? std::max(0.15 * expected, 100e-6) : 0.02 * expected;
    EXPECT_TRUE(testing::agree(fast, reference, field, {.absolute = margin}));
    fmt::print("{} {:+.1f}%\n", field, 100 * (testing::mean_over(fast, field) / expected - 1));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, Dispatches, ::testing::Range(0, is_long_form() ? 16 : 8));

// The one known difference. A closed loop with a large window keeps its bottleneck full, and ports
// nearly do. A fluid has no buffers, so it needs all the links of a route at once, and wastes some
// of each where two of them are nearly full.
TEST(Dispatch, OnlyPortsFillTwoLinksOfOneRoute) {
  const testing::ScratchFolder folder;
  std::vector<std::string> settings{
      "platform=" + folder.write("racks.xml", two_racks(8, 200, 200)).string(),
      "duration=0.6s",
      "storm.max_spout_pending=200",
      "storm.version='0.10'",
      "storm.costs=ideal",
      "storm.spouts.source.rate=max",
      "streams.large.size=100B",
      "streams.large.rate=10/s"};
  const auto use_and_throughput = [&] {
    const Json summary = testing::run_yaml(mixed_work, settings).summary;
    double use = 0;
    for (const Json& resource : summary["resources"]) {
      if (resource["kind"] == "network") use = std::max(use, resource["utilization"].get<double>());
    }
    return std::pair(use, summary["throughput_per_s"].get<double>());
  };
  const auto [use, throughput] = use_and_throughput();
  settings.emplace_back("dispatch=simgrid");
  const auto [fluid_use, fluid_throughput] = use_and_throughput();
  EXPECT_GT(use, 0.95);
  EXPECT_THAT(fluid_use, ::testing::AllOf(::testing::Gt(0.8), ::testing::Lt(0.9)));
  // By the utilisation law, that is all of the difference.
  EXPECT_NEAR(throughput / use / (fluid_throughput / fluid_use), 1, 0.02);
}

}  // namespace
}  // namespace spillway
