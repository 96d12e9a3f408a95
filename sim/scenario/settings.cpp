#include "spillway/sim/scenario/settings.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include <fmt/core.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"

namespace spillway {
namespace {

const std::string flag = "--set";

/// "a.b[0].c" and "a.b.0.c" both have the steps a, b, 0 and c.
std::vector<std::string> steps_of(std::string_view key) {
  std::string dotted(key);
  std::erase(dotted, ']');
  std::ranges::replace(dotted, '[', '.');
  const auto steps = split(dotted, '.');
  return {steps.begin(), steps.end()};
}

/// Past any list's end if `step` is not an index.
std::size_t index_of(const std::string& step) {
  std::size_t index = std::string::npos;
  const char* end = step.data() + step.size();
  return std::from_chars(step.data(), end, index).ptr == end ? index : std::string::npos;
}

void forget_lines(Node& node) {
  node.mark = node.key_mark = {};
  for (Node& item : node.items) forget_lines(item);
}

Node parse_value(std::string_view text) {
  if (text.empty()) throw BadValue("has no value; null removes a key");
  Node value = parse_yaml("", flag);
  if (text.find_first_of("[{\"'") == 0) {
    value = parse_yaml(text, flag);
  } else if (text != "null") {
    value.kind = Node::Kind::scalar;
    value.text = text;
  }
  forget_lines(value);
  return value;
}

/// The section that holds `node`'s keys, made or inlined if need be.
void open_up(Node& node, const Node& parent) {
  if (node.key == "platform" && parent.key.empty()) inline_platform(node);
  if (node.key == "costs" && node.is_scalar()) {
    const Node name = node;
    node.kind = Node::Kind::map;
    node.set("extends", name);
  }
  if (node.kind == Node::Kind::null) node.kind = Node::Kind::map;
  if (node.is_scalar()) {
    throw BadValue(fmt::format("{} is the single value {}, with no keys in it", node.key,
                               in_quotes(node.text)));
  }
}

Node& child(Node& node, const std::string& step) {
  if (node.is_list()) {
    const std::size_t index = index_of(step);
    if (index < node.items.size()) return node.items[index];
    if (index != node.items.size()) {
      throw BadValue(fmt::format("{} is a list of {}, with no item {}", node.key, node.items.size(),
                                 in_quotes(step)));
    }
    return node.items.emplace_back(parse_yaml("", flag));
  }
  Node* found = node.find(step);
  return found != nullptr ? *found : node.set(step, parse_yaml("", flag));
}

/// The keys of these sections exclude each other, so a new section replaces the old one.
bool holds_alternatives(const Node& section, const Node& parent) {
  // A bolt may have any name.
  const bool bolts_wait = section.key == "wait" && parent.find("inputs") != nullptr;
  return section.key == "cost" || bolts_wait || section.key == "keys" || section.key == "rate" ||
         parent.key == "payloads" || parent.key == "costs" || parent.is_list();
}

void assign(Node& parent, const std::string& step, Node value) {
  Node& target = child(parent, step);
  if (value.kind == Node::Kind::null) {
    parent.items.erase(parent.items.begin() + (&target - parent.items.data()));
    return;
  }
  const bool names_file = target.is_scalar() && target.key == "costs";
  if (value.is_map() && (target.is_map() || names_file) && !holds_alternatives(target, parent)) {
    open_up(target, parent);
    for (const Node& item : value.items) assign(target, item.key, item);
    return;
  }
  value.key = target.key;
  value.replaced = target.mark.line > 0 ? target.text : target.replaced;
  target = std::move(value);
}

}  // namespace

const Node* find_key(const Node& root, std::string_view key) {
  const Node* node = &root;
  for (const std::string& step : steps_of(key)) {
    const bool indexed = node->is_list() && index_of(step) < node->items.size();
    node = indexed ? &node->items[index_of(step)] : node->find(step);
    if (node == nullptr) break;
  }
  return node;
}

void apply_setting(Node& scenario, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  const std::string key(trimmed(std::string_view(setting).substr(0, equals)));
  const std::vector<std::string> steps = steps_of(key);
  if (equals == std::string::npos || std::ranges::count(steps, "") > 0 ||
      steps.size() > limits::yaml_depth) {
    throw BadInput({.file = flag}, in_quotes(setting) + " is not KEY=VALUE, as in storm.workers=4");
  }
  try {
    Node value = parse_value(trimmed(std::string_view(setting).substr(equals + 1)));
    Node* parent = &scenario;
    for (const std::string& step : std::span(steps).first(steps.size() - 1)) {
      const bool absent = parent->is_map() && parent->find(step) == nullptr;
      if (absent && value.kind == Node::Kind::null) return;
      Node& next = child(*parent, step);
      open_up(next, *parent);
      parent = &next;
    }
    assign(*parent, steps.back(), std::move(value));
  } catch (const BadValue& fault) {
    throw BadInput({.file = flag, .key = key}, fault.what());
  } catch (const BadInput& faults) {
    const Problem& first = faults.problems().front();
    throw BadInput({.file = flag, .key = key},
                   first.where.file == flag ? first.cause : faults.what());
  }
}

}  // namespace spillway
