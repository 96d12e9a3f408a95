#pragma once

#include <optional>
#include <string>

namespace spillway {

/// The range of a cost that was fitted with no saturated row. A real node
/// spends up to so many times more CPU on a request at a light load than at a full one.
inline constexpr double factor_below_capacity = 10;
/// The widest range that a cost may be given.
inline constexpr double widest_factor = 100;

/// Where one cost that the run uses comes from.
struct CostOrigin {
  std::string key;     ///< As in "cassandra.costs.mutation_cpu", or "payloads.page".
  std::string value;   ///< With its unit.
  std::string origin;  ///< "measured", "fitted", "documented" or "assumed".
  std::string source;  ///< On what, to what, or where.
  std::optional<double> within_factor;  ///< The true cost lies within this factor of the value.
  bool scaled_together = false;         ///< Whether the fit moved it only in step with others.
};

}  // namespace spillway
