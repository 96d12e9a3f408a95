spillway_layer(models ${controller_sources})
target_link_libraries(spillway_models
  PUBLIC spillway_controllers Boost::headers fmt::fmt
  PRIVATE Eigen3::Eigen JPEG::JPEG PNG::PNG ZLIB::ZLIB
          PkgConfig::lz4 PkgConfig::snappy PkgConfig::xxhash PkgConfig::zstd)
target_compile_definitions(spillway_models PRIVATE SPILLWAY_VERSION="${PROJECT_VERSION}")
# For build_id().
target_link_options(spillway_models INTERFACE LINKER:--build-id)
# Fitting is a small share of training, and Eigen is slow to optimise.
spillway_folder_options(models -Og arion)
