#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "spillway/models/core/units.hpp"

// Numbers for people. `readable`, for a quantity, is declared in units.hpp, which is installed.

namespace spillway {

/// A statistic of nothing. It is null in JSON, and a dash for people.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// What a bare number counts. It is shown in ms, MB or % as fits its size.
enum class Unit { none, seconds, per_second, bytes, bytes_per_second, bits_per_second, fraction };

/// The nearest number that has so many significant digits.
[[nodiscard]] double rounded_to_digits(double value, int digits);

/// Three significant digits, as in "4.12 ms".
[[nodiscard]] std::string amount(double value, Unit unit = Unit::none);

/// As in "0.031%".
[[nodiscard]] std::string percent(double fraction);

/// As in "37%".
[[nodiscard]] std::string whole_percent(double fraction);

/// As in "$12" or "EUR 12".
[[nodiscard]] std::string in_currency(const std::string& currency, const std::string& sum);

/// As in "2.25/h".
[[nodiscard]] std::string price(double per_hour);

/// A length of time as one would say it: "37 s", "41 min", "4.6 days".
[[nodiscard]] std::string spoken(Seconds time);

/// As in "1 host" and "1,200 hosts".
[[nodiscard]] std::string counted(double count, std::string_view noun);

}  // namespace spillway
