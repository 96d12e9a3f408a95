#pragma once

#include <map>
#include <optional>
#include <string>

#include "spillway/models/rivals/scaler.hpp"
#include "spillway/models/rivals/shedder.hpp"

namespace spillway {

struct CombinedSpec {
  bool prepare = true;
};

/// The control loop, and the controllers other than DIsCO and Arion.
struct ControlSpec {
  Seconds period = seconds(1);
  Seconds delay = milliseconds(100);
  std::optional<rivals::ScalerSettings> scaler;
  std::optional<rivals::ShedderSettings> shedder;
  std::optional<CombinedSpec> combined;
  std::map<std::string, std::string> outside;
  std::string spares;
  std::optional<Seconds> deadline;

  /// Whether one of these, or a controller from the command line, steers the run. Neither its
  /// capacity nor its load can then be worked out from the scenario.
  [[nodiscard]] bool any() const;
  /// Whether the run is scored: it has a `deadline`, `combined`, or a controller from the command
  /// line.
  [[nodiscard]] bool scored() const;
};

}  // namespace spillway
