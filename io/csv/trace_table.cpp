#include <algorithm>
#include <map>
#include <numeric>

#include "spillway/io/csv/time_column.hpp"
#include "spillway/io/csv/trace_export.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

/// Where the values of each series stand in a table.
struct TableLayout {
  std::vector<std::vector<std::string>> names;
  std::vector<std::size_t> columns;
  std::vector<std::vector<std::size_t>> rows;  ///< One list serves all, if each has its own column.
};

/// As in Grafana's "series as rows": Series;Time;Value.
std::optional<TableLayout> series_as_rows(const Csv& csv, std::size_t times,
                                          const TraceOptions& options) {
  std::optional<std::size_t> values = csv.find("value");
  if (csv.find("rate")) values = options.column ? csv.find("rate") : std::nullopt;
  std::optional<std::size_t> labels;
  for (const char* heading : {"label", "name", "metric", "series"}) {
    if (csv.find(heading) && csv.find(heading) != times) labels = csv.find(heading);
  }
  if (!values || !labels || (options.column && csv.find(*options.column))) return std::nullopt;

  TableLayout layout;
  std::map<std::string_view, std::size_t> known;
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    const auto [entry, added] = known.try_emplace(csv.cell(row, *labels), known.size());
    if (known.size() > limits::csv_columns) {
      throw BadInput(csv.where(row, *labels),
                     "is past the limit of " + readable_count(limits::csv_columns) + " series");
    }
    if (added) layout.names.push_back({std::string(entry->first)});
    layout.rows.resize(known.size());
    layout.rows[entry->second].push_back(row);
  }
  layout.columns.assign(known.size(), *values);
  return layout;
}

TableLayout series_as_columns(const Csv& csv, std::size_t times) {
  std::ignore = csv.find("rate");  // Refuses one given twice.
  TableLayout layout;
  for (std::size_t column = 0; column < csv.columns().size(); ++column) {
    const Csv::Column& heading = csv.columns()[column];
    if (column == times || (heading.written.empty() && csv.columns().size() > 2)) continue;
    layout.names.push_back({heading.written, heading.name});
    layout.columns.push_back(column);
  }
  std::vector<std::size_t>& rows = layout.rows.emplace_back(csv.rows());
  std::iota(rows.begin(), rows.end(), 0);
  return layout;
}

}  // namespace

TraceExport parse_trace_table(const std::string& text, const std::string& file,
                              const TraceOptions& options) {
  const Csv csv(text, file, TimeColumn::headings_with("rate"));
  const TimeColumn times(csv);
  std::optional<TableLayout> layout = series_as_rows(csv, times.column(), options);
  if (!layout) layout = series_as_columns(csv, times.column());
  for (std::vector<std::size_t>& rows : layout->rows) {
    if (times.falls(rows)) std::ranges::reverse(rows);
  }

  TraceExport exported{.where = csv.where_header(),
                       .origin = times.origin(),
                       .may_be_counts = csv.columns()[times.column()].name == "label"};
  const std::vector<std::size_t> chosen = exported.choose(layout->names, options);
  if (csv.columns()[layout->columns[chosen.front()]].name == "rate") exported.name = "rate";
  // Among several series, an empty cell is a time at which this one was not there.
  const bool may_have_gaps = chosen.size() > 1 || options.values != TraceOptions::Values::rates;
  std::vector<Problem> problems;
  for (const std::size_t series : chosen) {
    const std::size_t column = layout->columns[series];
    const std::vector<std::size_t>& own = layout->rows[layout->rows.size() == 1 ? 0 : series];
    auto& samples = exported.series.emplace_back();
    for (std::size_t i = 0; i < own.size() && problems.size() < 20; ++i) {
      const std::size_t row = own[i];
      if (i > 0) times.check_order(own[i - 1], row, problems);
      if (may_have_gaps && (csv.cell(row, column).empty() || csv.cell(row, column) == "null"))
        continue;
      try {
        samples.push_back({times.at(row), exported.value_of(csv.value(row, column), options)});
      } catch (const BadValue& fault) {
        problems.push_back({csv.where(row, column), fault.what()});
      }
    }
    if (!problems.empty()) throw BadInput(std::move(problems));
  }
  return exported;
}

}  // namespace spillway
