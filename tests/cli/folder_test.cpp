#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/run.hpp"

// An output folder is one whole result, and stands by itself.

namespace spillway {
namespace {

class Folders : public ::testing::Test {
 protected:
  Folders() {
    scratch.write("own/s.yaml", R"(version: 1
duration: 2s
platform: {catalogue: types.yaml, groups: {storm: {count: 2, type: small}}}
payloads: {line: {files: lines.txt, kind: lines}}
storm:
  hosts: storm
  codec: lz4
  spouts: {source: {payload: line, rate: {trace: load.csv}}}
  bolts: {parse: {inputs: [{from: source}], cost: 1ms}}
slo: {p99: 1s}
plan: {confidence: 50%}
)");
    scratch.write("own/types.yaml",
                  "{version: 1, types: {small: {cores: 2, nic: 1Gbps, price: 1/h}}}");
    scratch.write("own/lines.txt", "one line of text\nand another line of text\n");
    scratch.write("own/load.csv", "time,rate\n0,100/s\n");
    // Kills the program as it is about to make its Nth rename out of the staging folder.
    scratch.write("kill.c", R"(#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int rename(const char* from, const char* to) {
  static int moves;
  if (!strstr(to, ".tmp/") && ++moves == atoi(getenv("KILL_AT"))) raise(SIGKILL);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
})");
  }

  [[nodiscard]] testing::Finished shell(const std::string& line) const {
    return testing::run_shell(fmt::format(
        "cd '{}' && export XDG_CACHE_HOME=$PWD/cache && {{ {}; }}", scratch.path().string(), line));
  }

  /// The result files, less the time that they took to make.
  [[nodiscard]] std::string content_of(const std::string& folder) const {
    return shell(fmt::format("cat {0}/*.* | grep -v wall_s", folder)).out;
  }

  /// Kills `command`, as it replaces the result of another load, at each step in turn.
  void expect_whole_or_refused(const std::string& command) const {
    ASSERT_EQ(shell("cc -shared -fPIC kill.c -o kill.so").status, 0);
    ASSERT_EQ(shell(command + " --out old && rm old/report.html").status, 0);
    int refused = 0;
    for (int step = 1;; ++step) {
      const testing::Finished second =
          shell(fmt::format("rm -rf o; cp -r old o; KILL_AT={} LD_PRELOAD=./kill.so "
                            "ASAN_OPTIONS=verify_asan_link_order=0 {} --set load=2x --out o",
                            step, command));
      const std::string left = content_of("o");
      const testing::Finished report = shell("spillway report o");
      if (second.status == 0) {
        EXPECT_EQ(report.status, 0) << report.err;
        break;
      }
      ASSERT_EQ(second.status, 128 + 9) << second.err;
      if (report.status == 0) {
        EXPECT_TRUE(left == content_of("old")) << "step " << step;
        continue;
      }
      ++refused;
      EXPECT_EQ(report.status, 2);
      EXPECT_THAT(report.err, ::testing::HasSubstr("is not one whole result"));
      EXPECT_EQ(shell("spillway compare old o").status, 2);
      EXPECT_EQ(shell(command + " --out o && spillway report o").status, 0) << "step " << step;
    }
    EXPECT_GT(refused, 0);
  }

  [[nodiscard]] Json summary_of(const std::string& scenario) const {
    Json summary = Json::parse(shell("spillway run --json " + scenario).out);
    summary.erase("provenance");
    return summary;
  }

  testing::ScratchFolder scratch;
};

TEST_F(Folders, AKilledRunLeavesOneWholeRunOrARefusal) {
  expect_whole_or_refused("spillway run own/s.yaml");
}

TEST_F(Folders, AKilledSweepLeavesOneWholeSweepOrARefusal) {
  expect_whole_or_refused("spillway sweep own/s.yaml --seeds 1 --jobs 1");
}

TEST_F(Folders, FilesOfTwoRunsAreRefused) {
  ASSERT_EQ(
      shell("spillway run own/s.yaml --out a && spillway run own/s.yaml --seed 2 --out b").status,
      0);
  for (const std::string name : {"summary.json", "scenario.yaml", "timeline.csv"}) {
    EXPECT_EQ(shell("rm -rf o; cp -r a o; cp b/" + name + " o; spillway report o").status, 2)
        << name;
  }
}

TEST_F(Folders, AStoredRunOrPlanCanBeMovedAndRunAgain) {
  const Json first = summary_of("own/s.yaml --out run");
  ASSERT_EQ(shell("spillway plan own/s.yaml --jobs 1 --out plan").status, 0);
  ASSERT_EQ(shell("rm -r own cache; mkdir moved; mv run plan moved").status, 0);
  EXPECT_EQ(summary_of("moved/run/scenario.yaml --out moved/run"), first);
  EXPECT_EQ(shell("spillway run moved/plan/scenario.yaml").status, 0);
  EXPECT_EQ(shell("grep -r \"$PWD\" moved/*/scenario.yaml").out, "");
}

TEST_F(Folders, TheFilesThatAnXmlPlatformNamesMoveWithIt) {
  scratch.write("own/site.xml", R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="site" routing="Full">
  <host id="storm-0" speed="1Gf" speed_file="traces/speed.txt"/>
</zone></platform>
)");
  scratch.write("own/traces/speed.txt", "0 1.0\n0.5 0.25\n");
  const Json first = summary_of("own/s.yaml --set platform=own/site.xml --out run");
  ASSERT_EQ(shell("rm -r own; mv run moved").status, 0);
  EXPECT_EQ(summary_of("moved/scenario.yaml"), first);
}

TEST_F(Folders, AnEarlierRunsInputsGo) {
  ASSERT_EQ(shell("spillway run own/s.yaml --out o").status, 0);
  scratch.write("own/load.csv", "time,rate\n0,200/s\n");
  ASSERT_EQ(shell("spillway run own/s.yaml --out o").status, 0);
  EXPECT_EQ(shell("cat o/inputs/*load.csv").out, read_file(scratch.path() / "own/load.csv"));
}

}  // namespace
}  // namespace spillway
