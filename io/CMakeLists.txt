spillway_layer(io)
target_link_libraries(spillway_io
  PUBLIC spillway_models ICU::uc
  PRIVATE ${CSV_LIBRARY} date::date nlohmann_json::nlohmann_json yaml-cpp PkgConfig::xxhash)
# Only large tables take long to read.
spillway_folder_options(io -Og files process yaml)
