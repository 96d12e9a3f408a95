#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "spillway/sim/calibration/calibration.hpp"

namespace spillway {

/// A codec profile as it is stored. docs/calibration.md describes the format.
struct ProfileFile {
  codec::Profile profile;
  codec::SampleKind kind = codec::SampleKind::documents;
  std::string source;  ///< What the samples are.
  std::string date;
  codec::Bench bench;
  codec::History history = codec::History::none;
  std::string origin;          ///< All the above in a line. It is not stored.
  std::filesystem::path file;  ///< Where it was read from, if it was.
};

/// With the JPEG qualities between the measured ones filled in. Throws BadInput.
[[nodiscard]] ProfileFile read_profile(const std::filesystem::path& file);

/// Throws BadInput if something other than a calibrated profile is there already.
void check_profile_destination(const std::filesystem::path& file);
void write_profile(const std::filesystem::path& file, const ProfileFile& content);

/// Calibrates on the samples, and notes on what and when. Throws BadInput.
[[nodiscard]] ProfileFile measure_profile(const codec::SampleSet& samples, std::string source,
                                          const std::function<void(std::size_t)>& progress = {});

/// The profile of these files and folders, measured once for the same content, CPU and libraries
/// and then kept in $XDG_CACHE_HOME/spillway/profiles. Throws BadInput.
[[nodiscard]] ProfileFile calibrate_cached(const std::vector<std::filesystem::path>& paths,
                                           codec::SampleKind kind);

}  // namespace spillway
