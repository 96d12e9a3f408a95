#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "spillway/io/yaml/yaml.hpp"
#include "spillway/models/core/problem.hpp"

namespace spillway {

/// What a key accepts, for the JSON Schema and the reference page.
struct Shape {
  enum class Kind { any, boolean, integer, number, text, choice, list, named, section, either };

  Kind kind = Kind::any;
  std::string type;  ///< For people, as in "time".
  std::string name;
  std::string help;
  bool required = false;
  std::string default_text;
  std::vector<std::string> limits;  ///< As in "at least 1".
  std::optional<double> minimum;
  std::optional<double> maximum;
  bool may_be_unlimited = false;
  std::vector<std::string> choices;
  std::vector<std::string> aliases;
  /// A section's keys, the one shape of the items of a list or of named things, or the
  /// alternatives.
  std::vector<Shape> children;
};

/// A map's items in the order of their keys. YAML gives the order written no meaning, and tools
/// that rewrite a file change it, so no result may depend on it.
[[nodiscard]] std::vector<std::reference_wrapper<const Node>> by_key(const Node& map);

/// One pass over one document: what is wrong with it, and where each key stands.
class Reading {
 public:
  Reading() = default;
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;
  virtual ~Reading() = default;

  void error(Problem problem);
  /// For a fault found after reading, at a key such as "storm.bolts.parse.inputs[0].from". It is
  /// dropped if that key could not be read, since it would only follow from that.
  void error(const std::string& key, std::string cause);
  void warn(const std::string& key, std::string cause);

  /// Treats `key` as unreadable, without a message, because what it refers to is at fault.
  void distrust(const std::string& key) { unreadable_.insert(key); }
  /// Whether `key` and all that is in it were read without a fault.
  [[nodiscard]] bool sound(const std::string& key) const;
  /// The place of `key` or, if it was not written, of the nearest section that was.
  [[nodiscard]] Location locate(const std::string& key) const;
  [[nodiscard]] bool given(const std::string& key) const { return places_.contains(key); }
  [[nodiscard]] const std::vector<Problem>& warnings() const { return warnings_; }
  /// Throws BadInput with every error, in the order of the file.
  void throw_errors() const;

 private:
  friend class Field;

  /// A setting that makes a new named thing, and leaves it incomplete, may have meant an old one.
  void suspect_misspelling(const std::string& key, const Node& added, const Node& siblings);

  std::vector<Problem> errors_;
  std::vector<Problem> warnings_;
  std::map<std::string, Location> places_;
  std::set<std::string> unreadable_;
};

/// The value of one key, as a form sees it. A form is a function `void(Field&, Value&)` that reads
/// the field into the value if it is given, and in any case says how the value is to be written in
/// the resolved document. It may throw BadValue or BadInput. When the keys are only being
/// described, nothing is given and `shape()` is there to be filled.
class Field {
 public:
  Field(Reading& reading, const Node* node, std::string path, Shape* shape = nullptr);

  [[nodiscard]] bool given() const { return node_ != nullptr; }
  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] bool is_list() const { return given() && node_->is_list(); }
  [[nodiscard]] bool is_map() const { return given() && node_->is_map(); }
  /// Throws BadValue unless it is a single value.
  [[nodiscard]] const std::string& text() const;
  /// The text as a path, from the folder of the file that holds it.
  [[nodiscard]] std::filesystem::path file_path() const;
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Reading& reading() const { return *reading_; }

  /// Null unless the keys are being described.
  [[nodiscard]] Shape* shape() const { return shape_; }
  void describe(Shape::Kind kind, std::string type) const;
  /// Describes one of several ways to write the value.
  void describe_alternative(const std::function<void(Field&)>& form) const;

  void fail(std::string cause) const;
  /// Runs `read`, and turns what it throws into errors at this field. True if it threw nothing.
  bool attempt(const std::function<void()>& read) const;

  /// Reads each item of a list, or of a map whose keys the user names, in the order of those
  /// names. Describing visits one item.
  void each_in_list(const std::function<void(Field&)>& read);
  void each_named(const std::function<void(Field&, const std::string& name)>& read);

  [[nodiscard]] std::string path_of(std::string_view key) const;

  Node resolved;  ///< Left null, the key is left out of the resolved document.

 private:
  Reading* reading_;
  const Node* node_;
  std::string path_;
  Shape* shape_;
};

}  // namespace spillway
