#include <map>

#include <fmt/core.h>

#include "spillway/analysis/reference/scenario_reference.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

constexpr std::string_view introduction = R"(# Scenario reference

<!-- Written by scripts/update-reference from the declarations in sim/scenario/*_keys.cpp. -->

A scenario is a YAML file. [input-files.md](input-files.md) covers units, `--set`, traces and
profiles. `spillway check FILE --resolved` prints a scenario with every default filled in, and
`spillway schema` prints a JSON Schema for editors.

In the tables, `NAME` is a name of your choosing and `[]` is an item of a list. No amount may be
negative.
)";

/// A form that many keys share, such as a cost. It gets one table of its own.
bool is_shared(const Shape& shape) {
  return shape.kind == Shape::Kind::either && !shape.type.empty();
}

std::string type_of(const Shape& shape);

std::string alternatives_of(const Shape& shape) {
  std::vector<std::string> types;
  for (const Shape& alternative : shape.children) types.push_back(type_of(alternative));
  return joined(types, ", or ");
}

std::string type_of(const Shape& shape) {
  if (is_shared(shape)) return fmt::format("[{0}](#forms-of-{0})", shape.type);
  if (shape.kind == Shape::Kind::either) return alternatives_of(shape);
  if (shape.kind == Shape::Kind::choice) return "`" + joined(shape.choices, "`, `") + "`";
  if (shape.kind == Shape::Kind::list) return "list (" + type_of(shape.children.at(0)) + ")";
  if (shape.kind == Shape::Kind::named) return "by name (" + type_of(shape.children.at(0)) + ")";
  return shape.type;
}

std::string row_for(const Shape& key, const std::string& path) {
  std::string value = type_of(key);
  for (const std::string& limit : key.limits) value += ", " + limit;
  if (key.may_be_unlimited) value += ", or `unlimited`";
  std::string help = key.help;
  if (!key.aliases.empty()) help += " Also `" + joined(key.aliases, "`, `") + "`.";
  return fmt::format("| `{}` | {} | {} | {} |\n", path, value,
                     key.required ? "required" : key.default_text, help);
}

class Page {
 public:
  explicit Page(const Shape& scenario) {
    std::string rows;
    for (const Shape& key : scenario.children) rows += row_for(key, key.name);
    add_table("Top level", "", rows);
    for (const Shape& key : scenario.children)
      add_table("`" + key.name + "`", key.help, rows_inside(key, key.name));
    for (const auto& [name, shape] : shared_) {
      std::string inside;
      for (const Shape& alternative : shape->children) inside += rows_inside(alternative, "");
      const std::string lead = "One of: " + alternatives_of(*shape) + ".";
      if (inside.empty()) text += fmt::format("\n## Forms of {}\n\n{}\n", name, lead);
      add_table("Forms of " + name, lead, inside);
    }
  }

  std::string text{introduction};

 private:
  void add_table(const std::string& title, const std::string& lead, const std::string& rows) {
    if (rows.empty()) return;
    text += fmt::format("\n## {}\n\n{}{}| Key | Value | Default | Meaning |\n|---|---|---|---|\n{}",
                        title, lead, lead.empty() ? "" : "\n\n", rows);
  }

  std::string rows_inside(const Shape& shape, const std::string& path) {
    if (is_shared(shape)) {
      shared_.emplace(shape.type, &shape);
      return "";
    }
    std::string rows;
    for (const Shape& child : shape.children) {
      std::string inner = path;
      if (shape.kind == Shape::Kind::list) inner += "[]";
      if (shape.kind == Shape::Kind::named) inner += ".NAME";
      if (shape.kind == Shape::Kind::section) {
        inner += (path.empty() ? "" : ".") + child.name;
        rows += row_for(child, inner);
      }
      rows += rows_inside(child, inner);
    }
    return rows;
  }

  std::map<std::string, const Shape*> shared_;
};

}  // namespace

std::string scenario_reference() {
  return Page(describe_scenario()).text;
}

}  // namespace spillway
