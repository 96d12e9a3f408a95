#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "spillway/io/json/tree.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

// What happens when the output cannot be written, or a command line is nearly right.

namespace spillway {
namespace {

using ::testing::HasSubstr;

class Mishaps : public ::testing::Test {
 protected:
  Mishaps() {
    folder.write("crawler.yaml", R"(version: 1
duration: 1s
platform: {groups: {storm: {count: 1, cores: 2, nic: 1Gbps}}}
payloads: {item: {size: 100B}}
storm:
  hosts: storm
  spouts: {source: {payload: item, rate: 100/s}}
  bolts: {parse: {inputs: [{from: source}], cost: 1ms}}
)");
  }

  [[nodiscard]] testing::Finished shell(const std::string& line) const {
    return testing::run_shell("cd '" + folder.path().string() + "' && { " + line + "; }");
  }
  [[nodiscard]] bool stored() const { return exists(folder.path() / "o/report.html"); }

  testing::ScratchFolder folder;
};

TEST_F(Mishaps, ResultsAreStoredThoughThePipeIsClosed) {
  // A pipe that never had a reader but the one that is closed here.
  const testing::Finished finished =
      shell("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; spillway run crawler.yaml --json --out o >&4");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_TRUE(stored());
}

TEST_F(Mishaps, OutputThatCannotBeWrittenIsExitStatus2) {
  for (const auto& [command, cause] :
       {std::pair{"run crawler.yaml --json --out o >/dev/full", "No space left"},
        {"schema >/dev/full", "No space left"},
        {"run crawler.yaml >&-", "Bad file descriptor"}}) {
    const testing::Finished finished = shell(std::string("spillway ") + command);
    EXPECT_EQ(finished.status, 2) << command;
    EXPECT_THAT(finished.err, HasSubstr(std::string("standard output: cannot write it: ") + cause));
  }
  EXPECT_TRUE(stored());
}

TEST_F(Mishaps, ALimitOnFileSizeLeavesNothingBehind) {
  const testing::Finished finished = shell("ulimit -f 40; spillway run crawler.yaml --out o");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("cannot write it: File too large"));
  EXPECT_THAT(finished.out, HasSubstr("Throughput"));
  EXPECT_TRUE(is_empty(folder.path() / "o"));
}

TEST_F(Mishaps, ASweepRepeatsARunWhoseStoredResultIsDamaged) {
  const std::string sweep = "spillway sweep crawler.yaml --seeds 2 --jobs 1 --out o";
  ASSERT_EQ(shell(sweep).status, 0);
  const std::filesystem::path run = *std::filesystem::directory_iterator(folder.path() / "o/runs");
  std::string text = read_file(run);
  const std::size_t value = text.find(':', text.find("\"throughput_per_s\"")) + 1;
  write_atomically(run, text.replace(value, text.find(',', value) - value, "\"x\""));
  EXPECT_THAT(shell(sweep).out, HasSubstr("Started 1 of the 2 runs"));
}

TEST_F(Mishaps, ACommandThatIsNearlyRightGetsAHint) {
  for (const auto& [arguments, hint] :
       {std::pair{"crawler", "did you mean \"crawler.yaml\"?"},
        {"crawler.yaml load=5x", "write --set load=5x"},
        {"crawler.yaml --set storm.bolts.prase.cost=1ms",
         "storm.bolts.prase: is not in the scenario; did you mean \"parse\"?"},
        {"crawler.yaml --set storm.codec=lz4", "storm.codec: has no effect"},
        {"crawler.yaml --set storm.bolts.parse.inputs.0.codec=lz4", "codec: has no effect"}}) {
    EXPECT_THAT(shell(std::string("spillway check ") + arguments).err, HasSubstr(hint));
  }
  EXPECT_EQ(shell("spillway check crawler.yaml --set storm.codec=lz4").status, 2);
  EXPECT_THAT(shell("spillway check crawler.yaml --set storm.codec=lz4 --set "
                    "payloads.item.like=short-messages")
                  .err,
              ::testing::Not(HasSubstr("no effect")));
}

TEST_F(Mishaps, TwoSourcesTakeTheirOwnColumnsOfOneTrace) {
  folder.write("t.csv", "time,east,west\n0,600,1200\n60,600,1200\n");
  const testing::Finished finished = shell(
      "spillway run crawler.yaml --json --set duration=10s "
      "--set 'storm.spouts.source={arrivals: periodic, rate: {trace: t.csv, column: east, unit: "
      "per_row}}' "
      "--set 'storm.spouts.other={payload: item, arrivals: periodic, rate: {trace: t.csv, column: "
      "west, unit: per_row}}'");
  EXPECT_NEAR(static_cast<double>(parse_json(finished.out, {}).at_path("offered_per_s")->number),
              30, 0.5);
}

}  // namespace
}  // namespace spillway
