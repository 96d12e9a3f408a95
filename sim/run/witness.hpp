#pragma once

#include "spillway/sim/run/events.hpp"
#include "spillway/sim/run/result.hpp"
#include "spillway/sim/subsystem/subsystem.hpp"

namespace spillway {

/// Gathers the evidence on which a run is judged.
class Witness {
 public:
  Witness(const Wiring& run, Events& events, const Summary& summary);
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;

  /// Audits the ledger, and notes how things stand. Any skip must have been caught up.
  void observe();
  /// The warm-up has ended.
  void start_measuring();
  /// The last observation, with what the run's results add.
  [[nodiscard]] const judge::Evidence& conclude(const RunResult& result);

 private:
  void look_closely();
  void look_at_next_turn_of_load(double looks_left);
  [[nodiscard]] judge::Counts counts_of(std::size_t account, Seconds now) const;
  void note(Seconds now);
  void read_meters(Seconds now);

  Engine& engine_;
  Ledger& ledger_;
  const Events& events_;
  judge::Evidence evidence_;
  std::vector<std::unique_ptr<judge::Examiner>> examiners_;
  std::vector<double> late_;  ///< Of each account.
  int moments_unread_ = 0;    ///< Since the meters were last read.
  Seconds skipped_;           ///< By the last moment.
  Seconds shortest_;          ///< Between two moments: over a sliver of time, rates mean nothing.
};

}  // namespace spillway
