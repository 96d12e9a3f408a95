#include "spillway/analysis/report/report.hpp"

#include <fmt/core.h>

#include "command.hpp"

namespace spillway::cli {
namespace {

struct RemadeReport {
  std::string file;
};

void declare(Fields& fields, RemadeReport& remade) {
  fields.format(1);
  fields.add("report", remade.file, "The path of the page.");
}

const Registration report_command([](Command& root) {
  static std::string folder;
  static bool json = false;
  root.subcommand("report", "Remake report.html from stored results", "spillway report results/")
      .option("DIR", folder, "The --out folder of a run, sweep, plan or reproduction", required)
      .flag("--json", json, "Print one JSON document")
      .action([] {
        const RemadeReport remade{write_report(folder)};
        fmt::print("{}", json ? to_json(remade) : remade.file + "\n");
        return Exit::done;
      });
});

}  // namespace
}  // namespace spillway::cli
