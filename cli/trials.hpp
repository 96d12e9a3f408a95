#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "spillway/analysis/plan/batch.hpp"
#include "spillway/analysis/plan/trials.hpp"
#include "spillway/analysis/runner/progress_bar.hpp"
#include "standard_streams.hpp"
#include "study.hpp"

// What `plan` and `sensitivity` share.

namespace spillway::cli {

struct TrialArguments {
  std::string scenario;
  Settings settings;
  int jobs = 0;
  bool slurm = false;
  std::vector<std::string> sbatch;
  std::string out;
  bool json = false;

  void add_options_to(Command& command) {
    command.option("--set KEY=VALUE", settings, "KEY=VALUE, for every run")
        .jobs(jobs, "; with --slurm, the most tasks")
        .flag("--slurm", slurm, "Submit each batch of runs as a job array; needs --out")
        .option("--sbatch OPTIONS", sbatch,
                "Options for sbatch, as in --sbatch='--time=30 -p long'")
        .option("--out DIR", out, "A folder for the answer, the report and the runs")
        .flag("--json", json, "Print JSON instead of tables");
  }

  void check() const {
    if (!sbatch.empty() && !slurm) throw BadInput({}, "--sbatch needs --slurm");
    if (slurm && out.empty())
      throw BadInput({}, "--slurm needs --out, a folder that the nodes share");
  }

  [[nodiscard]] RunStore store() const { return RunStore(std::filesystem::path(out) / "runs"); }

  [[nodiscard]] plan::Trials trials_for(const plan::Question& question) const {
    const auto print_news = [](const std::string& line) {
      wipe_progress_bar();
      tell(line);
    };
    return {question, jobs, out.empty() ? std::nullopt : std::optional(store()), print_news,
            slurm ? plan::slurm_launcher({out, sbatch, jobs}, store()) : plan::Launcher()};
  }
};

}  // namespace spillway::cli
