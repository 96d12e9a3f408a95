#include "spillway/io/yaml/yaml.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// Builds a Node from the parser's events. yaml-cpp's own tree keeps duplicate keys, ignores merge
/// keys, and would let a few aliases stand for billions of values.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const std::string& file) : file_(std::make_shared<std::string>(file)) {
    root_.file = file_;
  }

  [[nodiscard]] Node finish() {
    if (!problems_.empty()) throw BadInput(std::move(problems_));
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser can report empty documents for ever without moving past a stray character.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      refuse(at(mark, Node::Kind::null), "is not valid YAML: unexpected character");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(at(mark, Node::Kind::null), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = at(mark, Node::Kind::scalar);
    node.text = value;
    add(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Node alias = at(mark, Node::Kind::null);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) refuse(alias, "an alias stands inside the value that it names");
    count_copy(found->second, alias, open_.size());
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({at(mark, Node::Kind::list), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({at(mark, Node::Kind::map), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  ///< Read, and waiting for its value.
    std::map<std::string, int> line_of_key;
  };

  Node at(const YAML::Mark& mark, Node::Kind kind) {
    Node node{.kind = kind, .file = file_, .mark = {mark.line + 1, mark.column + 1}};
    count_copy(node, node, open_.size());
    return node;
  }

  [[noreturn]] static void refuse(const Node& node, std::string cause) {
    throw BadInput(node.where(), std::move(cause));
  }

  void count_copy(const Node& node, const Node& place, std::size_t depth) {
    if (depth > limits::yaml_depth) {
      refuse(place, fmt::format("is nested deeper than the limit of {}", limits::yaml_depth));
    }
    text_ += Bytes(static_cast<double>(node.text.size() + node.key.size()));
    if (++values_ > limits::yaml_values || text_ > limits::yaml_expanded) {
      refuse(place,
             fmt::format("with its aliases expanded, is past the limit of {} values or {}",
                         readable_count(limits::yaml_values), readable(limits::yaml_expanded)));
    }
    for (const Node& item : node.items) count_copy(item, place, depth + 1);
  }

  /// The dotted key of the value being read.
  [[nodiscard]] std::string path() const {
    std::string dotted;
    for (const Open& open : open_) {
      if (open.node.is_list()) dotted += fmt::format("[{}]", open.node.items.size());
      if (open.key) dotted += (dotted.empty() ? "" : ".") + open.key->text.substr(0, 200);
    }
    return dotted;
  }

  void report(const Node& node, std::string cause) {
    if (problems_.size() == limits::problems_shown) return;
    problems_.push_back({node.where(path()), std::move(cause)});
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_copy(node, node, 0);
      anchors_[anchor] = node;
    }
    if (open_.empty()) return set_root(std::move(node));
    Open& parent = open_.back();
    if (parent.node.is_list()) return parent.node.items.push_back(std::move(node));
    if (!parent.key) return set_key(parent, std::move(node));

    node.key = parent.key->text;
    node.key_mark = parent.key->mark;
    if (node.kind == Node::Kind::null) node.mark = node.key_mark;
    parent.node.items.push_back(std::move(node));
    parent.key.reset();
  }

  void set_root(Node node) {
    if (node.kind == Node::Kind::null) return;
    if (root_.kind != Node::Kind::null) refuse(node, "a second YAML document starts here");
    root_ = std::move(node);
  }

  void set_key(Open& map, Node node) {
    const Node& key = map.key.emplace(std::move(node));
    if (!key.is_scalar()) return report(key, "a key must be plain text");
    const auto [earlier, is_new] = map.line_of_key.emplace(key.text, key.mark.line);
    if (!is_new && key.text != "<<") {
      report(key, fmt::format("is given twice; it is also on line {}", earlier->second));
    }
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (done.line_of_key.contains("<<")) merge(done);
    add(std::move(done.node), done.anchor);
  }

  /// A map's own keys win over merged ones, and earlier merged maps over later ones.
  void merge(Open& map) {
    for (Node& item : std::exchange(map.node.items, {})) {
      if (item.key != "<<") {
        map.node.items.push_back(std::move(item));
        continue;
      }
      for (Node& source : item.is_list() ? std::span(item.items) : std::span(&item, 1)) {
        if (!source.is_map()) report(source, "only a map can be merged with <<");
        for (Node& merged : source.items) {
          if (map.line_of_key.emplace(merged.key, 0).second)
            map.node.items.push_back(std::move(merged));
        }
      }
    }
  }

  std::shared_ptr<const std::string> file_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::vector<Problem> problems_;
  std::size_t values_ = 0;
  Bytes text_;
  int document_start_ = -1;
};

/// A cause that cannot be seen, on the line of a syntax error or the one before.
std::string invisible_cause(std::string_view text, int line) {
  const std::vector<std::string_view> lines = split(text, '\n');
  for (int near = std::max(line - 1, 0); near <= line && near < std::ssize(lines); ++near) {
    const std::string_view written = lines[static_cast<std::size_t>(near)];
    if (written.find('\t') < written.find_first_not_of(" \t"))
      return "; indent with spaces, not tabs";
    if (written.find("\u00A0") != std::string_view::npos)
      return fmt::format("; line {} has a no-break space", near + 1);
  }
  return "";
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Node::key);
  return is_map() && found != items.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).find(name));
}

Node& Node::set(std::string name, Node value) {
  Node* earlier = find(name);
  value.key = std::move(name);
  return (earlier != nullptr ? *earlier : items.emplace_back()) = std::move(value);
}

void Node::erase(std::string_view name) {
  std::erase_if(items, [&](const Node& item) { return item.key == name; });
}

Location Node::where(std::string path) const {
  return {file ? *file : "", mark.line, mark.column, std::move(path)};
}

Location Node::where_key(std::string path) const {
  if (key_mark.line == 0) return where(std::move(path));
  return {file ? *file : "", key_mark.line, key_mark.column, std::move(path)};
}

Node parse_yaml(std::string_view text, const std::string& file) {
  if (Bytes(static_cast<double>(text.size())) > limits::yaml_file) {
    throw BadInput({.file = file}, "is larger than the limit of " + readable(limits::yaml_file));
  }
  // yaml-cpp scans a whole flow collection into memory before it reports any of it.
  const auto is_punctuation = [](char letter) {
    return letter == ',' || letter == '[' || letter == '{' || letter == ':';
  };
  if (static_cast<std::size_t>(std::ranges::count_if(text, is_punctuation)) >
      2 * limits::yaml_values) {
    throw BadInput({.file = file}, fmt::format("is past the limit of {} values",
                                               readable_count(limits::yaml_values)));
  }
  std::istringstream stream{std::string(text)};
  TreeBuilder builder(file);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) continue;
  } catch (const YAML::Exception& error) {
    throw BadInput({file, error.mark.line + 1, error.mark.column + 1},
                   "is not valid YAML: " + error.msg + invisible_cause(text, error.mark.line));
  }
  return builder.finish();
}

std::string read_yaml_text(const std::filesystem::path& file) {
  return read_text(file, limits::yaml_file);
}

Node read_yaml(const std::filesystem::path& file) {
  return parse_yaml(read_yaml_text(file), file);
}

}  // namespace spillway
