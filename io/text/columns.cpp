#include "spillway/io/text/columns.hpp"

#include <algorithm>

#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

std::size_t letters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string in_columns(const TextRows& rows) {
  // A row's last cell is not padded, so a long remark there widens nothing.
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], letters_in(row[i]));
    }
  }

  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size()) text.append(widths[i] - letters_in(row[i]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

std::size_t longest_line(const std::string& text) {
  std::size_t longest = 0;
  for (const std::string_view line : split(text, '\n'))
    longest = std::max(longest, letters_in(line));
  return longest;
}

}  // namespace spillway
