// Random topologies under random faults. A failure prints the settings that repeat it.

#include <cstdlib>

#include <fmt/format.h>

#include "fixture.hpp"
#include "spillway/models/core/random.hpp"
#include "spillway/models/storm/topology.hpp"

namespace spillway::testing {
namespace {

class RandomSettings {
 public:
  explicit RandomSettings(std::uint64_t seed) : random_(seed, "topology") {
    add("seed={}", seed);
    add("duration=8s");
    add("fidelity={}", pick({"exact", "auto"}));
    add("payloads.item.like=short-messages");
    add("payloads.large={{size: 30kB, like: web-pages}}");
    add_cluster();
    add_spouts();
    for (int bolts = between(0, 3); bolts > 0; --bolts) add_bolt();
    add_faults();
  }

  [[nodiscard]] const std::vector<std::string>& settings() const { return settings_; }

 private:
  template <typename... Values>
  void add(fmt::format_string<Values...> setting, Values&&... values) {
    settings_.push_back(fmt::format(setting, std::forward<Values>(values)...));
  }
  int between(int low, int high) { return low + static_cast<int>(random_.below(high - low + 1)); }
  bool one_in(int count) { return random_.below(count) == 0; }
  std::string pick(const std::vector<std::string>& choices) {
    return choices[random_.below(choices.size())];
  }

  void add_cluster() {
    hosts_ = between(1, 4);
    add("platform.groups.storm.count={}", hosts_);
    add("platform.groups.storm.cores={}", between(1, 4));
    add("storm.version={}", pick({"0.10", "1.0.1", "1.2.4", "2", "2"}));
    add("storm.costs={{extends: {}, worker_start: 300ms, nimbus_poll: 200ms,"
        " supervisor_poll: 100ms}}",
        pick({"ideal", "default"}));
    add("storm.workers={}", between(1, 6));
    if (one_in(3)) add("storm.slots={}", between(1, 2));
    add("storm.ackers={}", between(0, 3));
    add("storm.load_aware={}", one_in(2));
    add("storm.message_timeout={}", pick({"300ms", "1s", "30s"}));
    add("storm.failure_detection={}", pick({"100ms", "1s"}));
    add("storm.codec={}", pick({"none", "lz4", "zlib"}));
    add("storm.codec_threads={}", between(1, 4));
    if (one_in(2)) add("storm.max_spout_pending={}", between(1, 50));
    if (one_in(2)) add("storm.queue_size={}", between(1, 20));
    if (one_in(2)) add("storm.batch={{size: {}, timeout: 100ms}}", between(2, 10));
    if (one_in(4)) add("storm.worker_memory={}", pick({"100kB", "2MB"}));
    if (one_in(5))
      add("controllers.disco={{batches_per_report: 5, policy: {}}}", pick({"paper", "adaptive"}));
    if (one_in(5))
      add("controllers.scaler={{interval: 1s, policy: {}}}", pick({"ds2", "threshold"}));
    writes_ = one_in(3);
    if (!writes_) return;
    add("platform.groups.db={{count: 3, cores: 2, nic: 1Gbps}}");
    add("cassandra={{hosts: db, replication_factor: 2, failure_detection: 1s, consistency: {}}}",
        pick({"ONE", "ALL"}));
    add("storm.bolts.serve={{writes: cassandra, in_flight: {}}}", between(1, 20));
  }

  void add_spouts() {
    if (one_in(2)) names_.emplace_back("other");
    for (const std::string& name : names_) {
      const std::string key = "storm.spouts." + name;
      add("{}={{arrivals: poisson, streams: {{side: {{}}}}, rate: {}/s}}", key, between(5, 50));
      add("{}.parallelism={}", key, between(1, 3));
      add("{}.payload={}", key, pick({"item", "large"}));
      add("{}.replay={}", key, !one_in(4));
      if (one_in(2)) add("{}.keys={{uniform: {}}}", key, between(1, 20));
      if (one_in(3)) add("{}.tasks={}", key, between(3, 5));
      if (one_in(2)) {
        add("{}.kafka={{partitions: {}, retention: {}, commit_period: 1s}}", key, between(1, 6),
            pick({"500ms", "1h"}));
        if (one_in(3)) add("{}.kafka.max_uncommitted_offsets={}", key, between(1, 20));
      } else if (one_in(2)) {
        add("{}.buffer={}", key, between(1, 20));
      }
    }
    add("storm.bolts.serve.streams={{side: {{selectivity: 0.5, payload: large}}}}");
    names_.emplace_back("serve");
  }

  void add_bolt() {
    const std::string name = fmt::format("bolt{}", names_.size());
    const std::string key = "storm.bolts." + name;
    add("{}={{inputs: [], streams: {{side: {{selectivity: 0.3}}}}}}", key);
    const int inputs = between(1, 2);
    for (int input = 0; input < inputs; ++input) {
      add("{}.inputs[{}]={{from: {}}}", key, input, pick(names_));
      add("{}.inputs[{}].stream={}", key, input, pick({"default", "default", "side"}));
      add("{}.inputs[{}].grouping={}", key, input, storm::grouping_names.at(between(0, 6)));
    }
    add("{}.parallelism={}", key, between(1, 3));
    add("{}.cost={}", key, pick({"0s", "1ms", "{exponential: 5ms}", "40ms"}));
    if (one_in(3)) add("{}.tasks={}", key, between(3, 4));
    if (one_in(3)) {
      add("{}.wait={{exponential: 20ms}}", key);
      if (one_in(2)) add("{}.concurrency={}", key, between(1, 5));
    }
    add("{}.selectivity={}", key, pick({"0", "0.5", "1", "1.5"}));
    if (inputs > 1 && one_in(2)) add("{}.join=true", key);
    if (one_in(4)) add("{}.window=150ms", key);
    if (writes_ && one_in(3))
      add("{}.writes={}", key, pick({"cassandra", "{rows: 3}", "{operation: delete}"}));
    if (writes_ && one_in(3)) add("{}.reads={}", key, pick({"cassandra", "{rows: 5, within: 1s}"}));
    names_.push_back(name);
  }

  void add_faults() {
    add("events=[]");
    const int count = between(0, 4);
    for (int event = 0; event < count; ++event) {
      std::vector<std::string> victims = {"storm", fmt::format("storm-{}", between(0, hosts_ - 1))};
      if (writes_) victims.emplace_back("db-1");
      add("events[{}]={{at: {}ms}}", event, between(0, 6000));
      add("events[{}].hosts={}", event, pick(victims));
      add("events[{}].{}", event,
          pick(
              {"down=true", "down=true", "silent=true", "isolate=true", "nic=2Mbps", "speed=0.1"}));
      if (!one_in(4)) add("events[{}].for={}ms", event, between(1, 3000));
    }
    if (one_in(4)) add("events[{}]={{at: {}ms, worker: 0, down: true}}", count, between(0, 6000));
  }

  RandomStream random_;
  std::vector<std::string> settings_;
  std::vector<std::string> names_ = {"source"};
  int hosts_ = 1;
  bool writes_ = false;
};

/// SPILLWAY_RANDOM_CASES asks for a longer search.
int case_count() {
  const char* asked = std::getenv("SPILLWAY_RANDOM_CASES");
  return asked == nullptr ? 40 : std::stoi(asked);
}

class StormRandomTopology : public ::testing::TestWithParam<int> {};

/// The run itself checks the ledger and every utilisation.
TEST_P(StormRandomTopology, BalancesItsLedgerAndOverusesNothing) {
  const RandomSettings random(GetParam());
  SCOPED_TRACE(fmt::format("--set '{}'", fmt::join(random.settings(), "' --set '")));
  const PrintedRun result = run_storm(random.settings());
  EXPECT_GT(figure(result, "/messages/offered"), 0);
  EXPECT_GE(std::ranges::min(result.timeline.column("storm_heap_bytes")), -1);
}

/// A lost wake-up or a tree that never times out would leave a message pending for ever.
TEST_P(StormRandomTopology, DrainsOnceTheLoadStops) {
  std::vector<std::string> settings = RandomSettings(GetParam()).settings();
  std::erase_if(settings, [](const std::string& setting) {
    return setting.ends_with(".join=true") || setting.starts_with("storm.worker_memory");
  });
  settings.insert(settings.end(), {"duration=400s", "storm.message_timeout=100s"});
  for (const char* spout : {"source", "other"}) {
    settings.push_back(fmt::format("storm.spouts.{}.payload=large", spout));
    settings.push_back(
        fmt::format("storm.spouts.{}.rate=[{{at: 0s, rate: 20/s}}, {{at: 4s, rate: 0/s}}]", spout));
  }
  // Every fault ends.
  for (std::size_t i = 0, count = settings.size(); i < count; ++i) {
    if (!settings[i].starts_with("events[") || !settings[i].ends_with("}")) continue;
    settings.push_back(settings[i].substr(0, settings[i].find('=')) + ".for=1s");
  }
  SCOPED_TRACE(fmt::format("--set '{}'", fmt::join(settings, "' --set '")));
  EXPECT_EQ(figure(run_storm(settings), "/messages/pending"), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, StormRandomTopology, ::testing::Range(0, case_count()));

TEST(StormRandomTopologies, TheSameSeedGivesTheSameResult) {
  for (int seed = 0; seed < 5; ++seed) {
    PrintedRun first = run_storm(RandomSettings(seed).settings());
    PrintedRun second = run_storm(RandomSettings(seed).settings());
    first.summary.erase("provenance");
    second.summary.erase("provenance");
    EXPECT_EQ(first.summary, second.summary);
  }
}

}  // namespace
}  // namespace spillway::testing
