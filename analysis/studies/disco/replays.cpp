#include "spillway/analysis/studies/disco/replays.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "spillway/analysis/studies/disco/reproduce.hpp"
#include "spillway/io/json/fields.hpp"

namespace spillway::reproduce {

void declare(Fields& fields, Replay& replay) {
  std::size_t count = replay.times.size();
  fields.add("theta", replay.theta, "θ.");
  fields.add("reports", replay.reports, "The reports in a set.");
  fields.add("triggers", count, "How often Algorithm 1 fired.");
  fields.add("times_s", replay.times, "When it fired.");
}

std::vector<Replay> replay_grid(std::span<const disco::Score> series,
                                std::span<const double> thetas, std::span<const int> reports) {
  std::vector<Replay> grid;
  for (const double theta : thetas) {
    for (const int count : reports)
      grid.push_back({theta, count, disco::replay(series, theta, count)});
  }
  return grid;
}

report::Reproduction trigger_figures(std::span<const Replay> grid, std::size_t series_length) {
  std::map<double, std::map<int, double>> by_theta;
  for (const auto& [theta, reports, times] : grid) {
    by_theta[theta][reports] = static_cast<double>(times.size());
  }

  report::Chart over_reports{.x = {"Reports in a set"}, .y = {"Triggers"}};
  report::Chart over_theta{.x = {"θ"}, .y = {"Triggers"}};
  report::Table table{.title = "Triggers", .columns = {"θ"}};
  for (const auto& [reports, count] : by_theta.begin()->second) {
    table.columns.push_back(counted(reports, "report"));
    over_theta.series.push_back({table.columns.back()});
  }
  for (const auto& [theta, counts] : by_theta) {
    auto& row = table.rows.emplace_back(1, fmt::to_string(theta));
    auto& line = over_reports.series.emplace_back(report::Series{"θ = " + row[0]});
    for (const auto& [reports, count] : counts) {
      over_theta.series[line.points.size()].points.push_back({theta, count});
      line.points.push_back({static_cast<double>(reports), count});
      row.push_back(readable_count(count));
    }
  }

  const auto [fewest, most] =
      std::ranges::minmax_element(grid, {}, [](const Replay& each) { return each.times.size(); });
  const std::string how = "Replayed: nothing is profiled, so the algorithm's state is never reset.";
  return {
      .name = "DIsCO",
      .citation = disco_preamble().citation,
      .figures = {{"Fig. 7: reports in a set", how, over_reports}, {"Fig. 8: θ", how, over_theta}},
      .tables = {table},
      .outcome = fmt::format("Over {}, Algorithm 1 fires from {} to {} times.",
                             counted(static_cast<double>(series_length), "report"),
                             fewest->times.size(), most->times.size())};
}

}  // namespace spillway::reproduce
