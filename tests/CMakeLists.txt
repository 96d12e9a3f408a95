find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)

# The time goes into the libraries under test, so the tests themselves are built for a quick compile.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC)
spillway_sources(test_support ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC spillway_analysis nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main ${RAPIDCHECK})
target_compile_definitions(test_support PRIVATE
  SPILLWAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SPILLWAY_BINARY_DIR="${PROJECT_BINARY_DIR}")

# One program a folder: tests/sim/storm/*_test.cpp becomes build/tests/sim_storm_test.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REPLACE / _ program ${folder}_test)
  file(GLOB sources ${folder}/*_test.cpp)
  add_executable(${program})
  spillway_sources(${program} ${sources})
  target_link_libraries(${program} PRIVATE test_support)
  add_dependencies(${program} spillway)
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 900
                                  ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache)
endforeach()

# Long studies are built only on request: tests/bench/NAME.cpp becomes build/tests/bench_NAME.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE spillway_analysis)
endforeach()

# Other builds only declare it, so that clang-tidy knows how to read it.
add_executable(readers_fuzz EXCLUDE_FROM_ALL fuzz/readers_fuzz.cpp)
target_link_libraries(readers_fuzz PRIVATE spillway_analysis)
target_link_options(readers_fuzz PRIVATE -fsanitize=fuzzer)
