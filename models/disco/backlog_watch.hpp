#pragma once

#include <algorithm>
#include <span>

#include "spillway/models/control/compression.hpp"

namespace spillway::disco {

/// Tells from the sources' readings whether the topology keeps up with its load.
class BacklogWatch {
 public:
  explicit BacklogWatch(const compression::Topology& topology) : spouts_(topology.spouts) {}

  void add(std::span<const control::SourceReading> sources) {
    const auto is_clear = [&](const compression::Spout& spout) {
      const auto source = std::ranges::find(sources, spout.name, &control::SourceReading::name);
      return !spout.closed_loop && source != sources.end() && source->lost == 0 &&
             source->backlog <= 1 + source->offered * small_backlog;
    };
    const bool clear = !spouts_.empty() && std::ranges::all_of(spouts_, is_clear);
    clear_periods_ = clear ? clear_periods_ + 1 : 0;
  }

  [[nodiscard]] bool keeps_up() const { return clear_periods_ >= periods_to_be_sure; }

 private:
  /// As a share of what arrives in one period.
  static constexpr double small_backlog = 0.1;
  static constexpr int periods_to_be_sure = 3;

  std::vector<compression::Spout> spouts_;
  int clear_periods_ = 0;
};

}  // namespace spillway::disco
