#include "spillway/analysis/runner/axis.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

namespace spillway {
namespace {

using boost::algorithm::trim_copy;

struct Amount {
  double number = 0;
  int decimals = 0;
  std::string unit;
};

std::optional<Amount> read_amount(std::string_view typed) {
  const std::string text = trim_copy(std::string(typed));
  Amount amount;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), amount.number);
  if (error != std::errc() || !std::isfinite(amount.number)) return std::nullopt;
  amount.unit = trim_copy(std::string(rest));
  if (amount.unit.find_first_of(".,:0123456789") != std::string::npos) return std::nullopt;
  while (std::stod(fmt::format("{:.{}f}", amount.number, amount.decimals)) != amount.number &&
         amount.decimals < 15) {
    ++amount.decimals;
  }
  return amount;
}

std::vector<std::string> split_at_outer_commas(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : text) {
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if ((letter == '"' || letter == '\'') && (depth > 0 || items.back().empty())) {
      quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    } else if (letter == ',' && depth == 0) {
      items.emplace_back();
      continue;
    }
    items.back() += letter;
  }
  return items;
}

std::string without_trailing_zeros(std::string digits) {
  if (digits.find('.') == std::string::npos) return digits;
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits == "-0" ? "0" : digits;
}

}  // namespace

Axis::Axis(std::string key, const std::vector<std::string>& items, Location where)
    : key_(std::move(key)), where_(std::move(where)) {
  if (items.empty()) throw BadInput(where_, "needs at least one value");
  for (const std::string& item : items) items_.push_back(read_item(trim_copy(item)));
}

Axis Axis::parse(std::string_view text, const std::string& flag) {
  const std::size_t equals = text.find('=');
  const std::string key = trim_copy(std::string(text.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw BadInput({.file = flag},
                   fmt::format("\"{}\" is not KEY=A,B,C or KEY=FROM..TO[:STEP]", text));
  }
  return {key, split_at_outer_commas(text.substr(equals + 1)), {.file = flag, .key = key}};
}

Axis::Item Axis::read_item(const std::string& text) const {
  if (text.empty()) throw BadInput(where_, "has an empty value");
  const std::size_t dots = text.find("..");
  const auto from = read_amount(text.substr(0, dots));
  if (dots == std::string::npos || !from) return {.text = text};

  const auto refuse = [&](std::string_view why) {
    return BadInput(where_, fmt::format("the range {} {}", text, why));
  };
  const std::size_t colon = text.find(':', dots);
  const std::string last = text.substr(dots + 2, colon - dots - 2);
  const auto to = read_amount(last);
  const auto step = read_amount(colon == std::string::npos ? "1" : text.substr(colon + 1));
  if (!to || !step || last.starts_with('.')) throw refuse("is not FROM..TO or FROM..TO:STEP");
  for (const std::string& unit : {from->unit, step->unit}) {
    if (!unit.empty() && unit != to->unit) throw refuse("must keep to one unit");
  }
  if (step->number <= 0) throw refuse("needs a step above zero");
  if (to->number < from->number) throw refuse("runs backwards");
  if (colon == std::string::npos && from->decimals + to->decimals > 0) {
    throw refuse(fmt::format("needs a step, as in {}:0.1", text));
  }
  // The allowance keeps the end of 0.1..0.7:0.2, where the quotient falls just short of 3.
  const double steps = std::floor((to->number - from->number) / step->number + 1e-9);
  return {to->unit, from->number, step->number, steps + 1,
          std::max(from->decimals, step->decimals)};
}

double Axis::size() const {
  double size = 0;
  for (const Item& item : items_) size += item.count;
  return size;
}

std::string Axis::operator[](std::size_t index) const {
  auto within = static_cast<double>(index);
  for (const Item& item : items_) {
    if (within >= item.count) {
      within -= item.count;
      continue;
    }
    if (item.step == 0) return item.text;
    const double number = item.from + within * item.step;
    return without_trailing_zeros(fmt::format("{:.{}f}", number, item.decimals)) + item.text;
  }
  throw std::out_of_range("no such value of " + key_);
}

bool same_value(std::string_view left, std::string_view right) {
  const auto first = read_amount(left);
  const auto second = read_amount(right);
  if (!first || !second) return left == right;
  return first->number == second->number && first->unit == second->unit;
}

}  // namespace spillway
