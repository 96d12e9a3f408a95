#include "spillway/io/yaml/keys.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"

namespace spillway {

detail::Declaration::Declaration(std::string name, std::string help, bool required)
    : shape{.name = std::move(name), .help = std::move(help), .required = required} {}

void Keys::read(Field& field, const std::function<void(Keys&)>& declare) {
  if (field.given() && !field.is_map()) {
    throw BadValue(field.node().kind == Node::Kind::null
                       ? "is empty; write {} for a section with no keys"
                       : "must be a section of `key: value` pairs");
  }
  field.describe(Shape::Kind::section, "section");
  field.resolved = Node::map();
  Keys keys(field);
  declare(keys);
  keys.report_leftovers();
}

void Keys::format_version(int newest) {
  int version = newest;
  required("version", version, "The version of this file's format.").at_least(1);
  if (version > newest) {
    error("version",
          fmt::format("{} needs a newer Spillway; this one reads up to {}", version, newest));
  }
}

bool Keys::given(std::string_view name) const {
  return field_.given() && field_.node().find(name) != nullptr;
}

void Keys::error(std::string_view name, std::string cause) const {
  field_.reading().error(name.empty() ? field_.path() : field_.path_of(name), std::move(cause));
}

void Keys::warn(std::string_view name, std::string cause) const {
  field_.reading().warn(name.empty() ? field_.path() : field_.path_of(name), std::move(cause));
}

bool Keys::exactly_one_of(const std::vector<std::string>& names) const {
  const auto count = std::ranges::count_if(names, [&](const auto& name) { return given(name); });
  if (count != 1 && field_.given()) {
    error("",
          fmt::format("{} one of: {}", count == 0 ? "needs" : "takes only", joined(names, ", ")));
  }
  return count == 1;
}

void Keys::describe_key(detail::Declaration& declared, const std::function<void(Field&)>& read) {
  Shape& shape = declared.shape;
  for (const auto& alias : declared.aliases) shape.aliases.push_back(alias.name);
  Field field(field_.reading(), nullptr, field_.path_of(shape.name), &shape);
  read(field);
  const bool has_default = !shape.required && shape.kind != Shape::Kind::section &&
                           (!field.resolved.text.empty() || !field.resolved.items.empty());
  if (has_default && shape.default_text.empty()) {
    shape.default_text = "`" + to_flow_yaml(field.resolved) + "`";
  }
  field_.shape()->children.push_back(shape);
}

void Keys::read_key(detail::Declaration& declared, const std::function<void(Field&)>& read) {
  if (field_.shape() != nullptr) return describe_key(declared, read);

  const std::string& name = declared.shape.name;
  known_.push_back(name);
  const Node* node = given(name) ? field_.node().find(name) : nullptr;
  Node with_unit;
  for (const auto& alias : declared.aliases) {
    known_.push_back(alias.name);
    if (!given(alias.name)) continue;
    const Node& other = *field_.node().find(alias.name);
    if (node != nullptr && other.mark.line > 0) {
      // A setting from the command line has no line, and wins over the file's name for it.
      if (node->mark.line == 0) continue;
      field_.reading().error({other.where_key(field_.path_of(alias.name)),
                              fmt::format("is another name for {}; give only one", node->key)});
      continue;
    }
    with_unit = other;
    if (other.text.find_first_not_of("0123456789._-") == std::string::npos)
      with_unit.text += alias.unit;
    node = &with_unit;
  }
  if (node == nullptr && declared.shape.required) return missing_.push_back(name);
  if (node == nullptr && declared.resolved_only_if_given) return;

  Field field(field_.reading(), node, field_.path_of(name));
  field.attempt([&] { read(field); });
  if (field.resolved.kind != Node::Kind::null) field_.resolved.set(name, std::move(field.resolved));
}

void Keys::report_leftovers() const {
  Reading& reading = field_.reading();
  for (const std::string& name : missing_) {
    reading.error({reading.locate(field_.path_of(name)), "is required"});
  }
  if (!field_.given()) return;
  for (const Node& item : field_.node().items) {
    // As in Compose files, a key that starts with "x-" only holds anchors.
    if (std::ranges::count(known_, item.key) > 0 || item.key.starts_with("x-")) continue;
    const std::string key = item.key.substr(0, 200);
    std::string hint = did_you_mean(key, known_);
    if (hint.empty() && known_.size() <= 16) hint = "; the keys here are " + joined(known_, ", ");
    if (item.kind == Node::Kind::null && key.find_first_of("0123456789") == 0) {
      hint = "; write numbers with a decimal point, and with no comma";
    }
    reading.error({item.where_key(field_.path_of(key)), "unknown key" + hint});
  }
}

void read_document(const Node& document, const std::function<void(Keys&)>& declare) {
  if (document.kind == Node::Kind::null) throw BadInput(document.where(), "is empty");
  Reading reading;
  Field field(reading, &document, "");
  field.attempt([&] { Keys::read(field, declare); });
  reading.throw_errors();
}

}  // namespace spillway
