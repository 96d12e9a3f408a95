#include "spillway/io/text/columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// In a terminal's cells. fmt pads by them, and no text has more cells than bytes.
std::size_t width_of(std::string_view text) {
  const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

}  // namespace

std::string in_columns(const TextRows& rows) {
  // A row's last cell is not padded, so a long remark there widens nothing.
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], width_of(row[i]));
    }
  }

  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += i + 1 < row.size() ? fmt::format("{:{}}  ", row[i], widths[i]) : row[i];
    }
    text += '\n';
  }
  return text;
}

std::size_t longest_line(const std::string& text) {
  std::size_t longest = 0;
  for (const std::string_view line : split(text, '\n')) longest = std::max(longest, width_of(line));
  return longest;
}

}  // namespace spillway
