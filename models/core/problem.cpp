#include "spillway/models/core/problem.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include <fmt/core.h>

namespace spillway {
namespace {

std::string one_a_line(const std::vector<Problem>& problems) {
  std::string lines;
  for (const Problem& problem : problems) lines += (lines.empty() ? "" : "\n") + problem.text();
  return lines;
}

/// Levenshtein's distance, ignoring letter case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i]));
      const std::size_t best = std::min({diagonal + (same ? 0 : 1), row[i] + 1, row[i + 1] + 1});
      diagonal = std::exchange(row[i + 1], best);
    }
  }
  return row.back();
}

}  // namespace

std::string Problem::text() const {
  std::string place = where.file;
  if (where.line > 0) place += fmt::format(":{}", where.line);
  if (where.line > 0 && where.column > 0) place += fmt::format(":{}", where.column);
  return fmt::format("{}{}{}{}{}", place, place.empty() ? "" : ": ", where.key,
                     where.key.empty() ? "" : ": ", cause);
}

BadInput::BadInput(std::vector<Problem> problems)
    : std::runtime_error(one_a_line(problems)), problems_(std::move(problems)) {}

BadInput::BadInput(Location where, std::string cause)
    : BadInput(std::vector<Problem>{{std::move(where), std::move(cause)}}) {}

std::string did_you_mean(std::string_view typed, std::span<const std::string> known) {
  typed = typed.substr(0, 200);  // The work grows with its length.
  const std::string* closest = nullptr;
  std::size_t distance_to_beat = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(typed, candidate);
    if (distance >= distance_to_beat) continue;
    distance_to_beat = distance;
    closest = &candidate;
  }
  return closest == nullptr ? "" : fmt::format("; did you mean \"{}\"?", *closest);
}

}  // namespace spillway
