#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/plan/stages.hpp"

namespace spillway::plan {

/// The settings that cost nothing and that failures have called for. What one candidate needed for
/// its load the next starts with, as far as its hosts have room.
class FreeChanges {
 public:
  explicit FreeChanges(const Question& question) : question_(question) {}

  [[nodiscard]] std::vector<FreeChange> of(std::size_t point) const;
  /// Takes each setting that the failure calls for a step further. Returns whether any could go.
  bool learn_from(const Entrant& failed);
  /// Forgets what it needed for its disks, since faster compaction takes cores from the next.
  void end_candidate();

 private:
  const Question& question_;
  std::map<std::string, std::size_t> steps_;  ///< By key.
  std::vector<std::string> for_disks_;
  double disk_share_ = HUGE_VAL;  ///< Before the last change for the disks.
};

}  // namespace spillway::plan
