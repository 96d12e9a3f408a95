#pragma once

#include <cmath>
#include <map>
#include <memory>

#include "spillway/models/control/controller.hpp"

namespace spillway::rivals {

struct ScalerSettings {
  enum class Policy { ds2, threshold };

  Policy policy = Policy::ds2;
  double utilization = 0.8;
  Seconds interval = seconds(10);  ///< Of readings, for each decision.
  std::vector<std::string> bolts;  ///< Those that it may scale; all if empty.
  std::optional<Seconds> shrink_after;
  bool adds_hosts =
      false;             ///< Whether spares may join Storm in the same rebalance, and leave again.
  bool prepare = false;  ///< Whether it deploys an executor for each core.
};

/// What a rebalance costs.
struct Rebalancing {
  /// Where a spout's messages wait meanwhile.
  struct Buffer {
    double messages = HUGE_VAL;
    Seconds longest_wait = Seconds::infinite();
    bool closed_loop = false;  ///< Nothing is offered while the spout is stopped.
  };

  Seconds pause;  ///< For which the spouts stop.
  bool misses_slo = false;
  std::map<std::string, Buffer> buffers;  ///< By spout.
};

/// Changes the number of each bolt's executors, when that is worth a rebalance.
[[nodiscard]] std::unique_ptr<control::Controller> make_scaler(ScalerSettings settings,
                                                               Rebalancing rebalancing);

}  // namespace spillway::rivals
