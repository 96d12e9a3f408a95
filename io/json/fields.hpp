#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "spillway/io/json/tree.hpp"

// Each field of a result is declared once, in a function beside its struct:
//
//   void declare(Fields& fields, Bottleneck& busiest) {
//     fields.add("resource", busiest.name, "The name of the busiest resource.");
//     fields.add("utilization", busiest.share, "Its share of time in use.", Unit::fraction);
//   }
//
// Writing JSON, reading it with checks, units and the reference all come from running such
// functions. A field is one of these:
//
//   bool, integer, double, string   A number that is not finite is null, and null reads as NaN.
//   Seconds, Bytes, Rate, Bandwidth The same. Its type gives its unit.
//   an enum                         A word from `names_of(Enum)`, a function beside it.
//   a struct                        With its own `declare`.
//   std::optional, std::vector      Of any of these. An empty optional is null.
//   Named<Value>                    An object whose keys the user chose.
//   Tree                            Anything.

namespace spillway {

template <class Value>
using Named = std::vector<std::pair<std::string, Value>>;

/// The value with that name, or null.
template <class Value>
[[nodiscard]] const Value* find_named(const Named<Value>& values, std::string_view name) {
  for (const auto& [key, value] : values) {
    if (key == name) return &value;
  }
  return nullptr;
}

template <class Enum>
  requires std::is_enum_v<Enum>
[[nodiscard]] std::string_view word_for(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

/// One place in a document, while it is written, read or described.
class Fields {
 public:
  enum class Mode { writing, reading, describing };

  /// `file` is for errors, and must outlive this.
  Fields(Mode mode, Tree& tree, const Location& file) : mode_(mode), tree_(tree), file_(file) {}

  /// A field that is always there. `help` is a literal. `unit` also covers the numbers within.
  template <class Value>
  void add(std::string_view name, Value& value, std::string_view help, Unit unit = Unit::none) {
    item(name, help, unit).exchange(value);
  }

  /// A field that is written only if `present`, and keeps its default when a document lacks it.
  template <class Value>
  void add_if(bool present, std::string_view name, Value& value, std::string_view help,
              Unit unit = Unit::none) {
    if (has(name, present)) add(name, value, help, unit);
  }

  /// The same, written if it has a value.
  template <class Value>
  void add_if_any(std::string_view name, std::optional<Value>& value, std::string_view help,
                  Unit unit = Unit::none) {
    add_if(value.has_value(), name, value, help, unit);
  }

  /// The same, always written. Documents of earlier releases, or of other programs, may lack it.
  template <class Value>
  void add_defaulted(std::string_view name, Value& value, std::string_view help,
                     Unit unit = Unit::none) {
    add_if(true, name, value, help, unit);
  }

  /// The `format` of a stored document, which this release writes and reads up to.
  void format(int newest);

  [[nodiscard]] bool reading() const { return mode_ == Mode::reading; }

  /// Throws BadInput at this place.
  [[noreturn]] void refuse(const std::string& cause) const;

  /// Moves a value into this place, or out of it when reading.
  template <class Value>
  void exchange(Value& value);
  template <class Value>
  void exchange(std::optional<Value>& value);
  template <class Value>
  void exchange(std::vector<Value>& values);
  template <class Value>
  void exchange(Named<Value>& values);
  template <int Time, int Size>
  void exchange(Quantity<Time, Size>& quantity);
  void exchange(bool& value);
  void exchange(double& value);
  void exchange(std::string& value);
  void exchange(Tree& value);

 private:
  Fields(const Fields& parent, Tree& tree);

  [[nodiscard]] bool has(std::string_view name, bool present) const;
  [[nodiscard]] Fields item(std::string_view name, std::string_view help, Unit unit);
  [[nodiscard]] Fields item(std::size_t index) { return {*this, tree_.items[index]}; }
  [[nodiscard]] std::string path() const;

  /// Each returns what the value is from now on.
  [[nodiscard]] long double exchange_integer(long double value, long double least,
                                             long double most);
  [[nodiscard]] std::size_t exchange_word(std::size_t word,
                                          std::span<const std::string_view> words);
  [[nodiscard]] std::size_t exchange_size(Tree::Kind kind, std::size_t size);
  void exchange_kind(Tree::Kind kind);

  Mode mode_;
  Tree& tree_;
  const Location& file_;
  const Fields* parent_ = nullptr;
};

template <class Value>
[[nodiscard]] Tree to_tree(const Value& value) {
  Tree tree;
  // Writing changes nothing; one function serves both ways.
  Fields(Fields::Mode::writing, tree, {}).exchange(const_cast<Value&>(value));
  return tree;
}

/// Every field that the type can have, with one item in each list. An enum's text lists its words.
template <class Value>
[[nodiscard]] Tree describe_fields() {
  Tree tree;
  Value sample{};
  Fields(Fields::Mode::describing, tree, {}).exchange(sample);
  return tree;
}

/// Throws BadInput, with the key, for a field that is missing or of the wrong type. Keys that are
/// not declared are passed over.
template <class Value>
[[nodiscard]] Value from_tree(Tree tree, const Location& file = {}) {
  Value value{};
  Fields(Fields::Mode::reading, tree, file).exchange(value);
  return value;
}

template <class Value>
[[nodiscard]] std::string to_json(const Value& value, JsonLayout layout = JsonLayout::indented) {
  return json_text(to_tree(value), layout);
}

template <class Value>
[[nodiscard]] Value from_json(std::string_view text, const Location& file = {}) {
  return from_tree<Value>(parse_json(text, file), file);
}

template <class Value>
void Fields::exchange(Value& value) {
  if constexpr (std::is_integral_v<Value>) {
    using Limits = std::numeric_limits<Value>;
    value = static_cast<Value>(exchange_integer(value, Limits::min(), Limits::max()));
  } else if constexpr (std::is_enum_v<Value>) {
    value = static_cast<Value>(exchange_word(static_cast<std::size_t>(value), names_of(value)));
  } else {
    exchange_kind(Tree::Kind::object);
    declare(*this, value);
  }
}

template <class Value>
void Fields::exchange(std::optional<Value>& value) {
  if (mode_ == Mode::describing || (reading() && tree_.kind != Tree::Kind::null)) value.emplace();
  if (value) exchange(*value);
}

template <class Value>
void Fields::exchange(std::vector<Value>& values) {
  values.resize(exchange_size(Tree::Kind::list, values.size()));
  for (std::size_t index = 0; index < values.size(); ++index) item(index).exchange(values[index]);
}

template <class Value>
void Fields::exchange(Named<Value>& values) {
  values.resize(exchange_size(Tree::Kind::named, values.size()));
  for (std::size_t index = 0; index < values.size(); ++index) {
    auto& [name, value] = values[index];
    if (reading()) name = tree_.items[index].name;
    tree_.items[index].name = name;
    item(index).exchange(value);
  }
}

template <int Time, int Size>
void Fields::exchange(Quantity<Time, Size>& quantity) {
  using Value = Quantity<Time, Size>;
  if (std::is_same_v<Value, Seconds>) tree_.unit = Unit::seconds;
  if (std::is_same_v<Value, Bytes>) tree_.unit = Unit::bytes;
  if (std::is_same_v<Value, Rate>) tree_.unit = Unit::per_second;
  if (std::is_same_v<Value, Bandwidth>) tree_.unit = Unit::bytes_per_second;
  double number = quantity.value();
  exchange(number);
  quantity = Value(number);
}

}  // namespace spillway
