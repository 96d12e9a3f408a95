
#include <fmt/core.h>

#include "command.hpp"
#include "spillway/analysis/reference/scenario_reference.hpp"

namespace spillway::cli {
namespace {

const Registration schema_command([](Command& root) {
  static bool markdown;
  static bool results;
  static bool man;
  root.subcommand("schema", "Print the JSON Schema of scenario files, for an editor",
                  "spillway schema > scenario.schema.json")
      .flag("--markdown", markdown, "Print the reference of every key instead")
      .flag("--results", results, "Print the reference of every result field instead")
      .flag("--man", man, "Print the man page instead")
      .action([root] {
        fmt::print("{}", man        ? man_page(root.outlines())
                         : results  ? result_reference()
                         : markdown ? scenario_reference()
                                    : scenario_schema());
        return Exit::done;
      });
});

}  // namespace
}  // namespace spillway::cli
