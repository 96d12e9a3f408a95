#include <algorithm>

#include "spillway/io/files/file_cache.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/yaml/keys.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/shipped.hpp"

namespace spillway {
namespace {

/// A type's own keys are checked as those of the group that uses it.
void instance_types(Field& field, Node& types) {
  if (!field.is_map() || !std::ranges::all_of(field.node().items, &Node::is_map))
    throw BadValue("must name each type, as in `big: {cores: 16, nic: 10Gbps, price: 500/month}`");
  types = field.node();
}

Node read_catalogue(const std::filesystem::path& file) {
  Node types;
  read_document(read_yaml(file), [&](Keys& keys) {
    keys.format_version();
    keys.required("types", types, "", instance_types);
  });
  return types;
}

Node find_instance_type(const std::string& name, const std::filesystem::path& own) {
  std::vector<std::string> known;
  for (const std::filesystem::path& file : {own, data_folder() / "platforms/instances.yaml"}) {
    if (file.empty()) continue;
    const auto types = cached<read_catalogue>(file);
    if (const Node* type = types->find(name)) return *type;
    for (const Node& type : types->items) known.push_back(type.key);
  }
  const std::string hint = did_you_mean(name, known);
  throw BadValue("no instance type " + in_quotes(name) +
                 (hint.empty() ? "; use one of " + joined(known, ", ") + "." : hint) +
                 " To add a type, list it in a file that `platform.catalogue` names");
}

/// What comes from `--set` or `plan.choose` has no line.
bool is_in_a_file(const Node& node) {
  return node.mark.line > 0;
}

void fill_from_type(Node& section, const Node& type, bool replaces_the_file) {
  for (const Node& given : type.items) {
    Node* own = section.find(given.key);
    if (own != nullptr && own->is_map() && given.is_map()) {
      fill_from_type(*own, given, replaces_the_file);
    } else if (own == nullptr || (replaces_the_file && is_in_a_file(*own))) {
      section.set(given.key, given);
    }
  }
}

}  // namespace

Node with_instance_type(Node group, const std::filesystem::path& own) {
  const Node name = *group.find("type");
  Node type = find_instance_type(name.text, own);
  type.erase("source");
  // A plan that tries other types must not keep the cores and price of today's hosts.
  fill_from_type(group, type, !is_in_a_file(name));
  return group;
}

}  // namespace spillway
