// A core spends 4 ms on each write, so its capacity is 250/s, and the scenario guesses 6 ms.

#include "spillway/analysis/fit/dashboards.hpp"

#include <functional>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "spillway/analysis/fit/panel_file.hpp"
#include "spillway/analysis/fit/result.hpp"
#include "spillway/io/files/files.hpp"
#include "support/paths.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace spillway::fit {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view guessed_ring = R"(
version: 1
duration: 10s
platform:
  groups:
    clients: {count: 1, cores: 1, nic: 1Gbps}
    cassandra: {count: 1, cores: 1, nic: 1Gbps}
cassandra:
  hosts: cassandra
  replication_factor: 1
  costs: {extends: ideal, mutation_cpu: 6ms, model_error: {capacity_low: 0.5, capacity_high: 2}}
streams:
  app: {hosts: clients, rate: 20/s, size: 100B, keys: distinct}
)";

class DashboardsFit : public ::testing::Test {
 protected:
  static constexpr int hours = 10;
  static constexpr int midnight = 1'717'200'000;

  /// A sample an hour, from `first`.
  std::string panel(const std::string& name, const std::function<std::string(int)>& value,
                    int first = 0) {
    std::string text = "Time,ring\n";
    for (int hour = first; hour < first + hours; ++hour)
      text += fmt::format("{},{}\n", midnight + 3600 * hour, value(hour));
    return folder_.write(name, text);
  }
  /// The rate rises evenly to `peak`.
  std::vector<std::string> day(double peak) {
    const auto rate = [=](int hour) { return peak * (hour + 1) / hours; };
    return {panel("Writes-data.csv", [&](int hour) { return fmt::format("{}", rate(hour)); }),
            panel("cpu.csv", [&](int hour) { return fmt::format("{:.2f}", rate(hour) * 0.4); })};
  }
  /// With a column for each of `names`, in which each value is `scale` times the hour's number.
  std::string columns(const std::string& file, const Named<double>& scales) {
    std::string text = "Time";
    for (const auto& [name, scale] : scales) text += "," + name;
    for (int hour = 0; hour < hours; ++hour) {
      text += fmt::format("\n{}", midnight + 3600 * hour);
      for (const auto& [name, scale] : scales) text += fmt::format(",{}", scale * (hour + 1));
    }
    return folder_.write(file, text + "\n");
  }
  Dashboards read(const std::vector<std::string>& files, const Settings& settings = {}) {
    Observations observations;
    return read_dashboards(files, StudyScenario(scenario_, settings), observations);
  }
  Observations rows_of(const std::vector<std::string>& files) {
    Observations observations;
    std::ignore = read_dashboards(files, StudyScenario(scenario_), observations);
    return observations;
  }

  testing::ScratchFolder folder_;
  std::string scenario_ = folder_.write("ring.yaml", guessed_ring);
};

TEST_F(DashboardsFit, FindsCapacityAndNarrowsItsRangeAsFarAsTheLoadReaches) {
  const Fit busy = fit_costs({.scenario = scenario_, .dashboards = day(140)});
  EXPECT_NEAR(busy.capacity.value().rate.value(), 250, 12);
  EXPECT_EQ(busy.capacity->bottleneck, "cassandra-0/cpu");
  EXPECT_LT(busy.model_errors.at("cassandra").capacity_high, 1.5);
  EXPECT_THAT(result_of(busy).warnings, ::testing::IsEmpty());

  const Fit idle = fit_costs({.scenario = scenario_, .dashboards = day(20)});
  EXPECT_THAT(idle.model_errors.at("cassandra").capacity_high,
              ::testing::AllOf(::testing::Gt(1.8), ::testing::Lt(2.1)));
}

TEST_F(DashboardsFit, JoinsPanelsByTheirTimesInAnyFormat) {
  std::vector<std::string> files = day(100);
  // Prometheus's answer starts two hours later, and has a gap.
  std::string samples = fmt::format("[{}, \"NaN\"]", midnight + 7200);
  for (int hour = 3; hour < hours; ++hour)
    samples += fmt::format(", [{}, \"{}\"]", midnight + 3600 * hour, hour);
  files.push_back(folder_.write("write-p99-ms.json",
                                R"({"data": {"result": [{"values": [)" + samples + "]}]}}"));
  const std::vector<Observation> rows = rows_of(files).rows;
  ASSERT_EQ(rows.size(), 5);
  EXPECT_EQ(rows[0].measured.size(), 1);
  EXPECT_EQ(rows[4].settings.at(0), "load=4.75x");
  EXPECT_DOUBLE_EQ(rows[4].measured.at(0).value, 0.38);
  EXPECT_EQ(rows[4].measured.at(1).name, "cassandra.coordinator_write_latency_s.p99");
  EXPECT_DOUBLE_EQ(rows[4].measured[1].value, 0.0085);
  EXPECT_DOUBLE_EQ(rows[1].measured.at(1).value, 0.003);
}

TEST_F(DashboardsFit, CountsEachRequestOnce) {
  const std::string cpu = day(100).back();
  const std::string writes = columns("writes.csv", {{"a", 4}, {"b", 6}, {"Total", 10}});
  for (const char* other : {"messages.csv", "requests.csv"})
    EXPECT_EQ(read({cpu, writes, columns(other, {{"all", 10}})}).rates.back(), 100) << other;
  EXPECT_EQ(read({cpu, writes, columns("reads.csv", {{"a", 0}})}).rates.back(), 100);
}

TEST_F(DashboardsFit, NamesANodeThatHasNoValues) {
  std::string cpu = "Time,silent,busy\n";
  for (int hour = 0; hour < hours; ++hour)
    cpu += fmt::format("{},,{}\n", midnight + 3600 * hour, 4 * (hour + 1));
  EXPECT_THAT(rows_of({day(100).front(), folder_.write("cpu.csv", cpu)}).warnings.at(0).cause,
              HasSubstr("has no values for \"silent\""));
}

TEST_F(DashboardsFit, GivesReadersAndWritersTheirOwnRates) {
  // The snapshot has a read for ten writes, and the dashboards one for two.
  const Dashboards day_of_both =
      read({day(100).back(), columns("requests.csv", {{"Write", 10}, {"Read", 5}})},
           {"streams.ask={hosts: clients, operation: read, rate: 2/s, size: 100B}",
            "cassandra.costs.mutation_cpu=1ms"});
  EXPECT_NEAR(day_of_both.source_rates.at(0).back().value(), 100, 3);
  EXPECT_NEAR(day_of_both.source_rates.at(1).back().value(), 50, 2);
  EXPECT_NEAR(day_of_both.rate_at_one, 20 + 10, 1);
}

TEST_F(DashboardsFit, TellsSeriesApartByTheirNames) {
  const std::vector<Panel> panels =
      read({day(100).front(), columns("cpu.csv", {{"cassandra-1", 4}, {"storm-1", 8}}),
            columns("write-mean-ms.csv", {{"ring", 1}, {"p99", 5}})})
          .panels;
  Named<double> last;
  for (const Panel& it : panels) last.emplace_back(it.measure, it.values.back());
  using ::testing::DoubleEq;
  using ::testing::Pair;
  EXPECT_THAT(last, ::testing::ElementsAre(
                        Pair("cassandra_cpu", DoubleEq(0.4)), Pair("storm_cpu", DoubleEq(0.8)),
                        Pair("cassandra.coordinator_write_latency_s.mean", DoubleEq(0.01)),
                        Pair("cassandra.coordinator_write_latency_s.p99", DoubleEq(0.05))));
}

TEST(Panels, TakeDatadogsUnitAndDoNotOverlapAPodWithItsSuccessor) {
  const PanelFile latency =
      parse_panel(
          R"({"series": [{"unit": [{"family": "time", "short_name": "μs"}], "pointlist": [[1717200000000, 160]]}]})",
          "write latency 99th.json")
          .at(0);
  EXPECT_EQ(latency.shows, "cassandra.coordinator_write_latency_s.p99");
  EXPECT_DOUBLE_EQ(latency.highest(), 160e-6);
  EXPECT_EQ(
      parse_panel("Time,old,new\n0,5,\n61,5,\n120,,5\n180,,5\n", "writes.csv").at(0).highest(), 5);
}

TEST_F(DashboardsFit, SaysWhatIsWrongWithAPanel) {
  const auto always = [](const char* value) { return [=](int) { return std::string(value); }; };
  const std::string writes = day(100).front();
  const std::string cpu = day(100).back();
  for (const auto& [files, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{writes}, "need a rate and CPU use"},
           {{writes, panel("disk-writes.csv", always("1"))}, "does not say what it shows"},
           {{writes, panel("cpu-of-process.csv", always("250%"))}, "process.csv:2"},
           {{writes, panel("cpu-next-day.csv", always("9%"), 24)}, "no value at the times"},
           {{writes, panel("cpu-free.csv", [](int hour) { return std::to_string(90 - hour); })},
            "idle time"},
           {{writes, columns("cpu-modes.csv", {{"user", 3}, {"system", 1}})}, "each mode"},
           {{writes, cpu, panel("write-p99.csv", always("4"))}, "unit"},
           {{cpu, panel("reads.csv", always("4"))}, "the scenario has none"}}) {
    const std::vector<std::string>& given = files;
    EXPECT_THAT(testing::refusal_of([&] { return rows_of(given); }), HasSubstr(cause));
  }
  EXPECT_THAT(rows_of({cpu, panel("requests.csv", always("6000"))}).warnings.at(0).cause,
              HasSubstr("but the scenario has 20/s"));
}

TEST(TwinCommand, GoesFromTheLabsFilesToAScenarioThatRuns) {
  const testing::ScratchFolder folder;
  const testing::Finished made = testing::run_shell(fmt::format(
      "cd '{}' && spillway twin '{}'/scenarios/validation/lab-twin-busy-bolt/*/* --out twin --json "
      "--set cassandra.consistency=ONE "
      "--set 'platform.groups={{storm: {{cores: 1}}, cassandra: {{cores: 1, speed: 0.5}}}}' && "
      "spillway run twin/twin.yaml --set duration=2s >&2",
      folder.path().string(), testing::source_folder().string()));
  ASSERT_EQ(made.status, 0) << made.err;
  constexpr double in_the_lab = 2818;
  EXPECT_NEAR(from_json<FitResult>(made.out).capacity.value().rate.value(), in_the_lab,
              0.25 * in_the_lab);
  EXPECT_THAT(read_file(folder.path() / "twin/report.html"), HasSubstr("storm-cpu, by rate"));
  // Its load is the dashboards', whose highest rate the lab noted, and not the snapshot's.
  const Scenario twin = StudyScenario(folder.path() / "twin/twin.yaml").load().scenario;
  const double writes_of_a_message = twin.storm->bolts.front().output.selectivity;
  EXPECT_NEAR(twin.peak.rate.value() * writes_of_a_message, 1430, 0.02 * 1430);
  EXPECT_LT(twin.sources().front().load->rate->period(), seconds(30));
}

TEST(TwinCommand, LeavesATypeToSetTheHardware) {
  const testing::ScratchFolder folder;
  const testing::Finished made = testing::run_shell(fmt::format(
      "cd '{}' && spillway twin '{}'/scenarios/validation/lab-twin-busy-bolt/*/* --out twin "
      "--set platform.groups.cassandra.type=i4i.large && sed -i s/i4i.large/i4i.2xlarge/ "
      "twin/twin.yaml",
      folder.path().string(), testing::source_folder().string()));
  ASSERT_EQ(made.status, 0) << made.err;
  const Scenario edited = StudyScenario(folder.path() / "twin/twin.yaml").load().scenario;
  EXPECT_EQ(edited.platform.hosts_in({"cassandra"}).at(0)->cores, 8);
}

}  // namespace
}  // namespace spillway::fit
