#include "spillway/analysis/report/report.hpp"

#include <cmath>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/run_folder.hpp"
#include "spillway/analysis/report/upgrade.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/sim/run/recorder.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway::report {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::run_spillway;
using testing::ScratchFolder;

/// 100 messages a second, all completed, with the busiest resource 80% busy.
RunResult steady_run(int duration = 100) {
  RunResult run{.timeline = {.columns = {"time_s", "offered_per_s", "backlog"}}};
  Summary& summary = run.summary;
  summary.name = "steady";
  summary.duration = seconds(duration);
  summary.messages = {.offered = 10'000, .completed = 10'000};
  summary.offered = summary.throughput = Rate(100);
  summary.peak = summary.bottleneck = {{"a-0/cpu", ResourceKind::cpu}, 0.8};
  for (int time = 1; time <= duration; ++time) run.timeline.rows.push_back({1.0 * time, 100, 0});
  return run;
}

TEST(FirstSentence, OfAHeldLoadNamesTheBusiestResourceAndPromisesNoHeadroom) {
  RunResult run = steady_run();
  EXPECT_EQ(run_page(run).verdict,
            "The load of 100/s is held; the busiest resource is a-0/cpu (cpu), 80% busy.");
  run.summary.peak = {{"b[0]", ResourceKind::thread}, 0.95};
  EXPECT_THAT(run_page(run).verdict, HasSubstr("b[0] (thread), 95% busy at the peak."));
}

TEST(FirstSentence, GivesEachSourcesRateAndNamesOneThatMissesTheSlo) {
  RunResult run = steady_run();
  run.summary.sources = {{"reads", {{.offered = Rate(30)}}}, {"orders", {{.offered = Rate(70)}}}};
  run.summary.slo = SloResults{.p99 = milliseconds(50),
                               .met = false,
                               .missed = {"p99"},
                               .sources = {{"reads", {.missed = {"p99"}}}, {"orders", {}}}};
  EXPECT_THAT(run_page(run).verdict,
              ::testing::StartsWith("The load of 70/s from orders and 30/s from reads is held, "
                                    "missing the SLO on p99 for reads;"));
}

TEST(FirstSentence, HoldsEverythingThatQualifiesAGoodVerdict) {
  using enum FindingKind;
  RunResult run = steady_run();
  run.summary.slo = SloResults{.p99 = seconds(1)};
  for (const FindingKind kind : {needs_repair, fewer_replicas, chance}) {
    run.summary.findings = {{idle_executors, {"some idle"}},
                            {kind, {"it is so"}, {{}, {"Do this."}}}};
    EXPECT_EQ(run_page(run).verdict, "The load of 100/s is held, within the SLO, but it is so.");
    EXPECT_EQ(run_page(run).tone, Tone::caution);
  }
  run.summary.findings = {{hints_pending, {"hints wait"}},
                          {will_not_last, {"disks fill in a year"}, {}, seconds(365 * 86'400)}};
  EXPECT_EQ(run_page(run).verdict,
            "The load of 100/s is held for now, but hints wait; disks fill in a year.");
  EXPECT_EQ(run_page(run).tone, Tone::caution);
}

TEST(FirstSentence, GivesTheWorstFindingAndIsTheSameOnThePage) {
  RunResult run = steady_run();
  run.summary.verdict = RunVerdict::not_held;
  run.summary.slo = SloResults{.p99 = seconds(1)};
  run.summary.findings = {{FindingKind::loss, {"half is lost"}, {{"of x"}, {"Raise y."}}},
                          {FindingKind::outage, {"nothing completes"}, {{}, {"Raise y."}}}};
  const Page page = run_page(run);
  EXPECT_EQ(page.verdict, "The load is not held: half is lost, because of x.");
  EXPECT_THAT(page.findings, ::testing::ElementsAre("Raise y.", "Nothing completes."));
  EXPECT_THAT(as_text(page), HasSubstr("\n\n" + page.verdict + "\n"));
  EXPECT_THAT(as_html(page), HasSubstr(">" + page.verdict + "<"));
}

TEST(FirstSentence, QualifiesAHeldLoadWithADiskThatFills) {
  RunResult run = steady_run();
  run.summary.findings = {{FindingKind::disk_full, {"the disk fills"}, {}, seconds(30 * 86'400)}};
  EXPECT_EQ(run_page(run).verdict, "The load of 100/s is held for now, but the disk fills.");
}

TEST(FirstSentence, LeavesOutMissingWritesThatAreWithinChance) {
  RunResult run = steady_run();
  run.summary.findings = {
      {.kind = FindingKind::needs_repair, .effect = {"a write is missing"}, .messages = 1}};
  EXPECT_THAT(run_page(run).verdict, HasSubstr("is held; the busiest"));
  EXPECT_THAT(run_page(run).findings, ::testing::ElementsAre("A write is missing."));
}

TEST(FirstSentence, ShowsAStoredFindingThatHasOnlyText) {
  RunResult run = steady_run();
  run.summary.verdict = RunVerdict::not_held;
  run.summary.findings = {{.kind = FindingKind::loss, .text = "Half is lost. Raise y."},
                          {.kind = FindingKind::outage, .text = "Nothing completes."}};
  upgrade(run.summary);
  EXPECT_EQ(run_page(run).verdict, "The load is not held: half is lost.");
  EXPECT_THAT(run_page(run).findings, ::testing::ElementsAre("Raise y.", "Nothing completes."));
}

TEST(FirstSentence, OfAnEarlierReleasesResultComesFromItsTotals) {
  const auto stored = [](RunResult run) {
    run.summary.peak.reset();
    Tree tree = to_tree(run.summary);
    std::erase_if(tree.items,
                  [](const Tree& it) { return it.name == "verdict" || it.name == "findings"; });
    run.summary = from_tree<Summary>(tree);
    upgrade(run.summary);
    return run_page(run).verdict;
  };
  RunResult run = steady_run();
  EXPECT_THAT(stored(run), HasSubstr("100/s is held"));
  run.summary.bottleneck.utilization = 1;
  EXPECT_THAT(stored(run), HasSubstr("cannot tell"));
  run.summary.messages.lost = 5300;
  run.summary.loss_fraction = 0.53;
  EXPECT_THAT(stored(run), HasSubstr("not held throughout: 53% of messages are lost."));
}

TEST(Terminal, ShowsTheTopOfAPageAndOnlyTheBlocksMeantForIt) {
  const Page page{
      .name = "name",
      .about = "about",
      .verdict = "Held.",
      .remarks = {"Just."},
      .facts = {{"Loss", "0%", "of all"}, {"Throughput", "5/s"}},
      .sections = {
          {"Section",
           {Listing{"Table", "Caption.", {"Key", "B"}, {{Cell("a"), Cell("b")}}, true},
            Bullets{"Hidden", {"no"}}, Bullets{"Empty", {}, true}, Bullets{"", {"yes"}, true}}}}};
  EXPECT_EQ(as_text(page), R"(name: about

Held.
Just.

Loss        0%  of all
Throughput  5/s

Table
  Key  B
  a    b
Caption.

Section
  - yes
)");
}

TEST(RunPage, ShowsTheLastFiveChangesInTheTerminal) {
  RunResult run = steady_run();
  for (int time = 1; time <= 7; ++time)
    run.decisions.push_back({seconds(time), "disco", "choose", "why " + std::to_string(time)});
  run.decisions.push_back({seconds(7.5), "disco", "choose", "why 7"});
  run.decisions.push_back({seconds(8), "disco", "profile", "changes nothing"});
  EXPECT_THAT(as_text(run_page(run)),
              AllOf(HasSubstr("The last 5 of 7 main decisions\n  - at 3 s: why"),
                    Not(HasSubstr("changes nothing"))));
}

TEST(RunPage, KeepsALoneSpikeOfALongTimeline) {
  RunResult run = steady_run(20'000);
  run.timeline.rows[12'345][1] = 777;
  const Section section = over_time(run);
  const auto& offered =
      std::get<Chart>(std::get<Wide>(section.blocks[0]).figure.plot).series[1].points;
  EXPECT_LE(offered.size(), 2000);
  EXPECT_EQ(std::ranges::max(offered, {}, &Point::y).x, 12'346);
}

/// Every figure has all its digits, every column varies, and something happens every half minute.
RunResult day_on_600_hosts() {
  RunResult run = steady_run(0);
  Summary& summary = run.summary;
  summary.duration = seconds(86'400);
  summary.cassandra.emplace();
  summary.storm.emplace();
  auto noise = [count = 0.0]() mutable { return std::abs(std::sin(++count)); };
  for (std::size_t i = 0; i < 600; ++i) {
    const std::string host = fmt::format("production-host-{}", i);
    for (const std::string part : {"cpu", "nic-in", "nic-out", "disk", "MutationStage"}) {
      summary.resources.push_back(
          {ResourceId{.name = host, .host = host, .owner = "ring"}.with_part(
               part, part == "cpu" ? ResourceKind::cpu : ResourceKind::thread, ""),
           noise()});
    }
    summary.cassandra->nodes.push_back(
        {.host = host, .ownership = noise(), .disk_used_bytes = std::llround(1e12 * noise())});
    const Seconds at = seconds(144 * static_cast<double>(i));
    summary.events.push_back({at, seconds(20), host, true});
    summary.storm->incidents.push_back({at, i, "host_down", host});
  }
  for (int time = 0; time < 86'400; time += 30) {
    run.decisions.push_back({seconds(time), "disco", "choose", std::string(200, 'x')});
  }
  run.timeline.columns.clear();
  for (const Column& column : timeline_columns()) run.timeline.columns.emplace_back(column.name);
  for (int row = 1; row <= 1500; ++row) {
    std::vector<double>& values = run.timeline.rows.emplace_back(1, row * 57.6);
    while (values.size() < run.timeline.columns.size()) values.push_back(1e4 * noise());
  }
  return run;
}

TEST(RunPage, OfADayOn600HostsIsUnder5MB) {
  const ScratchFolder folder;
  OutputFolder(folder.path()).write_all(run_files(day_on_600_hosts(), ""));
  const std::string html = read_file(write_report(folder.path()));
  EXPECT_LT(html.size(), 5'000'000);
  EXPECT_THAT(html, HasSubstr("production-host-599"));
  RecordProperty("bytes", static_cast<int>(html.size()));
}

TEST(RunPage, KeepsNamesAsText) {
  RunResult run = steady_run();
  const std::string hostile = "</script><b>\xff";
  run.summary.name = hostile;
  run.summary.events.push_back({.at = seconds(1), .hosts = hostile, .down = true});
  EXPECT_THAT(as_html(run_page(run)),
              AllOf(Not(HasSubstr("<b>")), HasSubstr("&lt;/script&gt;&lt;b&gt;")));
}

TEST(Reproduction, ComesBackFromItsFolderAsItWasSaved) {
  const auto file = testing::source_folder() / "tests/reports/reproduction.json";
  const auto reproduction = read_stored<Reproduction>(file);
  const ScratchFolder folder;
  save(reproduction, folder.path());
  const auto saved = folder.path() / "reproduction.json";
  EXPECT_EQ(*read_stored<Tree>(saved).find("scorecard"),
            *read_stored<Tree>(file).find("scorecard"));
  const auto again = read_stored<Reproduction>(saved);
  EXPECT_EQ(std::get<HeatMap>(again.figures.at(3).plot).cells.size(),
            read_stored<Tree>(file).find("figures")->items[3].at_path("plot.cells")->items.size());
  EXPECT_EQ(as_json(again), as_json(reproduction));
  EXPECT_THAT(as_text(reproduction),
              HasSubstr("Of 3 claims, 1 is reproduced, 1 is reproduced under stated conditions, "
                        "and 1 is not reproduced."));
}

TEST(ReportCommand, RemakesARunsPageExactly) {
  const ScratchFolder folder;
  const auto page = folder.path() / "report.html";
  ASSERT_EQ(run_spillway({"run", testing::source_folder() / "tests/reports/demo.yaml", "--set",
                          "duration=5s", "--out", folder.path()})
                .status,
            0);
  const std::string first = read_file(page);
  remove(page);
  EXPECT_EQ(run_spillway({"report", folder.path()}).out, page.string() + "\n");
  EXPECT_TRUE(read_file(page) == first);
}

void expect_refusal(const std::filesystem::path& folder, const std::string& cause) {
  const testing::Finished finished = run_spillway({"report", folder});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr(cause));
}

TEST(ReportCommand, SaysWhatIsWrongWithAFolder) {
  const ScratchFolder folder;
  expect_refusal(folder.path() / "absent", "there is no such folder");
  expect_refusal(folder.path(), "holds no results");
  expect_refusal(folder.write("summary.json", ""), "is a file");
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"format": 1, "na)", "summary.json:1: is damaged"},
      {std::string(100'000, '['), "is nested more than"},
      {R"({"name": "a"})", "format: is missing"},
      {R"({"format": 2})", "format: is 2, but this release reads format 1"},
      {R"({"format": 1})", "name: is missing"},
      {R"({"format": 1, "name": "a", "duration_s": "x"})",
       "duration_s: is damaged: it must be a number"}};
  for (const auto& [content, cause] : cases) {
    folder.write("summary.json", content);
    expect_refusal(folder.path(), cause);
  }
  EXPECT_FALSE(exists(folder.path() / "report.html"));
}

TEST(ReportCommand, LeavesSomeoneElsesPageAlone) {
  const ScratchFolder folder;
  OutputFolder(folder.path()).write_all(run_files(steady_run(), ""));
  const auto page = folder.write("report.html", "mine");
  expect_refusal(folder.path(), "was not written by Spillway");
  EXPECT_EQ(read_file(page), "mine");
}

}  // namespace
}  // namespace spillway::report
