#pragma once

#include <optional>
#include <set>
#include <vector>

#include "spillway/models/disco/edge_model.hpp"
#include "spillway/models/disco/trial.hpp"

namespace spillway::disco {

/// Branch and bound over assignments, under one set of conditions: it names the challenger that
/// could gain most over the best so far, and judges the race between them.
class Search {
 public:
  enum class Verdict { undecided, won, lost };

  /// `settings` and `edges` outlive it, and the caller keeps `edges` up to date.
  Search(const compression::Settings& settings, const std::vector<EdgeModel>& edges,
         Trial incumbent);

  /// Nothing once no untried assignment could win.
  [[nodiscard]] std::optional<Assignment> next_challenger();
  /// Whether to end its race at once: it cannot win, or another promises far more. In that case it
  /// may be named again.
  [[nodiscard]] bool abandon(const Assignment& challenger);
  /// Call after each of its reports. One that has won is the incumbent from then on.
  [[nodiscard]] Verdict judge(const Trial& challenger);

  /// The most utility that any untried assignment could add.
  [[nodiscard]] double room() const;
  [[nodiscard]] const Trial& incumbent() const { return incumbent_; }
  /// Eq. 2 under the fastest throughput measured, less 1 for each edge under the accuracy floor.
  [[nodiscard]] double utility_of(const Trial& trial) const;
  /// The most utility that the assignment could add to the incumbent's.
  [[nodiscard]] double gain_at_most(const Assignment& codecs) const;

 private:
  [[nodiscard]] std::optional<Assignment> most_promising() const;
  [[nodiscard]] std::vector<Assignment> neighbours() const;
  [[nodiscard]] double speedup_at_most(const Assignment& codecs) const;
  /// Its throughput, less what came from queues that were draining.
  [[nodiscard]] Rate sustained(const Trial& trial) const;
  /// `optimism` is in standard errors of each edge's accuracy.
  [[nodiscard]] double score(const Assignment& codecs, Rate throughput, Rate fastest,
                             double optimism) const;

  const compression::Settings& settings_;
  const std::vector<EdgeModel>& edges_;
  Trial incumbent_;
  Rate fastest_;
  std::set<Assignment> tried_;
};

/// Whether the record shows an accuracy under `floor`. A short one gets the benefit of the doubt.
[[nodiscard]] bool falls_short(const compression::Detections& record, double floor);

}  // namespace spillway::disco
