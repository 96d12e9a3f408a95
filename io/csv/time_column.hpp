#pragma once

#include <string>
#include <vector>

#include "spillway/io/csv/csv.hpp"

namespace spillway {

/// The times of a table's rows.
class TimeColumn {
 public:
  /// The heading of a column of values, and then those that this one may have.
  [[nodiscard]] static std::vector<std::string> headings_with(const std::string& values);

  /// Throws BadInput if there is no such column, or with each time that cannot be read.
  explicit TimeColumn(const Csv& csv);

  [[nodiscard]] std::size_t column() const { return column_; }
  /// Counted from the first row.
  [[nodiscard]] Seconds at(std::size_t row) const { return times_[row]; }
  /// The first row's time, or zero if times are dates.
  [[nodiscard]] Seconds start() const { return start_; }
  /// The first row's time, since 1970 if it is a date.
  [[nodiscard]] Seconds origin() const { return origin_; }
  /// Whether these rows have dates, newest first, as some dashboards sort them.
  [[nodiscard]] bool falls(const std::vector<std::size_t>& rows) const;

  /// Adds a problem unless `row` is later than `earlier_row`.
  void check_order(std::size_t earlier_row, std::size_t row, std::vector<Problem>& problems) const;

 private:
  void refuse_day_numbers() const;

  const Csv& csv_;
  std::size_t column_;
  std::vector<Seconds> times_;
  Seconds start_;
  Seconds origin_;
  bool dated_ = false;
  bool zoneless_ = false;
};

/// Says that `csv` lacks the column `name`, and which it has.
[[nodiscard]] std::string lacks_column(const Csv& csv, const std::string& name);

}  // namespace spillway
