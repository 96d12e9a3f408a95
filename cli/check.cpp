#include <algorithm>
#include <memory>

#include <fmt/core.h>

#include "command.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "standard_streams.hpp"

namespace spillway::cli {
namespace {

struct CheckArguments {
  std::string scenario;
  std::vector<std::string> settings;
  bool resolved = false;
  bool json = false;
};

struct Finding {
  Problem problem;
};

void declare(Fields& fields, Finding& finding) {
  auto& [where, cause] = finding.problem;
  fields.add("file", where.file, "The file, if there is one.");
  fields.add("line", where.line, "The line, or 0.");
  fields.add("column", where.column, "The column, or 0.");
  fields.add("key", where.key, "The dotted key, if there is one.");
  fields.add("cause", cause, "What is wrong.");
}

struct CheckResult {
  bool valid = false;
  std::vector<Finding> errors;
  std::vector<Finding> warnings;
};

void declare(Fields& fields, CheckResult& result) {
  fields.format(1);
  fields.add("valid", result.valid, "Whether the scenario can be run.");
  fields.add("errors", result.errors, "What stops it from running.");
  fields.add("warnings", result.warnings, "What looks wrong, but does not stop it.");
}

void print_verdict(const std::vector<Problem>& errors, const std::vector<Problem>& warnings) {
  CheckResult result{errors.empty()};
  for (const Problem& error : errors) result.errors.push_back({error});
  for (const Problem& warning : warnings) result.warnings.push_back({warning});
  fmt::print("{}", to_json(result));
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
      print_verdict({}, loaded.scenario.warnings);
    } else if (arguments.resolved) {
      fmt::print("{}", to_yaml(loaded.resolved));
    } else {
      print_outline(loaded.scenario);
    }
    return Exit::done;
  } catch (const BadInput& faults) {
    if (arguments.json) print_verdict(faults.problems(), {});
    throw;
  }
}

const Registration check_command([](Command& root) {
  const auto arguments = std::make_shared<CheckArguments>();
  root.subcommand("check", "Find all that is wrong with a scenario, without running it",
                  "spillway check prod.yaml --set storm.workers=4")
      .option("SCENARIO", arguments->scenario, "A file, or the name of a shipped scenario",
              Command::Need::required)
      .option("--set KEY=VALUE", arguments->settings, "Change a key: KEY=VALUE")
      .flag("--resolved", arguments->resolved, "Print the scenario with every default written out")
      .flag("--json", arguments->json, "Print the errors and warnings as one JSON document")
      .action([=] { return check(*arguments); });
});

}  // namespace
}  // namespace spillway::cli
