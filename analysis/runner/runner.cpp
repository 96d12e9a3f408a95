#include "spillway/analysis/runner/runner.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <thread>

#include <sched.h>

#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/process/child_process.hpp"
#include "spillway/io/process/interruption.hpp"

namespace spillway {
namespace {

using Children = std::map<std::size_t, Child>;

/// Slurm, taskset and containers grant fewer cores than the machine has.
std::size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1U, std::thread::hardware_concurrency());
}

/// Returns when a child ends or is due to time out, or it is time to redraw the bar.
void wait_for_any(const Children& children, Seconds timeout) {
  std::vector<const Child*> all;
  Seconds patience = milliseconds(200);
  for (const auto& [index, child] : children) {
    all.push_back(&child);
    patience = std::clamp(timeout - child.age(), Seconds(), patience);
  }
  Child::any_ends(all, patience);
}

std::optional<Finished<std::string>> outcome_of(Child& child, Seconds timeout) {
  if (child.ends_within(Seconds())) {
    auto [succeeded, text] = child.collect();
    if (succeeded) return {{RunStatus::ok, std::move(text), "", child.age()}};
    std::ranges::replace(text, '\n', ' ');
    return {{RunStatus::failed, "", text, child.age()}};
  }
  if (child.age() <= timeout) return std::nullopt;
  return {{RunStatus::timeout, "", "took longer than the timeout of " + readable(timeout),
           child.age()}};
}

}  // namespace

std::size_t run_each_for_text(
    std::size_t count, const std::function<std::string(std::size_t)>& work,
    const RunnerOptions& options,
    const std::function<void(std::size_t, Finished<std::string>)>& finished) {
  const std::size_t jobs = options.jobs > 0 ? options.jobs : usable_cores();
  // In this order, so that the children are gone and the bar is wiped before a signal ends us.
  const Interruption interruption(options.parting_words);
  ProgressBar bar(options.label, count, options.logs);
  Children children;

  std::size_t started = 0;
  std::size_t failed = 0;
  while ((started < count || !children.empty()) && !interruption.requested()) {
    for (; started < count && children.size() < jobs; ++started) {
      children.try_emplace(started, [&] { return work(started); });
    }
    bar.show(started - children.size(), failed);
    wait_for_any(children, options.timeout);

    for (auto next = children.begin(); next != children.end();) {
      const auto entry = next++;
      auto outcome = outcome_of(entry->second, options.timeout);
      if (!outcome) continue;
      if (!outcome->ok()) ++failed;
      finished(entry->first, std::move(*outcome));
      children.erase(entry);
    }
  }
  return failed;
}

}  // namespace spillway
