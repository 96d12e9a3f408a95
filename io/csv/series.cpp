#include "spillway/io/csv/series.hpp"

#include <fmt/core.h>

#include "spillway/io/csv/time_column.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {

Series read_series(const std::filesystem::path& file, const std::string& name,
                   double (*parse_value)(std::string_view)) {
  const Csv csv = Csv::read(file, TimeColumn::headings_with(name));
  const TimeColumn times(csv);
  if (!csv.find(name) && csv.columns().size() != 2)
    throw BadInput(csv.where_header(), lacks_column(csv, name));
  const std::size_t values = csv.find(name).value_or(1 - times.column());

  Series series{.start = times.start()};
  std::vector<Problem> problems;
  csv.each_row(values, problems, [&](std::size_t row) {
    if (row > 0) times.check_order(row - 1, row, problems);
    series.times.push_back(times.at(row));
    series.values.push_back(parse_value(csv.value(row, values)));
  });
  if (!problems.empty()) throw BadInput(std::move(problems));
  if (csv.columns()[values].name != name) {
    series.warning =
        Problem{csv.where_header(), fmt::format("has no column \"{}\", so {} is taken for it", name,
                                                in_quotes(csv.columns()[values].written))}
            .text();
  }
  return series;
}

}  // namespace spillway
