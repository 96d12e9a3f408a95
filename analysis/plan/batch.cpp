#include "spillway/analysis/plan/batch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/simulate.hpp"

namespace spillway::plan {
namespace {

/// Each run stays a tree until its own process reads it, which loads its scenario.
struct RunBatch {
  Named<Tree> runs;
};

void declare(Fields& fields, RunBatch& batch) {
  fields.format(1);
  fields.add("runs", batch.runs, "The runs by their IDs, in the order in which shards count them.");
}

}  // namespace

Launcher slurm_launcher(slurm::Options options, RunStore store) {
  return [site = std::move(options), results = std::move(store)](const auto& trials) {
    RunBatch batch;
    std::vector<slurm::Run> runs;
    for (const Trial* trial : trials) {
      runs.push_back({batch.runs.size(), trial->id()});
      batch.runs.emplace_back(trial->id(), to_tree(*trial));
    }
    const std::string text = to_json(batch);
    const auto file = absolute(site.out) / "slurm" / (content_hash(text).substr(0, 12) + ".json");
    write_atomically(file, text);
    slurm::run_array({"plan", file}, runs.size(), runs, results, site);

    const auto undone =
        std::ranges::count_if(runs, [&](const slurm::Run& run) { return !results.find(run.id); });
    if (undone == 0) return;
    throw RunFailed(
        fmt::format("the Slurm job left {} undone; see the logs in {}. The same command "
                    "goes on from there",
                    counted(static_cast<double>(undone), "run"), file.parent_path().string()));
  };
}

std::size_t run_batch(const std::filesystem::path& file, Shard shard, const RunStore& store,
                      int jobs) {
  const auto batch = from_json<RunBatch>(read_text(file, limits::json_file), {.file = file});
  Named<Tree> runs;
  for (std::size_t i = 0; i < batch.runs.size(); ++i) {
    const std::string& id = batch.runs[i].first;
    if (id.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw BadInput({.file = file}, "is damaged: " + in_quotes(id) + " is not a run's ID");
    if (shard.holds(i) && !store.has_result(id)) runs.push_back(batch.runs[i]);
  }
  return run_each<Summary>(
      runs.size(),
      [&](std::size_t i) { return from_tree<Trial>(runs[i].second, {.file = file}).simulate(); },
      {.jobs = jobs},
      [&](std::size_t i, const Finished<Summary>& outcome) { store.save(runs[i].first, outcome); });
}

}  // namespace spillway::plan
