#include "spillway/models/arion/drop_monitor.hpp"

#include <algorithm>

namespace spillway::arion {
namespace {

/// Queues come and go, so a difference below this share of the messages due means nothing.
constexpr double jitter = 0.01;
/// A queue shorter than this time and these messages together may be chance.
constexpr Seconds usual_wait = milliseconds(250);
constexpr double fewest_in_a_queue = 10;

bool is_catching_up(const Progress& progress) {
  return progress.advance > progress.due * (1 + jitter);
}

double difference(std::uint64_t later, std::uint64_t earlier) {
  return static_cast<double>(later) - static_cast<double>(earlier);
}

}  // namespace

double usual_lag(const StreamReport& stream) {
  // A bolt's window is too wide ever to fill, so what counts is the queue for its client.
  return std::min(
      static_cast<double>(stream.window),
      static_cast<double>(stream.in_flight) + fewest_in_a_queue + stream.rate * usual_wait);
}

bool Progress::last_id_is_behind() const {
  return due > 0 && lag > window + jitter * due && !is_catching_up(*this);
}

bool Progress::has_holes() const {
  return due > 0 && holes > 0 && !is_catching_up(*this);
}

double Progress::share_stored() const {
  // New holes are still ahead of the last ID while a buffer fills, and behind it afterwards.
  return due > 0 ? std::clamp(std::min(advance, due - holes) / due, 0.0, 1.0) : 1;
}

std::vector<Progress> DropMonitor::check(std::span<const StreamReport> streams) {
  if (!std::ranges::all_of(streams, &StreamReport::settled)) {
    restart();
    return {};
  }
  std::vector<Progress> all;
  for (std::size_t i = 0; i < previous_.size(); ++i) {
    const StreamReport& now = streams[i];
    all.push_back({.due = difference(now.last_due, previous_[i].last_due),
                   .advance = difference(now.last_stored, previous_[i].last_stored),
                   .holes = difference(now.holes, previous_[i].holes),
                   .lag = difference(now.last_due, now.last_stored),
                   .window = usual_lag(now)});
  }
  previous_.assign(streams.begin(), streams.end());
  return all;
}

}  // namespace spillway::arion
