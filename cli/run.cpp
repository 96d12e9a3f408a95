#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>

#include "command.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/run_folder.hpp"
#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/process/interruption.hpp"
#include "spillway/sim/run/aged.hpp"
#include "spillway/sim/scenario/portable.hpp"
#include "standard_streams.hpp"

namespace spillway::cli {
namespace {

struct RunArguments {
  std::string scenario;
  std::vector<std::string> settings;
  std::string seed;
  std::string out;
  std::optional<int> trace;
  bool json = false;
};

RunResult simulate_in_view(const Scenario& scenario, const Interruption& interruption) {
  const double steps_a_second = scenario.duration < seconds(100) ? 1000 : 1;
  const auto steps = [&](Seconds time) { return std::lround(time.value() * steps_a_second); };
  ProgressBar bar(steps_a_second == 1 ? "Seconds" : "Milliseconds", steps(scenario.duration));
  RunResult result = simulate(scenario, [&](Seconds reached) {
    bar.show(steps(reached));
    return !interruption.requested();
  });
  look_ahead(scenario, result.summary, [&](Seconds) { return !interruption.requested(); });
  return result;
}

Exit run(RunArguments arguments) {
  if (!arguments.seed.empty()) arguments.settings.push_back("seed=" + arguments.seed);
  constexpr int most_traced = 10'000;
  if (arguments.trace && (*arguments.trace < 1 || *arguments.trace > most_traced))
    throw BadInput({.key = "--trace"}, "must be from 1 to " + readable_count(most_traced));
  LoadedScenario loaded = load_scenario(arguments.scenario, arguments.settings);
  loaded.scenario.traced = arguments.trace.value_or(0);
  for (const Problem& warning : loaded.scenario.warnings) tell("warning: " + warning.text());

  std::optional<OutputFolder> folder;
  PortableScenario stored;
  if (!arguments.out.empty()) {
    stored = portable(loaded);
    folder.emplace(
        arguments.out,
        std::vector<std::string>{"summary.json", "scenario.yaml", "timeline.csv", "decisions.jsonl",
                                 "details.json", "trace.json", "report.html"});
  }

  const Interruption interruption("Interrupted: these are the results so far.");
  const RunResult result = simulate_in_view(loaded.scenario, interruption);
  const report::Page page = report::run_page(result);
  // Neither a full disk nor a closed pipe may cost the user the other copy of the answer.
  const std::string answer = arguments.json ? to_json(result.summary) : as_text(page);
  std::fwrite(answer.data(), 1, answer.size(), stdout);
  std::fflush(stdout);
  const int print_error = errno;
  if (folder) {
    std::vector<OutputFolder::File> files(stored.inputs.begin(), stored.inputs.end());
    files.emplace_back("report.html", as_html(page));
    // An earlier run's trace must not be left to pass for this one's.
    if (arguments.trace || exists(folder->path() / "trace.json"))
      files.emplace_back("trace.json", trace_events(result.details));
    std::ranges::move(run_files(result, stored.yaml), std::back_inserter(files));
    folder->write_all(files);
  }
  finish_standard_output(print_error);

  const bool missed = result.summary.slo && !result.summary.slo->met;
  return missed ? Exit::slo_missed : Exit::done;
}

const Registration run_command([](Command& root) {
  static RunArguments arguments;
  root.subcommand("run", "Simulate a scenario",
                  "spillway run pipeline --set storm.codec=zstd --out results")
      .option("SCENARIO", arguments.scenario, "A file, or the name of a shipped scenario", required)
      .option("--set KEY=VALUE", arguments.settings, "Change a key: KEY=VALUE")
      .option("--seed", arguments.seed, "Use this seed in place of the scenario's")
      .option("--out DIR", arguments.out, "Write the results and a report to this folder")
      .option("--trace", arguments.trace, "Follow the N slowest messages, step by step")
      .flag("--json", arguments.json, "Print summary.json in place of the table")
      .action([] { return run(arguments); });
});

}  // namespace
}  // namespace spillway::cli
