set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 builds slower and runs no faster here. Without NDEBUG, the libraries keep their assertions.
set(CMAKE_CXX_FLAGS_RELEASE -O2)

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these falsely inside std::string and std::optional.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It takes every source of a folder's unit for a header.
  add_compile_options(-Wno-subobject-linkage)
endif()
if(SPILLWAY_WERROR)
  add_compile_options(-Werror)
endif()
if(SPILLWAY_SANITIZE)
  # It needs Clang, so that the fuzzer can share this build.
  set(CMAKE_CXX_FLAGS_RELEASE -O0)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr
                      -fno-sanitize-recover=all -g1)
  add_compile_definitions(SPILLWAY_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()
