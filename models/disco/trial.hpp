#pragma once

#include <string>
#include <vector>

#include "spillway/models/control/compression.hpp"
#include "spillway/models/disco/moments.hpp"

namespace spillway::disco {

/// A codec for each edge.
using Assignment = std::vector<std::string>;

/// As in "lz4+none".
[[nodiscard]] std::string label(const Assignment& codecs);

/// Adds a later report to an earlier one, or to an empty one.
void merge(compression::Report& sum, const compression::Report& more);

/// Whether a report is long enough to say something about throughput. It must outlast a batch's
/// journey over the slowest edge, or it shows only how batches happened to bunch.
[[nodiscard]] bool is_substantial(const compression::Report& report);

/// The reports gathered under one assignment.
class Trial {
 public:
  explicit Trial(Assignment codecs) : codecs_(std::move(codecs)) {}

  void add(const compression::Report& report);

  [[nodiscard]] const Assignment& codecs() const { return codecs_; }
  [[nodiscard]] const std::vector<compression::Report>& reports() const { return reports_; }
  [[nodiscard]] int count() const { return pace_.count(); }
  /// All the reports as one.
  [[nodiscard]] const compression::Report& sum() const { return sum_; }
  /// The standard deviation of one report's throughput, as a share of it.
  [[nodiscard]] double noise() const { return pace_.deviation(); }

 private:
  Assignment codecs_;
  std::vector<compression::Report> reports_;
  compression::Report sum_;
  Moments pace_;  ///< Of the logarithm of throughput.
};

}  // namespace spillway::disco
