#include <cstdio>
#include <cstdlib>
#include <memory>

#include <fmt/format.h>
#include <sys/file.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/process/plugins.hpp"
#include "spillway/models/codec/registry.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/random.hpp"
#include "spillway/sim/scenario/profile_file.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value == nullptr ? "" : value);
  };
  fs::path root = variable("XDG_CACHE_HOME");
  if (root.empty() && !variable("HOME").empty()) root = variable("HOME") / ".cache";
  if (root.empty()) throw BadInput({}, "set XDG_CACHE_HOME to a folder for calibrated profiles");
  return root / "spillway" / "profiles";
}

/// A hash of all that a measurement depends on.
std::uint64_t fingerprint(const std::vector<fs::path>& files, codec::SampleKind kind) {
  const codec::Bench bench = codec::this_bench(kind);
  std::string facts = fmt::format(
      "{} {} {} {} {}", codec::name_of(kind), bench.cpu, fmt::join(bench.libraries, ","),
      fmt::join(codec::calibrated_codecs(), ","), codec::measured_chunk.value());
  for (const fs::path& library : plugin::loaded()) facts += file_hash(library);
  codec::for_each_file(files, [&](const fs::path& file) {
    const auto label = codec::folder_label(file);
    facts += fmt::format(" {:x}/{}", hash_text(read_file(file)), label ? int{*label} : -1);
  });
  return hash_text(facts);
}

}  // namespace

ProfileFile calibrate_cached(const std::vector<fs::path>& paths, codec::SampleKind kind) {
  const std::vector<fs::path> files = codec::find_files(paths, kind);
  const fs::path folder = cache_folder();
  const fs::path cached = folder / fmt::format("{:016x}.yaml", fingerprint(files, kind));

  // Timings differ from one measurement to the next, so runs that start together must share one.
  std::error_code ignored;  // Writing the profile reports a folder that cannot be made.
  fs::create_directories(folder, ignored);
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> lock(
      std::fopen((folder / "lock").c_str(), "a"));
  if (lock) flock(fileno(lock.get()), LOCK_EX);

  try {
    return read_profile(cached);
  } catch (const BadInput&) {
    fs::remove(cached, ignored);  // It is missing, or damaged.
  }
  const std::string source = fmt::format("{} file{}", files.size(), files.size() == 1 ? "" : "s");
  write_profile(cached, measure_profile(codec::gather_samples(files, kind), source));
  return read_profile(cached);
}

}  // namespace spillway
