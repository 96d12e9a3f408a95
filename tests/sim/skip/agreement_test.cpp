// `fidelity: auto` against `exact`. tests/bench/agreement runs the long form.

#include "agreement.hpp"

namespace spillway {
namespace {

/// One bolt that can take about 4,200 tuples a second.
constexpr std::string_view storm = R"(
version: 1
duration: 30s
warmup: 1s
platform: {latency: 50us, groups: {storm: {count: 2, cores: 8, nic: 1Gbps}}}
payloads: {item: {size: 1kB}}
storm:
  version: "2"
  hosts: storm
  max_spout_pending: 100
  message_timeout: 2s
  failure_detection: 2s
  spouts:
    source: {payload: item, rate: 2000/s}
  bolts:
    parse:
      inputs: [{from: source, grouping: shuffle}]
      cost: {lognormal: {mean: 235us, cv: 0.3}}
)";

/// A client whose NIC can carry 4,000 writes a second.
constexpr std::string_view cassandra = R"(
version: 1
duration: 30s
warmup: 1s
platform:
  latency: 50us
  groups:
    clients: {count: 1, cores: 8, nic: 35.2Mbps}
    cassandra: {count: 3, cores: 8, nic: 1Gbps}
cassandra:
  version: "2.1"
  hosts: cassandra
  replication_factor: 2
  consistency: ONE
  write_request_timeout: 500ms
  failure_detection: 2s
streams:
  source: {hosts: clients, rate: 2000/s, size: 1kB, in_flight: 100, keys: {uniform: 100000}}
)";

/// Added to `storm`: the bolt writes each tuple to a ring whose memtables flush every few seconds.
const std::vector<std::string> bolt_writes{
    "platform.groups.cassandra={count: 3, cores: 8, nic: 1Gbps}",
    "cassandra={hosts: cassandra, replication_factor: 2, consistency: QUORUM, "
    "memtable_heap_space: 24MiB, write_request_timeout: 500ms, failure_detection: 2s}",
    "storm.bolts.parse={cost: 50us, writes: cassandra}"};

struct Case {
  std::string name;
  std::string_view scenario;  ///< YAML, or the name of a shipped one.
  std::vector<std::string> settings;
  int seconds = 50;  ///< Of the short form.
};

std::vector<Case> matrix() {
  std::vector<Case> cases;
  for (const bool is_storm : {true, false}) {
    const auto add = [&](const std::string& name, const std::string& rate,
                         std::vector<std::string> settings = {}, int seconds = 50) {
      settings.push_back((is_storm ? "storm.spouts.source.rate=" : "streams.source.rate=") + rate);
      cases.push_back({(is_storm ? "Storm" : "Cassandra") + name, is_storm ? storm : cassandra,
                       settings, seconds});
    };
    add("HalfLoad", "2000/s");
    add("NineTenthsLoad", is_storm ? "3770/s" : "3600/s", {}, 70);
    add("Overload", "5000/s");
    add("SmallWindow", "max",
        {is_storm ? "storm.max_spout_pending=1" : "streams.source.in_flight=1"},
        is_storm ? 150 : 50);
    add("Burst", "[{at: 0s, rate: 2000/s}, {at: 15s, rate: 8000/s}, {at: 17s, rate: 2000/s}]");
    add("HostFailure", "2000/s",
        {fmt::format("events=[{{at: 15s, for: 5s, hosts: {}-1, down: true}}]",
                     is_storm ? "storm" : "cassandra")},
        70);
  }
  cases.push_back({"StormWritesToCassandra", storm, bolt_writes});
  cases.push_back({"StormWritesThroughAFailure", storm, bolt_writes, 100});
  cases.back().settings.insert(
      cases.back().settings.end(),
      {"cassandra.consistency=ONE", "events=[{at: 10s, for: 5s, hosts: cassandra-1, down: true}]"});
  cases.push_back(
      {"CassandraLaggingReplica",
       "ingest",
       {"platform.groups.cassandra={cores: 1, speed: 0.2}",
        "streams.sensors={count: 1, rate: 8000/s, in_flight: 300}",
        "cassandra={concurrent_writes: 4, native_transport_max_threads: 16, "
        "write_request_timeout: 500ms, costs: {extends: default, write_allocation: 0B}}"},
       90});
  cases.push_back({"CassandraOverwritesAndTombstones",
                   cassandra,
                   {"platform.groups.clients.nic=1Gbps",
                    "cassandra={memtable_heap_space: 24MiB, overwrite: 50%, gc_grace: 10s}",
                    "streams.source={operation: {write: 70%, delete: 30%}, keys: {uniform: 50}}",
                    "streams.reader={hosts: clients, operation: read, rate: 200/s, size: 1kB, "
                    "rows: 5, within: 20s, keys: {uniform: 50}}"},
                   80});
  cases.push_back({"Arion",
                   "arion",
                   {"cassandra.costs.client_cpu=250us",
                    "streams.radar.rate=[{at: 0s, rate: 2000/s}, {at: 10s, rate: 5000/s}]"}});
  return cases;
}

class Agreement : public ::testing::TestWithParam<std::size_t> {
 protected:
  const Case tried = matrix()[GetParam()];
};
INSTANTIATE_TEST_SUITE_P(Auto, Agreement, ::testing::Range<std::size_t>(0, matrix().size()),
                         [](const auto& place) { return matrix()[place.param].name; });

TEST_P(Agreement, HoldsForEveryField) {
  std::vector<std::string> settings = tried.settings;
  settings.push_back(fmt::format("duration={}s", tried.seconds * (long_form() ? 3 : 1)));
  EXPECT_LT(expect_agreement(tried.name, tried.scenario, settings), 0.8);
}

}  // namespace
}  // namespace spillway
