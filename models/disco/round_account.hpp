#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spillway/models/control/compression.hpp"

namespace spillway::disco {

/// What profiling costs. A round lasts from a policy's `profile` decision to its next `choose`.
class RoundAccount {
 public:
  /// What the whole topology has done so far.
  struct Progress {
    Seconds time;
    double tuples = 0;
    double compressed = 0;  ///< Of those tuples.
    double offered = 0;     ///< Messages, as is the next. Both are 0 under `rate: max`.
    double completed = 0;
  };
  struct Totals {
    Seconds profiling;
    /// The rounds' length, less the time that each one's winner would have needed for its tuples.
    Seconds lost;
  };

  void note(std::span<const Decision> decisions, const Progress& now);
  [[nodiscard]] Totals totals(const Progress& now) const;
  /// Call before `note` with the decisions that the report led to.
  void note(const compression::Report& report);

 private:
  struct Round {
    Progress start;
    std::optional<Progress> end;
    Rate best;  ///< Of its reports. It stands in for the winner's until that has been measured.
    /// The winner is timed afresh, for as long as the round took, since it may have won by luck.
    double winners_tuples = 0;
    Seconds winners_time;

    /// It is below zero if the round was lucky, so that noise cancels over the rounds.
    [[nodiscard]] Seconds lost(const Progress& until) const;
  };

  std::vector<Round> rounds_;
};

}  // namespace spillway::disco
