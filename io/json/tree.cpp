#include "spillway/io/json/tree.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "spillway/io/text/limits.hpp"

namespace spillway {
namespace {

using nlohmann::ordered_json;

/// Builds the tree as the parser goes, which keeps a large object from taking quadratic time.
class TreeBuilder final : public ordered_json::json_sax_t {
 public:
  TreeBuilder(std::string_view text, const Location& start, std::size_t most_values)
      : text_(text), start_(start), most_values_(most_values) {}

  [[nodiscard]] Tree take() { return std::move(open_.front().items.front()); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add({Tree::Kind::boolean, value ? 1.0L : 0.0L}); }
  bool number_integer(number_integer_t value) override { return add_integer(value); }
  bool number_unsigned(number_unsigned_t value) override { return add_integer(value); }
  bool number_float(number_float_t value, const string_t& /*written*/) override {
    return add({Tree::Kind::number, value});
  }
  bool string(string_t& value) override { return add({Tree::Kind::text, 0, std::move(value)}); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open(Tree::Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(Tree::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    Location where = start_;
    const std::string_view before = text_.substr(0, std::max<std::size_t>(position, 1) - 1);
    where.line = std::max(where.line, 1) + static_cast<int>(std::ranges::count(before, '\n'));
    throw BadInput(where, "is damaged: it is not valid JSON");
  }

 private:
  bool add_integer(long double value) { return add({Tree::Kind::integer, value}); }

  bool add(Tree value) {
    if (++values_ > most_values_) {
      throw BadInput(start_, "has more values than the limit of " +
                                 readable_count(static_cast<double>(most_values_)));
    }
    value.name = std::exchange(key_, {});
    open_.back().items.push_back(std::move(value));
    return true;
  }

  bool open(Tree::Kind kind) {
    if (open_.size() > limits::json_depth) {
      throw BadInput(start_, fmt::format("is nested more than {} deep", limits::json_depth));
    }
    open_.push_back({.kind = kind, .name = std::exchange(key_, {})});
    return true;
  }

  bool close() {
    Tree finished = std::move(open_.back());
    open_.pop_back();
    key_ = finished.name;
    return add(std::move(finished));
  }

  std::string_view text_;
  const Location& start_;
  std::size_t most_values_;
  std::vector<Tree> open_{1};
  std::string key_;
  std::size_t values_ = 0;
};

ordered_json json_of(const Tree& tree) {
  using enum Tree::Kind;
  if (tree.kind == null) return nullptr;
  if (tree.kind == boolean) return tree.number != 0;
  if (tree.kind == number) return static_cast<double>(tree.number);
  if (tree.kind == text) return tree.text;
  if (tree.kind == integer) {
    return tree.number < 0 ? ordered_json(static_cast<std::int64_t>(tree.number))
                           : ordered_json(static_cast<std::uint64_t>(tree.number));
  }
  ordered_json json = tree.kind == list ? ordered_json::array() : ordered_json::object();
  for (const Tree& item : tree.items) {
    (tree.kind == list ? json.emplace_back() : json[item.name]) = json_of(item);
  }
  return json;
}

}  // namespace

const Tree* Tree::find(std::string_view key) const {
  if (kind == Kind::list) {
    std::size_t index = items.size();
    const char* end = std::from_chars(key.data(), key.data() + key.size(), index).ptr;
    return end == key.data() + key.size() && index < items.size() ? &items[index] : nullptr;
  }
  const auto found = std::ranges::find(items, key, &Tree::name);
  return has_keys() && found != items.end() ? &*found : nullptr;
}

const Tree* Tree::at_path(std::string_view path) const {
  const std::size_t dot = path.find('.');
  const Tree* item = find(path.substr(0, dot));
  return item == nullptr || dot == std::string_view::npos ? item
                                                          : item->at_path(path.substr(dot + 1));
}

Tree parse_json(std::string_view text, const Location& start) {
  return parse_json(text, start, limits::json_values);
}

Tree parse_json(std::string_view text, const Location& start, std::size_t most_values) {
  TreeBuilder builder(text, start, most_values);
  ordered_json::sax_parse(text, &builder);
  return builder.take();
}

std::string json_text(const Tree& tree, JsonLayout layout) {
  const int indent = layout == JsonLayout::indented ? 2 : -1;
  return json_of(tree).dump(indent, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace spillway
