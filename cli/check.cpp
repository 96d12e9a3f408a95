#include <algorithm>

#include <fmt/core.h>

#include "command.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "standard_streams.hpp"

namespace spillway {

static void declare(Fields& fields, Problem& problem) {
  fields.add("file", problem.where.file, "The file, if there is one.");
  fields.add("line", problem.where.line, "The line, or 0.");
  fields.add("column", problem.where.column, "The column, or 0.");
  fields.add("key", problem.where.key, "The dotted key, if there is one.");
  fields.add("cause", problem.cause, "What is wrong.");
}

namespace cli {
namespace {

struct CheckArguments {
  std::string scenario;
  std::vector<std::string> settings;
  bool resolved = false;
  bool json = false;
};

struct CheckResult {
  bool valid = false;
  std::vector<Problem> errors;
  std::vector<Problem> warnings;
};

void declare(Fields& fields, CheckResult& result) {
  fields.format(1);
  fields.add("valid", result.valid, "Whether the scenario can be run.");
  fields.add("errors", result.errors, "What stops it from running.");
  fields.add("warnings", result.warnings, "What looks wrong, but does not stop it.");
}

void print_outline(const Scenario& scenario) {
  fmt::print("{} is valid: {} on {} host{}.\n", scenario.name, readable(scenario.duration),
             scenario.platform.hosts.size(), scenario.platform.hosts.size() == 1 ? "" : "s");
  const auto assumed = std::ranges::count(scenario.cost_origins, "assumed", &CostOrigin::origin);
  if (assumed == 0) return;
  fmt::print("{} of its {} costs are assumed; --resolved shows where each comes from.\n", assumed,
             scenario.cost_origins.size());
}

Exit check(const CheckArguments& arguments) {
  if (arguments.json && arguments.resolved)
    throw BadInput({}, "give --json or --resolved, not both");
  try {
    const LoadedScenario loaded = load_scenario(arguments.scenario, arguments.settings);
    for (const Problem& warning : loaded.scenario.warnings) tell("warning: " + warning.text());
    if (arguments.json) {
      fmt::print("{}", to_json(CheckResult{true, {}, loaded.scenario.warnings}));
    } else if (arguments.resolved) {
      fmt::print("{}", to_yaml(loaded.resolved));
    } else {
      print_outline(loaded.scenario);
    }
    return Exit::done;
  } catch (const BadInput& faults) {
    if (arguments.json) fmt::print("{}", to_json(CheckResult{false, faults.problems()}));
    throw;
  }
}

const Registration check_command([](Command& root) {
  static CheckArguments arguments;
  root.subcommand("check", "Find all that is wrong with a scenario, without running it",
                  "spillway check prod.yaml --set storm.workers=4")
      .option("SCENARIO", arguments.scenario, "A file, or the name of a shipped scenario", required)
      .option("--set KEY=VALUE", arguments.settings, "Change a key: KEY=VALUE")
      .flag("--resolved", arguments.resolved, "Print the scenario with every default written out")
      .flag("--json", arguments.json, "Print the errors and warnings as one JSON document")
      .action([] { return check(arguments); });
});

}  // namespace
}  // namespace cli
}  // namespace spillway
