#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "spillway/io/csv/decimals.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/units.hpp"

namespace spillway {

/// In quotes if it needs them.
[[nodiscard]] std::string as_csv_cell(const std::string& text);

/// A table as spreadsheets and dashboards export it: split by commas, semicolons, tabs or bars,
/// with any title above the header, blank rows, `#` comments, and numbers in the writer's locale.
class Csv {
 public:
  struct Column {
    std::string written;
    std::string name;  ///< In lower case, with "_" for a space, and without its unit.
    std::string unit;  ///< From a heading such as "time (ms)".
  };

  /// The header is the row that has the most of `expected` as names, and at least one. Throws
  /// BadInput if there is none, or no row under it, or if a row has more cells than it.
  Csv(const std::string& text, std::string file, const std::vector<std::string>& expected);
  [[nodiscard]] static Csv read(const std::filesystem::path& file,
                                const std::vector<std::string>& expected);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  /// Throws BadInput if two columns have that name.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }

  /// As written, less quotes and padding.
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const;
  /// The cell as `parse` takes it: a number at its start has a decimal point, no thousands marks
  /// and, if it is bare, its column's unit. Throws BadValue if it is empty or ambiguous.
  [[nodiscard]] std::string value(std::size_t row, std::size_t column) const;

  [[nodiscard]] Location where(std::size_t row, std::size_t column) const;
  [[nodiscard]] Location where_header() const { return {file_, header_line_}; }
  /// Calls `read(row)` for each row. Each BadValue that it throws becomes an error at that row of
  /// `column`, added to `problems`.
  void each_row(std::size_t column, std::vector<Problem>& problems,
                const std::function<void(std::size_t)>& read) const;

 private:
  struct Span {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  void read_rows(std::string_view text, char separator, int line);
  void add_row(const std::vector<std::string>& cells, int line);

  std::string file_;
  int header_line_ = 0;
  std::vector<Column> columns_;
  std::string content_;
  std::vector<Span> cells_;  ///< Of `content_`, row after row.
  std::vector<int> lines_;
  Decimals decimals_;
};

}  // namespace spillway
