spillway_layer(sim)
target_link_libraries(spillway_sim PUBLIC spillway_io PRIVATE PkgConfig::simgrid)
# These run once, and their templates are slow to optimise.
spillway_folder_options(sim -O0 scenario)
spillway_folder_options(sim -Og calibration judge run subsystem)
