cmake_minimum_required(VERSION 3.25)
project(spillway VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A simulator of a Storm cluster that feeds a Cassandra ring")

option(SPILLWAY_SIMULATOR "Build the simulator, and not only the controllers" ${PROJECT_IS_TOP_LEVEL})
option(SPILLWAY_TESTS "Build the simulator's tests" ${PROJECT_IS_TOP_LEVEL})
option(SPILLWAY_WERROR "Treat compiler warnings as errors" OFF)
option(SPILLWAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Layer.cmake)
include(cmake/Embed.cmake)
include(cmake/Controllers.cmake)

if(SPILLWAY_SIMULATOR)
  include(cmake/Dependencies.cmake)
  add_subdirectory(models)
  add_subdirectory(io)
  add_subdirectory(sim)
  add_subdirectory(analysis)
  add_subdirectory(cli)

  if(SPILLWAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
