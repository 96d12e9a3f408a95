// `auto` against `exact` on random pipelines. A failure prints the settings that repeat it.

#include <fmt/format.h>

#include "agreement.hpp"
#include "sim/hardware/random_hardware.hpp"
#include "spillway/models/core/random.hpp"

namespace spillway {
namespace {

constexpr std::string_view storm_into_cassandra = R"(
version: 1
warmup: 2s
platform:
  latency: 100us
  groups:
    storm: {count: 2, cores: 4, nic: 1Gbps}
    ring: {count: 3, cores: 4, memory: 4GiB, nic: 1Gbps}
payloads: {item: {size: 1kB}}
storm:
  hosts: storm
  message_timeout: 4s
  failure_detection: 2s
  load_aware: false
  costs: {extends: default, worker_start: 1s, nimbus_poll: 1s}
  spouts:
    source: {payload: item, rate: 1000/s}
  bolts:
    parse: {parallelism: 2, inputs: [{from: source}]}
    store: {parallelism: 2, inputs: [{from: parse}], cost: 20us, writes: cassandra}
cassandra: {hosts: ring, heap: 512MiB, failure_detection: 2s, write_request_timeout: 1s}
)";

class RandomPipeline {
 public:
  RandomPipeline(int seed, int duration_s) : random_(seed, "pipeline") {
    add("duration={}s", duration_s);
    add_load();
    add_topology();
    add_ring();
    if (one_in(2)) add_event();
    if (one_in(4)) add("storm.bolts.parse.reads={{rows: 2}}");
    if (one_in(5)) add("storm={{version: 1.0.1, queue_size: 256}}");
    testing::add_random_hardware(settings_, seed);
    if (one_in(4)) add("cassandra.dynamic_snitch=false");
    if (one_in(4)) add("cassandra.repair.every=3min");
    if (one_in(2)) add_changing_rows();
  }

  [[nodiscard]] const std::vector<std::string>& settings() const { return settings_; }

 private:
  template <typename... Values>
  void add(fmt::format_string<Values...> setting, Values&&... values) {
    settings_.push_back(fmt::format(setting, std::forward<Values>(values)...));
  }
  bool one_in(int count) { return random_.below(count) == 0; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[random_.below(choices.size())];
  }

  void add_load() {
    add("storm.spouts.source.rate={}",
        pick({"1000/s", "1000/s", "1500/s", "[{at: 0s, rate: 800/s}, {at: 90s, rate: 1400/s}]"}));
    add("storm.spouts.source.arrivals={}", pick({"poisson", "poisson", "periodic"}));
    // Two executors take 1,100 a second at the dearest cost, so some loads are too much.
    add("storm.bolts.parse.cost={}",
        pick({"300us", "{exponential: 500us}", "1.8ms", "{lognormal: {mean: 400us, cv: 2}}"}));
  }

  void add_topology() {
    add("storm.version={}", pick({"0.10", "2", "2"}));
    add("storm.max_spout_pending={}", pick({"500", "2000"}));
    if (one_in(4)) add("storm.batch={{size: 10, timeout: 100ms}}");
    if (one_in(4)) add("storm.bolts.parse.selectivity={}", pick({"0.5", "1.5"}));
    if (one_in(4)) {
      add("storm.spouts.source.keys={{uniform: 50}}");
      add("storm.bolts.count={{window: 200ms, inputs: [{{from: parse, grouping: fields}}]}}");
    } else if (one_in(3)) {
      add("storm.bolts.tag={{inputs: [{{from: source}}], cost: 50us}}");
      add("storm.bolts.match={{join: true, inputs: [{{from: tag, grouping: fields}},"
          " {{from: source, grouping: fields}}]}}");
    }
    if (one_in(3)) add("storm.spouts.source.kafka={{partitions: 3, retention: 20s}}");
    if (one_in(4)) add("storm.spouts.source.tasks=3");
    if (one_in(4)) add("storm.bolts.parse={{wait: {{exponential: 5ms}}, concurrency: 16}}");
  }

  void add_ring() {
    add("cassandra.version={}", pick({"2.1", "5.0"}));
    add("cassandra.replication_factor={}", pick({"2", "3"}));
    add("cassandra.consistency={}", pick({"ONE", "QUORUM"}));
    // Not 1% or 5% of the time, where a percentile would fall between two modes.
    if (one_in(4)) add("cassandra.pauses={{every: 2s, for: {}}}", pick({"4ms", "200ms"}));
    if (one_in(4)) add("cassandra.ttl=40s");
    if (one_in(4)) add("platform.groups.ring.disk={{read: 20MB/s, write: 15MB/s, latency: 1ms}}");
    if (one_in(5)) add("platform.groups.ring.disk.size={}", pick({"300MB", "2GB"}));
    if (one_in(3)) add("streams.reader={{hosts: storm, rate: 200/s, size: 1kB, operation: read}}");
    if (one_in(2)) {
      add("cassandra.tables.old={{compaction: {}, data: 50MB}}", pick({"stcs", "lcs", "twcs"}));
      add("streams.filler={{hosts: storm, rate: 200/s, size: 1kB, table: old, keys: distinct}}");
    }
  }

  void add_changing_rows() {
    add("cassandra.tables.changing={{overwrite: {}, gc_grace: 20s}}", pick({"0%", "50%", "100%"}));
    add("streams.changer={{hosts: storm, rate: 200/s, size: 1kB, table: changing,"
        " keys: {{uniform: 200}}, operation: {{write: 50%, delete: 20%, read: 30%}}, {}}}",
        pick({"rows: 1", "rows: 5", "within: 10s"}));
  }

  void add_event() {
    const std::string at = pick({"60", "110"});
    if (one_in(3)) {
      add("cassandra={{startup_time: 5s, data: 200MB}}");
      add("platform.groups.ring.count=4");
      if (one_in(5)) {
        return add(
            "events=[{{at: 5s, hosts: ring-3, down: true}}, {{at: 10s, hosts: ring-3, replace: "
            "true}}]");
      }
      return add("events=[{{at: {}s, {}}}]", at,
                 pick({"hosts: ring, add: 1", "hosts: ring-3, remove: true",
                       "hosts: ring, restart: rolling", "hosts: ring, repair: true"}));
    }
    add("events=[{{at: {}s, for: 10s, {}}}]", at,
        pick({"hosts: ring-1, down: true", "hosts: ring-1, silent: true",
              "hosts: ring-1, isolate: true", "hosts: storm-1, down: true", "worker: 1, down: true",
              "hosts: ring-0, speed: 0.5", "hosts: storm, nic: 50Mbps",
              "hosts: ring-0, disk: {read: 10MB/s, write: 10MB/s, iops: 400}"}));
  }

  RandomStream random_;
  std::vector<std::string> settings_;
};

TEST(Skipping, AgreesOnTheTimeoutsThatFollowAFault) {
  // The spout's window is full of lost trees until they time out, which sets the throughput.
  const double exact_share = expect_agreement(
      "A lost host", storm_into_cassandra,
      {"duration=80s", "storm={version: '0.10', max_spout_pending: 500}",
       "storm.spouts.source={rate: 1500/s, arrivals: periodic}", "storm.bolts.parse.cost=1.8ms",
       "events=[{at: 60s, for: 10s, hosts: storm-1, down: true}]"});
  EXPECT_LT(exact_share, 0.8);
}

TEST(Skipping, AgreesOnWhereAWindowStandsAtAFault) {
  // What the window has gathered by the fault is still acked, and nothing after it is.
  const double exact_share = expect_agreement(
      "A window at a fault", storm_into_cassandra,
      {"duration=120s", "storm.spouts.source={arrivals: periodic, keys: {uniform: 50}}",
       "storm={max_spout_pending: 500}", "storm.bolts.parse.cost=1.8ms",
       "storm.bolts.count={window: 200ms, inputs: [{from: parse, grouping: fields}]}",
       "events=[{at: 110.1s, for: 5s, hosts: storm-1, down: true}]"});
  EXPECT_LT(exact_share, 0.8);
}

TEST(Skipping, AgreesOnAKafkaSpoutWithoutAckersThatCrashes) {
  // Whether a collection falls in the burst of rereads decides the reads' mean, so it needs a
  // sample.
  constexpr int seeds = 10;
  const double exact_share = expect_agreement(
      "Kafka without ackers", storm_into_cassandra,
      {"duration=120s", "storm={ackers: 0, workers: 1}", "storm.bolts.parse.reads=cassandra",
       "storm.spouts.source.kafka={partitions: 3, commit_period: 10s}",
       "events=[{at: 100s, for: 2s, worker: 0, down: true}]"},
      seeds);
  EXPECT_LT(exact_share, 0.8);
}

TEST(Skipping, AgreesUnderTheBackPressureOfVersionOne) {
  const double exact_share =
      expect_agreement("Back-pressure of 1.x", storm_into_cassandra,
                       {"duration=120s", "storm={version: 1.0.1, ackers: 0}",
                        "storm.bolts.parse.cost=4ms", "storm.spouts.source.kafka={partitions: 1}"});
  EXPECT_LT(exact_share, 0.8);
}

class RandomAgreement : public ::testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Auto, RandomAgreement, ::testing::Range(101, long_form() ? 131 : 103),
                         ::testing::PrintToStringParamName());

TEST_P(RandomAgreement, HoldsForEveryField) {
  const RandomPipeline pipeline(GetParam(), long_form() ? 300 : 160);
  SCOPED_TRACE(fmt::format("--set '{}'", fmt::join(pipeline.settings(), "' --set '")));
  const std::string name = fmt::format("Random {}", GetParam());
  EXPECT_LT(expect_agreement(name, storm_into_cassandra, pipeline.settings()), 0.8);
}

}  // namespace
}  // namespace spillway
