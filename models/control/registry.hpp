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

void add_controller(AddedController controller);
/// For a process whose run only measures something, and must not be steered.
void remove_added_controllers();
[[nodiscard]] const std::vector<AddedController>& added_controllers();

}  // namespace spillway::control
