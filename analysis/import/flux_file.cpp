#include "spillway/analysis/import/flux_file.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_includes = 32;
constexpr std::size_t most_definitions = 5000;

std::span<const Node> list_in(const Node& document, std::string_view key) {
  const Node* list = document.find(key);
  if (list == nullptr || list->kind == Node::Kind::null) return {};
  if (!list->is_list() || !std::ranges::all_of(list->items, &Node::is_map)) {
    throw BadInput(list->where(std::string(key)), "must be a list of sections");
  }
  return list->items;
}

void add_definitions(const Node& document, const std::string& key, bool override,
                     std::vector<Node>& all) {
  std::set<std::string> ids;
  for (const Node& definition : list_in(document, key)) {
    const std::string id = text_of(definition, "id");
    if (id.empty()) throw BadInput(definition.where(key), "needs an `id`");
    if (!ids.insert(id).second)
      throw BadInput(definition.where(key), "the id " + in_quotes(id) + " is used twice");
    const auto earlier =
        std::ranges::find(all, id, [](const Node& other) { return text_of(other, "id"); });
    if (earlier == all.end()) {
      all.push_back(definition);
    } else if (override) {
      *earlier = definition;
    }
    if (all.size() > most_definitions)
      throw BadInput(definition.where(key),
                     fmt::format("has more than the limit of {}", most_definitions));
  }
}

/// Flux looks on the class path, or from where it is run. Both are usually near the file.
std::optional<fs::path> find_include(const fs::path& name, const fs::path& folder) {
  for (const fs::path& candidate :
       {folder / name.relative_path(), folder / "src/main/resources" / name.relative_path(),
        folder / name.filename(), name}) {
    std::error_code error;
    if (fs::is_regular_file(candidate, error)) return candidate.lexically_normal();
  }
  return std::nullopt;
}

class FluxReader {
 public:
  FluxReader(const Properties& properties, Draft& draft) : properties_(properties), draft_(draft) {}

  FluxFile read(const fs::path& file) {
    const Node document = parse(file);
    merge(document, true);
    const std::span<const Node> includes = list_in(document, "includes");
    if (includes.size() > most_includes) {
      throw BadInput(includes[most_includes].where("includes"),
                     fmt::format("has more than the limit of {}", most_includes));
    }
    for (const Node& include : includes) merge_include(include, file.parent_path());
    return std::move(flux_);
  }

 private:
  Node parse(const fs::path& file) {
    std::set<std::string> unknown;
    const std::string text = substitute(read_yaml_text(file), file, properties_, unknown);
    text_read_ += Bytes(static_cast<double>(text.size()));
    if (text_read_ > mebibytes(2))
      throw BadInput({.file = file}, "takes the topology past the limit of 2 MiB");
    try {
      return parse_yaml(text, file);
    } catch (const BadInput& faults) {
      if (unknown.empty()) throw;
      std::vector<Problem> problems = faults.problems();
      problems.push_back(
          {{.file = file},
           fmt::format("${{{}}} and {} more have no value; give them with --properties FILE",
                       *unknown.begin(), unknown.size() - 1)});
      throw BadInput(std::move(problems));
    }
  }

  void merge_include(const Node& include, const fs::path& folder) {
    const std::string name = text_of(include, "file");
    const auto file = find_include(name, folder);
    if (!file) {
      flux_.lacks_an_include = true;
      return draft_.warn(include.where("includes"),
                         in_quotes(name) + " is not beside this file, so what it sets is missing");
    }
    const Node document = parse(*file);
    if (!list_in(document, "includes").empty()) {
      draft_.warn(document.find("includes")->where_key("includes"),
                  "is left out, as Flux follows only one level");
    }
    const std::string override = lower_case(text_of(include, "override"));
    merge(document, override == "true" || override == "yes" || override == "on");
  }

  void merge(const Node& document, bool override) {
    if (const Node* source = document.find("topologySource")) {
      throw BadInput(
          source->where_key("topologySource"),
          "a Java class builds this topology, so the file has no spouts or bolts to import; "
          "describe them in Flux, or write the scenario from Storm's UI");
    }
    const std::string name = text_of(document, "name");
    if (!name.empty() && (override || flux_.name.empty())) flux_.name = name;
    if (const Node* config = document.find("config")) {
      for (const Node& setting : config->items) {
        if (override || !flux_.config.contains(setting.key)) flux_.config[setting.key] = setting;
      }
    }
    add_definitions(document, "components", override, flux_.beans);
    add_definitions(document, "spouts", override, flux_.spouts);
    add_definitions(document, "bolts", override, flux_.bolts);
    for (const Node& stream : list_in(document, "streams")) flux_.streams.push_back(stream);
    if (flux_.streams.size() > most_definitions)
      throw BadInput(document.where("streams"),
                     fmt::format("has more than the limit of {}", most_definitions));
    flux_.names_old_classes |= names_old_class(document);
    account_for(document);
  }

  /// The arguments of the user's classes bear on nothing here, and may be secrets.
  void account_for(const Node& document) {
    const auto claim = [&](const Node* section, const std::string& owner, Parts used,
                           Parts irrelevant) {
      if (section == nullptr) return;
      for (const Node& item : section->items) {
        const Use unused = is_one_of(item.key, irrelevant) ? Use::irrelevant : Use::unknown;
        draft_.claim_setting(item.where(), owner + item.key,
                             is_one_of(item.key, used) ? Use::used : unused);
      }
    };
    claim(&document, "", {"name", "config", "components", "spouts", "bolts", "streams", "includes"},
          {});
    for (const char* kind : {"spouts", "bolts"}) {
      for (const Node& definition : list_in(document, kind)) {
        const std::string owner = text_of(definition, "id") + ".";
        claim(&definition, owner,
              {"id", "className", "parallelism", "numTasks", "onHeapMemoryLoad", "config",
               "configMethods"},
              {"constructorArgs", "properties", "factory", "factoryArgs", "offHeapMemoryLoad",
               "cpuLoad"});
        claim(definition.find("config"), owner,
              {"topology.max.task.parallelism", "topology.tuple.compression.enable"}, {});
      }
    }
    for (const Node& stream : list_in(document, "streams")) {
      const std::string owner = text_of(stream, "from") + "->" + text_of(stream, "to") + ".";
      claim(&stream, owner, {"from", "to", "grouping"}, {"name"});
      claim(stream.find("grouping"), owner, {"type", "streamId", "customClass"}, {"args"});
    }
  }

  static bool names_old_class(const Node& node) {
    const bool old = node.key == "className" && (node.text.starts_with("backtype.storm.") ||
                                                 node.text.starts_with("storm.kafka."));
    return old || std::ranges::any_of(node.items, names_old_class);
  }

  const Properties& properties_;
  Draft& draft_;
  FluxFile flux_;
  Bytes text_read_;
};

}  // namespace

FluxFile read_flux(const fs::path& file, const Properties& properties, Draft& draft) {
  return FluxReader(properties, draft).read(file);
}

std::string text_of(const Node& map, std::string_view name) {
  const Node* item = map.find(name);
  return item == nullptr ? "" : item->text;
}

void require_substituted(const Node& value) {
  const std::size_t open = value.text.find("${");
  if (open == std::string::npos) return;
  const std::string variable = value.text.substr(open, value.text.find('}', open) - open + 1);
  throw BadValue(in_quotes(variable) +
                 " has no value; give it in the file that --properties names");
}

}  // namespace spillway
