#pragma once

#include <filesystem>
#include <string>

#include "spillway/io/process/child_process.hpp"

namespace spillway {

/// One file under $XDG_CACHE_HOME/spillway. While this lives, other processes wait for the same
/// entry, so runs that start together make it once.
class CacheEntry {
 public:
  CacheEntry(const std::string& folder, const std::string& name);
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  /// It may not exist yet. It is empty if the user has no cache folder.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

 private:
  std::filesystem::path file_;
  Descriptor lock_;
};

}  // namespace spillway
