#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "spillway/analysis/plan/question.hpp"
#include "spillway/sim/run/summary.hpp"

namespace spillway::plan {

/// What overloaded runs say of candidates that have not been run. An overloaded candidate stays so
/// under more load. If the hardware of only one side is full, the store or what writes to it, other
/// hosts for the other side do not help. Disks that fill also fill in a store that is far too
/// small.
class Dominance {
 public:
  explicit Dominance(const Question& question) : question_(question) {}

  /// Of a full run that missed.
  void learn(std::size_t point, double load, const Summary& run);
  /// How the candidate misses, if that follows from what was learnt.
  [[nodiscard]] std::optional<Outcome> settle(std::size_t point, double load) const;

 private:
  struct Overload {
    std::size_t point;
    double load;
    std::set<std::string> groups_of_no_help;
    ResourceUse full;
  };

  struct CrowdedDisks {
    std::size_t point;
    double load;
    Forecast disks;
    bool scales_with_room;
    std::vector<HostSpec> hosts;
  };

  const Question& question_;
  std::vector<Overload> overloads_;
  std::vector<CrowdedDisks> crowded_;
};

}  // namespace spillway::plan
