#include "spillway/analysis/report/run_folder.hpp"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "spillway/analysis/report/report.hpp"
#include "spillway/io/csv/csv.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway {
namespace {

std::string csv_of(const Timeline& timeline) {
  std::string text = joined(timeline.columns, ",") + "\n";
  for (const auto& row : timeline.rows) {
    std::vector<std::string> cells;
    for (const double value : row) {
      cells.push_back(std::isfinite(value) ? fmt::format("{:.10g}", value) : "");
    }
    text += joined(cells, ",") + "\n";
  }
  return text;
}

Timeline read_timeline(const std::filesystem::path& file) {
  const Csv csv = Csv::read(file, {"time_s"});
  Timeline timeline;
  for (const Csv::Column& column : csv.columns()) timeline.columns.push_back(column.written);
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    std::vector<double>& values = timeline.rows.emplace_back(timeline.columns.size(), no_value);
    for (std::size_t column = 0; column < values.size(); ++column) {
      const std::string_view cell = csv.cell(row, column);
      if (cell.empty()) continue;
      const auto [end, error] = std::from_chars(cell.begin(), cell.end(), values[column]);
      if (error == std::errc() && end == cell.end()) continue;
      throw BadInput(csv.where(row, column), in_quotes(cell) + " is not a number");
    }
  }
  return timeline;
}

}  // namespace

std::vector<OutputFolder::File> run_files(const RunResult& result,
                                          const std::string& resolved_scenario) {
  std::string decisions;
  for (const Decision& made : result.decisions) decisions += to_json(made, JsonLayout::one_line);
  return {{"scenario.yaml", resolved_scenario},
          {"details.json", to_json(result.details, JsonLayout::one_line)},
          {"timeline.csv", csv_of(result.timeline)},
          {"decisions.jsonl", decisions},
          {"summary.json", to_json(result.summary)}};
}

RunResult read_run_folder(const std::filesystem::path& folder) {
  RunResult result{read_stored<Summary>(folder / "summary.json"),
                   read_timeline(folder / "timeline.csv")};
  const auto decisions = folder / "decisions.jsonl";
  each_line(read_text(decisions, limits::json_file), decisions,
            [&](std::string_view line, const Location& where) {
              if (!trimmed(line).empty())
                result.decisions.push_back(from_json<Decision>(line, where));
            });
  result.details = stored_details(folder / "details.json");
  check_whole(folder, "summary.json",
              {"scenario.yaml", "timeline.csv", "decisions.jsonl", "details.json"});
  return result;
}

}  // namespace spillway
