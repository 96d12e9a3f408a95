#pragma once

#include <string>

#include "spillway/models/core/units.hpp"

namespace spillway {

struct CodecChange {
  Seconds time;
  std::string edge;
  std::string codec;
};

}  // namespace spillway
