#include "spillway/sim/calibration/calibration.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/models/codec/lookup.hpp"
#include "spillway/models/codec/registry.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/random.hpp"
#include "support/paths.hpp"

namespace spillway::codec {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string noise(std::size_t size) {
  RandomStream random(1, "noise");
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

/// Faint stripes of one pixel, which JPEG keeps at a high quality and wipes out at a low one.
std::string stripes(int contrast) {
  std::string file = "P5 64 64 255\n";
  for (int i = 0; i < 64 * 64; ++i) file += static_cast<char>(128 + i % 2 * contrast);
  return file;
}

class Calibration : public ::testing::Test {
 protected:
  [[nodiscard]] SampleSet samples(SampleKind kind) const {
    return gather_samples(find_files({folder.path()}, kind), kind);
  }

  testing::ScratchFolder folder;
};

TEST_F(Calibration, ChunksFindWhatRowsHaveInCommon) {
  // Each line is 200 letters that all share, and 50 of its own.
  std::string letters = noise(200 + 200 * 50);
  for (char& letter : letters)
    letter = static_cast<char>('a' + static_cast<unsigned char>(letter) % 26);
  std::string lines;
  for (std::size_t i = 0; i < 200; ++i) {
    lines += letters.substr(0, 200) + letters.substr(200 + i * 50, 50) + "\n";
  }
  folder.write("rows", lines);
  Profile profile = calibrate(samples(SampleKind::lines));
  EXPECT_EQ(profile.chunks.at("none").size(), 50'000 / 16'384);
  // A chunk spells the shared part once in 65 rows, and LZ4 takes 5 bytes to refer to it.
  EXPECT_NEAR(in_chunks(profile, "lz4", measured_chunk)[0].size.value(), 50 + 5 + 200 / 65.0, 2);
  profile.chunks.clear();
  EXPECT_GE(in_chunks(profile, "lz4", measured_chunk)[0].size, Bytes(245));
}

TEST_F(Calibration, ShrinksRepetitionButNotNoise) {
  folder.write("a", std::string(100'000, 'a'));
  folder.write("b/c", noise(100'000));
  folder.write("empty", "");
  folder.write(".git/config", "passed over");
  const Profile profile = calibrate(samples(SampleKind::documents));
  ASSERT_THAT(names_in_order(profile), ElementsAre("none", "lz4", "snappy", "zlib", "zstd"));
  for (const char* codec : {"lz4", "snappy", "zlib", "zstd"}) {
    const auto& encodings = profile.with(codec);
    ASSERT_EQ(encodings.size(), 2);
    EXPECT_LT(encodings[0].size, Bytes(5'000));
    EXPECT_GE(encodings[1].size, Bytes(100'000));
    EXPECT_GT(encodings[1].compress, Seconds());
    EXPECT_GT(encodings[1].decompress, Seconds());
  }
}

TEST_F(Calibration, TakesLinesWithAnyEndingAndNoEmptyOnes) {
  folder.write("log", "one\r\n\r\nthree\nfifteen");
  const Profile profile = calibrate(samples(SampleKind::lines));
  std::vector<double> sizes;
  for (const Encoding& each : profile.raw()) sizes.push_back(each.size.value());
  EXPECT_THAT(sizes, ElementsAre(3, 5, 7));
}

TEST_F(Calibration, PicksLinesFromAllOverALongFile) {
  std::string text;
  for (int line = 0; line < 10'000; ++line) text += fmt::format("{}\n", line);
  folder.write("log", text);
  const SampleSet set = samples(SampleKind::lines);
  ASSERT_EQ(set.entries.size(), most_samples);
  double mean = 0;
  for (const auto& entry : set.entries) mean += std::stod(entry.load().bytes) / most_samples;
  EXPECT_NEAR(mean, 5000, 612);  // Three standard errors.
}

TEST_F(Calibration, CountsAnEventThatALowQualityHidesAsAFalseNegative) {
  folder.write("normal/a.pgm", stripes(0));
  folder.write("abnormal/a.pgm", stripes(14));
  folder.write("live/1.pgm", stripes(12));
  folder.write("live/2.PGM", stripes(1));
  folder.write("notes.txt", "passed over");
  const SampleSet set = samples(SampleKind::images);
  EXPECT_EQ(set.history, History::folders);
  const Profile profile = calibrate(set);
  ASSERT_EQ(profile.raw().size(), 2);
  EXPECT_EQ(profile.raw()[0].size, Bytes(64 * 64 * 3));
  EXPECT_EQ(profile.with("jpeg-100")[0].verdict, Verdict::true_positive);
  EXPECT_EQ(profile.with("jpeg-1")[0].verdict, Verdict::false_negative);
  EXPECT_EQ(profile.with("jpeg-1")[1].verdict, Verdict::true_negative);
  EXPECT_EQ(profile.with("lz4")[0].verdict, Verdict::not_judged);
}

TEST_F(Calibration, DerivesAHistoryFromTwoFramesButNotFromOne) {
  folder.write("1.pgm", "P2 1 1 255 7");
  EXPECT_EQ(samples(SampleKind::images).history, History::none);
  EXPECT_EQ(calibrate(samples(SampleKind::images)).with("jpeg-30")[0].verdict, Verdict::not_judged);
  folder.write("2.pgm", stripes(100));
  EXPECT_EQ(samples(SampleKind::images).history, History::derived);
}

TEST_F(Calibration, NamesEveryUnreadableImage) {
  folder.write("a.png", "\x89PNG");
  folder.write("b.pgm", stripes(1));
  folder.write("c.jpg", "");
  EXPECT_THAT([&] { std::ignore = samples(SampleKind::images); },
              ThrowsMessage<BadInput>(AllOf(HasSubstr("a.png: unreadable image"),
                                            HasSubstr("c.jpg: unreadable image"))));
}

/// Claims to be lossless, and gives back zeros.
class Forgetful : public Kernel {
  [[nodiscard]] std::string library() const override { return "forgetful"; }
  [[nodiscard]] std::size_t bound(const Sample& /*sample*/) const override { return 1; }
  std::size_t compress(const Sample& /*sample*/, std::span<char> /*packed*/) override { return 1; }
  std::size_t decompress(std::span<const char> /*packed*/, std::span<char> restored) override {
    return restored.size();
  }
};

TEST_F(Calibration, RefusesAKernelThatLosesBytes) {
  folder.write("a", "text");
  // In a child, since a kernel stays registered.
  const auto calibrate_with_it = [&] {
    add_kernel("forgetful", [] { return std::make_unique<Forgetful>(); });
    try {
      std::ignore = calibrate(samples(SampleKind::documents));
    } catch (const BadInput& error) {
      fmt::print(stderr, "{}", error.what());
      std::_Exit(2);
    }
  };
  EXPECT_EXIT(calibrate_with_it(), ::testing::ExitedWithCode(2),
              "forgetful failed: the round trip");
}

TEST(CodecNames, AreTheKernelsAndAnyJpegQuality) {
  for (const char* name : {"none", "zstd", "jpeg-1", "jpeg-37", "jpeg-100"}) {
    EXPECT_EQ(fault_in_name(name), std::nullopt);
  }
  for (const char* name : {"", "jpeg", "jpeg-0", "jpeg-101", "jpeg-0.3", "jpeg-030"}) {
    EXPECT_TRUE(fault_in_name(name)) << name;
  }
  EXPECT_THAT(fault_in_name("snapy").value(), HasSubstr("did you mean \"snappy\""));
}

TEST(Profile, InterpolatesBetweenMeasuredQualities) {
  Profile profile = fixed_size(Bytes(1000));
  profile.encodings["jpeg-10"] = {{Bytes(100), seconds(1), seconds(2), Verdict::false_positive}};
  profile.encodings["jpeg-50"] = {{Bytes(500), seconds(5), seconds(2), Verdict::true_negative}};
  fill_jpeg_qualities(profile);
  EXPECT_EQ(profile.with("jpeg-20")[0].size, Bytes(200));
  EXPECT_EQ(profile.with("jpeg-20")[0].compress, seconds(2));
  EXPECT_EQ(profile.with("jpeg-20")[0].verdict, Verdict::false_positive);
  EXPECT_EQ(profile.with("jpeg-40")[0].verdict, Verdict::true_negative);
  EXPECT_FALSE(profile.encodings.contains("jpeg-51"));
}

TEST(Profile, LendsItsRatioAndCostToAnotherSize) {
  Profile model = fixed_size(Bytes(1000));
  model.encodings["lz4"] = {{Bytes(250), seconds(4), seconds(2)}};
  const Profile scaled = scaled_like(model, Bytes(500));
  EXPECT_EQ(scaled.raw()[0].size, Bytes(500));
  EXPECT_EQ(scaled.with("lz4")[0].size, Bytes(125));
  EXPECT_EQ(scaled.with("lz4")[0].decompress, seconds(1));
}

}  // namespace
}  // namespace spillway::codec
