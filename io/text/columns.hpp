#pragma once

#include <string>
#include <vector>

namespace spillway {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up rows in columns for a terminal. A row may be shorter than the others.
[[nodiscard]] std::string in_columns(const TextRows& rows);

/// In a terminal's cells, not bytes.
[[nodiscard]] std::size_t longest_line(const std::string& text);

}  // namespace spillway
