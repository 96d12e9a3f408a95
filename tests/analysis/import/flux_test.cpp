#include <gmock/gmock.h>

#include "spillway/analysis/import/import.hpp"
#include "spillway/analysis/import/properties.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/run.hpp"

namespace spillway {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string topology = R"(name: "${name}"
includes:
  - {resource: true, file: /conf/defaults.yaml, override: false}
  - {file: site.yaml, override: true}
  - {file: gone.yaml}
config:
  topology.workers: ${workers}
  topology.max.spout.pending: 100
  topology.message.timeout.secs: 30
  topology.worker.childopts: "-Ddb.password=${password} -Xmx2g"
  topology.secret.token: ${password}
components:
  - {id: tenSeconds, className: a.BaseWindowedBolt$Duration, constructorArgs: [10, SECONDS]}
spouts:
  - {id: urls, className: backtype.storm.Spout, constructorArgs: ["${password}"], parallelism: ${sizes[1]}}
bolts:
  - {id: fetch.é, parallelism: 8, numTasks: 4}
  - id: count
    configMethods: [{name: withTumblingWindow, args: [ref: tenSeconds]}]
  - {id: unused}
streams:
  - {from: urls, to: fetch.é, grouping: {type: CUSTOM, customClass: {className: a.ByDomain}}}
  - {from: fetch.é, to: count, grouping: {type: CUSTOM, streamId: status, customClass: {className: a.PartialKeyGrouping}}}
  - {from: count, to: fetch.é, grouping: {type: SHUFFLE, streamId: retry}}
)";

class Flux : public ::testing::Test {
 protected:
  Flux() {
    folder.write("defaults.yaml",
                 "config: {topology.max.spout.pending: 5, topology.acker.executors: 2}");
    folder.write("site.yaml", "config: {topology.message.timeout.secs: 90}");
    folder.write("p.properties",
                 "name = crawler\nworkers: 3\npassword=hunter2\nsizes=[1,\\\n   2]\n");
  }

  Import import(const std::string& yaml) {
    return import_flux(folder.write("t.yaml", yaml), folder.path() / "p.properties");
  }
  std::string refusal(const std::string& yaml) {
    return testing::refusal_of([&] { return import(yaml); });
  }

  testing::ScratchFolder folder;
};

TEST_F(Flux, NamesEachKeyThatItDoesNotKnowAndNoValue) {
  const Import imported = import(R"(
workerHooks: [{id: hook}]
spouts: [{id: in, paralellism: 4, constructorArgs: [hunter2]}]
bolts: [{id: out, config: {topology.tick.tuple.freq.secs: hunter2}}]
streams: [{name: a, from: in, to: out, grouping: {type: SHUFFLE, streamID: b}}]
)");
  std::string warnings;
  for (const Problem& warning : imported.warnings) warnings += warning.text();
  EXPECT_THAT(warnings,
              AllOf(HasSubstr("workerHooks"), HasSubstr("in.paralellism"),
                    HasSubstr("out.topology.tick.tuple.freq.secs"), HasSubstr("in->out.streamID"),
                    Not(HasSubstr("constructorArgs")), Not(HasSubstr("hunter2"))));
}

TEST_F(Flux, KeepsTheTopologyAndItsSettings) {
  const Scenario scenario = load_scenario_text(import(topology).yaml).scenario;
  const StormSpec& storm = scenario.storm.value();
  EXPECT_EQ(scenario.name, "crawler");
  EXPECT_EQ(storm.version, StormVersion::v0_10);
  EXPECT_EQ(storm.workers, 3);
  EXPECT_EQ(storm.ackers, 2);
  EXPECT_EQ(storm.max_spout_pending, 100);
  EXPECT_EQ(storm.message_timeout, seconds(90));
  EXPECT_EQ(storm.worker_memory, gibibytes(2));
  EXPECT_EQ(storm.spouts.at(0).parallelism, 2);
  ASSERT_EQ(storm.bolts.size(), 2);
  EXPECT_EQ(storm.bolts[0].parallelism, 4);
  EXPECT_EQ(storm.bolts[0].inputs.size(), 1);
  EXPECT_EQ(storm.bolts[1].inputs.at(0).stream, "status");
  EXPECT_EQ(storm.bolts[1].inputs.at(0).grouping, storm::Grouping::partial_key);
  EXPECT_EQ(storm.bolts[1].window, seconds(10));
}

TEST_F(Flux, SaysWhatItApproximatedAndCopiesNoSecret) {
  const testing::Finished finished =
      testing::run_spillway({"import", "flux", folder.write("t.yaml", topology), "--properties",
                             folder.path() / "p.properties"});
  ASSERT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err,
              AllOf(HasSubstr("t.yaml:5:5: includes: \"gone.yaml\" is not beside"),
                    HasSubstr("\"ByDomain\" is approximated as fields"),
                    HasSubstr("feedback edge from \"count\""), HasSubstr("unused: is left out"),
                    HasSubstr("assumed: the rate")));
  EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("hunter2")));
  // Each of two spouts may have 100 tuples pending, which are acked as the second window ends.
  EXPECT_EQ(testing::run_yaml(finished.out, {"duration=25s"}).summary["messages"]["completed"],
            200);
}

TEST_F(Flux, InStorm2AWorkersHeapIsWhatItsExecutorsAskFor) {
  const Import imported =
      import("spouts: [{id: a, parallelism: 2}]\nconfig: {worker.heap.memory.mb: 768}");
  // Two spouts and an acker, at 128 MB each.
  EXPECT_EQ(load_scenario_text(imported.yaml).scenario.storm->worker_memory, mebibytes(384));
}

TEST_F(Flux, ASpoutAloneRuns) {
  const Import imported = import("spouts: [{id: pcap}]");
  EXPECT_THAT(imported.warnings.at(0).cause, HasSubstr("no bolts"));
  EXPECT_GT(testing::run_yaml(imported.yaml, {"duration=2s"}).summary["messages"]["completed"],
            100);
}

TEST_F(Flux, RefusesAtTheLineOfTheFluxFile) {
  EXPECT_THAT(refusal("name: a\ntopologySource: {className: A}"),
              HasSubstr("t.yaml:2:1: topologySource: a Java class"));
  EXPECT_THAT(refusal("spouts:\n- {id: a, parallelism: \"${n}\"}"),
              AllOf(HasSubstr("t.yaml:2:"), HasSubstr("--properties")));
  EXPECT_THAT(refusal("spouts: [{id: a}]\nconfig:\n  topology.workers: 0"),
              HasSubstr("t.yaml:3:21: topology.workers: must be at least 1"));
  EXPECT_THAT(refusal("spouts: [{id: a}]\nstreams:\n- {from: a, to: b}"),
              HasSubstr("t.yaml:3:3: streams: no spout or bolt \"b\""));
  EXPECT_THAT(
      refusal("spouts: [{id: a}]\nbolts: [{id: b}]\nstreams:\n- {from: a, to: b, grouping: {}}"),
      HasSubstr("`type` is missing"));
  EXPECT_THAT(refusal("version: 1"), HasSubstr("not a Flux topology"));
}

TEST(Properties, FollowJava) {
  const Properties expected{
      {"a b", "c=d"}, {"empty", ""}, {"path", "c:\\x\\"}, {"e", "é😀"}, {"long", "one two"}};
  EXPECT_EQ(parse_properties("# no \\\na\\ b : c=d\n! no\n empty\npath "
                             "c:\\\\x\\\\\ne=\\u00e9\\uD83D\\uDE00\nlong=one \\\n  two\\",
                             "f"),
            expected);
}

}  // namespace
}  // namespace spillway
