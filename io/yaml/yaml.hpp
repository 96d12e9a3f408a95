#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "spillway/models/core/problem.hpp"

namespace spillway {

/// A YAML value that remembers where it came from. Aliases and merge keys are already expanded, and
/// a scalar is the text as written, so `version: 0.10` keeps its zero.
struct Node {
  enum class Kind { null, scalar, list, map };
  struct Mark {
    int line = 0;
    int column = 0;
  };

  Kind kind = Kind::null;
  std::string text;
  std::vector<Node> items;  ///< Of a list, or of a map in the order written.
  std::string key;          ///< Its key, if it is an item of a map.
  std::shared_ptr<const std::string> file;
  Mark mark;
  Mark key_mark;
  std::string replaced;  ///< The file's own scalar, if a setting has taken its place.

  [[nodiscard]] static Node scalar(std::string text) { return {Kind::scalar, std::move(text)}; }
  [[nodiscard]] static Node list() { return {Kind::list}; }
  [[nodiscard]] static Node map() { return {Kind::map}; }

  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }

  /// The item of a map, or null.
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  /// Adds or replaces an item of a map.
  Node& set(std::string name, Node value);
  void erase(std::string_view name);

  /// `path` is the dotted key to show in a message.
  [[nodiscard]] Location where(std::string path = "") const;
  [[nodiscard]] Location where_key(std::string path = "") const;
};

/// Throws BadInput for bad syntax, a duplicate key, a second document, or a size past the limits.
[[nodiscard]] Node parse_yaml(std::string_view text, const std::string& file);
/// The text of a YAML file, however it was saved.
[[nodiscard]] std::string read_yaml_text(const std::filesystem::path& file);
[[nodiscard]] Node read_yaml(const std::filesystem::path& file);

/// A document in block style, with short collections on one line.
[[nodiscard]] std::string to_yaml(const Node& node);
/// On one line, as in `{at: 0s, rate: 400/s}`; a scalar is quoted only if it has to be.
[[nodiscard]] std::string to_flow_yaml(const Node& node);

}  // namespace spillway
