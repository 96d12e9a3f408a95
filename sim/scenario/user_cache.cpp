#include "spillway/sim/scenario/user_cache.hpp"

#include <cerrno>
#include <cstdlib>

#include <fcntl.h>
#include <sys/file.h>

namespace spillway {

CacheEntry::CacheEntry(const std::string& folder, const std::string& name) {
  const auto variable = [](const char* key) {
    const char* value = std::getenv(key);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  std::filesystem::path root = variable("XDG_CACHE_HOME");
  if (root.empty() && !variable("HOME").empty()) root = variable("HOME") / ".cache";
  if (root.empty()) return;
  file_ = root / "spillway" / folder / name;

  const std::filesystem::path locks = root / "spillway" / "locks";
  std::error_code ignored;  // Writing the file reports a folder that cannot be made.
  std::filesystem::create_directories(locks, ignored);
  lock_.number = open((locks / name).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  while (flock(lock_.number, LOCK_EX) != 0 && errno == EINTR) continue;
}

}  // namespace spillway
