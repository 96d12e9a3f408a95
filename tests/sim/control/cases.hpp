#pragma once

#include <string>

#include "support/paths.hpp"

namespace spillway::testing {

[[nodiscard]] inline std::string control_case(const std::string& name) {
  return source_folder() / "tests/sim/control/cases" / (name + ".yaml");
}

}  // namespace spillway::testing
