#pragma once

#include <string>
#include <vector>

#include "spillway/models/control/controller.hpp"

namespace spillway::control {

/// A controller from a plugin or from --controller. It steers every run of this process.
struct AddedController {
  std::string name;
  ControllerFactory make;
};

inline std::vector<AddedController>& added_controllers() {
  static std::vector<AddedController> added;
  return added;
}

}  // namespace spillway::control
