#include "spillway/models/control/registry.hpp"

#include <utility>

namespace spillway::control {
namespace {

std::vector<AddedController> added;

}  // namespace

void add_controller(AddedController controller) {
  added.push_back(std::move(controller));
}

void remove_added_controllers() {
  added.clear();
}

const std::vector<AddedController>& added_controllers() {
  return added;
}

}  // namespace spillway::control
