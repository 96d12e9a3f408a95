#include "spillway/analysis/import/printed.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {

std::optional<double> printed_number(std::string_view text) {
  std::string number(trimmed(text));
  if (number.empty() || number == "NaN" || number == "?") return std::nullopt;
  std::ranges::replace(number, ',', '.');
  const double value = parse<double>(number);
  return value >= 0 ? std::optional(value) : std::nullopt;
}

std::optional<Bytes> printed_size(std::string_view text) {
  const std::size_t unit = std::min(text.find_first_of("bBkKMGTP"), text.size());
  const std::optional<double> number = printed_number(text.substr(0, unit));
  if (!number) return std::nullopt;
  const std::size_t power = std::string_view("bkmgtp").find(lower_case(text.substr(unit, 1)));
  return Bytes(*number * std::pow(1024, power));
}

}  // namespace spillway
