#include "spillway/models/control/rate_meter.hpp"

#include <cmath>

namespace spillway {
namespace {

constexpr std::size_t most_intervals = 10;
/// A Poisson count strays this many standard deviations about once in 16,000 intervals.
constexpr double deviations_of_a_step = 4;

}  // namespace

void RateMeter::add(Seconds time, std::uint64_t total) {
  // The total falls when a crash destroys messages that were due.
  if (!marks_.empty() && static_cast<double>(total) < marks_.back().total) marks_.clear();
  const Mark mark{time, static_cast<double>(total)};
  if (marks_.size() > 1) {
    const Mark last = marks_.back();
    const double expected = rate() * (time - last.time);
    const double surprise = std::abs(mark.total - last.total - expected);
    if (surprise > deviations_of_a_step * std::sqrt(expected)) marks_ = {last};
  }
  marks_.push_back(mark);
  if (marks_.size() > most_intervals + 1) marks_.pop_front();
}

Rate RateMeter::rate() const {
  if (marks_.size() < 2) return {};
  return (marks_.back().total - marks_.front().total) / (marks_.back().time - marks_.front().time);
}

}  // namespace spillway
