#include "spillway/analysis/plan/plan.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/report.hpp"
#include "study.hpp"

namespace spillway::cli {
namespace {

Exit rank_inputs(const TrialArguments& arguments) {
  arguments.check();
  const plan::Question question(StudyScenario(arguments.scenario, arguments.settings),
                                plan::Question::Purpose::sensitivity);
  std::optional<OutputFolder> folder;
  if (!arguments.out.empty())
    folder.emplace(arguments.out, std::vector<std::string>{"sensitivity.json", "report.html"});

  plan::Trials trials = arguments.trials_for(question);
  const plan::SensitivityResult result = plan::find_sensitivity(trials);
  std::string text = as_text(report::sensitivity_page(result));
  if (folder) {
    folder->write("sensitivity.json", to_json(result));
    text += "\nWrote " + write_report(folder->path()).string() + " and sensitivity.json.\n";
  }
  print_study(result, arguments.json, text);
  return trials.causes_of_failure().empty() ? Exit::done : Exit::run_failed;
}

const Registration sensitivity_command([](Command& root) {
  static TrialArguments arguments;
  const Command command =
      root.subcommand("sensitivity", "Rank the uncertain inputs by their effect on the answer",
                      "spillway sensitivity prod.yaml --out sensitivity/");
  arguments.add_options_to(command, "A file, or the name of a shipped scenario").action([] {
    return rank_inputs(arguments);
  });
});

}  // namespace
}  // namespace spillway::cli
