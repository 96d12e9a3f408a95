#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "spillway/io/json/fields.hpp"

namespace spillway {

/// Only a sweep's tables have runs that are `missing`: they have not been run.
enum class RunStatus { ok, failed, timeout, missing };

[[nodiscard]] inline std::span<const std::string_view> names_of(RunStatus /*status*/) {
  static constexpr std::array<std::string_view, 4> names{"ok", "failed", "timeout", "missing"};
  return names;
}

/// How one run ended.
template <class Result>
struct Finished {
  RunStatus status = RunStatus::ok;
  Result result{};    ///< What the work returned, if it did.
  std::string cause;  ///< One line that says why not, if it did not.
  Seconds wall;

  [[nodiscard]] bool ok() const { return status == RunStatus::ok; }
};

struct RunnerOptions {
  int jobs = 0;                           ///< Runs at once; 0 is one for each core that we may use.
  Seconds timeout = Seconds::infinite();  ///< Of each run, in wall time.
  std::string label = "Running";          ///< Of the progress bar.
  std::string parting_words;              ///< Printed if the user interrupts.
  bool logs = false;                      ///< Shows progress even without a terminal.
};

/// `run_each`, for results that are text.
std::size_t run_each_for_text(
    std::size_t count, const std::function<std::string(std::size_t)>& work,
    const RunnerOptions& options,
    const std::function<void(std::size_t, Finished<std::string>)>& finished);

/// Does work(0) … work(count − 1), each in a process of its own, since SimGrid starts only once in
/// a process. So `work` changes nothing in the caller, and may throw or crash. Its result comes
/// back as JSON, in which infinity becomes NaN. `finished(index, Finished<Result>)` is called in
/// this process as each ends, in any order. Returns how many failed.
///
/// No child outlives this call, even if `finished` throws or this process is killed. Ctrl-C and
/// SIGTERM stop the children and then end the program by the same signal.
template <class Result>
std::size_t run_each(std::size_t count, const auto& work, const RunnerOptions& options,
                     const auto& finished) {
  return run_each_for_text(
      count, [&](std::size_t index) { return to_json<Result>(work(index), JsonLayout::one_line); },
      options,
      [&](std::size_t index, const Finished<std::string>& run) {
        finished(index,
                 Finished<Result>{run.status, run.ok() ? from_json<Result>(run.result) : Result(),
                                  run.cause, run.wall});
      });
}

/// The same, with the results in order of index.
template <class Result>
[[nodiscard]] std::vector<Finished<Result>> run_all(std::size_t count, const auto& work,
                                                    const RunnerOptions& options = {}) {
  std::vector<Finished<Result>> runs(count);
  run_each<Result>(count, work, options,
                   [&](std::size_t index, Finished<Result> run) { runs[index] = std::move(run); });
  return runs;
}

}  // namespace spillway
