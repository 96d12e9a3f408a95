#pragma once

#include <memory>

#include "spillway/models/control/controller.hpp"

namespace spillway::rivals {

/// The controllers that `combined` is made of. One is null if the scenario has no use for it.
struct Parts {
  std::shared_ptr<control::Controller> codecs;
  std::shared_ptr<control::Controller> routes;
  std::shared_ptr<control::Controller> scaler;
};

/// Finds the bottleneck, and lets a remedy act only if no cheaper one is still at work on it.
/// `joining` is how long a new node takes to join the ring, and infinite if none may.
[[nodiscard]] std::unique_ptr<control::Controller> make_combined(Parts parts, Seconds joining);

}  // namespace spillway::rivals
