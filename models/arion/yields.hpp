#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "spillway/models/control/rate_meter.hpp"
#include "spillway/models/control/source_load.hpp"

namespace spillway::arion {

/// The rows that each bolt writes for a message of the sources. A bolt's own count overstates its
/// load while a backlog drains, and swings more than random arrivals do, since rows come in clumps.
class Yields {
 public:
  /// `before` is the sources' last reading.
  void add(const control::Observation& seen, const control::SourceLoad& before) {
    const control::SourceLoad load(seen.sources);
    offered_ += load.offered;
    meter_.add(seen.measured_at, std::llround(offered_));
    taken_ = taken_ * kept + load.taken(before);
    streams_.resize(seen.streams.size());
    for (std::size_t i = 0; i < streams_.size(); ++i) {
      const auto due = static_cast<double>(seen.streams[i].last_due);
      streams_[i].rows = streams_[i].rows * kept + due - std::exchange(streams_[i].due, due);
      streams_[i].counted = std::isnan(seen.streams[i].rate.value());
    }
  }

  /// What the stream writes once no backlog is left. None if the sources do not tell.
  [[nodiscard]] std::optional<Rate> lasting_rate(std::size_t stream) const {
    const bool known = stream < streams_.size() && streams_[stream].counted &&
                       streams_[stream].rows > 0 && taken_ > 0 && meter_.rate() > Rate();
    if (!known) return {};
    return meter_.rate() * (streams_[stream].rows / taken_);
  }

 private:
  /// Of the counts, each period. A change of selectivity then shows within about five.
  static constexpr double kept = 0.75;

  struct Stream {
    double due = 0;
    double rows = 0;
    bool counted = false;  ///< Its rate is not declared.
  };

  RateMeter meter_;  ///< Of the sources.
  double offered_ = 0;
  double taken_ = 0;
  std::vector<Stream> streams_;
};

}  // namespace spillway::arion
