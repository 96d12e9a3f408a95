#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "spillway/io/files/output_folder.hpp"
#include "spillway/sim/run/result.hpp"

namespace spillway {

/// summary.json, scenario.yaml, details.json, timeline.csv and decisions.jsonl. The `format` in the
/// summary is also the version of the last two.
[[nodiscard]] std::vector<OutputFolder::File> run_files(const RunResult& result,
                                                        const std::string& resolved_scenario);

/// trace.json: the slowest messages in Chrome's trace event format, each on a track of its own.
[[nodiscard]] std::string trace_events(const Details& details);

/// Reads a run's files back. Throws BadInput if one is missing, damaged or from a later release,
/// or if they are not all of one run.
[[nodiscard]] RunResult read_run_folder(const std::filesystem::path& folder);

}  // namespace spillway
