#include <algorithm>
#include <random>

#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "spillway/sim/clients/roster.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"
#include "support/run.hpp"

namespace spillway::testing {
namespace {

/// Several of everything that has a name, in a list of groups too.
constexpr std::string_view many_names = R"(
version: 1
duration: 3s
platform:
  groups:
    old: {count: 2, cores: 2, nic: 1Gbps}
    new: {count: 2, cores: 4, nic: 1Gbps, datacenter: west}
    small: {count: 1, cores: 2, nic: 100Mbps}
    big: {count: 2, cores: 8, nic: 1Gbps}
  between_datacenters: {latency: 5ms, bandwidth: 1Gbps}
payloads:
  page: {size: 2kB, like: web-pages}
  click: {size: 100B, like: short-messages}
storm:
  hosts: [small, big]
  spouts:
    pages: {payload: page, rate: 50/s, keys: {uniform: 20}}
    clicks: {payload: click, rate: 200/s, keys: {zipf: {count: 100, exponent: 1}}}
  bolts:
    parse:
      parallelism: 3
      inputs: [{from: pages, codec: lz4}, {from: clicks}]
      cost: {exponential: 1ms}
      streams: {errors: {selectivity: 0.1}, links: {selectivity: 1.5, payload: click}}
    index: {parallelism: 2, inputs: [{from: parse, stream: links}], writes: links}
    alert: {inputs: [{from: parse, stream: errors, grouping: fields}], writes: errors}
    count: {parallelism: 2, inputs: [{from: clicks}], cost: {exponential: 2ms}}
cassandra:
  hosts: [old, new]
  replication_factor: {dc1: 2, west: 1}
  tables: {links: {compaction: lcs}, errors: {ttl: 1h}}
streams:
  orders: {hosts: big, rate: 100/s, size: 1kB, keys: distinct}
  lookups: {hosts: big, count: 2, rate: 50/s, size: 1kB, operation: read, table: links}
controllers:
  shedder: {target: 1s}
  scaler: {interval: 1s}
events: [{at: 1s, for: 1s, hosts: [old-0, big-0], speed: 0.1}]
uncertain: {storm.bolts.parse.cost: 0.5ms..2ms, streams.orders.size: 1kB..2kB}
slo: {p99: 1s, loss: 1%}
)";

void shuffle_keys(Node& node, std::mt19937& random) {
  if (node.is_map()) std::ranges::shuffle(node.items, random);
  for (Node& item : node.items) shuffle_keys(item, random);
}

std::string outcome_of(const std::string& yaml, const std::vector<std::string>& settings) {
  PrintedRun run = run_yaml(yaml, settings);
  run.summary.erase("provenance");
  return load_scenario_text(yaml, settings).fingerprint + "\n" + run.summary.dump(1) +
         Json(run.decisions).dump(1);
}

void expect_no_effect_of_order(const std::string& yaml, const std::vector<std::string>& settings) {
  const std::string as_written = outcome_of(yaml, settings);
  Node document = parse_yaml(yaml, "scenario.yaml");
  for (const unsigned seed : {1, 2, 3}) {
    std::mt19937 random(seed);
    shuffle_keys(document, random);
    EXPECT_EQ(outcome_of(to_yaml(document), settings), as_written) << "seed " << seed;
  }
}

TEST(OrderOfKeys, ChangesNoResult) {
  expect_no_effect_of_order(std::string(many_names), {});
  expect_no_effect_of_order(read_file(source_folder() / "tests/sim/scenario/stream-order.yaml"),
                            {});
  for (const char* shipped : {"starter", "together", "disco/payload-changes", "arion/redirect"}) {
    SCOPED_TRACE(shipped);
    expect_no_effect_of_order(read_file(find_scenario(shipped)), {"duration=500ms", "warmup=0s"});
  }
}

TEST(OrderOfKeys, ClientsAreDealtInTheOrderOfTheirStreamsNames) {
  const Scenario scenario = load_scenario_text(many_names).scenario;
  std::vector<std::string> places;
  for (const streams::Seat& seat : streams::roster(scenario))
    places.push_back(seat.name() + " " + seat.host.name);
  EXPECT_THAT(places,
              ::testing::ElementsAre("lookups[0] big-0", "lookups[1] big-1", "orders[0] big-0"));
}

TEST(OrderOfKeys, BoltsAreListedInTheOrderOfFlow) {
  const Scenario scenario = load_scenario_text(many_names).scenario;
  std::vector<std::string> names;
  for (const BoltSpec& bolt : scenario.storm->bolts) names.push_back(bolt.name);
  EXPECT_THAT(names, ::testing::ElementsAre("count", "parse", "alert", "index"));
}

}  // namespace
}  // namespace spillway::testing
