#pragma once

#include <cstddef>

#include "spillway/models/core/units.hpp"

/// What the readers refuse. Each is far above real use, and keeps memory under 1 GB.
/// docs/input-files.md lists them.
namespace spillway::limits {

constexpr Bytes yaml_file = mebibytes(4);
constexpr std::size_t yaml_depth = 64;
constexpr std::size_t yaml_values = 500'000;  ///< With aliases expanded.
constexpr Bytes yaml_expanded = mebibytes(32);
constexpr Bytes json_file = mebibytes(256);
constexpr std::size_t json_depth = 64;
constexpr std::size_t json_values = 6'000'000;

constexpr Bytes log_file = mebibytes(128);  ///< The output of nodetool or cassandra-stress.
constexpr std::size_t log_line = 1 << 20;
constexpr Bytes csv_file = mebibytes(128);
constexpr std::size_t csv_columns = 10'000;
constexpr std::size_t csv_rows = 3'000'000;
constexpr std::size_t csv_cells = 16'000'000;
constexpr Bytes exported_json = mebibytes(32);  ///< A trace, or what a cluster's tools print.
constexpr std::size_t exported_json_values = 2'000'000;
constexpr std::size_t imported_tables = 10'000;
constexpr std::size_t observed_rows = 10'000;  ///< In one table for a fit.
constexpr int hosts = 10'000;
constexpr std::size_t events = 10'000;
constexpr std::size_t costs = 1000;  ///< In one profile.
constexpr int clients = 100'000;
constexpr Rate rate{1e9};
constexpr Bytes message = gibibytes(1);
constexpr Seconds duration{366 * 86400.};
constexpr std::size_t problems_shown = 100;

}  // namespace spillway::limits
