#pragma once

#include <map>
#include <string>

#include "spillway/sim/scenario/load.hpp"

namespace spillway {

/// A resolved scenario that names no file outside the folder that it is stored in.
struct PortableScenario {
  std::string yaml;
  std::map<std::string, std::string> inputs;  ///< Each file's content, by its path from `yaml`.
};

/// A payload's sample files are replaced by their profile. Throws BadInput if a file has gone.
[[nodiscard]] PortableScenario portable(const LoadedScenario& loaded);

}  // namespace spillway
