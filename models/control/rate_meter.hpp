#pragma once

#include <cstdint>
#include <deque>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// A stream's rate, from its message counts alone. It averages while the counts differ only as
/// random arrivals do, and starts afresh when they differ by more.
class RateMeter {
 public:
  /// `total` messages had been due at `time`, which rises from call to call.
  void add(Seconds time, std::uint64_t total);
  /// Zero until there has been an interval to measure.
  [[nodiscard]] Rate rate() const;

 private:
  struct Mark {
    Seconds time;
    double total = 0;
  };
  std::deque<Mark> marks_;
};

}  // namespace spillway
