#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/units.hpp"

namespace spillway {

/// Why a piece of text is not the value that was expected. Whoever catches it knows the place.
class BadValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What `read()` gives. A BadValue from it becomes BadInput at `where`.
auto read_at(const Location& where, const auto& read) {
  try {
    return read();
  } catch (const BadValue& fault) {
    throw BadInput(where, fault.what());
  }
}

/// Reads a bool, an integer, a double, a string or any quantity of units.hpp, such as "250ms",
/// "1 Gbit/s" or "2ns/B". Throws BadValue.
template <class Value>
[[nodiscard]] Value parse(std::string_view text);

/// The shortest text from which `parse` gives exactly this value; "unlimited" for infinity.
template <class Value>
[[nodiscard]] std::string exact_text(const Value& value);

/// "0.1%" or "0.001".
[[nodiscard]] double parse_fraction(std::string_view text);

/// A number and what follows it: "1.5 kB" is 1.5 and "kB".
struct NumberAndUnit {
  double number;
  std::string_view unit;
};
[[nodiscard]] NumberAndUnit split_unit(std::string_view text);

/// The value of a quantity of any kind, or of a bare number, in seconds and bytes.
[[nodiscard]] double parse_any_quantity(std::string_view text);
/// How many of `unit` the text stands for. Nothing if it is another kind of quantity.
[[nodiscard]] std::optional<double> counted_in(std::string_view unit, std::string_view text);

/// `text`, and then `unit` if it is a bare number.
[[nodiscard]] std::string with_unit(std::string_view text, std::string_view unit);

/// As `parse`, of a value above zero. A bare number is in `unit`.
template <class Value>
[[nodiscard]] Value parse_positive(const std::string& text, std::string_view unit = "") {
  const auto value = parse<Value>(with_unit(text, unit));
  if (value <= Value()) throw BadValue("must be above zero, not " + text);
  return value;
}

/// "80us..0.4ms" or "80..400us", with both ends in the unit of the second.
struct ValueRange {
  double low = 0;
  double high = 0;
  std::string unit;
};
[[nodiscard]] ValueRange parse_range(std::string_view text);

}  // namespace spillway
