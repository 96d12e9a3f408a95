#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/field.hpp"

// Each key of a document is declared once:
//
//   void declare_batch(Keys& keys, Batch& batch) {
//     keys.required("size", batch.size, "Tuples in a full batch.").at_least(1);
//     keys.optional("timeout", batch.timeout, "A batch is sent at this age.").positive();
//   }
//
// Reading, errors, the resolved document, the JSON Schema and the reference all come from running
// such functions. A key is read by the end of its statement, so later ones may depend on it. Its
// default is whatever the variable held. forms.hpp has the forms for more than a plain value.

namespace spillway {

class Keys;

namespace detail {

template <class Value>
struct Unwrapped {
  using Type = Value;
};
template <class Value>
struct Unwrapped<std::optional<Value>> {
  using Type = Value;
};

template <class Value>
concept IsQuantity = requires { Value::infinite(); };
template <class Value>
concept IsNumber = std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>;
template <class Value>
concept IsAmount = IsNumber<Value> || IsQuantity<Value>;

/// The part of a key's declaration that does not depend on its type.
struct Declaration {
  struct Alias {
    std::string name;
    std::string unit;
  };

  Declaration(std::string name, std::string help, bool required);

  Shape shape;
  std::vector<Alias> aliases;
  bool resolved_only_if_given = false;
};

}  // namespace detail

/// The form of a bool, a number, a string or a quantity.
struct Plain {
  template <class Value>
  void operator()(Field& field, Value& value) const {
    if (field.given()) value = parse<Value>(field.text());
    field.resolved = Node::scalar(exact_text(value));
    using enum Shape::Kind;
    if (std::is_integral_v<Value>) field.describe(integer, "integer");
    if (std::is_same_v<Value, bool>) field.describe(boolean, "true or false");
    if (std::is_same_v<Value, double>) field.describe(number, "number");
    if (std::is_same_v<Value, std::string>) field.describe(text, "text");
    if (std::is_same_v<Value, Seconds>) field.describe(text, "time");
    if (std::is_same_v<Value, Bytes>) field.describe(text, "size");
    if (std::is_same_v<Value, Rate>) field.describe(text, "rate");
    if (std::is_same_v<Value, Bandwidth>) field.describe(text, "bandwidth");
    if (std::is_same_v<Value, SecondsPerByte>) field.describe(text, "time per byte");
  }
};
inline constexpr Plain plain;

/// A key while it is being declared. It is read when this goes, at the end of the statement.
/// A number or quantity may not be negative unless `at_least` says so.
template <class Target>
class Key {
 public:
  using Value = typename detail::Unwrapped<Target>::Type;
  using Form = std::function<void(Field&, Value&)>;

  Key(Keys& keys, detail::Declaration declared, Target& target, Form form)
      : keys_(keys), declared_(std::move(declared)), target_(target), form_(std::move(form)) {}
  Key(const Key&) = delete;
  Key& operator=(const Key&) = delete;
  ~Key() noexcept(false);

  Key& at_least(Value low) {
    may_be_negative_ = true;
    if constexpr (detail::IsNumber<Value>) declared_.shape.minimum = static_cast<double>(low);
    return must_be("at least " + exact_text(low), [=](const Value& value) { return value >= low; });
  }
  Key& at_most(Value high) {
    if constexpr (detail::IsNumber<Value>) declared_.shape.maximum = static_cast<double>(high);
    return must_be("at most " + exact_text(high),
                   [=](const Value& value) { return value <= high; });
  }
  Key& between(Value low, Value high) { return at_least(low).at_most(high); }
  Key& positive() {
    return must_be("above zero", [](const Value& value) { return value > Value{}; });
  }
  Key& not_empty() {
    return must_be("non-empty", [](const Value& value) { return !value.empty(); });
  }
  Key& must_be(std::string what, std::function<bool(const Value&)> holds) {
    declared_.shape.limits.push_back(std::move(what));
    tests_.push_back(std::move(holds));
    return *this;
  }

  /// Accepts "unlimited": an empty optional, infinity, or the largest integer. A key whose default
  /// is infinity or the largest integer does so anyway.
  Key& or_unlimited() {
    declared_.shape.may_be_unlimited = true;
    return *this;
  }
  /// Another name for the key. With a `unit`, its value is a bare number of those.
  Key& alias(std::string name, std::string unit = "") {
    declared_.aliases.push_back({std::move(name), std::move(unit)});
    return *this;
  }
  /// Words for the reference, when the default depends on something else or the variable is empty.
  Key& by_default(std::string words) {
    declared_.shape.default_text = std::move(words);
    return *this;
  }
  /// Keeps its default out of the resolved document, as with an empty optional.
  Key& resolved_only_if_given() {
    declared_.resolved_only_if_given = true;
    return *this;
  }

 private:
  static constexpr bool is_optional = !std::is_same_v<Target, Value>;

  static Target unlimited() {
    if constexpr (!is_optional && detail::IsQuantity<Value>) return Value::infinite();
    if constexpr (!is_optional && detail::IsNumber<Value>) return std::numeric_limits<Value>::max();
    return {};
  }

  void read(Field& field);
  void read_value(Field& field, Value& value);

  Keys& keys_;
  detail::Declaration declared_;
  Target& target_;
  Form form_;
  std::vector<std::function<bool(const Value&)>> tests_;
  bool may_be_negative_ = false;
};

/// The keys of one section.
class Keys {
 public:
  /// Runs `declare` over the section in `field`, and then reports the keys that it did not declare.
  static void read(Field& field, const std::function<void(Keys&)>& declare);

  template <class Target, class Form = Plain>
  Key<Target> optional(std::string name, Target& target, std::string help, Form form = {}) {
    return Key<Target>(*this, {std::move(name), std::move(help), false}, target, std::move(form));
  }
  template <class Target, class Form = Plain>
  Key<Target> required(std::string name, Target& target, std::string help, Form form = {}) {
    return Key<Target>(*this, {std::move(name), std::move(help), true}, target, std::move(form));
  }
  /// The required `version` of a stored format, which this release reads up to `newest`.
  void format_version(int newest = 1);

  /// Whether the user wrote this key. A resolved document holds every key that has a default, so
  /// use a std::optional for one whose absence means something.
  [[nodiscard]] bool given(std::string_view name) const;
  /// Reports a fault at `name`, a path within this section, or at the section if it is empty.
  void error(std::string_view name, std::string cause) const;
  void warn(std::string_view name, std::string cause) const;
  /// Reports a fault, and returns false, unless exactly one of these keys is given.
  bool exactly_one_of(const std::vector<std::string>& names) const;

  [[nodiscard]] Field& field() const { return field_; }

 private:
  template <class Target>
  friend class Key;

  explicit Keys(Field& field) : field_(field) {}
  void read_key(detail::Declaration& declared, const std::function<void(Field&)>& read);
  void describe_key(detail::Declaration& declared, const std::function<void(Field&)>& read);
  void report_leftovers() const;

  Field& field_;
  std::vector<std::string> known_;
  std::vector<std::string> missing_;
};

/// Reads a whole document, such as a profile or a model. Throws BadInput with all that is wrong.
void read_document(const Node& document, const std::function<void(Keys&)>& declare);

template <class Target>
Key<Target>::~Key() noexcept(false) {
  keys_.read_key(declared_, [this](Field& field) { read(field); });
}

template <class Target>
void Key<Target>::read(Field& field) {
  if constexpr (detail::IsAmount<Value>) {
    const bool is_unlimited = target_ == unlimited();
    if (is_unlimited && !is_optional) or_unlimited();
    if (declared_.shape.may_be_unlimited &&
        (field.given() ? field.text() == "unlimited" : is_unlimited)) {
      Value sample{};
      if (field.shape() != nullptr) form_(field, sample);
      target_ = unlimited();
      field.resolved = Node::scalar("unlimited");
      return;
    }
  }
  if constexpr (is_optional) {
    const bool absent = !field.given() && !target_;
    if (absent && field.shape() == nullptr) return;
    if (!target_) target_.emplace();
    read_value(field, *target_);
    if (absent) field.resolved = {};
  } else {
    read_value(field, target_);
  }
}

template <class Target>
void Key<Target>::read_value(Field& field, Value& value) {
  // A refused amount goes back to its default, so that the checks that follow stay safe.
  std::optional<Value> before;
  if constexpr (detail::IsAmount<Value>) before = value;
  form_(field, value);
  if (!field.given() || !field.reading().sound(field.path())) return;

  const auto refuse = [&](const std::string& rule) {
    if constexpr (detail::IsAmount<Value>) value = *before;
    field.fail(field.node().is_scalar() ? rule + ", not " + field.text() : rule);
  };
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    if (!tests_[i](value)) return refuse("must be " + declared_.shape.limits[i]);
  }
  if constexpr (detail::IsAmount<Value>) {
    if (!may_be_negative_ && value < Value{}) refuse("must be zero or more");
  }
}

}  // namespace spillway
