# The two targets that other projects may use. They need only fmt.
find_package(fmt REQUIRED)

# Training and random placements need Eigen and Boost, so they stay with the simulator.
file(GLOB controller_sources CONFIGURE_DEPENDS
     models/arion/*.cpp models/disco/*.cpp
     models/control/overload.cpp models/control/rate_meter.cpp models/core/formatting.cpp)
list(FILTER controller_sources EXCLUDE REGEX "/(training|unplaced)\\.cpp$")
add_library(spillway_controllers STATIC)
spillway_sources(spillway_controllers ${controller_sources})
spillway_include_root(spillway_controllers PUBLIC models)
target_link_libraries(spillway_controllers PRIVATE fmt::fmt)

add_library(spillway_plugin INTERFACE)
spillway_include_root(spillway_plugin INTERFACE models)

foreach(name controllers plugin)
  add_library(spillway::${name} ALIAS spillway_${name})
  set_target_properties(spillway_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()

# Only these are installed, and each is a promise. docs/installing.md lists them.
set(supported_headers
  arion/layout.hpp arion/model.hpp arion/policies.hpp arion/predictor.hpp
  codec/kernel.hpp
  control/codec_reports.hpp control/compression.hpp control/controller.hpp control/decision.hpp
  control/overload.hpp control/rate_meter.hpp control/streams.hpp
  core/units.hpp
  disco/monitor.hpp disco/policies.hpp
  plugin/plugin.hpp)
