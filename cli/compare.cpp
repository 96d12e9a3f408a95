
#include <fmt/core.h>

#include "command.hpp"
#include "spillway/analysis/report/comparison.hpp"
#include "spillway/io/files/output_folder.hpp"

namespace spillway::cli {
namespace {

struct CompareArguments {
  std::vector<std::string> folders;
  std::string out;
  bool json = false;
};

Exit compare(const CompareArguments& given) {
  const report::Comparison comparison = report::compare_runs(given.folders);
  const report::Page page = report::comparison_page(comparison);
  if (!given.out.empty()) {
    if (std::error_code error; exists(std::filesystem::path(given.out) / "summary.json", error))
      throw BadInput({.file = given.out},
                     "holds a run, whose report this would replace; name another folder");
    OutputFolder(given.out).write("report.html", as_html(page));
  }
  fmt::print("{}", given.json ? to_json(comparison) : as_text(page));
  return Exit::done;
}

const Registration compare_command([](Command& root) {
  static CompareArguments given;
  root.subcommand("compare", "Set stored runs side by side",
                  "spillway compare before after --out both")
      .option("DIR", given.folders, "Two or more folders, each from `run --out`", required)
      .option("--out DIR", given.out, "Write a report with the runs overlaid to this folder")
      .flag("--json", given.json, "Print the keys and results that differ as one JSON document")
      .action([] { return compare(given); });
});

}  // namespace
}  // namespace spillway::cli
