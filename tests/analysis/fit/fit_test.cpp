#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/fit/observations.hpp"
#include "spillway/analysis/fit/result.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/sim/run/summary.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"

namespace spillway::fit {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::string_view ring = R"(
version: 1
duration: 4s
warmup: 1s
fidelity: exact
platform:
  latency: 50us
  groups:
    clients: {count: 1, cores: 1, nic: 1Gbps}
    cassandra: {count: 1, cores: 1, nic: 1Gbps}
cassandra:
  version: "5.0"
  hosts: cassandra
  replication_factor: 1
  costs: {extends: ideal, mutation_cpu: 10ms, mutation_cpu_per_byte: 200ns/B, read_cpu: 1ms}
streams:
  stress: {hosts: clients, rate: max, in_flight: 2, size: 1kB, keys: {uniform: 1000}}
)";

// One core that spends 4 ms on a write and 1 µs on each byte of it.
constexpr std::string_view observed = R"(streams.stress.size,throughput_per_s,use
1kB,200,fit
4kB,125,predict
6kB,100,fit
16kB,50,fit
)";

class FitCommand : public ::testing::Test {
 protected:
  FitCommand() {
    folder_.write("ring.yaml", ring);
    folder_.write("runs.csv", observed);
  }

  testing::Finished spillway(const std::string& words) {
    return testing::run_shell(fmt::format("cd {}; spillway {}", folder_.path().string(), words));
  }
  testing::Finished fit(const std::string& flags) {
    return spillway("fit ring.yaml --observed runs.csv --out costs.yaml " + flags);
  }
  Observations read(std::string_view csv) {
    return read_observations({folder_.write("runs.csv", csv)},
                             StudyScenario(folder_.path() / "ring.yaml"));
  }
  static double value_of(const FittedParameter& parameter) {
    return parse_any_quantity(parameter.value);
  }

  testing::ScratchFolder folder_;
};

TEST_F(FitCommand, RecoversTheCostsAndPredictsTheRowHeldOut) {
  const auto result = from_json<FitResult>(fit("--json").out);
  const auto& parameters = result.parameters;
  ASSERT_EQ(parameters.size(), 3);
  EXPECT_NEAR(value_of(parameters[0]), 4e-3, 0.12e-3);
  EXPECT_NEAR(value_of(parameters[1]), 1e-6, 0.03e-6);
  EXPECT_EQ(parameters[0].determined, true);
  EXPECT_EQ(parameters[2].key, "cassandra.costs.read_cpu");
  EXPECT_EQ(parameters[2].determined, false);
  EXPECT_LT(result.errors.predict.at(0).second.largest, 0.02);
}

TEST_F(FitCommand, WritesAProfileThatKnowsItsOriginAndItsRange) {
  ASSERT_EQ(fit("").status, 0);
  const std::string run = "run ring.yaml --json --set cassandra.costs=costs.yaml";
  const testing::Finished inside = spillway(run);
  const auto summary = from_json<Summary>(inside.out);
  EXPECT_NEAR(summary.throughput.value(), 200, 4);
  EXPECT_EQ(inside.err, "");
  std::map<std::string, CostOrigin> costs;
  for (const CostOrigin& cost : summary.costs) costs[cost.key] = cost;
  EXPECT_EQ(costs["cassandra.costs.mutation_cpu"].origin, "fitted");
  EXPECT_THAT(costs["cassandra.costs.mutation_cpu"].source, HasSubstr("3 rows of runs.csv"));
  EXPECT_EQ(costs["cassandra.costs.read_cpu"].origin, "assumed");

  EXPECT_THAT(spillway(run + " --set streams.stress.size=100kB").err, HasSubstr("1kB to 16kB"));
  EXPECT_THAT(
      spillway("plan ring.yaml --set cassandra.costs=costs.yaml --set streams.stress.rate=1/s "
               "--set streams.stress.size=100kB")
          .err,
      HasSubstr("1kB to 16kB"));
}

TEST_F(FitCommand, NarrowsTheModelsErrorAsFarAsItsRowsJustify) {
  const auto error_after = [&](std::string_view rows) {
    folder_.write("runs.csv", rows);
    EXPECT_EQ(fit("--adjust mutation_cpu,mutation_cpu_per_byte").status, 0);
    return StudyScenario(folder_.path() / "ring.yaml")
        .load({"cassandra.costs=" + (folder_.path() / "costs.yaml").string()})
        .scenario.model_errors.at("cassandra");
  };
  // Two costs can match any two rows, so those show nothing of the model.
  const std::string two = "streams.stress.size,throughput,use\n1kB,200,fit\n6kB,100,fit\n";
  EXPECT_NEAR(error_after(two).capacity_high, usual_error_after_a_fit, 0.02);
  // Two more that it matches halve the variance.
  EXPECT_NEAR(error_after(two + "4kB,125,predict\n16kB,50,predict\n").capacity_high,
              std::pow(usual_error_after_a_fit, std::sqrt(0.5)), 0.03);
  EXPECT_LT(error_after(two + "4kB,60,predict\n16kB,25,predict\n").capacity_low, 0.5);
}

TEST_F(FitCommand, ARowHeldOutDoesNotSwayTheFit) {
  const auto honest = from_json<FitResult>(fit("--json").out);
  std::string csv(observed);
  folder_.write("runs.csv", csv.replace(csv.find("125"), 3, "250"));
  const auto swayed = from_json<FitResult>(fit("--json").out);
  for (std::size_t i = 0; i < honest.parameters.size(); ++i) {
    EXPECT_EQ(swayed.parameters.at(i).value, honest.parameters[i].value);
    EXPECT_EQ(swayed.parameters.at(i).certainty, honest.parameters[i].certainty);
  }
  EXPECT_NEAR(swayed.errors.predict.at(0).second.median, 0.5, 0.02);
}

TEST_F(FitCommand, SaysWhichCostsTheRowsCannotTellApart) {
  const auto finished =
      fit("--adjust mutation_cpu,mutation_cpu_per_byte --adjust coordinator_cpu=1..10ms");
  EXPECT_THAT(finished.out, HasSubstr("trades off against cassandra.costs.coordinator_cpu"));
}

TEST_F(FitCommand, ScalesJoinedCostsTogether) {
  const auto parameters =
      from_json<FitResult>(
          fit("--json --set 'cassandra.costs={mutation_cpu: 1ms, coordinator_cpu: 1ms}' "
              "--adjust mutation_cpu+coordinator_cpu,mutation_cpu_per_byte")
              .out)
          .parameters;
  EXPECT_NEAR(value_of(parameters[0]), 2e-3, 0.06e-3);
  EXPECT_EQ(parameters[1].value, parameters[0].value);
  EXPECT_EQ(parameters[1].determined, true);
  EXPECT_NEAR(value_of(parameters[2]), 1e-6, 0.03e-6);
}

TEST_F(FitCommand, WarnsWhenItCannotMatchTheRows) {
  EXPECT_THAT(fit("--adjust mutation_cpu=9..11ms").err, HasSubstr("do not trust this profile"));
}

// Two writes in flight at 200/s take 10 ms each, by Little's law.
TEST_F(FitCommand, WarnsWhenItCannotMatchALatency) {
  folder_.write("runs.csv", "throughput,p50_ms\n200,10\n");
  EXPECT_EQ(fit("--adjust mutation_cpu").err, "");
  folder_.write("runs.csv", "throughput,p50_ms\n200,22\n");
  EXPECT_THAT(fit("--adjust mutation_cpu").err,
              HasSubstr("runs.csv:2: this fitted row's p50_s is still missed by a factor"));
}

TEST_F(FitCommand, VouchesForCapacityOnlyIfARowWasSaturated) {
  for (const auto& [row, saturated] : {std::pair{"10/s,8,10,5", false},
                                       {"max,1,200,5", false},
                                       {"max,8,200,40", true},
                                       {"400/s,8,200,", true}}) {
    folder_.write("runs.csv",
                  std::string("streams.stress.rate,streams.stress.in_flight,throughput,p50_ms\n") +
                      row + "\n");
    const testing::Finished finished = fit("--adjust mutation_cpu --json");
    const auto result = from_json<FitResult>(finished.out);
    EXPECT_EQ(result.saturated, saturated) << row;
    EXPECT_EQ(result.parameters.at(0).determined, saturated) << row;
    for (const std::string& text : {finished.err, read_file(folder_.path() / "costs.yaml")})
      EXPECT_EQ(text.find("cannot tell capacity") == std::string::npos, saturated) << row;
    const Node cost = *read_yaml(folder_.path() / "costs.yaml").find("mutation_cpu");
    ASSERT_NE(cost.find("within_factor"), nullptr) << row;
    EXPECT_EQ(std::stod(cost.find("within_factor")->text) == factor_below_capacity, !saturated)
        << row;
  }
}

TEST_F(FitCommand, KeepsUtilisationApartFromRelativeErrors) {
  folder_.write("runs.csv", "throughput,utilization,use\n200,,fit\n250,60%,predict\n");
  EXPECT_THAT(fit("--adjust mutation_cpu").out,
              AllOf(::testing::ContainsRegex("held out is (19|20)[.0-9]*%"),
                    HasSubstr("in utilization is 40.0 points")));
}

TEST_F(FitCommand, ChoosesStormsCpuCostsOrElseTheBoltsOwn) {
  const auto file = folder_.write("chain.yaml", R"(
version: 1
duration: 1s
platform: {groups: {storm: {count: 1, cores: 1, nic: 1Gbps}}}
payloads: {item: {size: 100B}}
storm:
  hosts: storm
  spouts: {source: {payload: item, rate: 10/s}}
  bolts: {serve: {inputs: [{from: source}], cost: 1ms}}
)");
  const auto chosen = [&](const std::string& costs) {
    std::vector<std::string> keys;
    for (const Parameter& parameter :
         choose_parameters({}, StudyScenario(file).load({"storm.costs=" + costs})))
      keys.push_back(parameter.key);
    return keys;
  };
  EXPECT_THAT(chosen("default"),
              AllOf(::testing::IsSupersetOf({"storm.costs.tuple_cpu", "storm.costs.network_cpu"}),
                    ::testing::Each(HasSubstr("_cpu"))));
  EXPECT_THAT(chosen("ideal"), ElementsAre("storm.bolts.serve.cost"));
}

TEST_F(FitCommand, TakesMarksForNotMeasuredAndSkipsNotes) {
  const Observations table =
      read("throughput,p50_ms,p99_ms,mean_ms,note_spread\nn/a,1.2,#N/A,-,0.1\nNaN,1.3,–,NA,x\n");
  ASSERT_EQ(table.rows.size(), 2);
  for (const Observation& row : table.rows)
    EXPECT_THAT(row.measured, ElementsAre(::testing::Field(&Measurement::name, "p50_s")));
  EXPECT_THAT(table.warnings, ::testing::IsEmpty());
}

TEST_F(FitCommand, RefusesWhatItCannotAdjust) {
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"mutaton_cpu", "mutation_cpu"},
           {"coordinator_cpu", "is zero"},
           {"mutation_cpu=5ms..1ms", "LOW < HIGH"},
           {"mutation_cpu+read_cpu=1..5ms", "take no limits"},
           {"mutation_cpu+", "not one of"},
           {"streams.stress.size", "observed"},
           {"streams.stress.in_flight", "in_flight"},
           {"streams.stress.keys", "name one number"}}) {
    const testing::Finished refused = fit("--adjust " + flags);
    EXPECT_EQ(refused.status, 2) << flags;
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
}

TEST_F(FitCommand, NamesTheRowWithABadSetting) {
  folder_.write("runs.csv", "streams.stress.size,throughput\n1kB,200\n4,125\n");
  EXPECT_THAT(fit("").err, HasSubstr("runs.csv:3: streams.stress.size"));
}

TEST_F(FitCommand, LeavesAUsersFileAlone) {
  const auto mine = folder_.write("costs.yaml", "version: 1\n");
  EXPECT_EQ(fit("").status, 2);
  EXPECT_EQ(read_file(mine), "version: 1\n");
}

TEST_F(FitCommand, ReadsResultsInTheUnitsThatPeopleWrite) {
  const Observations table = read(
      "Load test, May\n\nstreams.myApp.size (kB);Throughput;p50_ms;P99 "
      "(ms);mean;loss;storm.complete_latency_s;Operator\n"
      "1,5;1.200,5;1,6;;2ms;0,1%;0,25;A\n");
  EXPECT_THAT(table.rows[0].settings, ElementsAre("streams.myApp.size=1.5kB"));
  std::map<std::string, double> values;
  for (const auto& [name, value] : table.rows[0].measured) values[name] = value;
  EXPECT_EQ(values.size(), 5);
  EXPECT_DOUBLE_EQ(values["throughput_per_s"], 1200.5);
  EXPECT_DOUBLE_EQ(values["p50_s"], 0.0016);
  EXPECT_DOUBLE_EQ(values["mean_s"], 0.002);
  EXPECT_DOUBLE_EQ(values["loss_fraction"], 0.001);
  EXPECT_DOUBLE_EQ(values["storm.complete_latency_s"], 0.25);
  EXPECT_THAT(table.warnings.at(0).cause, HasSubstr("Operator"));
}

TEST_F(FitCommand, ReadsTheOutputOfCassandraStress) {
  const Observations log = read(R"(Running WRITE with 24 threads for 1000 iteration
Results:
Op rate                   :   12,345 op/s  [WRITE: 12,345 op/s]
Latency median            :    1.5 ms [WRITE: 1.5 ms]
Total errors              :          0 [WRITE: 0]
END
)");
  ASSERT_EQ(log.rows.size(), 1);
  EXPECT_THAT(log.rows[0].settings, ::testing::Contains("streams.stress.in_flight=24"));
  ASSERT_EQ(log.rows[0].measured.size(), 2);
  EXPECT_EQ(log.rows[0].measured[0].value, 12'345);
  EXPECT_DOUBLE_EQ(log.rows[0].measured[1].value, 0.0015);
}

TEST_F(FitCommand, HoldsOutEveryFourthRowUnlessTold) {
  std::vector<bool> held_out;
  for (const Observation& row : read("throughput\n1\n2\n3\n4\n5\n6\n7\n8\n").rows)
    held_out.push_back(row.held_out);
  EXPECT_THAT(held_out, ElementsAre(false, false, true, false, false, false, true, false));
}

TEST_F(FitCommand, NamesEveryBadCell) {
  EXPECT_THAT(
      [&] { read("streams.stress.size,p99,use\n1kB,8.8,fit\n,1ms,fit\n2kB,1ms,maybe\n"); },
      ThrowsMessage<BadInput>(AllOf(HasSubstr("runs.csv:2: p99"), HasSubstr("runs.csv:3: streams"),
                                    HasSubstr("runs.csv:4: use"))));
}

}  // namespace
}  // namespace spillway::fit
