#include <csignal>
#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cases.hpp"
#include "queue.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/text.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/run.hpp"

namespace spillway::testing {
namespace {

using ::testing::HasSubstr;

class OutsideController : public ::testing::Test {
 protected:
  OutsideController() { folder_.write("queue.yaml", overloaded_bolt); }

  Finished shell(const std::string& line) const {
    return run_shell(fmt::format("cd '{}' && {}", folder_.path().string(), line));
  }

  /// `script` is shell, and runs beside a child whose ID is noted.
  Finished run_with(const std::string& script, const std::string& flags = "") const {
    folder_.write("mine.sh", "sleep 600 >/dev/null & echo $! > child; echo $$ > self\n" + script);
    return shell("spillway run queue.yaml --json --set duration=4s --controller 'sh mine.sh' " +
                 flags);
  }

  bool anything_left() const {
    const auto lives = [&](const char* file) {
      return kill(std::stoi(read_file(folder_.path() / file)), 0) == 0;
    };
    return lives("child") || lives("self");
  }

  static std::string always(const std::string& answer) {
    return fmt::format("while read -r line; do echo '{}'; done\n", answer);
  }

  ScratchFolder folder_;
};

TEST_F(OutsideController, MakesTheSameDecisionsAsTheBuiltInPolicy) {
  const auto run = [&](const std::string& out, const std::string& flags) {
    const Finished ended = shell("spillway run disco/crawl --set duration=6s --out " + out + flags);
    EXPECT_EQ(ended.status, 0) << ended.err;
    const std::string lines = read_file(folder_.path() / out / "decisions.jsonl");
    Json made;
    for (const std::string_view line : split(trimmed(lines), '\n')) {
      const Json decision = Json::parse(line);
      if (out == "outside" && decision["controller"] != "outside") continue;
      const bool choice = decision["action"] == "choose";
      made.push_back(
          {decision["time_s"], choice ? decision["inputs"]["codec"] : decision["action"]});
    }
    made.push_back(Json::parse(read_file(folder_.path() / out / "summary.json"))["latency_s"]);
    return made;
  };
  const Json built_in = run("built-in", "");
  EXPECT_GT(built_in.size(), 4);
  EXPECT_EQ(run("outside", fmt::format(" --set controllers.disco.policy=fixed --controller "
                                       "'python3 \"{}/tests/sim/control/disco.py\"'",
                                       source_folder().string())),
            built_in);
}

TEST_F(OutsideController, TheExampleSplitsAStreamThatFallsBehind) {
  const Finished ended = shell(fmt::format(
      "spillway run arion --json --set controllers=null --set duration=10s --set warmup=6s --set "
      "'streams.radar={{size: 10kB, rate: 600/s, in_flight: 16}}' --controller 'python3 "
      "\"{}/examples/outside/split.py\"'",
      source_folder().string()));
  ASSERT_EQ(ended.status, 0) << ended.err;
  const Json summary = Json::parse(ended.out);
  // One client carries 467/s of these.
  EXPECT_GE(summary["arion"]["splits"], 1);
  EXPECT_NEAR(summary["throughput_per_s"], 600, 5);
}

TEST_F(OutsideController, AScaleOrderAtTimeZeroIsPartOfTheDeployment) {
  folder_.write("mine.sh", always(R"({"scale": [{"component": "detect", "executors": 9}]})"));
  const auto run = [&](const std::string& flags) {
    return Json::parse(shell(fmt::format("spillway run '{}' --json --set fidelity=exact {}",
                                         control_case("light-camera"), flags))
                           .out);
  };
  const Json ordered = run("--controller 'sh mine.sh'");
  const Json deployed = run("--set storm.bolts.detect.parallelism=9");
  EXPECT_EQ(ordered["storm"]["components"]["detect"]["parallelism"], 9);
  EXPECT_EQ(ordered["messages"], deployed["messages"]);
  EXPECT_NEAR(ordered["latency_s"]["p99"], deployed["latency_s"]["p99"], 1e-3);
}

TEST_F(OutsideController, TheSummaryGivesItsOwnNameAndDecisions) {
  folder_.write("mine.sh", always(R"({"codecs": [{"codec": "zlib"}], )"
                                  R"("decisions": [{"action": "squeeze", "reason": "a hunch"}]})"));
  const Finished ended = shell(
      "spillway run disco/crawl --set duration=2s --set controllers.disco.policy=fixed "
      "--controller 'sh mine.sh'");
  EXPECT_THAT(ended.out, ::testing::ContainsRegex("Steered by +sh mine.sh"));
  EXPECT_THAT(ended.out, ::testing::ContainsRegex("Codec +zlib"));
  EXPECT_THAT(ended.out, HasSubstr("squeeze: a hunch"));
  EXPECT_THAT(ended.out, ::testing::Not(HasSubstr("DIsCO")));
}

TEST_F(OutsideController, SeesDelayedReadingsShedsAndIsEnded) {
  const Finished ended =
      run_with("tee seen | " +
               always(R"({"shed": [{"source": "feed", "max_wait_s": 0.1, "max_in_flight": 2}]})"));
  ASSERT_EQ(ended.status, 0) << ended.err;
  EXPECT_NEAR(Json::parse(ended.out)["loss_fraction"], 0.6, 0.06);
  const std::string seen = read_file(folder_.path() / "seen");
  const Json reading = Json::parse(split(seen, '\n').at(2));
  EXPECT_EQ(reading["format"], 1);
  EXPECT_EQ(reading["measured_at_s"], 2);
  EXPECT_NEAR(reading["time_s"], 2.1, 1e-9);
  EXPECT_NEAR(reading["sources"][0]["completed"], 100, 1);
  EXPECT_FALSE(anything_left());
}

TEST_F(OutsideController, AFaultFailsTheRunWithItsCauseAndLeavesNoProcess) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"read -r line; echo 'no such model' >&2; exit 7",
       "status 7\nIts stderr ends:\nno such model"},
      {"wait", "gave no answer in 1"},
      {always("hello"), "bad answer, \"hello\""},
      {always("[]"), "a JSON object"},
      {"read -r line; printf '{}\\n{}\\n'; cat >/dev/null", "more than one line"},
      {always(R"({"format": 2})"), "speaks format 2"},
      {always(R"({"shed": [{"source": "feed", "max_wait": 1}]})"), "\"max_wait\" is not one of"},
      {always(R"({"shed": [{"source": "food"}]})"), "no source \"food\"; choose from feed"},
      {always(R"({"shed": [{"source": "feed", "max_in_flight": 0}]})"), "must be from 1"},
      {always(R"({"routes": [{"stream": "work[0]"}]})"), "the scenario has none"},
      {always(R"({"codecs": [{"codec": "lz4"}]})"), "needs `controllers.disco`"}};
  for (const auto& [script, cause] : faults) {
    const Finished ended = run_with(script, "--controller-timeout 1s");
    EXPECT_EQ(ended.status, 1) << script;
    EXPECT_THAT(ended.err,
                ::testing::AllOf(HasSubstr("\"sh mine.sh\" failed at 0"), HasSubstr(cause)));
    EXPECT_FALSE(anything_left()) << script;
  }
}

TEST_F(OutsideController, DiesWithARunThatIsKilled) {
  // The pipe to `cat` stays open for as long as the controller's child lives.
  folder_.write("mine.sh", "sleep 600 & wait");
  const Finished ended = shell(
      "spillway sweep queue.yaml --vary duration=2s --timeout 300ms --out out --controller 'sh "
      "mine.sh' "
      "9>&1 | timeout 20 cat");
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(read_file(folder_.path() / "out/runs.csv"), HasSubstr("timeout"));
}

TEST_F(OutsideController, ASweepRunsAgainWhenItOrAFileBesideItChanges) {
  const auto stored_after_sweep = [&] {
    const Finished ended =
        shell("spillway sweep queue.yaml --vary duration=2s --out out --controller 'sh mine.sh'");
    EXPECT_EQ(ended.status, 0) << ended.err;
    return std::ranges::distance(std::filesystem::directory_iterator(folder_.path() / "out/runs"));
  };
  folder_.write("mine.sh", ". ./part.sh");
  folder_.write("part.sh", always("{}"));
  EXPECT_EQ(stored_after_sweep(), 1);
  EXPECT_EQ(stored_after_sweep(), 1);
  folder_.write("part.sh", always("{ }"));
  EXPECT_EQ(stored_after_sweep(), 2);
}

}  // namespace
}  // namespace spillway::testing
