#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// Installs this build in a scratch folder, and works there as a user would.
class InstalledPackage : public ::testing::Test {
 protected:
  void SetUp() override {
    output_of(fmt::format("cmake --install '{}' --prefix prefix", build_folder().string()));
  }

  Finished shell(const std::string& line) const {
    return run_shell(
        fmt::format("cd '{}' && PATH=$PWD/prefix/bin:$PATH && {}", folder.path().string(), line));
  }

  std::string output_of(const std::string& line) const {
    const Finished finished = shell(line);
    if (finished.status != 0) throw std::runtime_error(line + "\n" + finished.out + finished.err);
    return finished.out;
  }

  void build_example(const std::string& name) const {
    output_of(
        fmt::format("cmake -S '{}' -B plugins -G Ninja -DCMAKE_BUILD_TYPE=Debug "
                    "-DCMAKE_PREFIX_PATH=$PWD/prefix "
                    "&& cmake --build plugins --target {}",
                    (source_folder() / "examples/plugins").string(), name));
  }

  nlohmann::json summary_of(const std::string& arguments) const {
    return nlohmann::json::parse(output_of("spillway run --json " + arguments));
  }

  ScratchFolder folder;
};

TEST_F(InstalledPackage, CalibratesAndRunsTheExampleCodec) {
  build_example("run_length");
  // 100 runs of 255 bytes become 200 bytes.
  folder.write("mask.txt", std::string(25'500, 'x'));
  const std::string plugin = " --plugin plugins/librun_length.so";
  output_of("spillway calibrate mask.txt --kind documents --out masks.yaml" + plugin);
  const std::string scenario =
      "disco/crawl --set duration=100ms --set payloads.page.profile=$PWD/masks.yaml "
      "--set controllers.disco.policy=fixed --set storm.codec=run-length";
  EXPECT_DOUBLE_EQ(summary_of(scenario + plugin)["storm"]["edges"][0]["compression_ratio"], 127.5);
  EXPECT_EQ(shell("spillway check " + scenario).status, 2);
}

TEST_F(InstalledPackage, RunsTheExamplePolicy) {
  build_example("by_ratio");
  // zlib, the last codec, leaves a sixth of a page and nearly all of a short message.
  const std::string policy =
      " --set controllers.disco.policy=by-ratio --plugin plugins/libby_ratio.so";
  EXPECT_EQ(summary_of("disco/crawl --set duration=1s" + policy)["disco"]["codec"], "zlib");
  EXPECT_EQ(summary_of("disco/first-story --set duration=10ms" + policy)["disco"]["codec"], "none");

  output_of("cp plugins/libby_ratio.so again.so");
  const Finished twice = shell("spillway check disco --plugin again.so" + policy);
  EXPECT_EQ(twice.status, 2);
  EXPECT_THAT(twice.err, HasSubstr("there is a policy \"by-ratio\" already"));
}

TEST_F(InstalledPackage, RunsTheExampleController) {
  build_example("deadline");
  // One client carries 467/s of these, and the buffer alone would let them wait for ever.
  const nlohmann::json summary = summary_of(
      "arion --set controllers=null --set duration=10s --plugin plugins/libdeadline.so "
      "--set 'streams.radar={size: 10kB, rate: 1000/s, buffer: 1h}'");
  EXPECT_NEAR(summary["latency_s"]["p99"], 1, 0.03);
  EXPECT_EQ(summary["messages"]["shed"], summary["messages"]["lost"]);
  EXPECT_EQ(summary["added_controllers"], nlohmann::json({"deadline"}));
}

TEST(Plugin, IsRefusedWithItsNameAndTheCause) {
  const ScratchFolder folder;
  folder.write("empty.cpp", "");
  folder.write("old.cpp", "extern \"C\" int spillway_plugin_version() { return 2; }");
  folder.write("text.so", "not a library");
  const std::string there = fmt::format("cd '{}' && ", folder.path().string());
  ASSERT_EQ(run_shell(there + "c++ -shared -fPIC empty.cpp -o empty.so && "
                              "c++ -shared -fPIC old.cpp -o old.so")
                .status,
            0);
  for (const auto& [library, cause] : {std::pair{"absent.so", "No such file"},
                                       {"text.so", "cannot load the plugin"},
                                       {"empty.so", "no SPILLWAY_PLUGIN block"},
                                       {"old.so", "interface 2, and this is 3; rebuild it"}}) {
    const Finished finished = run_shell(there + "spillway check disco --plugin " + library);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, AllOf(HasSubstr(library), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace spillway::testing
