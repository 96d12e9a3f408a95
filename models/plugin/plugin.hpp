#pragma once

// All that a plugin includes. It is a shared library, named with --plugin, that holds
//
//   SPILLWAY_PLUGIN(registry) {
//     registry.add_codec("mine", [] { return std::make_unique<MyKernel>(); });
//   }
//
// C++ objects cross the boundary, so build it with the same standard library as Spillway.

#include <memory>
#include <string>

#include "spillway/models/codec/kernel.hpp"
#include "spillway/models/control/compression.hpp"

namespace spillway::plugin {

/// Rises with any change to the types of these headers. Spillway loads only this version.
inline constexpr int interface_version = 3;

/// A name is new, starts with a lower-case letter, and goes on with those, digits, "-" or "_".
class Registry {
 public:
  virtual ~Registry() = default;

  /// Calibration then measures it, and scenarios may name it.
  virtual void add_codec(const std::string& name, codec::KernelFactory factory) = 0;
  /// A value for `controllers.disco.policy`.
  virtual void add_policy(const std::string& name, compression::ControllerFactory factory) = 0;
  /// It steers every run of a command that loads the plugin, beside the scenario's controllers.
  virtual void add_controller(const std::string& name, control::ControllerFactory factory) = 0;
};

}  // namespace spillway::plugin

#define SPILLWAY_PLUGIN(registry)                                           \
  extern "C" [[gnu::visibility("default")]] int spillway_plugin_version() { \
    return ::spillway::plugin::interface_version;                           \
  }                                                                         \
  extern "C" [[gnu::visibility("default")]] void spillway_plugin_register(  \
      ::spillway::plugin::Registry&(registry))
