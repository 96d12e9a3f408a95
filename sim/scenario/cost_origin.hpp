#pragma once

#include <optional>
#include <string>

namespace spillway {

/// The range of a cost that was fitted with no saturated row. A real node
/// spends up to so many times more CPU on a request at a light load than at a full one.
inline constexpr double factor_below_capacity = 10;
/// The widest range that a cost may be given.
inline constexpr double widest_factor = 100;

/// How far off capacity may be with costs that nobody has compared with a real cluster. Ours were
/// within this of four published rows in five, before they were fitted to any.
inline constexpr double factor_of_untested_costs = 3;
/// The same where the scenario's own figures set the limit, such as a bolt's cost or a link's
/// speed. The lab's Storm rows, most of which are such, are missed by up to 22%.
inline constexpr double factor_of_own_figures = 1.2;

/// In about nine cases of ten, the real capacity lies between these multiples of the simulated one.
struct ModelError {
  double capacity_low = 1;
  double capacity_high = 1;
  std::string basis;  ///< The measurements that show it.

  [[nodiscard]] bool is_exact() const { return capacity_low == 1 && capacity_high == 1; }
};
/// Standard deviations that hold 90% of a normal distribution.
inline constexpr double deviations_of_90 = 1.645;

/// Where one cost that the run uses comes from.
struct CostOrigin {
  std::string key;     ///< As in "cassandra.costs.mutation_cpu", or "payloads.page".
  std::string value;   ///< With its unit.
  std::string origin;  ///< "measured", "fitted", "documented" or "assumed".
  std::string source;  ///< On what, to what, or where.
  std::optional<double> within_factor;  ///< The true cost lies within this factor of the value.
  bool scaled_together = false;         ///< Whether the fit moved it only in step with others.

  [[nodiscard]] bool is_above_zero() const;
  /// Whether it is a time that a system spends on work. With all of those doubled, the system's
  /// capacity halves.
  [[nodiscard]] bool sets_capacity() const;
};

struct Node;
/// As a cost profile holds it.
[[nodiscard]] Node as_node(const ModelError& error);

}  // namespace spillway
