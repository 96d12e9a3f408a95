#include <algorithm>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"
#include "support/run.hpp"

namespace spillway {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// When a controller hears of what happened at `time`.
auto heard(double time) {
  return ::testing::DoubleNear(time + 0.1, 1e-6);
}

/// A client carries 100/s, a row 250/s and a store 400/s.
constexpr std::string_view slow_ring = R"(
version: 1
duration: 30s
fidelity: exact
platform:
  latency: 50us
  groups:
    clients: {count: 1, cores: 16, nic: 1Gbps}
    ring: {count: 1, cores: 8, nic: 1Gbps}
    spare: {count: 2, cores: 8, nic: 1Gbps}
cassandra:
  hosts: ring
  replication_factor: 1
  costs: {extends: ideal, client_cpu: 10ms, partition_cpu: 4ms, network_thread_cpu: 2.5ms}
streams:
  sensor: {hosts: clients, size: 100B, rate: 50/s, arrivals: periodic, in_flight: 8}
controllers:
  arion: {spares: spare, startup: 1s, release_after: 5s}
)";

class Arion : public ::testing::Test {
 protected:
  static PrintedRun run(const std::vector<std::string>& settings) {
    return testing::run_yaml(slow_ring, settings);
  }

  /// With a model that is true to the ring. Its Eq. 1 allows each stream 100/s.
  PrintedRun run_trained(const std::string& policy, std::vector<std::string> settings) const {
    const auto model = folder_.write("model.yaml", R"(
version: 1
regression: {streams: 0, log_size: 0, replication: 0, intercept: 4.605}
limits: {stream: {per_message: 10ms}, partition: {per_message: 4ms}, ring: {per_message: 2.5ms}}
)");
    settings.push_back("controllers.arion={policy: " + policy + ", model: " + model.string() + "}");
    return run(settings);
  }

  static std::vector<double> times_of(const PrintedRun& result, const std::string& action) {
    std::vector<double> times;
    for (const Json& decision : result.decisions) {
      if (decision["action"] == action) times.push_back(decision["time_s"]);
    }
    return times;
  }

  static std::string refusal(const std::vector<std::string>& settings) {
    try {
      (void)load_scenario_text(slow_ring, settings);
    } catch (const BadInput& error) {
      return error.what();
    }
    return "accepted";
  }

  testing::ScratchFolder folder_;
};

TEST_F(Arion, APredictionSplitsAtTheStepAndNothingIsLost) {
  const PrintedRun result = run_trained(
      "paper", {"streams.sensor.rate=[{at: 0s, rate: 50/s}, {at: 10.5s, rate: 180/s}]"});
  EXPECT_THAT(times_of(result, "split"), ElementsAre(heard(10.5)));
  EXPECT_EQ(result.summary["messages"]["lost"], 0);
  EXPECT_EQ(result.summary["arion"]["extra_servers"], 0);
}

TEST_F(Arion, TheMonitorCatchesWhatThePublishedModelMisses) {
  const PrintedRun result = run({"streams.sensor.rate=130/s", "controllers.arion.model=published"});
  EXPECT_THAT(times_of(result, "detect"), ElementsAre(heard(2)));
  EXPECT_EQ(result.summary["arion"]["splits"], 1);
  EXPECT_EQ(result.summary["arion"]["extra_servers"], 0);
  EXPECT_EQ(result.summary["stable"], true);
}

TEST_F(Arion, SubstreamsShareOneRow) {
  const PrintedRun result = run_trained("adaptive", {"streams.sensor.rate=350/s", "warmup=5s"});
  EXPECT_NEAR(result.summary["throughput_per_s"], 250, 3);
  EXPECT_THAT(times_of(result, "overloaded"), ElementsAre(0));
}

TEST_F(Arion, RedirectionRelievesTheSharedLimit) {
  const std::vector<std::string> six{"streams.sensor={count: 6, rate: 80/s}", "warmup=20s",
                                     "controllers.arion.split=false"};
  std::vector<std::string> without = six;
  without.emplace_back("controllers.arion.redirect=false");
  EXPECT_NEAR(run(without).summary["throughput_per_s"], 400, 4);
  EXPECT_NEAR(run(six).summary["throughput_per_s"], 480, 4);
}

TEST_F(Arion, AServerIsPaidForFromItsStartToItsRelease) {
  const PrintedRun result =
      run_trained("adaptive", {"streams.sensor.count=6",
                               "streams.sensor.rate=[{at: 0s, rate: 30/s}, "
                               "{at: 2s, rate: 80/s}, {at: 12s, rate: 30/s}]"});
  EXPECT_EQ(result.summary["messages"]["lost"], 0);
  EXPECT_EQ(result.summary["arion"]["extra_servers"], 1);
  // The review at 20 s is the first to look back on low load alone.
  EXPECT_THAT(times_of(result, "release"), ElementsAre(heard(20)));
  EXPECT_NEAR(result.summary["arion"]["extra_server_time_s"], 18, 1e-6);
}

TEST_F(Arion, AdaptiveLearnsThatTheRingHasSlowed) {
  const PrintedRun result =
      run_trained("adaptive", {"streams.sensor={count: 6, rate: 50/s}", "warmup=20s",
                               "events=[{at: 5s, hosts: ring, speed: 0.5}]"});
  EXPECT_EQ(result.summary["arion"]["extra_servers"], 1);
  EXPECT_NEAR(result.summary["throughput_per_s"], 300, 3);
}

TEST_F(Arion, AdaptiveLeavesAStoreThatHasCrashed) {
  for (const std::string host : {"spare-0", "ring"}) {
    const PrintedRun result =
        run_trained("adaptive", {"streams.sensor={count: 6, rate: 80/s}", "warmup=20s",
                                 "events=[{at: 5.5s, hosts: " + host + ", down: true}]"});
    EXPECT_NEAR(result.summary["throughput_per_s"], 480, 4) << host;
    EXPECT_EQ(result.summary["arion"]["splits"], 0) << host;
  }
}

TEST_F(Arion, ASkipRaisesNoFalseAlarm) {
  for (const char* policy : {"paper", "adaptive"}) {
    const PrintedRun result = run_trained(
        policy, {"fidelity=auto", "duration=1h", "streams.sensor={count: 3, arrivals: poisson}"});
    EXPECT_LT(result.summary["fidelity"]["exact_fraction"], 0.5);
    EXPECT_THAT(times_of(result, "detect"), ::testing::IsEmpty());
  }
}

TEST_F(Arion, LossIsCaughtAfterASkip) {
  for (const char* policy : {"paper", "adaptive"}) {
    const PrintedRun result =
        run_trained(policy, {"fidelity=auto", "duration=1h", "streams.sensor.rate=80/s",
                             "events=[{at: 30min, hosts: clients, speed: 0.5}]"});
    EXPECT_LT(result.summary["fidelity"]["exact_fraction"], 0.5);
    EXPECT_THAT(times_of(result, "split"), ElementsAre(::testing::DoubleNear(1802.1, 1.01)));
    EXPECT_LT(result.summary["messages"]["lost"], 30);
  }
}

TEST_F(Arion, ReadingsAndOrdersEachTakeTheDelay) {
  const PrintedRun result =
      run_trained("paper", {"controllers.delay=3s",
                            "streams.sensor.rate=[{at: 0s, rate: 50/s}, {at: 10s, rate: 180/s}]"});
  EXPECT_THAT(times_of(result, "split"), ElementsAre(13));
  // For 6 s one client falls behind by 80 a second, and the buffer holds 180.
  EXPECT_NEAR(result.summary["messages"]["lost"], 6 * 80 - 180, 5);
}

TEST_F(Arion, WorksFromMeasuredRatesAlone) {
  for (const char* policy : {"paper", "adaptive"}) {
    const PrintedRun result =
        run_trained(policy, {"controllers.arion.rates=measured", "streams.sensor.arrivals=poisson",
                             "streams.sensor.rate=[{at: 0s, rate: 50/s}, {at: 10s, rate: 150/s}]"});
    EXPECT_THAT(times_of(result, "split"), ElementsAre(heard(11))) << policy;
    EXPECT_EQ(result.summary["messages"]["lost"], 0) << policy;
  }
}

/// The sensor's load, through a bolt in place of the stream.
std::vector<std::string> through_bolts(const std::string& rate, int executors) {
  return {"streams=null", "warmup=20s",
          "storm={hosts: clients, costs: ideal, max_spout_pending: 400, message_timeout: 20s, "
          "spouts: {feed: {payload: row, arrivals: periodic, rate: " +
              rate +
              "}}, bolts: {store: {inputs: [{from: feed}], writes: cassandra, in_flight: 16, "
              "parallelism: " +
              std::to_string(executors) + "}}}",
          "payloads={row: {size: 100B}}"};
}

TEST_F(Arion, SplitsABoltThatIsItsOwnLimit) {
  for (const char* policy : {"paper", "adaptive"}) {
    const Json summary = run_trained(policy, through_bolts("150/s", 1)).summary;
    EXPECT_GE(summary["arion"]["splits"], 1) << policy;
    EXPECT_NEAR(summary["throughput_per_s"], 150, 1) << policy;
    EXPECT_EQ(summary["storm"]["failed"], 0) << policy;
  }
  EXPECT_NEAR(run_trained("fixed", through_bolts("150/s", 1)).summary["throughput_per_s"], 100, 1);
}

TEST_F(Arion, RedirectsBoltsAndEachTupleIsAckedForOneWrite) {
  const Json summary = run_trained("adaptive", through_bolts("480/s", 6)).summary;
  EXPECT_EQ(summary["arion"]["extra_servers"], 1);
  EXPECT_NEAR(summary["throughput_per_s"], 480, 4);
  EXPECT_EQ(summary["messages"]["replayed"], 0);
  EXPECT_NEAR(summary["cassandra"]["acknowledged"], summary["messages"]["completed"], 2);
}

TEST_F(Arion, ASplitBoltsWritesAreReplayedAfterItsHostCrashes) {
  std::vector<std::string> settings = through_bolts("120/s", 1);
  settings.insert(settings.end(),
                  {"duration=150s", "events=[{at: 10s, for: 2s, hosts: clients, down: true}]"});
  const Json summary = run_trained("adaptive", settings).summary;
  EXPECT_GT(summary["messages"]["replayed"], 0);
  EXPECT_EQ(summary["messages"]["lost"], 0);
  EXPECT_LT(summary["messages"]["pending"], 10);
}

TEST_F(Arion, GovernsBoltsThroughASkip) {
  std::vector<std::string> settings = through_bolts("150/s", 1);
  settings.insert(settings.end(), {"duration=1h", "fidelity=auto"});
  const PrintedRun result = run_trained("adaptive", settings);
  EXPECT_LT(result.summary["fidelity"]["exact_fraction"], 0.5);
  EXPECT_THAT(times_of(result, "merge"), ::testing::SizeIs(::testing::Le(1)));
  EXPECT_EQ(result.summary["arion"]["extra_servers"], 0);
  EXPECT_NEAR(result.summary["throughput_per_s"], 150, 1);
}

TEST_F(Arion, RefusesWhatItCannotWorkWith) {
  EXPECT_THAT(refusal({"streams.sensor.rate=max"}), HasSubstr("cannot be `max`"));
  EXPECT_THAT(refusal({"controllers.arion.spares=ring"}), HasSubstr("already in the ring"));
  EXPECT_THAT(refusal({"controllers.arion.spare_ring=3"}), HasSubstr("more than the 2 hosts"));
  EXPECT_THAT(refusal({"controllers.arion.spares=null", "controllers.arion.redirect=true"}),
              HasSubstr("needs `spares`"));
  const auto model = folder_.write(
      "old.yaml",
      "{version: 1, regression: {streams: 0, log_size: 0, replication: 0, intercept: 9}}");
  EXPECT_THAT(refusal({"controllers.arion={policy: adaptive, model: " + model.string() + "}"}),
              HasSubstr("has no `limits`"));
}

}  // namespace
}  // namespace spillway
