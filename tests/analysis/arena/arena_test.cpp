#include "spillway/analysis/arena/arena.hpp"

#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/io/files/files.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/run.hpp"

namespace spillway::arena {
namespace {

using ::testing::HasSubstr;

TEST(Situations, EachIsValidAndEachKindComesEquallyOften) {
  std::map<std::pair<std::string, bool>, int> drawn;
  for (int i = 0; i < situations_in_a_set; ++i) {
    const Situation situation(first_tuning_seed + i);
    EXPECT_EQ(load_scenario_text(situation.yaml).scenario.seed, situation.seed);
    ++drawn[{situation.kind, situation.saturated}];
  }
  EXPECT_EQ(drawn.size(), 12);
  EXPECT_THAT(drawn, ::testing::Each(::testing::Pair(::testing::_, 4)));
}

// The stages are sized from constants, which must keep up with the profiles and the models.
TEST(Situations, OnlyASaturatedOneFillsAResourceInItsFirstBurst) {
  for (const std::uint64_t seed : {0, 1, 12, 13, 24, 25, 36, 37}) {
    const Situation situation(first_tuning_seed + seed);
    const double busiest = testing::run_yaml(situation.yaml, {"duration=5s", "warmup=1s"})
                               .summary["bottleneck"]["utilization"];
    EXPECT_EQ(busiest > 0.95, situation.saturated) << seed << ": " << busiest;
  }
}

TEST(Standings, RegretIsPairedWithEachSituationsBestSetting) {
  const auto situation = [](const char* kind, double best, double unsteered, double mine) {
    return SituationResult{.kind = kind,
                           .fixed = {"", {.lost = best}, {.lost = unsteered}},
                           .scores = {{"none", {.lost = unsteered}}, {"mine", {.lost = mine}}}};
  };
  const Standing first =
      standings_in({situation("a", 0.1, 0.1, 0.2), situation("b", 0.4, 0.9, 0.3)}).front();
  EXPECT_EQ(first.controller, "mine");
  EXPECT_NEAR(first.regret.mean, 0, 1e-12);
  EXPECT_NEAR(first.regret.margin, 12.706 * 0.1, 1e-3);  // Student's t with one degree of freedom.
  EXPECT_NEAR(find_named(first.regret_by_kind, "b")->mean, -0.1, 1e-12);
  EXPECT_EQ(first.worse_than_none, 1);
}

TEST(Standings, OwnRegretIsAgainstWhatTheControllerCouldOrderWhereTheSituationShifts) {
  const auto situation = [](bool shifts, double cost) {
    return SituationResult{.fixed = {.least_cost_for = {{"disco", 0.3}}},
                           .scores = {{"disco-paper", {.lost = cost}}},
                           .shifts = shifts};
  };
  const Standing only = standings_in({situation(true, 0.2), situation(false, 0.8)}).front();
  EXPECT_NEAR(only.regret.mean, 0.5, 1e-12);
  EXPECT_NEAR(only.own_regret.mean, -0.1, 1e-12);
}

TEST(ArenaCommand, AControllerThatDoesNothingScoresAsNoneAndTheFixedSettingsAreCached) {
  const testing::ScratchFolder folder;
  const auto shell = [&](const std::string& line) {
    return testing::run_shell(fmt::format("cd '{}' && {}", folder.path().string(), line));
  };
  const auto enter = [&](const std::string& answer) {
    folder.write("mine.sh", fmt::format("while read -r line; do echo '{}'; done", answer));
    const testing::Finished ended =
        shell("spillway arena --situations 1 --json --out out --controller 'sh mine.sh'");
    EXPECT_EQ(ended.status, 0) << ended.err;
    return from_json<ArenaResult>(ended.out);
  };
  const ArenaResult idle = enter(R"({"reads": []})");
  const Hindsight& fixed = idle.situations.at(0).fixed;
  EXPECT_EQ(find_named(idle.situations[0].scores, "yours")->cost(), fixed.unsteered.cost());
  EXPECT_LT(fixed.best.cost(), fixed.unsteered.cost());

  const ArenaResult ruinous =
      enter(R"({"reads": [], "scale": [{"component": "work", "executors": 1}]})");
  EXPECT_EQ(ruinous.provenance.runs, 1);
  EXPECT_EQ(ruinous.standings.back().controller, "yours");
  EXPECT_EQ(ruinous.standings.back().worse_than_none, 1);

  const std::string page = read_file(folder.path() / "out/report.html");
  EXPECT_EQ(shell("rm out/report.html && spillway report out").status, 0);
  EXPECT_EQ(read_file(folder.path() / "out/report.html"), page);
}

TEST(ArenaCommand, RefusesWhatWouldChangeTheContest) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"--set load=0.1x", "would change the situations"},
      {"--set controllers.deadline=1h", "its own `controllers.deadline`"},
      {"--enter scalar", "is not one of"},
      {"--situations 49", "from 1 to 48"}};
  for (const auto& [flags, cause] : faults) {
    const testing::Finished ended = testing::run_shell("spillway arena " + flags);
    EXPECT_EQ(ended.status, 2) << flags;
    EXPECT_THAT(ended.err, HasSubstr(cause));
  }
  EXPECT_THAT(testing::run_shell("spillway arena --situations 1 --controller 'exit 7'").err,
              ::testing::AllOf(HasSubstr("yours in situation 0"), HasSubstr("status 7")));
}

}  // namespace
}  // namespace spillway::arena
