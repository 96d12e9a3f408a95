#include "spillway/sim/workload/backlog.hpp"

#include <algorithm>
#include <cmath>

namespace spillway {

void Backlog::push(std::uint64_t first, std::uint64_t span, std::uint64_t count) {
  if (count == 0) return;
  size_ += count;
  if (!runs_.empty()) {
    Run& last = runs_.back();
    if (span == count && last.span == last.count && last.first + last.span == first) {
      last.span = last.count += count;
      return;
    }
  }
  runs_.push_back({first, span, count});
}

void Backlog::pop(std::uint64_t count) {
  size_ -= count;
  while (count > 0) {
    Run& run = runs_.front();
    const std::uint64_t popped = std::min(count, run.count - run.popped);
    run.popped += popped;
    count -= popped;
    if (run.popped == run.count) runs_.pop_front();
  }
}

std::uint64_t Backlog::count_before(std::uint64_t id) const {
  std::uint64_t count = 0;
  for (const Run& run : runs_) {
    if (run.first >= id) break;
    const double density = static_cast<double>(run.count) / static_cast<double>(run.span);
    const auto below =
        static_cast<std::uint64_t>(std::ceil(static_cast<double>(id - run.first) * density));
    count += std::clamp(below, run.popped, run.count) - run.popped;
  }
  return count;
}

std::uint64_t Backlog::front() const {
  const Run& run = runs_.front();
  if (run.span == run.count) return run.first + run.popped;
  const double stride = static_cast<double>(run.span) / static_cast<double>(run.count);
  return run.first + static_cast<std::uint64_t>(static_cast<double>(run.popped) * stride);
}

}  // namespace spillway
