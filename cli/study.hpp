#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "command.hpp"
#include "spillway/analysis/plan/batch.hpp"
#include "spillway/analysis/plan/trials.hpp"
#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/models/core/problem.hpp"
#include "standard_streams.hpp"

// What the commands that make many runs share.

namespace spillway::cli {

/// The result's warnings go to stderr, and then either the result or `text` to stdout.
template <class Result>
void print_study(const Result& result, bool as_json, const std::string& text) {
  for (const std::string& warning : result.warnings) tell("warning: " + warning);
  fmt::print("{}", as_json ? to_json(result) : text);
}

/// Of `plan` and `sensitivity`.
struct TrialArguments {
  std::string scenario;
  Settings settings;
  int jobs = 0;
  bool slurm = false;
  std::vector<std::string> sbatch;
  std::string out;
  bool json = false;

  Command add_options_to(Command command, const std::string& help_on_scenario) {
    return command.option("SCENARIO", scenario, help_on_scenario, required)
        .option("--set KEY=VALUE", settings, "KEY=VALUE, for every run")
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
