#include "spillway/io/csv/csv.hpp"

#include <algorithm>
#include <memory>

#include <csv.h>
#include <fmt/core.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

constexpr int lines_above_header = 100;

/// Takes rows off the front of a text, as RFC 4180 splits them.
struct Splitter {
  std::string_view rest;
  char separator;
  int line = 1;

  /// Less the empty cells at its end. Throws BadValue.
  void take_row(std::vector<std::string>& cells) {
    cells.clear();
    csv_parser parser{};
    csv_init(&parser, 0);
    const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, 4096);
    for (bool ended = false; !ended && !rest.empty();) {
      // A quote may stand inside a bare cell, as in a comment, so only a quoted cell is strict.
      // Were that lax too, text after its closing quote would swallow the rows that follow.
      const std::size_t size = std::clamp<std::size_t>(rest.find_first_of("\"\n"), 1, rest.size());
      csv_set_opts(&parser, parser.quoted != 0 ? CSV_STRICT : 0);
      if (csv_parse(&parser, rest.data(), size, add_cell, nullptr, &cells) < size)
        throw BadValue("has text after a closing quote");
      line += rest[0] == '\n' ? 1 : 0;
      ended = rest[0] == '\n' && parser.quoted == 0;
      rest.remove_prefix(size);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, add_cell, nullptr, &cells) != 0)
      throw BadValue("opens a quote that is never closed");
    if (cells.size() > limits::csv_columns)
      throw BadValue("has more columns than the limit of " + readable_count(limits::csv_columns));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }

  static void add_cell(void* text, std::size_t size, void* row) {
    auto& cells = *static_cast<std::vector<std::string>*>(row);
    if (cells.size() <= limits::csv_columns)
      cells.emplace_back(trimmed({static_cast<char*>(text), size}));
  }
};

Csv::Column column_headed(const std::string& heading) {
  std::string_view name = heading;
  std::string_view unit;
  const std::size_t open = name.find_last_of("([");
  if (open != std::string_view::npos && (name.ends_with(')') || name.ends_with(']'))) {
    const std::string_view inside = trimmed(name.substr(open + 1, name.size() - open - 2));
    // "events[0]" is a name, and "time [ms]" is not.
    if (inside.find_first_not_of("0123456789") != std::string_view::npos) {
      unit = inside.substr(inside.starts_with("1/") ? 1 : 0);
      name = trimmed(name.substr(0, open));
    }
  }
  std::string folded = lower_case(name);
  std::ranges::replace(folded, ' ', '_');
  return {heading, folded, std::string(unit)};
}

struct Header {
  std::ptrdiff_t matches = 0;
  std::vector<Csv::Column> columns;
  Splitter after{};
  int line = 0;
};

Header as_header(Splitter row, const std::vector<std::string>& expected) {
  std::vector<std::string> cells;
  const int line = row.line;
  try {
    row.take_row(cells);
  } catch (const BadValue&) {
    return {};  // A title need not be well formed.
  }
  if (!cells.empty() && cells[0].starts_with('#')) cells[0] = trimmed(cells[0].substr(1));
  Header header{.after = row, .line = line};
  for (const std::string& cell : cells) {
    const std::string& name = header.columns.emplace_back(column_headed(cell)).name;
    header.matches += std::ranges::count(expected, name, lower_case);
  }
  return header;
}

Header find_header(std::string_view whole, const std::vector<std::string>& expected) {
  const std::string_view head = whole.substr(0, limits::log_line);
  std::string_view text = head;
  Header best;
  for (int line = 1; line <= lines_above_header && !text.empty(); ++line) {
    const bool is_data = text.find_first_not_of("\" ") == text.find_first_of("0123456789");
    if (best.matches > 0 && is_data) break;
    for (const char separator : {'|', '\t', ';', ','}) {
      Header header = as_header({text, separator, line}, expected);
      const auto rank = [](const Header& one) {
        return std::pair(one.matches, std::min<std::size_t>(one.columns.size(), 2));
      };
      if (header.matches > 0 && rank(header) >= rank(best)) best = std::move(header);
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  best.after.rest = whole.substr(head.size() - best.after.rest.size());
  return best;
}

Decimals::Presume presumption(char separator) {
  // A spreadsheet splits by semicolons only where the comma is the decimal mark.
  if (separator == ';') return Decimals::Presume::nothing;
  return separator == ',' ? Decimals::Presume::point_always : Decimals::Presume::point;
}

}  // namespace

std::string as_csv_cell(const std::string& text) {
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string cell(csv_write(nullptr, 0, text.data(), text.size()), '\0');
  csv_write(cell.data(), cell.size(), text.data(), text.size());
  return cell;
}

Csv::Csv(const std::string& text, std::string file, const std::vector<std::string>& expected)
    : file_(std::move(file)) {
  if (trimmed(text).empty()) throw BadInput({.file = file_}, "is empty");
  Header header = find_header(text, expected);
  if (header.matches == 0) {
    throw BadInput({file_, 1},
                   "has no header row that names any of the columns " + joined(expected, ", "));
  }
  columns_ = std::move(header.columns);
  header_line_ = header.line;
  decimals_ = Decimals(presumption(header.after.separator));
  read_rows(header.after.rest, header.after.separator, header.after.line);
  if (lines_.empty()) throw BadInput(where_header(), "has no rows under its header");
}

Csv Csv::read(const std::filesystem::path& file, const std::vector<std::string>& expected) {
  return {read_text(file, limits::csv_file), file, expected};
}

void Csv::read_rows(std::string_view text, char separator, int line) {
  content_.reserve(text.size());
  Splitter splitter{text, separator, line};
  std::vector<std::string> cells;
  while (!splitter.rest.empty()) {
    const int start = splitter.line;
    read_at({file_, start}, [&] {
      splitter.take_row(cells);
      const bool comment = !cells.empty() && (cells[0] == "#" || cells[0].starts_with("# "));
      if (!cells.empty() && !comment) add_row(cells, start);
    });
  }
}

void Csv::add_row(const std::vector<std::string>& cells, int line) {
  if (cells.size() > columns_.size()) {
    throw BadValue(fmt::format(
        "has {} cells under {} headings; a number with a comma, such as 1,500, must be in quotes",
        cells.size(), columns_.size()));
  }
  if (lines_.size() == limits::csv_rows || cells_.size() + columns_.size() > limits::csv_cells) {
    throw BadValue(fmt::format("is past the limit of {} rows or {} cells",
                               readable_count(limits::csv_rows),
                               readable_count(limits::csv_cells)));
  }
  lines_.push_back(line);
  for (const std::string& cell : cells) {
    cells_.push_back(
        {static_cast<std::uint32_t>(content_.size()), static_cast<std::uint32_t>(cell.size())});
    content_ += cell;
    decimals_.learn_from(cell);
  }
  cells_.resize(lines_.size() * columns_.size());
}

std::optional<std::size_t> Csv::find(std::string_view name) const {
  const std::string folded = lower_case(name);
  if (std::ranges::count(columns_, folded, &Column::name) > 1) {
    throw BadInput(where_header(), "has two columns named " + in_quotes(name));
  }
  const auto found = std::ranges::find(columns_, folded, &Column::name);
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

std::string_view Csv::cell(std::size_t row, std::size_t column) const {
  const Span span = cells_[row * columns_.size() + column];
  return std::string_view(content_).substr(span.start, span.size);
}

std::string Csv::value(std::size_t row, std::size_t column) const {
  if (cell(row, column).empty()) throw BadValue("the cell is empty; fill it in or remove the row");
  const std::string text = decimals_.plain(cell(row, column));
  const bool bare = text.find_first_not_of("0123456789.eE+-") == std::string::npos;
  return bare ? text + columns_[column].unit : text;
}

Location Csv::where(std::size_t row, std::size_t column) const {
  return {file_, lines_[row], 0, columns_[column].written};
}

void Csv::each_row(std::size_t column, std::vector<Problem>& problems,
                   const std::function<void(std::size_t)>& read) const {
  constexpr std::size_t enough = 20;
  const std::size_t before = problems.size();
  for (std::size_t row = 0; row < rows() && problems.size() < before + enough; ++row) {
    try {
      read(row);
    } catch (const BadValue& fault) {
      problems.push_back({where(row, column), fault.what()});
    }
  }
}

}  // namespace spillway
