#pragma once

#include <algorithm>

#include "spillway/models/cassandra/compaction.hpp"
#include "spillway/models/cassandra/row_format.hpp"

namespace spillway::cassandra {

/// The sorted runs that a read must consider. Those of several sets of runs add up.
struct Lookups {
  double runs = 0;
  double holding = 0;  ///< How many hold its partition, on average.

  /// Adds `count` runs that share `rows` rows, on a node that owns this share of the tokens.
  void add(double count, double rows, const Partitions& partitions, double ownership) {
    runs += count;
    holding += count * partitions.chance_among(rows / count, ownership);
  }
  Lookups& operator+=(const Lookups& more) {
    runs += more.runs;
    holding += more.holding;
    return *this;
  }

  /// A read finds its row in at least one run. Of the runs that lack its partition, the Bloom
  /// filter spares it most.
  [[nodiscard]] double sstables(CompactionStrategy strategy) const {
    const double found = std::min(std::max(holding, 1.0), runs);
    return found + (runs - found) * false_positive_chance(strategy);
  }
};

}  // namespace spillway::cassandra
