#include <fmt/core.h>

#include "command.hpp"
#include "spillway/analysis/fit/fitted_profile.hpp"
#include "spillway/analysis/fit/panel_file.hpp"
#include "spillway/analysis/import/import.hpp"
#include "spillway/analysis/report/pages.hpp"
#include "spillway/sim/scenario/settings.hpp"
#include "study.hpp"

namespace spillway::cli {
namespace {

struct TwinArguments {
  std::vector<std::string> files;
  fit::Request request;
  std::string out;
  bool json = false;
};

/// The snapshot's rate is that of a moment, so the twin takes its load from the dashboards.
Node twin_of(const Import& imported, const fit::Fit& fit, const Settings& settings) {
  const LoadedScenario& fitted = fit.scenarios.front();
  Node twin = parse_yaml(imported.yaml, "");
  // In a file, the hardware that the import assumed would override a `type` that was set.
  for (Node& group : twin.find("platform")->find("groups")->items) {
    const Node* type = find_key(fitted.resolved, "platform.groups." + group.key + ".type");
    const Node* imported_type = group.find("type");
    if (type == nullptr || (imported_type != nullptr && imported_type->text == type->text))
      continue;
    for (const char* key : {"cores", "memory", "nic", "disk"}) group.erase(key);
  }
  for (const std::string& setting : settings + Settings{"load=null", "start=peak"})
    apply_setting(twin, setting);
  for (int column = 1; const SourceSpec& source : fitted.scenario.sources()) {
    apply_setting(twin, fmt::format("{}.rate={{trace: load.csv, column: source{}, repeat: true}}",
                                    source.key, column++));
    if (Node* ranges = twin.find("uncertain")) ranges->erase(source.key + ".rate");
  }
  return twin;
}

Exit make_twin(const TwinArguments& arguments) {
  const OutputFolder folder(
      arguments.out, {"imported.yaml", "costs.yaml", "load.csv", "report.html", "twin.yaml"});
  fit::Request request = arguments.request;
  ImportFiles saved;
  for (const std::string& file : arguments.files) {
    fit::is_a_panel(file) ? request.dashboards.push_back(file) : saved.push_back(file);
  }
  if (request.dashboards.empty())
    throw BadInput({}, "no file is named as a dashboard's panel, as writes.csv and cpu.csv are");
  const Import imported = import_pipeline(saved);
  for (const Problem& warning : imported.warnings) tell("warning: " + warning.text());
  folder.write("imported.yaml", imported.yaml);
  request.scenario = folder.path() / "imported.yaml";
  tell(request.scenario + " marks the keys of these guesses, which hold unless --set gives them:");
  for (const std::string& guess : imported.assumed) tell("assumed: " + guess);

  const fit::Fit fit = fit::fit_costs(request);
  for (const fit::Panel& panel : fit.dashboards->panels) {
    if (!panel.measure.starts_with("busiest_")) tell(panel.file + " was read as " + panel.measure);
  }
  fit::FitResult result = fit::result_of(fit);
  result.use_with = fit::settings_to_use(fit, "costs.yaml");
  const Node twin = twin_of(imported, fit, request.settings + result.use_with);
  const report::Page page = report::twin_page(fit, imported.assumed);
  folder.write_all({{"imported.yaml", imported.yaml},
                    {"costs.yaml", fit::profile_yaml(fit)},
                    {"load.csv", fit::trace_of(*fit.dashboards)},
                    {"report.html", as_html(page)},
                    {"twin.yaml", to_yaml(twin)}});
  print_study(result, arguments.json,
              fmt::format("{}\nThe twin is {}. See it beside the dashboards in {}.\n", page.verdict,
                          (folder.path() / "twin.yaml").string(),
                          (folder.path() / "report.html").string()));
  return Exit::done;
}

const Registration twin_command([](Command& root) {
  static TwinArguments arguments;
  root.subcommand("twin", "Import a cluster, and fit its costs to its dashboards",
                  "spillway twin first/* second/* dashboards/* --out prod")
      .option("FILE", arguments.files, "Those of `import pipeline`, and a file for each panel",
              required)
      .option("--out DIR", arguments.out, "A folder for the scenario, its costs and a report",
              required)
      .option("--set KEY=VALUE", arguments.request.settings, "Correct what the import assumes")
      .jobs(arguments.request.jobs)
      .flag("--json", arguments.json, "Print the fit as JSON")
      .action([] { return make_twin(arguments); });
});

}  // namespace
}  // namespace spillway::cli
