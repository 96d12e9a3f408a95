#include "spillway/analysis/plan/batch.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "spillway/analysis/plan/short_run.hpp"
#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/simulate.hpp"

namespace spillway::plan {
namespace {

struct ExactStretch {
  Seconds from;
  Seconds to;
};

struct BatchRun {
  std::string id;
  std::string yaml;
  std::string fingerprint;
  bool is_short = false;
  bool stops_early = true;
  Seconds duration;
  std::uint64_t seed = 0;
  std::vector<ExactStretch> exact_during;
  Seconds outlook;
  std::optional<WorstCase> worst_case;
};

struct RunBatch {
  std::vector<BatchRun> runs;
};

void declare(Fields& fields, ExactStretch& stretch) {
  fields.add("from_s", stretch.from, "Its start.");
  fields.add("to_s", stretch.to, "Its end.");
}

void declare(Fields& fields, BatchRun& run) {
  fields.add("id", run.id, "The name of its outcome in the store.");
  fields.add("scenario", run.yaml, "The resolved scenario.");
  fields.add("fingerprint", run.fingerprint, "Of the scenario and the files that it names.");
  fields.add("short", run.is_short, "Whether it is a short run.");
  fields.add("stops_early", run.stops_early, "Whether it stops once it has certainly missed.");
  fields.add("duration_s", run.duration, "Its length.");
  fields.add("seed", run.seed, "Its seed.");
  fields.add("exact_during", run.exact_during, "When it does not skip.");
  fields.add("outlook_s", run.outlook, "How far ahead its slow state is judged.");
  fields.add("worst_case", run.worst_case, "What makes it the worst case, if it is.");
}

void declare(Fields& fields, RunBatch& batch) {
  fields.format(1);
  fields.add("runs", batch.runs, "The runs, in the order in which shards count them.");
}

BatchRun described(const Trial& trial) {
  BatchRun run{trial.id(),        to_yaml(trial.resolved), trial.fingerprint,  trial.is_short,
               trial.stops_early, trial.scenario.duration, trial.scenario.seed};
  for (const auto& [from, to] : trial.scenario.exact_during) run.exact_during.push_back({from, to});
  run.outlook = trial.scenario.outlook;
  run.worst_case = trial.worst_case;
  return run;
}

Trial rebuilt(const BatchRun& run) {
  Trial trial{load_scenario_text(run.yaml), run.is_short, run.stops_early};
  if (!run.fingerprint.starts_with(trial.fingerprint))
    throw RunFailed("a file that the scenario names changed during the plan");
  Scenario& scenario = trial.scenario;
  if (run.is_short) scenario = shortened(scenario, scenario.slo.value()).value();
  scenario.duration = run.duration;
  scenario.seed = run.seed;
  for (const auto& [from, to] : run.exact_during) scenario.exact_during.emplace_back(from, to);
  scenario.outlook = run.outlook;
  return run.worst_case ? trial.in(*run.worst_case) : trial;
}

}  // namespace

Launcher slurm_launcher(slurm::Options options, RunStore store) {
  return [site = std::move(options), results = std::move(store)](const auto& trials) {
    RunBatch batch;
    std::vector<slurm::Run> runs;
    for (const Trial* trial : trials) {
      runs.push_back({batch.runs.size(), trial->id()});
      batch.runs.push_back(described(*trial));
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
  std::vector<const BatchRun*> runs;
  for (std::size_t i = 0; i < batch.runs.size(); ++i) {
    const std::string& id = batch.runs[i].id;
    if (id.find_first_not_of("0123456789abcdef") != std::string::npos)
      throw BadInput({.file = file}, "is damaged: " + in_quotes(id) + " is not a run's ID");
    if (shard.holds(i) && !store.has_result(id)) runs.push_back(&batch.runs[i]);
  }
  std::size_t failed = 0;
  run_each<Summary>(
      runs.size(), [&](std::size_t i) { return rebuilt(*runs[i]).simulate(); }, {.jobs = jobs},
      [&](std::size_t i, const Finished<Summary>& outcome) {
        store.save(runs[i]->id, outcome);
        if (!outcome.ok()) ++failed;
      });
  return failed;
}

}  // namespace spillway::plan
