#include <map>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/plan/sensitivity_result.hpp"
#include "spillway/analysis/sweep/result.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/json/tree.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/result.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Names = std::set<std::string>;

/// Each field's path and type, as in "events.at_s: 3". A null has no type to keep.
void collect_fields(const Tree& tree, const std::string& path, Names& fields) {
  fields.insert(path);
  const Tree::Kind kind = tree.is_number() ? Tree::Kind::number : tree.kind;
  if (kind != Tree::Kind::null) fields.insert(fmt::format("{}: {}", path, static_cast<int>(kind)));
  for (const Tree& item : tree.items) {
    collect_fields(item, tree.has_keys() ? path + "." + item.name : path, fields);
  }
}

Names fields_of(std::string_view json) {
  Names fields;
  collect_fields(parse_json(json, {}), "", fields);
  return fields;
}

/// Every value of `old` is still there.
void expect_within(const Node& old, const Node* now) {
  ASSERT_NE(now, nullptr) << old.where().file << " loses " << old.key;
  EXPECT_EQ(now->text, old.text) << old.where().file << ": " << old.key;
  for (std::size_t i = 0; i < old.items.size(); ++i) {
    const Node& item = old.items[i];
    expect_within(item, old.is_map() ? now->find(item.key) : &now->items.at(i));
  }
}

/// A copy of one release's folder.
class Stored : public ::testing::TestWithParam<std::string> {
 protected:
  Stored() {
    fs::copy(source_folder() / "tests/release" / GetParam(), folder(), fs::copy_options::recursive);
  }

  [[nodiscard]] const fs::path& folder() const { return scratch_.path(); }

  /// What the line prints. It must succeed.
  std::string output_of(std::string_view line) const {
    // The changelog's upgrade step for a plan that is not meant to last.
    const char* upgrade = line.find("spillway plan ") == std::string_view::npos
                              ? ""
                              : " --set plan.horizon=0s --set plan.confidence=none";
    const auto finished =
        run_shell(fmt::format("cd '{}' && {}{}", folder().string(), line, upgrade));
    EXPECT_EQ(finished.status, 0) << line << "\n" << finished.err;
    return finished.out;
  }

  /// The summary of a run that may miss its SLO.
  [[nodiscard]] Summary run(const fs::path& scenario, std::string_view settings = "") const {
    return from_json<Summary>(output_of(fmt::format(
        "{{ spillway run '{}' --json {} || [ $? = 3 ]; }}", scenario.string(), settings)));
  }

  [[nodiscard]] std::vector<fs::path> files_named(std::string_view name) const {
    std::vector<fs::path> files;
    for (const fs::path& file : fs::recursive_directory_iterator(folder() / "stored")) {
      if (file.filename() == name) files.push_back(file);
    }
    return files;
  }

  /// Reading each such document and writing it again loses no field.
  template <class Document>
  void expect_whole(std::string_view name) const {
    for (const fs::path& file : files_named(name)) {
      const std::string text = read_file(file);
      const Names kept = fields_of(to_json(from_json<Document>(text)));
      for (const std::string& field : fields_of(text))
        EXPECT_TRUE(kept.contains(field)) << file << " loses " << field;
    }
  }

 private:
  ScratchFolder scratch_;
};

TEST_P(Stored, ResultsKeepEveryField) {
  expect_whole<Summary>("summary.json");
  expect_whole<Details>("details.json");
  expect_whole<SweepResult>("sweep.json");
  expect_whole<plan::PlanResult>("plan.json");
  expect_whole<plan::SensitivityResult>("sensitivity.json");
}

TEST_P(Stored, ResultFoldersOpen) {
  const std::map<std::string, std::string> named{
      {"run", "ring-2"},        {"run-streams", "writer"}, {"run-traced", "slowest"},
      {"sweep", "Every point"}, {"plan", " host"},         {"sensitivity", "streams.writer.size"}};
  for (const fs::path& stored : fs::directory_iterator(folder() / "stored")) {
    if (!is_directory(stored)) continue;
    output_of(fmt::format("spillway report '{}'", stored.string()));
    EXPECT_THAT(read_file(stored / "report.html"), HasSubstr(named.at(stored.filename())));
  }
  EXPECT_THAT(output_of("spillway compare stored/run stored/run-*"), HasSubstr("duration"));
}

TEST_P(Stored, TheScenarioOfAResultRunsWithItsEventsAndSlo) {
  for (const fs::path& file : files_named("scenario.yaml")) {
    const Node written = read_yaml(file);
    const Node* events = written.find("events");
    const Summary summary = run(file);
    EXPECT_GT(summary.throughput.value(), 0) << file;
    EXPECT_EQ(summary.events.size(), events == nullptr ? 0 : events->items.size()) << file;
    EXPECT_EQ(summary.slo.has_value(), written.find("slo") != nullptr) << file;
  }
}

TEST_P(Stored, ResolvedScenariosRunWithTheirEventsAndSlo) {
  for (const fs::path& file : fs::directory_iterator(folder() / "resolved")) {
    const Node written = read_yaml(file);
    const Node now = load_scenario(file).resolved;
    for (const char* key : {"events", "slo"}) {
      if (const Node* section = written.find(key)) expect_within(*section, now.find(key));
    }
    // Some are a day long, so their events are brought forward.
    std::string settings = "--set duration=100ms --set warmup=0s";
    const std::size_t events =
        written.find("events") != nullptr ? written.find("events")->items.size() : 0;
    for (std::size_t i = 0; i < events; ++i)
      settings += fmt::format(" --set 'events[{0}].at={1}ms' --set 'events[{0}].for=10ms'", i,
                              20 * (i + 1));
    const Summary brief = run(file, settings);
    EXPECT_EQ(brief.events.size(), events) << file;
    EXPECT_EQ(brief.slo.has_value(), written.find("slo") != nullptr) << file;
  }
}

INSTANTIATE_TEST_SUITE_P(Released, Stored, ::testing::Values("650fc5f", "cad0be3"));

class FirstRelease : public Stored {};

TEST_P(FirstRelease, WhatItStoredStillCountsAsOurs) {
  fs::create_directory_symlink("stored", folder() / "OUT");
  const std::string commands = read_file(folder() / "commands.txt");
  for (const std::string_view command : split(trimmed(commands), '\n')) output_of(command);
}

TEST_P(FirstRelease, ProfilesCostsAndModelsLoad) {
  for (const char* setting : {"pipeline.yaml --set payloads.page.profile=stored/profile.yaml",
                              "pipeline.yaml --set storm.costs=costs/storm.yaml",
                              "streams.yaml --set cassandra.costs=costs/cassandra.yaml",
                              "streams.yaml --set cassandra.costs=costs/azure.yaml",
                              "streams.yaml --set cassandra.costs=stored/costs.yaml",
                              "streams.yaml --set controllers.arion.model=stored/model.yaml"}) {
    const std::string printed = output_of(fmt::format("spillway run inputs/{} --json", setting));
    EXPECT_GT(parse_json(printed, {}).at_path("messages.completed")->number, 0) << setting;
  }
}

INSTANTIATE_TEST_SUITE_P(Released, FirstRelease, ::testing::Values("650fc5f"));

class SecondRelease : public Stored {};

TEST_P(SecondRelease, PlatformsCataloguesProfilesAndModelsLoad) {
  for (const char* settings : {"", "--set cassandra.costs=costs/cassandra.yaml"}) {
    // The trace has 1,200 messages a minute.
    EXPECT_NEAR(run("inputs/files.yaml", settings).throughput.value(), 20, 8) << settings;
  }
  output_of("spillway check inputs/pipeline.yaml --set storm.costs=costs/storm.yaml");
  output_of("spillway check inputs/ring.yaml && spillway check inputs/question.yaml");
}

TEST_P(SecondRelease, ItsRunsAreNotTakenForThisBuilds) {
  EXPECT_THAT(output_of("spillway sweep inputs/question.yaml --jobs 1 --out stored/sweep"),
              HasSubstr("Started 4 of the 4 runs"));
}

TEST_P(SecondRelease, AWindowThatStormRefusesGetsTheTimeoutThatItNeeds) {
  const Scenario scenario = load_scenario(folder() / "resolved/long-window.yaml").scenario;
  EXPECT_EQ(scenario.storm->message_timeout, seconds(2 * 20));
  EXPECT_THAT(scenario.warnings.at(0).text(), HasSubstr("Storm refuses"));
}

INSTANTIATE_TEST_SUITE_P(Released, SecondRelease, ::testing::Values("cad0be3"));

}  // namespace
}  // namespace spillway::testing
