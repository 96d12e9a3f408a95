#include "spillway/analysis/fit/fit.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "spillway/analysis/fit/fitted_profile.hpp"
#include "spillway/analysis/fit/result.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/runner/slurm.hpp"
#include "spillway/io/files/files.hpp"
#include "study.hpp"

namespace spillway::cli {
namespace {

struct FitArguments {
  fit::Request request;
  std::string out;
  bool json = false;
};

Exit fit_costs(const FitArguments& arguments) {
  fit::check_profile_path(arguments.out);
  const fit::Fit fit = fit::fit_costs(arguments.request);
  write_atomically(arguments.out, fit::profile_yaml(fit));

  fit::FitResult result = fit::result_of(fit);
  result.use_with = fit::settings_to_use(fit, arguments.out);
  std::string text = report::as_text(report::fit_page(result)) +
                     fmt::format("\nWrote {}. Use it with", arguments.out);
  for (const std::string& setting : result.use_with)
    text += " --set " +
            (setting.find(' ') == std::string::npos ? setting : slurm::shell_line({setting}));
  print_study(result, arguments.json, text + "\n");
  return Exit::done;
}

const Registration fit_command([](Command& root) {
  static FitArguments arguments;
  fit::Request& request = arguments.request;
  root.subcommand(
          "fit", "Adjust costs until the simulation matches what you measured",
          "spillway fit prod.yaml --observed runs.csv --adjust mutation_cpu --out costs.yaml")
      .option("SCENARIO", request.scenario, "A file, or the name of a shipped scenario", required)
      .option("--observed FILE", request.observed,
              "A CSV of scenario keys and results, or the output of cassandra-stress")
      .option("--dashboards FILE...", request.dashboards,
              "In place of those, a day of rates, CPU use and latency")
      .option("--out FILE", arguments.out, "The cost profile to write", required)
      .option("--adjust COSTS", request.adjust,
              "KEY, KEY=LOW..HIGH, or KEY+KEY to scale together; by default, each system's "
              "costs of a message, in a few groups")
      .option("--set KEY=VALUE", request.settings, "KEY=VALUE, for every row")
      .option("--seeds", request.seeds, "Runs of each row in each trial (default 1)")
      .option("--steps", request.steps, "The most steps to take (default 20)")
      .jobs(request.jobs)
      .flag("--json", arguments.json, "Print JSON instead of tables")
      .action([] { return fit_costs(arguments); });
});

}  // namespace
}  // namespace spillway::cli
