#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "spillway/models/core/estimate.hpp"
#include "spillway/sim/run/summary.hpp"

namespace spillway {

/// A field of a run's summary, under the short name that it has as a column.
struct Measure {
  std::string_view name;
  std::string_view path;  ///< Dotted, within the summary.
  bool averaged = true;   ///< Whether a sweep gives its mean.
};

/// The columns of runs.csv, in order.
[[nodiscard]] std::span<const Measure> measures();

/// By a short name, or by a dotted path, in the tree of a Summary. Null if it has no such field.
[[nodiscard]] Tree field_of(const Tree& summary, std::string_view name);
/// The same, if it is a number. Code that knows which field it wants reads the member.
[[nodiscard]] std::optional<double> number_of(const Summary& summary, std::string_view name);
/// As the summary declares it.
[[nodiscard]] Unit unit_of_measure(std::string_view name);

struct StudyProvenance {
  std::string version;
  std::size_t runs = 0;
};
void declare(Fields& fields, StudyProvenance& provenance);

/// Where the interval of a count, a time or a share starts: never below zero.
[[nodiscard]] double low_above_zero(const Estimate& estimate);

/// `mean`, `low` and `high`. Reading does not bring back the count.
void declare_estimate(Fields& fields, Estimate& estimate, double low);
/// The same, of what cannot be negative.
void declare(Fields& fields, Estimate& estimate);
/// As in "4.1 ms ± 30 µs".
[[nodiscard]] std::string with_margin(const Estimate& estimate, Unit unit);
/// The same, or "15 ms (up to 40 ms)" where the margin is larger than the mean.
[[nodiscard]] std::string with_margin_above_zero(const Estimate& estimate, Unit unit);

}  // namespace spillway
