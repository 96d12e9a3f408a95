#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "spillway/analysis/runner/run_store.hpp"

namespace spillway::slurm {

struct Options {
  std::filesystem::path out;  ///< The nodes must share it, the scenario's files and this program.
  std::vector<std::string> sbatch;  ///< The user's, as in "--partition=long --time=30".
  int most_tasks = 0;               ///< 0 is as many as the cluster allows.
};

struct Run {
  std::size_t number = 0;  ///< By which shards count it.
  std::string id;          ///< In the store.
};

/// For a POSIX shell, with each word in quotes.
[[nodiscard]] std::string shell_line(const std::vector<std::string>& words);

/// Has a job array do `runs`, of a study of `size` runs, and waits for it. Each task runs this
/// program with `arguments`, `--out`, `--shard` and `--jobs`. Runs that it did not do are left out
/// of the store. Ctrl-C cancels the job. Throws BadInput if there is no Slurm, or it refuses.
void run_array(const std::vector<std::string>& arguments, std::size_t size,
               const std::vector<Run>& runs, const RunStore& store, const Options& options);

}  // namespace spillway::slurm
