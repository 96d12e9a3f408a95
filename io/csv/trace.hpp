#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "spillway/models/core/rate_schedule.hpp"

namespace spillway {

struct TraceOptions {
  /// What a bare number means: messages a second, or messages from this row until the next.
  enum class Unit { per_second, per_row };

  std::optional<std::string> column;  ///< A series' name, or "sum" for all of them together.
  std::optional<Unit> unit;
  /// A dashboard also shows shares, such as "41%", and times, such as "4 ms".
  enum class Values { rates, shares, times };
  Values values = Values::rates;
  std::string time_unit;  ///< Of a bare time, which is refused without one.

  auto operator<=>(const TraceOptions&) const = default;
};

struct Trace {
  RateSchedule rate;
  std::string warning;
};

/// A table with a column or a set of rows for each series, or the JSON of Prometheus or CloudWatch.
/// Throws BadInput.
[[nodiscard]] Trace parse_trace(const std::string& text, const std::string& file,
                                const TraceOptions& options = {});
[[nodiscard]] Trace read_trace(const std::filesystem::path& file, const TraceOptions& options);

}  // namespace spillway
