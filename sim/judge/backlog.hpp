#pragma once

#include <optional>
#include <vector>

#include "spillway/models/core/trend.hpp"
#include "spillway/sim/judge/evidence.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::judge {

/// One slow message can hold up so many others under a load that is held: the slowest in 100,000 of
/// a lognormal cost with a cv of 1.5 takes about 60 times the mean.
inline constexpr double pile_by_chance = 100;

/// The pending messages of a flow that has a schedule. It has two trends: that of the backlog
/// itself, and that of the work which the schedule asks of the busiest resource.
class Backlog {
 public:
  /// A stretch in which messages piled up, and the time until they were gone.
  struct Pile {
    Stretch rising;
    double height = 0;
    std::optional<Seconds> cleared;
  };
  /// Its rise is the load as a share of what the resource can carry, so a rise of 1 is tolerated.
  struct Demand : Trend {
    ResourceUse resource;
  };

  /// Both must outlive it.
  Backlog(const Evidence& evidence, const Flow& flow);

  /// The stretch at the end over which it grows by more than chance explains, if there is one.
  [[nodiscard]] std::optional<Stretch> final_growth() const;
  /// Whether the end of the run shows that it stays bounded. In a short run near capacity, neither
  /// this nor `final_growth` holds.
  [[nodiscard]] bool stays_bounded() const;
  /// For such a run: the better guess.
  [[nodiscard]] bool seems_to_grow() const;

  /// The time since the last event, or since a backlog began to drain.
  [[nodiscard]] Stretch settled() const { return settled_; }
  /// Looking `ahead`, a load that is rising counts as it is at the end.
  [[nodiscard]] Demand demand(Stretch stretch, bool ahead = true) const;
  /// Each time that more than a noticeable stall's load piled up, and not by chance.
  [[nodiscard]] std::vector<Pile> piles() const;

 private:
  [[nodiscard]] Counts counts_in(Stretch stretch) const {
    return evidence_.counts_in(flow_, stretch);
  }
  [[nodiscard]] Stretch last_part(double share) const;
  [[nodiscard]] std::vector<Seconds> steps_of(Stretch stretch) const;
  [[nodiscard]] std::vector<double> levels_at(std::span<const Seconds> times) const;
  [[nodiscard]] Trend trend(std::span<const Seconds> times) const;
  [[nodiscard]] double in_progress(Stretch stretch) const;
  [[nodiscard]] double deepest_fall(Stretch stretch) const;
  [[nodiscard]] Seconds start_of_draining(Seconds since) const;
  [[nodiscard]] bool grows(Stretch stretch) const;
  [[nodiscard]] bool is_large(Stretch rising, Stretch served) const;

  const Evidence& evidence_;
  const Flow& flow_;
  TotalLoad load_;
  bool repeats_;    ///< The load goes through its period at least twice.
  Seconds rhythm_;  ///< Stretches that are compared are whole multiples of it.
  Stretch settled_;
};

}  // namespace spillway::judge
