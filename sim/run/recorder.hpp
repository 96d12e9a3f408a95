#pragma once

#include <vector>

#include "spillway/sim/run/result.hpp"
#include "spillway/sim/subsystem/subsystem.hpp"

namespace spillway {

/// A second for most runs, and a round figure that gives 50 to 1,500 rows for the others.
[[nodiscard]] Seconds timeline_interval(Seconds duration);

/// Every column that a timeline can have.
[[nodiscard]] std::vector<Column> timeline_columns();

/// Writes the timeline.
class Recorder {
 public:
  explicit Recorder(const Wiring& run);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  [[nodiscard]] static std::span<const ColumnOf<Recorder>> columns();

  /// Adds the row for the time since the last, unless there has been none.
  void record(Seconds now);
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

 private:
  Ledger& ledger_;
  Ledger::Balance balance_;
  LatencyHistogram latency_;
  std::vector<Probe> probes_;
  std::vector<double> last_totals_;
  Seconds last_time_;
  Timeline timeline_;
};

}  // namespace spillway
