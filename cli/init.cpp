#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "command.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway::cli {
namespace {

Exit init(const std::string& name) {
  const std::vector<std::string> names = shipped_names("scenarios");
  if (std::ranges::count(names, name) == 0) {
    const std::string hint = did_you_mean(name, names);
    throw BadInput({}, fmt::format("no shipped scenario {}{}", in_quotes(name),
                                   hint.empty() ? "; `spillway list` names them" : hint));
  }
  const std::filesystem::path file = data_folder() / "scenarios" / (name + ".yaml");
  std::string text = read_yaml_text(file);
  // The copy will be saved somewhere else than the traces that it names.
  for (const std::filesystem::path& beside :
       std::filesystem::directory_iterator(file.parent_path())) {
    boost::replace_all(text, "trace: " + beside.filename().string(),
                       "trace: " + to_flow_yaml(Node::scalar(beside)));
  }
  fmt::print("{}", text);
  return Exit::done;
}

const Registration init_command([](Command& root) {
  static std::string name = "starter";
  root.subcommand("init", "Print a short scenario to start from", "spillway init > mine.yaml")
      .option("NAME", name, "A shipped scenario to start from instead")
      .action([] { return init(name); });
});

}  // namespace
}  // namespace spillway::cli
