
#include <array>

#include <fmt/core.h>

#include "command.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/text/columns.hpp"
#include "spillway/sim/scenario/profile_file.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {

static void declare(Fields& fields, ShippedFile& shipped) {
  std::string file = shipped.path;
  fields.add("name", shipped.name, "The name that a scenario or a command knows it by.");
  fields.add("description", shipped.description, "What it is.");
  fields.add("file", file, "Where it is.");
}

namespace cli {
namespace {

struct Shelf {
  std::string title;
  std::string json_key;
  std::string folder;
  std::vector<ShippedFile> files = shipped_files(folder);
};

void declare(Fields& fields, std::array<Shelf, 5>& shelves) {
  fields.format(1);
  for (Shelf& shelf : shelves) fields.add(shelf.json_key, shelf.files, "The files of a kind.");
}

Exit list(bool as_json) {
  std::array shelves{Shelf{"Scenarios", "scenarios", "scenarios"},
                     Shelf{"Platforms", "platforms", "platforms/hardware"},
                     Shelf{"Payload profiles", "profiles", "platforms/profiles"},
                     Shelf{"Storm costs", "storm_costs", "platforms/costs/storm"},
                     Shelf{"Cassandra costs", "cassandra_costs", "platforms/costs/cassandra"}};
  TextRows rows;
  for (Shelf& shelf : shelves) {
    if (!rows.empty()) rows.emplace_back();
    rows.push_back({shelf.title});
    for (ShippedFile& file : shelf.files) {
      if (shelf.json_key == "profiles")
        file.description = "Measured on " + read_profile(file.path).source + ".";
      rows.push_back({"  " + file.name, file.description});
    }
  }
  fmt::print("{}", as_json ? to_json(shelves) : in_columns(rows));
  return Exit::done;
}

const Registration list_command([](Command& root) {
  static bool as_json;
  root.subcommand("list", "List the shipped scenarios, platforms and profiles", "spillway list")
      .flag("--json", as_json, "Print one JSON document")
      .action([] { return list(as_json); });
});

}  // namespace
}  // namespace cli
}  // namespace spillway
