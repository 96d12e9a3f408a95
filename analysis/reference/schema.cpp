#include <cctype>

#include "spillway/analysis/reference/scenario_reference.hpp"
#include "spillway/io/json/fields.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

using Schema = Named<Tree>;

Schema schema_of(const Shape& shape);

Tree schema_word(const std::string& text) {
  return to_tree(text);
}

Schema any_of_schemas(const std::vector<Schema>& alternatives) {
  return {{"anyOf", to_tree(alternatives)}};
}

Schema number_schema(const Shape& shape) {
  Schema schema{{"type", schema_word(shape.kind == Shape::Kind::integer ? "integer" : "number")}};
  if (shape.minimum) schema.emplace_back("minimum", to_tree(*shape.minimum));
  if (shape.maximum) schema.emplace_back("maximum", to_tree(*shape.maximum));
  return shape.may_be_unlimited
             ? any_of_schemas({schema, Schema{{"const", schema_word("unlimited")}}})
             : schema;
}

/// The list is what an editor offers; the pattern admits any letter case.
Schema choice_schema(const Shape& shape) {
  std::vector<std::string> patterns;
  Tree words = to_tree(shape.choices);
  for (const std::string& word : shape.choices) {
    std::string& pattern = patterns.emplace_back();
    for (const unsigned char letter : word) {
      pattern += letter == '_' || letter == '-'
                     ? "[_-]?"
                     : std::string{'[', static_cast<char>(std::tolower(letter)),
                                   static_cast<char>(std::toupper(letter)), ']'};
    }
    if (word.find_first_not_of("0123456789.") == std::string::npos)
      words.items.push_back(parse_json(word, {}));
  }
  const Tree pattern = schema_word("^(" + joined(patterns, "|") + ")$");
  return any_of_schemas(
      {Schema{{"enum", words}}, Schema{{"type", schema_word("string")}, {"pattern", pattern}}});
}

Schema section_schema(const Shape& shape) {
  Named<Schema> properties;
  std::vector<std::string> required;
  for (const Shape& key : shape.children) {
    const std::string by_default =
        key.default_text.empty() ? "" : " Default: " + key.default_text + ".";
    properties.emplace_back(key.name, schema_of(key))
        .second.emplace_back("description", to_tree(key.help + by_default));
    for (const std::string& alias : key.aliases) {
      properties.emplace_back(
          alias, Schema{{"description", to_tree("Another name for " + key.name + ".")}});
    }
    if (key.required && key.aliases.empty()) required.push_back(key.name);
  }
  Schema schema{{"type", schema_word("object")}, {"properties", to_tree(properties)}};
  if (!required.empty()) schema.emplace_back("required", to_tree(required));
  schema.emplace_back("patternProperties", to_tree(Schema{{"^x-", to_tree(true)}}));
  schema.emplace_back("additionalProperties", to_tree(false));
  return schema;
}

Schema schema_of(const Shape& shape) {
  using enum Shape::Kind;
  if (shape.kind == boolean) return {{"type", schema_word("boolean")}};
  if (shape.kind == integer || shape.kind == number) return number_schema(shape);
  if (shape.kind == text) return {{"type", to_tree(std::vector<std::string>{"string", "number"})}};
  if (shape.kind == choice) return choice_schema(shape);
  if (shape.kind == section) return section_schema(shape);
  std::vector<Schema> inner;
  for (const Shape& child : shape.children) inner.push_back(schema_of(child));
  if (shape.kind == list) return {{"type", schema_word("array")}, {"items", to_tree(inner.at(0))}};
  if (shape.kind == named)
    return {{"type", schema_word("object")}, {"additionalProperties", to_tree(inner.at(0))}};
  return shape.kind == either ? any_of_schemas(inner) : Schema();
}

}  // namespace

std::string scenario_schema() {
  Schema schema = schema_of(describe_scenario());
  schema.insert(schema.begin(),
                {{"$schema", schema_word("http://json-schema.org/draft-07/schema#")},
                 {"title", schema_word("Spillway scenario")}});
  return to_json(schema);
}

}  // namespace spillway
