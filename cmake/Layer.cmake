# Each layer has an include root of its own, which holds only spillway/NAME. A layer therefore sees
# the headers of the layers that it links, and an include that points the wrong way fails to build.
function(spillway_include_root target visibility name)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/spillway)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${root}/spillway/${name} SYMBOLIC)
  target_include_directories(${target} ${visibility} $<BUILD_INTERFACE:${root}>)
  target_compile_features(${target} ${visibility} cxx_std_20)
endfunction()

# Adds the sources named after `target` to it, a folder at a time. Most of the compiler's time goes
# on library headers, which a folder's files then share. Private names must be unique in a folder.
function(spillway_sources target)
  set(units)
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE in_tree)
    cmake_path(GET in_tree PARENT_PATH folder)
    string(REPLACE / _ unit ${folder})
    list(APPEND units ${unit})
    # A relative path lets every checkout share one compiler cache.
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_BINARY_DIR}/units/${target})
    string(APPEND includes_of_${unit} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    set(file ${PROJECT_BINARY_DIR}/units/${target}/${unit}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "${includes_of_${unit}}")
    target_sources(${target} PRIVATE ${file})
  endforeach()
endfunction()

# Builds the current folder as the library spillway_NAME, less any sources named after NAME.
function(spillway_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${ARGN})
  add_library(spillway_${name} STATIC)
  spillway_sources(spillway_${name} ${sources})
  spillway_include_root(spillway_${name} PUBLIC ${name})
endfunction()

# Compiles some of the current layer's folders with options of their own.
function(spillway_folder_options name options)
  if(SPILLWAY_SANITIZE)
    return()
  endif()
  foreach(folder IN LISTS ARGN)
    set_source_files_properties(${PROJECT_BINARY_DIR}/units/spillway_${name}/${name}_${folder}.cpp
                                PROPERTIES COMPILE_OPTIONS "${options}")
  endforeach()
endfunction()
