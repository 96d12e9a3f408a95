#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// A CSV file with a column of times and a column of values.
struct Series {
  std::vector<Seconds> times;  ///< Rising, and counted from the first row.
  std::vector<double> values;
  Seconds start;        ///< The first row's time, or zero if times are dates.
  std::string warning;  ///< Set if the values came from a column of another name.
};

/// Times are seconds, quantities, epoch seconds or milliseconds, ISO dates, or H:MM:SS. The values
/// are in the column called `name`, or in the only other column, as a dashboard exports one series;
/// `parse_value` reads each, and may throw BadValue. Throws BadInput with the faulty lines.
[[nodiscard]] Series read_series(const std::filesystem::path& file, const std::string& name,
                                 double (*parse_value)(std::string_view));

}  // namespace spillway
