#include "spillway/io/yaml/field.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

/// "a.b" for "a.b[0]", and nothing for "a".
std::string parent_of(const std::string& key) {
  const std::size_t end = key.find_last_of(".[");
  return end == std::string::npos ? "" : key.substr(0, end);
}

bool is_plain_name(std::string_view name) {
  const auto awkward = [](unsigned char letter) {
    return letter < ' ' || std::string_view(".[]=/").find(letter) != std::string_view::npos;
  };
  return !name.empty() && name.size() <= 200 && std::ranges::none_of(name, awkward);
}

}  // namespace

std::vector<std::reference_wrapper<const Node>> by_key(const Node& map) {
  std::vector<std::reference_wrapper<const Node>> items(map.items.begin(), map.items.end());
  std::ranges::sort(items, [](const Node& one, const Node& other) { return one.key < other.key; });
  return items;
}

void Reading::error(Problem problem) {
  unreadable_.insert(problem.where.key);
  if (errors_.size() <= limits::problems_shown) errors_.push_back(std::move(problem));
}

void Reading::error(const std::string& key, std::string cause) {
  for (std::string outer = key; !outer.empty(); outer = parent_of(outer)) {
    if (unreadable_.contains(outer)) return;
  }
  if (errors_.size() <= limits::problems_shown) errors_.push_back({locate(key), std::move(cause)});
}

void Reading::warn(const std::string& key, std::string cause) {
  if (warnings_.size() < limits::problems_shown)
    warnings_.push_back({locate(key), std::move(cause)});
}

bool Reading::sound(const std::string& key) const {
  const auto any_under = [&](const std::string& start) {
    const auto first = unreadable_.lower_bound(start);
    return first != unreadable_.end() && first->starts_with(start);
  };
  return !unreadable_.contains(key) && !any_under(key + ".") && !any_under(key + "[");
}

Location Reading::locate(const std::string& key) const {
  std::string nearest = key;
  while (!nearest.empty() && !places_.contains(nearest)) nearest = parent_of(nearest);
  Location place = places_.contains(nearest) ? places_.at(nearest) : Location{};
  place.key = key;
  return place;
}

void Reading::throw_errors() const {
  if (errors_.empty()) return;
  std::vector<Problem> problems = errors_;
  std::ranges::stable_sort(problems, {}, [](const Problem& problem) {
    return std::tie(problem.where.file, problem.where.line, problem.where.column);
  });
  if (problems.size() > limits::problems_shown) problems.back() = {{}, "and more; fix these first"};
  throw BadInput(std::move(problems));
}

void Reading::suspect_misspelling(const std::string& key, const Node& added, const Node& siblings) {
  std::vector<std::string> written;
  for (const Node& sibling : siblings.items) {
    if (sibling.key_mark.line > 0) written.push_back(sibling.key);
  }
  const std::string hint = did_you_mean(added.key, written);
  if (hint.empty()) return;
  std::vector<std::string> lacking;
  std::erase_if(errors_, [&](const Problem& problem) {
    if (problem.cause != "is required" || parent_of(problem.where.key) != key) return false;
    lacking.push_back("`" + problem.where.key.substr(key.size() + 1) + "`");
    return true;
  });
  if (lacking.empty()) return;
  error({added.where_key(key),
         fmt::format("is not in the scenario{} A new one needs {}", hint, joined(lacking, ", "))});
}

Field::Field(Reading& reading, const Node* node, std::string path, Shape* shape)
    : reading_(&reading), node_(node), path_(std::move(path)), shape_(shape) {
  if (!given()) return;
  reading.places_[path_] = node->is_scalar() ? node->where() : node->where_key();
}

const std::string& Field::text() const {
  if (node_->is_scalar()) return node_->text;
  if (node_->kind == Node::Kind::null) throw BadValue("has no value");
  throw BadValue(fmt::format("must be a single value, not a {}", is_list() ? "list" : "map"));
}

std::filesystem::path Field::file_path() const {
  const std::filesystem::path holder = node_->where().file;
  return (holder.parent_path() / text()).lexically_normal();
}

void Field::describe(Shape::Kind kind, std::string type) const {
  if (shape_ == nullptr) return;
  shape_->kind = kind;
  shape_->type = std::move(type);
}

void Field::describe_alternative(const std::function<void(Field&)>& form) const {
  shape_->kind = Shape::Kind::either;
  Field alternative(*reading_, nullptr, path_, &shape_->children.emplace_back());
  form(alternative);
}

void Field::fail(std::string cause) const {
  reading_->error({reading_->locate(path_), std::move(cause)});
}

bool Field::attempt(const std::function<void()>& read) const {
  try {
    read();
    return true;
  } catch (const BadValue& fault) {
    fail(fault.what());
  } catch (const BadInput& faults) {
    for (const Problem& problem : faults.problems()) fail(problem.text());
  }
  return false;
}

void Field::each_in_list(const std::function<void(Field&)>& read) {
  if (shape_ != nullptr) {
    Field item(*reading_, nullptr, path_ + "[]", &shape_->children.emplace_back());
    read(item);
    return describe(Shape::Kind::list, "list");
  }
  if (node_->kind == Node::Kind::null) throw BadValue("has no value");
  if (!is_list()) throw BadValue("must be a list, as in [a, b]");
  resolved = Node::list();
  for (const Node& node : node_->items) {
    Field item(*reading_, &node, fmt::format("{}[{}]", path_, resolved.items.size()));
    item.attempt([&] { read(item); });
    resolved.items.push_back(std::move(item.resolved));
  }
}

void Field::each_named(const std::function<void(Field&, const std::string&)>& read) {
  if (shape_ != nullptr) {
    Field item(*reading_, nullptr, path_of("NAME"), &shape_->children.emplace_back());
    read(item, "NAME");
    return describe(Shape::Kind::named, "named sections");
  }
  if (!is_map()) throw BadValue("must be a map from names to their settings");
  resolved = Node::map();
  for (const Node& node : by_key(*node_)) {
    if (!is_plain_name(node.key)) {
      reading_->error(
          {node.where_key(path_),
           in_quotes(node.key) + " cannot be a name: use 1 to 200 letters, without . [ ] = or /"});
      continue;
    }
    Field item(*reading_, &node, path_of(node.key));
    item.attempt([&] { read(item, node.key); });
    if (node.key_mark.line == 0) reading_->suspect_misspelling(item.path(), node, *node_);
    item.resolved.key = node.key;
    resolved.items.push_back(std::move(item.resolved));
  }
}

std::string Field::path_of(std::string_view key) const {
  return path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
}

}  // namespace spillway
