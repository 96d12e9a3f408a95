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

Exit make_twin(const TwinArguments& arguments) {
  const OutputFolder folder(arguments.out,
                            {"imported.yaml", "costs.yaml", "report.html", "twin.yaml"});
  fit::Request request = arguments.request;
  ImportFiles saved;
  for (const std::string& file : arguments.files) {
    fit::is_a_panel(file) ? request.dashboards.push_back(file) : saved.push_back(file);
  }
  if (request.dashboards.empty())
    throw BadInput({}, "no file is named as a dashboard's panel, as writes.csv and cpu.csv are");
  const Import imported = import_pipeline(saved);
  for (const Problem& warning : imported.warnings) tell("warning: " + warning.text());
  for (const std::string& guess : imported.assumed) tell("assumed: " + guess);
  folder.write("imported.yaml", imported.yaml);
  request.scenario = folder.path() / "imported.yaml";

  const fit::Fit fit = fit::fit_costs(request);
  fit::FitResult result = fit::result_of(fit);
  result.use_with = fit::settings_to_use(fit, "costs.yaml");
  Node twin = parse_yaml(imported.yaml, request.scenario);
  for (const std::string& setting : request.settings + result.use_with)
    apply_setting(twin, setting);
  const report::Page page = report::twin_page(fit, imported.assumed);
  folder.write_all({{"imported.yaml", imported.yaml},
                    {"costs.yaml", fit::profile_yaml(fit)},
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
