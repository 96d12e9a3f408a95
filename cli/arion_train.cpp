#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "command.hpp"
#include "spillway/analysis/studies/arion/train.hpp"
#include "spillway/io/text/columns.hpp"
#include "spillway/sim/scenario/arion_model_file.hpp"
#include "spillway/sim/scenario/load.hpp"

namespace spillway::cli {
namespace {

struct ArionTrainArguments {
  std::string scenario;
  std::string from;
  std::string out;
  std::vector<std::string> settings;
  bool quick = false;
  int jobs = 0;
  bool json = false;
};

arion::Training fit(const ArionTrainArguments& options, const std::string& source) {
  try {
    if (!options.from.empty()) return arion::Training(arion::read_measurements(options.from));
    const arion::Testbed testbed(load_scenario(options.scenario, options.settings).scenario);
    return arion::train_on(testbed, options.quick, {.jobs = options.jobs, .label = "Training"});
  } catch (const std::invalid_argument& fault) {
    throw BadInput({.file = source}, fault.what());
  }
}

/// The root mean square of one kind of residual, and the run that is furthest out.
std::vector<std::string> residual_row(const std::string& model, std::vector<arion::FittedRun> runs,
                                      double arion::FittedRun::*residual) {
  std::erase_if(runs, [&](const auto& run) { return std::isnan(run.*residual); });
  double squares = 0;
  for (const arion::FittedRun& run : runs) squares += std::pow(run.*residual, 2);
  const arion::FittedRun worst =
      std::ranges::max(runs, {}, [&](const auto& run) { return std::abs(run.*residual); });
  return {
      model, fmt::format("{:.3f}", std::sqrt(squares / static_cast<double>(runs.size()))),
      fmt::format("{:+.3f}", worst.*residual),
      fmt::format("{} × {}, RF {}", worst.streams, readable(worst.size), worst.replication_factor)};
}

void print_table(const arion::Training& training) {
  TextRows terms{{"Eq. 1", "Coefficient", "Standard error", "p-value"}};
  for (const auto& [name, term] : training.coefficients()) {
    terms.push_back({name, fmt::format("{:.3f}", term.value),
                     term.standard_error ? fmt::format("{:.3f}", *term.standard_error) : "-",
                     term.p_value ? fmt::format("{:.1e}", *term.p_value) : "-"});
  }
  const TextRows residuals{
      {"Residuals (log)", "Typical", "Worst", "At"},
      residual_row("Eq. 1", training.fitted_runs(), &arion::FittedRun::residual),
      residual_row(training.hosts ? "Six limits" : "Three limits", training.fitted_runs(),
                   &arion::FittedRun::limits_residual)};
  fmt::print("{}\nR² is {:.3f} (p {:.1e}), and σ is {:.2f} ({}).\n\n{}\n", in_columns(terms),
             training.fit.r_squared, training.fit.p_value, training.fit.regression.sigma,
             training.fit.sigma_measured ? "measured" : "the paper's", in_columns(residuals));
}

Exit train(const ArionTrainArguments& options) {
  if (options.scenario.empty() == options.from.empty()) {
    throw BadInput({.key = "arion train"}, "give either a SCENARIO or --from RUNS.csv");
  }
  if (!options.from.empty() && (!options.settings.empty() || options.quick)) {
    throw BadInput({.key = "--from"}, "simulates nothing, so --set and --quick do not apply");
  }
  check_may_write_arion_model(options.out);

  const bool simulated = options.from.empty();
  const std::string source = simulated ? options.scenario : options.from;
  const arion::Training training = fit(options, source);
  const char* const kind = !simulated ? "measured" : options.quick ? "quick" : "simulated";
  std::string trained_on = fmt::format("{} {} runs of {}", training.runs.size(), kind, source);
  for (const std::string& setting : options.settings) trained_on += ", " + setting;
  write_arion_model(options.out, training.model(), trained_on);

  if (options.json) {
    fmt::print("{}", to_json(training));
  } else {
    print_table(training);
    fmt::print("Wrote {}, from {}.\n", options.out, trained_on);
  }
  return Exit::done;
}

const Registration arion_train_command([](Command& root) {
  static ArionTrainArguments options;
  root.subcommand("arion", "Train and try Arion's capacity model")
      .subcommand("train", "Find a ring's highest loss-free rates, and fit a model to them",
                  "spillway arion train arion/testbed --out model.yaml")
      .option("SCENARIO", options.scenario, "The ring and clients to simulate")
      .option("--from FILE", options.from,
              "Your own runs: a CSV of streams, size, replication, rate")
      .option("--out FILE", options.out, "The model to write", required)
      .option("--set KEY=VALUE", options.settings, "Change a key of the scenario: KEY=VALUE")
      .flag("--quick", options.quick, "Send a few thousand messages a run, in place of 50,000")
      .jobs(options.jobs)
      .flag("--json", options.json, "Print JSON, with every run's residuals, instead of a table")
      .action([] { return train(options); });
});

}  // namespace
}  // namespace spillway::cli
