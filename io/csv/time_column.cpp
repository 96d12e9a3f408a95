#include "spillway/io/csv/time_column.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "spillway/io/csv/timestamps.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

// CloudWatch's console heads its times "Label".
constexpr std::array time_headings{"time", "time_s", "timestamp", "datetime", "date", "label"};

std::size_t find_times(const Csv& csv) {
  for (const char* name : time_headings) {
    if (const auto column = csv.find(name)) return *column;
  }
  throw BadInput(csv.where_header(), lacks_column(csv, "time"));
}

/// One date such as 14/05/2025 settles all. Within one day, either order gives the same times.
DateOrder date_order_in(const Csv& csv, std::size_t column) {
  const auto day_of = [&](std::size_t row) {
    return csv.cell(row, column).substr(0, csv.cell(row, column).find_first_of(" ,T"));
  };
  bool one_day = true;
  for (std::size_t row = 0; row < csv.rows(); ++row) {
    const DateOrder shown = order_shown_by(csv.cell(row, column));
    if (shown != DateOrder::unknown) return shown;
    one_day = one_day && day_of(row) == day_of(0);
  }
  return one_day && csv.rows() > 1 ? DateOrder::day_first : DateOrder::unknown;
}

}  // namespace

std::vector<std::string> TimeColumn::headings_with(const std::string& values) {
  std::vector<std::string> all{values};
  all.insert(all.end(), time_headings.begin(), time_headings.end());
  return all;
}

TimeColumn::TimeColumn(const Csv& csv) : csv_(csv), column_(find_times(csv)) {
  const DateOrder order = date_order_in(csv, column_);
  std::optional<Timestamp> first;
  std::vector<Problem> problems;
  csv.each_row(column_, problems, [&](std::size_t row) {
    const std::string_view cell = csv.cell(row, column_);
    const Timestamp now =
        looks_like_date(cell) ? parse_date(cell, order) : parse_elapsed(csv.value(row, column_));
    if (!first) first = now;
    if (now.kind != first->kind)
      throw BadValue(in_quotes(cell) + " is not written like the first row's time");
    // To the microsecond, so that each way of writing a time gives the same number.
    times_.push_back(
        microseconds(static_cast<double>(std::round((now.seconds - first->seconds) * 1e6L))));
  });
  if (!problems.empty()) throw BadInput(std::move(problems));
  using enum Timestamp::Kind;
  origin_ = Seconds(static_cast<double>(first->seconds));
  if (first->kind == elapsed) start_ = origin_;
  dated_ = first->kind != elapsed && first->kind != clock;
  zoneless_ = first->kind == local_date;
  refuse_day_numbers();
}

bool TimeColumn::falls(const std::vector<std::size_t>& rows) const {
  // Two rows that fall may as well straddle a clock change.
  const bool may_be_clock_change = zoneless_ && rows.size() == 2;
  return dated_ && !may_be_clock_change &&
         std::ranges::is_sorted(rows, std::greater(), [&](std::size_t row) { return at(row); });
}

void TimeColumn::check_order(std::size_t earlier_row, std::size_t row,
                             std::vector<Problem>& problems) const {
  constexpr std::size_t enough = 20;
  if (at(row) > at(earlier_row) || problems.size() >= enough) return;
  const bool clock_change = zoneless_ && at(earlier_row) - at(row) <= seconds(3600);
  problems.push_back(
      {csv_.where(row, column_),
       fmt::format(
           "{} is not later than the time before it; {}sort the rows, and give each time once",
           in_quotes(csv_.cell(row, column_)),
           clock_change ? "the likely cause is a clock change for daylight saving time, so "
                          "export in UTC; otherwise "
                        : "")});
}

/// A spreadsheet counts dates in days since 1900, and exports them so if the cell has no format.
void TimeColumn::refuse_day_numbers() const {
  const bool this_century = start_ >= seconds(36'526) && start_ < seconds(73'051);
  const bool fine_steps = times_.size() > 1 && times_[1] < seconds(1);
  if (!this_century || !fine_steps || !split_unit(csv_.value(0, column_)).unit.empty()) return;
  throw BadInput(csv_.where(0, column_),
                 in_quotes(csv_.cell(0, column_)) +
                     " could be seconds or a spreadsheet's date; format the "
                     "column as dates, or head it \"time (s)\"");
}

std::string lacks_column(const Csv& csv, const std::string& name) {
  std::vector<std::string> headings;
  for (const Csv::Column& column : csv.columns()) headings.push_back(in_quotes(column.written));
  headings.resize(std::min<std::size_t>(headings.size(), 12));
  return fmt::format("has no column \"{}\", only {}", name, joined(headings, ", "));
}

}  // namespace spillway
