#include <numeric>

#include <gmock/gmock.h>

#include "cases.hpp"
#include "support/program.hpp"
#include "support/run.hpp"

namespace spillway::testing {
namespace {

Json swept(const std::string& name) {
  const ScratchFolder folder;
  const Finished ended = run_spillway(
      {"sweep", control_case(name), "--jobs", "1", "--json", "--out", folder.path() / "out"});
  EXPECT_EQ(ended.status, 0) << ended.err;
  return Json::parse(ended.out);
}

double mean_at(const Json& sweep, std::size_t point, const char* measure) {
  return sweep["points"][point]["means"][measure]["mean"];
}

TEST(DiscoMeasures, AFrameSentWithoutLossIsJudgedRightly) {
  const Json summary = run_scenario(control_case("mostly-lossless-frames")).summary;
  const Json& disco = summary["disco"];
  const double misjudged =
      disco["false_positives"].get<double>() + disco["false_negatives"].get<double>();
  EXPECT_GT(misjudged, 0);
  EXPECT_NEAR(disco["accuracy"], 1 - misjudged / summary["messages"]["completed"].get<double>(),
              1e-3);
}

TEST(DiscoMeasures, ASweepPutsEveryUtilityOnOneScale) {
  const Json sweep = swept("closed-loop-camera");
  // By Eq. 2, utility less the accuracy's half is in proportion to throughput.
  const auto scale = [&](std::size_t point) {
    return (mean_at(sweep, point, "utility") - mean_at(sweep, point, "accuracy") / 2) /
           mean_at(sweep, point, "throughput_per_s");
  };
  EXPECT_NEAR(scale(0) / scale(1), 1, 1e-6);
  EXPECT_GT(mean_at(sweep, 1, "utility"), mean_at(sweep, 0, "utility"));
  EXPECT_TRUE(
      run_scenario(control_case("closed-loop-camera")).summary["disco"]["utility"].is_null());
}

TEST(DiscoMeasures, NothingIsLostToCodecsThatNeverAct) {
  const Json sweep = swept("local-payloads");
  EXPECT_GT(mean_at(sweep, 1, "profilings"), 0);
  EXPECT_EQ(mean_at(sweep, 1, "time_lost_s"), 0);
  EXPECT_EQ(mean_at(sweep, 1, "utility"), mean_at(sweep, 0, "utility"));
  EXPECT_THAT(sweep["warnings"].dump(), ::testing::HasSubstr("no codec was used"));
}

TEST(DiscoMeasures, RoundsThatKeepUpWithTheLoadLoseNoTime) {
  const Json disco = run_scenario(control_case("mostly-lossless-frames"),
                                  {"controllers.disco.policy=paper", "storm.spouts.cam.rate=10/s",
                                   "storm.bolts.detect.cost=5ms", "duration=300s"})
                         .summary["disco"];
  EXPECT_GT(disco["profiling_time_s"], 30);
  EXPECT_LT(disco["time_lost_s"], 0.01 * disco["profiling_time_s"].get<double>());
}

TEST(AdaptiveDisco, TriesNoCodecThatCouldNotCarryABurst) {
  for (const char* seed : {"seed=1", "seed=2", "seed=3"}) {
    EXPECT_EQ(run_scenario(control_case("bursts"), {seed}).summary["messages"]["lost"], 0) << seed;
  }
}

/// 1 Gbps carries 94 frames a second as they are, and a seventh of the tasks share the spout's
/// host.
Json under_steady_frames(const std::string& rate, std::vector<std::string> settings) {
  settings.insert(settings.end(),
                  {"storm.spouts.cam.rate=" + rate, "storm.spouts.cam.buffer=5s", "duration=60s"});
  return run_scenario(control_case("bursts"), settings).summary;
}

TEST(AdaptiveDisco, SpendsADeadlineOnAccuracy) {
  const Json hasty = under_steady_frames("140/s", {});
  EXPECT_EQ(hasty["disco"]["codec"], "jpeg-90");
  EXPECT_LT(hasty["latency_s"]["p99"], 0.1);

  // Up to two thirds of the frames could go as they are.
  const Json patient = under_steady_frames("140/s", {"controllers.deadline=2s"});
  EXPECT_LT(patient["disco"]["compressed"], 0.75 * hasty["disco"]["compressed"].get<double>());
  EXPECT_EQ(patient["score"]["late"], 0);
  EXPECT_EQ(patient["messages"]["lost"], 0);
}

TEST(AdaptiveDisco, DoesNotTakeALongPathForAFullLink) {
  const Json summary = under_steady_frames("40/s", {"platform.latency=50ms"});
  EXPECT_EQ(summary["disco"]["codec"], "none");
  EXPECT_LT(summary["disco"]["compressed"], 0.2 * 40 * 60);
}

}  // namespace
}  // namespace spillway::testing
