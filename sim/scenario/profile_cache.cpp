#include <fmt/format.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/process/plugins.hpp"
#include "spillway/models/codec/registry.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/models/core/random.hpp"
#include "spillway/sim/scenario/profile_file.hpp"
#include "spillway/sim/scenario/user_cache.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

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
  // Timings differ from one measurement to the next, so runs that start together must share one.
  const CacheEntry entry("profiles", fmt::format("{:016x}.yaml", fingerprint(files, kind)));
  const fs::path& cached = entry.file();
  if (cached.empty()) throw BadInput({}, "set XDG_CACHE_HOME to a folder for calibrated profiles");

  try {
    return read_profile(cached);
  } catch (const BadInput&) {
    std::error_code ignored;
    fs::remove(cached, ignored);  // It is missing, or damaged.
  }
  const std::string source = fmt::format("{} file{}", files.size(), files.size() == 1 ? "" : "s");
  write_profile(cached, measure_profile(codec::gather_samples(files, kind), source));
  return read_profile(cached);
}

}  // namespace spillway
