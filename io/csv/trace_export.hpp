#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spillway/io/csv/trace.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway {

/// The series that `column` chooses from a dashboard's export.
struct TraceExport {
  struct Sample {
    Seconds time;
    double value = 0;
  };

  std::vector<std::vector<Sample>> series;      ///< The times of each rise.
  std::vector<std::vector<std::string>> names;  ///< All that each of them goes by.
  Location where;
  Seconds origin;  ///< From which times count.
  std::string doubt;
  std::string left_out;        ///< A remark on the series that had no values, if any had none.
  std::string name;            ///< Of the first.
  bool states_rate = false;    ///< Its values have a unit such as "ops/s".
  bool states_counts = false;  ///< Its query asks for a count for each period.
  bool may_be_counts = false;  ///< CloudWatch most often gives a sum for each period.

  /// The series that `column` asks for, of those that each go by these names. Throws BadInput.
  std::vector<std::size_t> choose(const std::vector<std::vector<std::string>>& all,
                                  const TraceOptions& options);
  /// Replaces the series with their sum.
  void add_up();
  /// Reads "1500", "1.5 K" or "120/min", or a share or a time, which may be "NaN". Throws BadValue.
  [[nodiscard]] double value_of(std::string_view text, const TraceOptions& options);
};

/// Counts come as rates. All three throw BadInput.
[[nodiscard]] TraceExport parse_series(const std::string& text, const std::string& file,
                                       const TraceOptions& options);
[[nodiscard]] TraceExport parse_trace_table(const std::string& text, const std::string& file,
                                            const TraceOptions& options);
[[nodiscard]] TraceExport parse_trace_json(const std::string& text, const std::string& file,
                                           const TraceOptions& options);

}  // namespace spillway
