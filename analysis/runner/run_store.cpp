#include "spillway/analysis/runner/run_store.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/process/plugins.hpp"
#include "spillway/models/core/version.hpp"
#include "spillway/sim/control/outside.hpp"

namespace spillway {

static void declare(Fields& fields, Finished<Summary>& run) {
  fields.format(1);
  fields.add("status", run.status, "How the run ended.");
  fields.add("cause", run.cause, "Why it has no result.");
  fields.add("wall_s", run.wall, "The real time that it took.");
  if (run.ok()) return fields.add("summary", run.result, "As in summary.json.");
  std::optional<int> none;
  fields.add("summary", none, "Null without a result.");
}

std::string RunStore::id_of(std::string_view fingerprint, std::uint64_t seed) {
  std::string identity = fmt::format("{} {} {}", build_id(), seed, fingerprint);
  for (const auto& library : plugin::loaded()) identity += *cached<file_hash>(library);
  return content_hash(identity + control::outside().identity);
}

std::filesystem::path RunStore::file_of(const std::string& id) const {
  return folder_ / (id + ".json");
}

std::optional<Finished<Summary>> RunStore::find(const std::string& id) const {
  try {
    return from_json<Finished<Summary>>(read_file(file_of(id)));
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

bool RunStore::has_result(const std::string& id) const {
  const auto run = find(id);
  return run && run->ok();
}

void RunStore::save(const std::string& id, const Finished<Summary>& run) const {
  write_atomically(file_of(id), to_json(run, JsonLayout::one_line));
}

void RunStore::erase(const std::string& id) const {
  std::error_code ignored;
  std::filesystem::remove(file_of(id), ignored);
}

std::size_t RunStore::size() const {
  std::error_code no_folder_yet;
  return std::ranges::count_if(std::filesystem::directory_iterator(folder_, no_folder_yet),
                               [](const auto& file) { return file.path().extension() == ".json"; });
}

}  // namespace spillway
