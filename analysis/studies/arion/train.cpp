#include "spillway/analysis/studies/arion/train.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "spillway/io/csv/csv.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/sim/run/simulate.hpp"

namespace spillway::arion {

std::vector<Measurement> cells(const std::vector<int>& streams, const std::vector<double>& sizes,
                               int highest_replication) {
  std::vector<Measurement> all;
  for (const int count : streams) {
    for (int replication = 1; replication <= highest_replication; ++replication) {
      for (const double size : sizes) all.push_back({count, Bytes(size), replication});
    }
  }
  return all;
}

std::vector<Measurement> training_cells(int hosts) {
  const int replication = std::min(3, hosts);
  std::vector<Measurement> all = cells({1, 2, 4, 8, 10}, {1, 100, 300, 500, 1000}, replication);
  all.push_back({.size = Bytes(100), .replication_factor = replication, .substreams = 2});
  for (Measurement cell : cells({1}, {1, 300, 1000}, replication)) {
    cell.substreams = 8;
    all.push_back(cell);
  }
  return all;
}

std::vector<Measurement> measure(const Testbed& testbed, std::vector<Measurement> cells,
                                 bool briefly, const RunnerOptions& options) {
  const auto measure_one = [&](std::size_t i) {
    const Measurement& cell = cells[i];
    const Rate rate = briefly ? testbed.highest_rate_briefly(cell) : testbed.highest_rate(cell);
    if (rate > Rate()) return rate;
    throw RunFailed(
        fmt::format("of {} streams of {} with {} replicas, one had no write acknowledged",
                    cell.streams, readable(cell.size), cell.replication_factor));
  };
  const std::vector<Rate> rates = run_trials(cells.size(), measure_one, options);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i].rate = rates[i];
    cells[i].placements = testbed.placements({cells[i].demands(), cells[i].replication_factor});
  }
  return cells;
}

std::vector<Measurement> read_measurements(const std::filesystem::path& file) {
  constexpr std::size_t most_runs = 100'000;
  const Csv table = Csv::read(file, {"streams", "size", "replication", "rate", "substreams"});
  if (table.rows() > most_runs) {
    throw BadInput(table.where_header(), "has more than " + readable_count(most_runs) + " runs");
  }
  std::vector<Measurement> runs(table.rows());
  std::vector<Problem> problems;
  const auto read_column = [&]<class Value>(const std::string& name, Value Measurement::*field,
                                            const char* unit = "") {
    const std::optional<std::size_t> column = table.find(name);
    if (!column) return problems.push_back({table.where_header(), "has no column `" + name + "`"});
    table.each_row(*column, problems, [&](std::size_t row) {
      runs[row].*field = parse_positive<Value>(table.value(row, *column), unit);
    });
  };
  read_column("streams", &Measurement::streams);
  read_column("size", &Measurement::size, "B");
  read_column("replication", &Measurement::replication_factor);
  read_column("rate", &Measurement::rate, "/s");
  if (table.find("substreams")) read_column("substreams", &Measurement::substreams);
  if (!problems.empty()) throw BadInput(std::move(problems));
  return runs;
}

Training::Training(std::vector<Measurement> measured)
    : runs(std::move(measured)),
      regressed(runs.size()),
      fit(fit_regression(runs)),
      limits(fit_limits(runs, fit.regression.sigma)) {}

Training train_on(const Testbed& testbed, bool briefly, const RunnerOptions& options) {
  constexpr double close_fit = 0.03;
  Training training(measure(testbed, training_cells(testbed.hosts()), briefly, options));
  if (misfit(training.runs, training.limits) < close_fit) return training;

  // Three streams tell a client host from the store, and many streams fill every node.
  const auto wide = cells({3, 20, 40}, {1, 300, 1000}, std::min(3, testbed.hosts()));
  std::ranges::move(measure(testbed, wide, briefly, options), std::back_inserter(training.runs));
  training.limits = fit_limits(training.runs, training.fit.regression.sigma);
  const auto [limits, hosts] =
      fit_with_hosts(training.runs, testbed.client_hosts(), testbed.hosts());
  if (misfit(training.runs, limits, hosts) < misfit(training.runs, training.limits)) {
    training.limits = limits;
    training.hosts = hosts;
  }
  return training;
}

}  // namespace spillway::arion
