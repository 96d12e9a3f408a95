#include <fmt/core.h>

#include "spillway/io/text/text.hpp"
#include "spillway/sim/scenario/sections.hpp"
#include "spillway/sim/scenario/settings.hpp"

namespace spillway {
namespace {

constexpr std::size_t most_uncertain_keys = 200;

Uncertain range_at(const Node& range, const Location& where) {
  const auto [low, high, unit] = parse_range(range.text);
  if (low < 0) throw BadValue(in_quotes(range.text) + " goes below zero");
  if (low > high) throw BadValue(in_quotes(range.text) + " runs backwards");
  return {.name = range.key, .unit = unit, .low = low, .high = high, .where = where};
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
    const Field item(field.reading(), &range, field.path_of(range.key));
    item.attempt([&] { inputs.push_back(range_at(range, range.where(item.path()))); });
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
