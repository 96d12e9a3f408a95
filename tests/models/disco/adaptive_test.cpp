#include <boost/random/normal_distribution.hpp>
#include <gtest/gtest.h>

#include "spillway/models/core/random.hpp"
#include "spillway/models/disco/change_detector.hpp"
#include "spillway/models/disco/edge_model.hpp"
#include "spillway/models/disco/search.hpp"

namespace spillway::disco {
namespace {

using namespace compression;

/// How many values a CUSUM takes before its alarm, or `most` if there is none.
int values_to_alarm(int most, double noise, const std::function<double(int)>& level,
                    std::uint64_t seed = 1) {
  RandomStream random(seed, "noise");
  Cusum cusum(0.06);
  for (int i = 0; i < most; ++i) {
    if (cusum.add(level(i) + noise * boost::random::normal_distribution()(random))) return i;
  }
  return most;
}

TEST(Cusum, SeldomMistakesNoiseOfAnySizeForAChange) {
  // Algorithm 1 fires about 100 times on each of these series.
  for (const double noise : {0.0, 0.03, 0.3}) {
    int alarms = 0;
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
      if (values_to_alarm(
              1000, noise, [](int) { return 0.0; }, seed) < 1000)
        ++alarms;
    }
    EXPECT_LE(alarms, 5) << noise;
  }
}

TEST(Cusum, NoticesAStepEitherWayAtItsSecondValue) {
  for (const double step : {-0.7, 0.7}) {
    EXPECT_EQ(values_to_alarm(100, 0.03, [=](int i) { return i < 50 ? 0 : step; }), 51);
  }
}

TEST(Cusum, DoesNotLearnASmallStepAsNoise) {
  // Each value of 2.5 tolerances adds about 1.5 towards the limit of 5.
  EXPECT_LE(values_to_alarm(100, 0, [](int i) { return i < 8 ? 0 : 0.15; }), 13);
}

TEST(Cusum, CanWatchForFallsAlone) {
  Cusum cusum(0.06, Cusum::Alarm::on_a_fall);
  for (int i = 0; i < 60; ++i) EXPECT_FALSE(cusum.add(i < 40 ? 0 : 1));
  EXPECT_FALSE(cusum.add(-1));
  EXPECT_TRUE(cusum.add(-1));
}

TEST(Cusum, IgnoresOneOutlier) {
  EXPECT_EQ(values_to_alarm(100, 0.03, [](int i) { return i == 50 ? -5.0 : 0; }), 100);
}

TEST(Cusum, NoticesADriftThatIsFarBelowTheNoise) {
  // The drift passes the tolerance after 600 values, and twice that after 1,200.
  const int alarm = values_to_alarm(5000, 0.03, [](int i) { return i * -1e-4; });
  EXPECT_GT(alarm, 300);
  EXPECT_LT(alarm, 1200);
}

/// One second of 100 tuples of 1 MB on an edge.
Counts traffic(double sent_mb, double compress_s, double transit_s) {
  return {.batches = 10,
          .tuples = 100,
          .raw = Bytes(100e6),
          .sent = Bytes(sent_mb * 1e6),
          .compress = seconds(compress_s),
          .transit = seconds(transit_s)};
}

TEST(EdgeModel, BoundsACodecByItsSizeAndByItsOwnCost) {
  const Counts now = traffic(25, 0.1, 20);
  EdgeModel edge({"a", "b"});
  edge.learn_codec("zstd", traffic(12.5, 0.2, 0));
  edge.learn_codec("zlib", traffic(10, 4, 0));
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("zstd", now, seconds(1)), 2);
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("zlib", now, seconds(1)), 0.25);
  EXPECT_GT(edge.speedup_at_most("untried", now, seconds(1)), 10);
}

TEST(EdgeModel, BlamesTheLinkOnlyOnceSmallerTuplesHaveGoneFaster) {
  // With 20 batches in transit, the link carries at most 25 MB/s × (1 + 2/20), or else they are
  // held up by something that takes no notice of their size.
  const Counts now = traffic(25, 0.1, 20);
  EdgeModel edge({"a", "b"});
  edge.learn_link("lz4", now, seconds(1));
  edge.learn_link("zlib", traffic(10, 0.1, 20), seconds(1));
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("none", now, seconds(1)), 1);
  edge.learn_link("zstd", traffic(12.5, 0.1, 10), seconds(0.5));
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("none", now, seconds(1)), 0.275);
}

TEST(EdgeModel, ExpectsNothingOfACodecThatCostsMoreTimeThanItSaves) {
  // A tenth of the bytes is 0.2 s of transit.
  const Counts now = traffic(100, 0, 2);
  EdgeModel edge({"a", "b"});
  edge.learn_codec("lz4", traffic(90, 0.1, 0));
  edge.learn_codec("zlib", traffic(90, 0.3, 0));
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("lz4", now, seconds(1)), 1 / 0.9);
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("zlib", now, seconds(1)), 1);
}

TEST(EdgeModel, HopesForMoreFromJpegThanFromAnotherLosslessCodec) {
  const Counts now = traffic(80, 0.01, 20);
  EdgeModel edge({"a", "b"});
  edge.learn_codec("lz4", now);
  EXPECT_LT(edge.speedup_at_most("zstd", now, seconds(1)),
            edge.speedup_at_most("jpeg-30", now, seconds(1)));
}

TEST(EdgeModel, ExpectsNoMoreThanTheCodecsShareWhenTheLinkIsIdle) {
  const Counts now = traffic(25, 0.2, 0.001);
  EdgeModel edge({"a", "b"});
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("none", now, seconds(1)), 1.25);
}

TEST(EdgeModel, TakesAHigherJpegQualityToBeNoFaster) {
  EdgeModel edge({"a", "b"});
  edge.learn_codec("jpeg-30", traffic(3, 2, 0));
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("jpeg-70", traffic(100, 0, 20), seconds(1)), 0.5);
  EXPECT_GT(edge.speedup_at_most("jpeg-10", traffic(100, 0, 20), seconds(1)), 10);
}

TEST(EdgeModel, RescalesForSlowerCoresAndForgetsForAnotherPayload) {
  EdgeModel edge({"a", "b"});
  edge.learn_codec("lz4", traffic(25, 0.1, 0));
  edge.learn_codec("zlib", traffic(10, 1, 0));
  const Counts slower = traffic(25, 0.4, 20);
  edge.rebase("lz4", slower);
  EXPECT_DOUBLE_EQ(edge.speedup_at_most("zlib", slower, seconds(1)), 0.25);
  const Counts denser = traffic(80, 0.4, 20);
  edge.rebase("lz4", denser);
  EXPECT_GT(edge.speedup_at_most("zlib", denser, seconds(1)), 1);
}

TEST(AccuracyFloor, GivesOnlyAShortRecordTheBenefitOfTheDoubt) {
  EXPECT_FALSE(falls_short({.true_positives = 17, .false_negatives = 3}, 0.9));
  EXPECT_TRUE(falls_short({.true_positives = 10, .false_negatives = 10}, 0.9));
  EXPECT_TRUE(falls_short({.true_positives = 890, .false_negatives = 110}, 0.9));
  EXPECT_FALSE(falls_short({}, 1));
}

/// As a plugin's policy would.
struct Listener : compression::Controller {
  compression::Response start() override { return {.orders = {{{"lz4"}}}}; }
  compression::Response on_report(const compression::Report& /*report*/) override { return {}; }
  void on_sources(std::span<const control::SourceReading> sources) override {
    backlog = sources.front().backlog;
  }
  double backlog = 0;
};

TEST(AnyPolicy, TakesWholeObservationsWithTheBacklog) {
  Listener policy;
  EXPECT_EQ(policy.step({.setup = control::Setup()}).codecs.size(), 1);
  EXPECT_TRUE(policy.step({.sources = {{.name = "spout", .backlog = 7}}}).codecs.empty());
  EXPECT_EQ(policy.backlog, 7);
}

}  // namespace
}  // namespace spillway::disco
