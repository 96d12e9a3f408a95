#pragma once

#include <span>
#include <vector>

#include "spillway/models/control/overload.hpp"

namespace spillway::arion {

/// How one stream fared between two checks, in messages.
struct Progress {
  double due = 0;
  double advance = 0;  ///< Of the last stored ID.
  double holes = 0;
  double lag = 0;  ///< How far the last stored ID now trails the newest.
  double window = 0;

  /// Section II-C: the last ID has not kept up, by more than writes in flight can explain, and is
  /// not catching up. It cannot see the IDs that are missing below the last.
  [[nodiscard]] bool last_id_is_behind() const;
  /// IDs went missing, and not just while an old backlog cleared.
  [[nodiscard]] bool has_holes() const;
  /// The share of what was due that reached the store.
  [[nodiscard]] double share_stored() const;
};

/// The most messages by which a stream trails while it keeps up.
[[nodiscard]] double usual_lag(const StreamReport& stream);

/// The drop rate monitoring module.
class DropMonitor {
 public:
  /// Each stream's progress since the last check. There is none at the first check, nor for an
  /// interval in which some stream was not settled: it would say nothing about the new routes.
  [[nodiscard]] std::vector<Progress> check(std::span<const StreamReport> streams);
  /// The routes have changed, so the interval under way does not count.
  void restart() { previous_.clear(); }

 private:
  std::vector<StreamReport> previous_;
};

}  // namespace spillway::arion
