#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway {
namespace {

constexpr std::size_t most_uncertain_keys = 200;

template <class Value>
bool reads_as(const std::string& text) {
  try {
    std::ignore = parse<Value>(text);
    return true;
  } catch (const BadValue&) {
    return false;
  }
}

template <class... Kinds>
bool share_a_kind(const std::string& first, const std::string& second) {
  return ((reads_as<Kinds>(first) && reads_as<Kinds>(second)) || ...);
}

/// How many of `unit` the text stands for. Nothing if it is another kind of quantity.
std::optional<double> counted_in(const std::string& unit, const std::string& text) {
  const auto [number, own_unit] = split_unit(text);
  if (own_unit == unit) return number;
  const std::string one = "1" + unit;
  const bool both_shares = std::string(own_unit) + unit == "%";
  if (!both_shares && !share_a_kind<Seconds, Bytes, Rate, Bandwidth, SecondsPerByte>(text, one))
    return std::nullopt;
  return parse_any_quantity(text) / parse_any_quantity(one);
}

void read_ends(const Node& range, Uncertain& input) {
  const std::size_t dots = range.text.find("..");
  if (dots == std::string::npos || range.text.find_first_of(":.", dots + 2) == dots + 2 ||
      range.text.find(':') != std::string::npos) {
    throw BadValue("must be LOW..HIGH, as in 80us..400us");
  }
  const std::string high = range.text.substr(dots + 2);
  std::string low = range.text.substr(0, dots);
  input.high = split_unit(high).number;
  input.unit = split_unit(high).unit;
  if (split_unit(low).unit.empty()) low += input.unit;
  const std::optional<double> lowest = counted_in(input.unit, low);
  if (!lowest) throw BadValue(in_quotes(range.text) + " has ends of different kinds");
  input.low = *lowest;
  if (input.low < 0) throw BadValue(in_quotes(range.text) + " goes below zero");
  if (input.low > input.high) throw BadValue(in_quotes(range.text) + " runs backwards");
}

std::string hint_for_missing(const Node& resolved, const std::string& key) {
  std::string known;
  const Node* section = &resolved;
  for (const std::string_view step : split(key, '.')) {
    const Node* next = find_key(resolved, known + std::string(step));
    if (next == nullptr) {
      std::vector<std::string> names;
      for (const Node& item : section->items) names.push_back(item.key);
      return did_you_mean(step, names);
    }
    section = next;
    known += std::string(step) + ".";
  }
  return "";
}

void find_value(const Node& resolved, Uncertain& input) {
  const Node* node = find_key(resolved, input.name);
  if (node == nullptr)
    throw BadValue("has no value in the scenario" + hint_for_missing(resolved, input.name));
  input.setting = input.name;
  for (const std::string mean : {"exponential", "lognormal.mean"}) {
    if (find_key(*node, mean) != nullptr) input.setting += "." + mean;
  }
  node = find_key(resolved, input.setting);
  if (const Node* cost = node->find("value")) node = cost;
  if (!node->is_scalar() || node->text.find_first_of("0123456789") != 0)
    throw BadValue("is not a single number in the scenario, so it cannot have a range");
  const std::optional<double> value = counted_in(input.unit, node->text);
  if (!value) throw BadValue("needs a range in a unit like that of its value, " + node->text);
  input.value = *value;
}

}  // namespace

void read_uncertain(Field& field, std::vector<Uncertain>& inputs) {
  field.describe(Shape::Kind::any, "keys, each with `LOW..HIGH`");
  if (!field.given()) return;
  if (!field.is_map()) throw BadValue("must be scenario keys, each with LOW..HIGH");
  if (field.node().items.size() > most_uncertain_keys)
    throw BadValue(fmt::format("has more keys than the limit of {}", most_uncertain_keys));
  for (const Node& range : by_key(field.node())) {
    Uncertain input{.name = range.key, .where = range.where(field.path_of(range.key))};
    try {
      read_ends(range, input);
      inputs.push_back(input);
    } catch (const BadValue& fault) {
      field.reading().error({input.where, fault.what()});
    }
  }
  field.resolved = field.node();
}

void check_uncertain(Reading& reading, const Node& resolved, std::vector<Uncertain>& inputs) {
  for (Uncertain& input : inputs) {
    try {
      find_value(resolved, input);
    } catch (const BadValue& fault) {
      reading.error({input.where, fault.what()});
    }
  }
}

}  // namespace spillway
