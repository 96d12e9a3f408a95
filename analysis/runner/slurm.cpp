#include "spillway/analysis/runner/slurm.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <stdexcept>
#include <tuple>

#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/process/child_process.hpp"
#include "spillway/io/process/interruption.hpp"
#include "spillway/io/process/plugins.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/models/core/problem.hpp"
#include "spillway/sim/control/outside.hpp"

namespace spillway::slurm {

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += (line.empty() ? "'" : " '") + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return line;
}

namespace {

/// Polling slows to this, to spare a controller that the whole cluster shares.
constexpr int longest_pause_ms = 30'000;
/// About half an hour of them, which outlasts a restart of the controller.
constexpr int most_failed_polls = 75;

std::string output_of(const std::vector<std::string>& words) {
  const ProgramOutcome reply = run_program(words);
  if (reply.status == 0) return reply.text;
  if (reply.status == ProgramOutcome::not_found) {
    throw BadInput({.file = "--slurm"},
                   words.front() + " is not on the PATH; without Slurm, use --jobs");
  }
  const bool too_many = reply.text.find("MaxSubmit") != std::string::npos;
  throw BadInput({.file = "--slurm"},
                 words.front() + " failed: " + reply.text +
                     (too_many ? "\nEach task counts as a job; --jobs N submits at most N." : ""));
}

/// From "NAME = 12" or "NAME=12" in Slurm's configuration.
std::optional<std::size_t> number_after(const std::string& text, const std::string& name) {
  const std::size_t at = text.find(name);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t digits = text.find_first_not_of(" =", at + name.size());
  if (digits == std::string::npos) return std::nullopt;
  return std::strtoull(text.c_str() + digits, nullptr, 10);
}

/// As in "0-3,7".
std::string as_ranges(const std::vector<std::size_t>& tasks) {
  std::string text;
  for (std::size_t first = 0; first < tasks.size();) {
    std::size_t last = first;
    while (last + 1 < tasks.size() && tasks[last + 1] == tasks[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", tasks[first]);
    if (last > first) text += fmt::format("-{}", tasks[last]);
    first = last + 1;
  }
  return text;
}

std::string script_of(const std::vector<std::string>& arguments, std::size_t shards,
                      const Options& options) {
  std::vector<std::string> command{std::filesystem::read_symlink("/proc/self/exe")};
  for (const auto& library : plugin::loaded())
    command.push_back("--plugin=" + std::string(library));
  std::ranges::copy(control::outside().flags, std::back_inserter(command));
  command.insert(command.end(), arguments.begin(), arguments.end());
  command.push_back("--out=" + absolute(options.out).string());
  return fmt::format(
      "#!/bin/sh\n#SBATCH --job-name=spillway\ncd {} || exit\n"
      "exec {} --shard \"$((SLURM_ARRAY_TASK_ID + 1))/{}\" "
      "--jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
      shell_line({std::filesystem::current_path()}), shell_line(command), shards);
}

/// Split at spaces outside quotes.
std::vector<std::string> users_options(const Options& options) {
  const boost::escaped_list_separator<char> at_spaces("", " \t", "\"'");
  std::vector<std::string> words;
  for (const std::string& line : options.sbatch) {
    if (!line.starts_with('-') || line.find('\n') != std::string::npos)
      throw BadInput({.file = "--sbatch"}, "takes options on one line, as in --sbatch=--time=30");
    for (const std::string& word : boost::tokenizer(line, at_spaces)) {
      if (word.starts_with("-a") || word.starts_with("--array"))
        throw BadInput({.file = "--sbatch"}, "cannot set the array; --jobs limits its size");
      if (!word.empty()) words.push_back(word);
    }
  }
  return words;
}

std::vector<std::string> addressed_to(const std::string& job, std::vector<std::string> words) {
  const std::size_t semicolon = job.find(';');
  words.push_back(job.substr(0, semicolon));
  if (semicolon != std::string::npos) words.push_back("--clusters=" + job.substr(semicolon + 1));
  return words;
}

/// Variables such as SQUEUE_PARTITION are filters, which could hide our job.
void forget_filters() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("SQUEUE_") || text.starts_with("SCANCEL_"))
      names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

/// From lines of "task STATE REASON". Empty unless every task is pending for a reason.
std::string why_pending(const std::string& queue) {
  constexpr std::string_view pending = "task PENDING ";
  std::string reason;
  for (const std::string_view line : split(queue, '\n')) {
    if (!line.starts_with("task ")) continue;
    if (!line.starts_with(pending)) return "";
    reason = line.substr(pending.size());
  }
  return reason == "None" ? "" : reason;
}

std::size_t largest_array() {
  const std::string config = output_of({"scontrol", "show", "config"});
  const std::size_t indices = number_after(config, "MaxArraySize").value_or(1001);
  const std::size_t tasks = number_after(config, "max_array_tasks").value_or(indices);
  if (indices == 0) throw BadInput({.file = "--slurm"}, "this cluster has job arrays turned off");
  return std::min(indices, tasks);
}

/// Returns the job's ID: the last line of --parsable, after any warnings, as "ID" or "ID;CLUSTER".
std::string submit(const std::string& script, const std::vector<std::size_t>& tasks,
                   const Options& options) {
  const std::filesystem::path folder = absolute(options.out) / "slurm";
  const std::filesystem::path file = folder / (content_hash(script).substr(0, 12) + ".sh");
  const std::string logs = boost::replace_all_copy(folder.string(), "%", "%%") + "/%A-%a.log";
  // Later options win, and all of them beat the SBATCH_ variables.
  std::vector<std::string> words{"sbatch", "--parsable", "--output=" + logs};
  std::ranges::move(users_options(options), std::back_inserter(words));
  words.insert(words.end(), {"--array=" + as_ranges(tasks), file});
  write_atomically(file, script);
  const std::string reply = output_of(words);
  return reply.substr(reply.rfind('\n') + 1);
}

/// Waits until the job has left the queue, showing `done()` of `total` runs.
void wait_for(const std::string& job, std::size_t total, const std::function<std::size_t()>& done) {
  const Interruption interruption(
      fmt::format("Cancelled Slurm job {}. The same command does what is left.", job));
  ProgressBar bar("Slurm job " + job, total);
  int failed_polls = 0;
  std::set<std::string> reasons_told{""};
  for (int pause_ms = 500; !interruption.requested();
       pause_ms = std::min(pause_ms * 5 / 4, longest_pause_ms)) {
    const ProgramOutcome queue =
        run_program(addressed_to(job, {"squeue", "--noheader", "--format=task %T %r", "--jobs"}));
    if (queue.status == 0 && queue.text.find("task ") == std::string::npos) return;
    // Slurm forgets a job some minutes after it ends.
    if (queue.text.find("Invalid job id") != std::string::npos) return;

    failed_polls = queue.status == 0 ? 0 : failed_polls + 1;
    if (failed_polls > most_failed_polls || queue.status == ProgramOutcome::not_found) {
      throw std::runtime_error(fmt::format(
          "lost sight of Slurm job {} ({}); when it ends, the same command does what is left", job,
          queue.text));
    }
    if (const std::string reason = why_pending(queue.text); reasons_told.insert(reason).second) {
      wipe_progress_bar();
      fmt::print(stderr, "Slurm job {} is pending: {}\n", job, reason);
    }
    bar.show(std::min(done(), total));
    poll(nullptr, 0, pause_ms);  // Unlike sleep_for, it returns at a signal.
  }
  std::ignore = run_program(addressed_to(job, {"scancel"}));
}

}  // namespace

void run_array(const std::vector<std::string>& arguments, std::size_t size,
               const std::vector<Run>& runs, const RunStore& store, const Options& options) {
  if (runs.empty()) return;
  forget_filters();
  std::size_t shards = std::min(size, largest_array());
  if (options.most_tasks > 0) shards = std::min<std::size_t>(shards, options.most_tasks);
  std::set<std::size_t> tasks;  // Task t, from 0, runs shard t + 1.
  for (const Run& run : runs) {
    tasks.insert(run.number % shards);
    store.erase(run.id);
  }
  const std::size_t stored_before = store.size();
  const std::string job =
      submit(script_of(arguments, shards, options), {tasks.begin(), tasks.end()}, options);
  wait_for(job, runs.size(), [&] { return store.size() - stored_before; });
}

}  // namespace spillway::slurm
