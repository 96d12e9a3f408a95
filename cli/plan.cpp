#include "spillway/analysis/plan/plan.hpp"

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/report.hpp"
#include "spillway/io/files/output_folder.hpp"
#include "spillway/sim/scenario/peak.hpp"
#include "spillway/sim/scenario/portable.hpp"
#include "study.hpp"

namespace spillway::cli {
namespace {

struct PlanArguments : TrialArguments {
  std::string shard;
};

/// Returns a line that says what is where.
std::string save(const plan::Plan& plan, const OutputFolder& folder) {
  std::map<std::string, std::string> scenarios;
  std::string line = "\nWrote ";
  for (const auto& [name, resolved] : plan.winners) {
    PortableScenario winner = portable(load_scenario_text(resolved));
    scenarios.merge(winner.inputs);
    scenarios[name] = winner.yaml;
    line += (folder.path() / name).string() + ", ";
  }
  std::vector<OutputFolder::File> files(scenarios.begin(), scenarios.end());
  files.emplace_back("plan.json", to_json(plan.result));
  folder.write_all(files);
  return line + write_report(folder.path()).string() + " and " +
         (folder.path() / "plan.json").string() + ".\n";
}

Exit run_shard_of_batch(const PlanArguments& arguments) {
  if (arguments.out.empty() || !arguments.scenario.ends_with(".json"))
    throw BadInput({.file = "--shard"},
                   "is for the tasks of --slurm; a plan has no fixed runs to share");
  const std::size_t failed = plan::run_batch(arguments.scenario, Shard::parse(arguments.shard),
                                             arguments.store(), arguments.jobs);
  return failed == 0 ? Exit::done : Exit::run_failed;
}

/// Said before the search, which may then take hours.
void advise_on_length(const Scenario& scenario) {
  constexpr double many_messages = 1e8;
  if (!scenario.peak.varies || scenario.duration < seconds(3600)) return;
  if (TotalLoad(scenario).messages_by(scenario.duration) < many_messages) return;
  tell(fmt::format(
      "warning: each candidate will run for the whole {}, which may take hours in all; to "
      "judge only the peak, add --set duration=30s, and --set events=null if it has any",
      readable(scenario.duration)));
}

Exit make_plan(const PlanArguments& arguments) {
  arguments.check();
  if (!arguments.shard.empty()) return run_shard_of_batch(arguments);
  const plan::Question question(StudyScenario(arguments.scenario, arguments.settings));
  std::optional<OutputFolder> folder;
  if (!arguments.out.empty()) {
    std::vector<std::string> names = plan::scenario_files(question);
    names.insert(names.end(), {"plan.json", "report.html"});
    folder.emplace(arguments.out, names);
  }

  advise_on_length(question.as_written());
  plan::Trials trials = arguments.trials_for(question);
  const plan::Plan plan = plan::make_plan(trials);
  std::string text = as_text(report::plan_page(plan.result));
  if (folder) {
    text += save(plan, *folder);
  } else if (!plan.winners.empty()) {
    text += "\nWith --out DIR, the winner is written as a scenario that you can run.\n";
  }
  print_study(plan.result, arguments.json, text);
  if (!trials.causes_of_failure().empty()) return Exit::run_failed;
  return plan.has_every_answer ? Exit::done : Exit::slo_missed;
}

const Registration plan_command([](Command& root) {
  static PlanArguments arguments;
  const Command command = root.subcommand(
      "plan", "Find the cheapest settings that meet the objective at a planned load",
      "spillway plan prod.yaml --set plan.load=2x..4x --out plan/");
  arguments.add_options_to(command, "A scenario with `slo` and `plan` sections")
      .option("--shard I/N", arguments.shard, "I/N: a task of --slurm does its share of a batch")
      .action([] { return make_plan(arguments); });
});

}  // namespace
}  // namespace spillway::cli
