#include "spillway/io/text/values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"

namespace spillway {
namespace {

/// A unit as a ratio, since 50 / 1e6 is the double nearest to 50 µs and 50 × 1e-6 is not.
struct Unit {
  double times = 1;
  double over = 1;
  int time = 0;
  int size = 0;

  [[nodiscard]] double of(double number) const { return number * times / over; }
};

std::optional<Unit> time_unit(std::string_view symbol) {
  static const std::map<std::string, std::pair<double, double>> units{
      {"ns", {1, 1e9}},     {"us", {1, 1e6}},    {"µs", {1, 1e6}},    {"μs", {1, 1e6}},
      {"ms", {1, 1e3}},     {"s", {1, 1}},       {"sec", {1, 1}},     {"second", {1, 1}},
      {"seconds", {1, 1}},  {"m", {60, 1}},      {"min", {60, 1}},    {"minute", {60, 1}},
      {"minutes", {60, 1}}, {"h", {3600, 1}},    {"hour", {3600, 1}}, {"hours", {3600, 1}},
      {"d", {86400, 1}},    {"day", {86400, 1}}, {"days", {86400, 1}}};
  const auto found = units.find(lower_case(symbol));
  if (found == units.end() || symbol == "M") return std::nullopt;
  return Unit{found->second.first, found->second.second, 1, 0};
}

std::optional<double> prefix(std::string_view symbol) {
  static const std::map<std::string, double> prefixes{
      {"", 1},        {"k", 1e3},     {"m", 1e6},     {"g", 1e9},     {"t", 1e12},   {"p", 1e15},
      {"ki", 0x1p10}, {"mi", 0x1p20}, {"gi", 0x1p30}, {"ti", 0x1p40}, {"pi", 0x1p50}};
  const auto found = prefixes.find(lower_case(symbol));
  return found == prefixes.end() ? std::nullopt : std::optional(found->second);
}

/// A bare "b" is left out: people write "mb" for both bits and bytes.
std::optional<Unit> size_unit(std::string_view symbol) {
  for (const std::string_view base : {"B", "byte", "bytes", "bit", "bits"}) {
    if (!symbol.ends_with(base)) continue;
    const auto times = prefix(symbol.substr(0, symbol.size() - base.size()));
    if (times) return Unit{*times, base.starts_with("bit") ? 8. : 1., 0, 1};
  }
  return std::nullopt;
}

std::optional<Unit> simple_unit(std::string_view symbol) {
  const auto time = time_unit(symbol);
  return time ? time : size_unit(symbol);
}

/// A count of messages, as in "k", "msg" or "K ops".
std::optional<Unit> count_unit(std::string_view symbol) {
  static const std::set<std::string_view> things{"",       "msg",  "msgs",   "messages",
                                                 "op",     "ops",  "req",    "requests",
                                                 "tuples", "rows", "writes", "events"};
  if (things.contains(symbol)) return Unit{};
  if (symbol.find_first_of("kKM") != 0 || !things.contains(trimmed(symbol.substr(1))))
    return std::nullopt;
  return Unit{*prefix(symbol.substr(0, 1))};
}

/// What stands before the stroke in "9000/s", "9k/s", "1Gb/s" or "2ns/B".
std::optional<Unit> numerator(std::string_view symbol) {
  if (const auto count = count_unit(symbol)) return count;
  if (symbol == "kb" || symbol == "Kb" || symbol == "Mb" || symbol == "Gb") {
    return size_unit(std::string(symbol) + "it");
  }
  return simple_unit(symbol);
}

std::optional<Unit> find_unit(std::string_view symbol) {
  if (symbol.ends_with("bps") || symbol.ends_with("Bps")) {
    const auto times = prefix(symbol.substr(0, symbol.size() - 3));
    if (!times) return std::nullopt;
    return Unit{*times, symbol.ends_with("bps") ? 8. : 1., -1, 1};
  }
  const std::size_t stroke = symbol.find('/');
  if (stroke == std::string_view::npos) return simple_unit(symbol);
  const auto above = numerator(trimmed(symbol.substr(0, stroke)));
  const auto below = simple_unit(trimmed(symbol.substr(stroke + 1)));
  if (!above || !below) return std::nullopt;
  return Unit{above->times * below->over, above->over * below->times, above->time - below->time,
              above->size - below->size};
}

struct Kind {
  std::string_view name;
  std::string_view examples;
  std::vector<std::string_view> symbols;  ///< To write it with; the first is exact for any value.
};

const Kind& kind_of(int time, int size) {
  static const std::map<std::pair<int, int>, Kind> kinds{
      {{1, 0}, {"a time", "250ms, 30s or 2h", {"s", "ms", "us", "ns", "h", "d"}}},
      {{0, 1},
       {"a size",
        "100B, 600kB or 4KiB",
        {"B", "kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB"}}},
      {{-1, 0}, {"a rate", "400/s", {"/s"}}},
      {{-1, 1},
       {"a bandwidth",
        "1Gbps or 150MB/s",
        {"B/s", "kB/s", "MB/s", "Mbps", "Gbps", "KiB/s", "MiB/s"}}},
      {{1, -1}, {"a time for each byte", "2ns/B or 5us/kB", {"s/B", "ns/B"}}}};
  return kinds.at({time, size});
}

/// Far past any real value, and small enough that products of a few stay finite.
double within_reason(double value, std::string_view text) {
  if (std::abs(value) > 1e20) throw BadValue(in_quotes(text) + " is too large");
  if (value != 0 && std::abs(value) < 1e-30) throw BadValue(in_quotes(text) + " is too small");
  return value;
}

template <int Time, int Size>
void parse_into(Quantity<Time, Size>& quantity, std::string_view text) {
  const Kind& kind = kind_of(Time, Size);
  const auto refusal = [&](std::string_view cause) {
    return BadValue(fmt::format("{} {}; write it like {}", in_quotes(text), cause, kind.examples));
  };
  if (text.find_first_of("0123456789") == std::string_view::npos) {
    throw refusal(fmt::format("is not {}", kind.name));
  }
  const auto [number, symbol] = split_unit(text);
  if (symbol.empty() && number == 0) return;
  if (symbol.empty()) throw refusal("needs a unit");
  const auto unit = find_unit(symbol);
  if (!unit && Size != 0 && (symbol.ends_with('b') || symbol.ends_with("b/s"))) {
    throw refusal("could be bits or bytes");
  }
  if (!unit) throw refusal("has an unknown unit");
  if (unit->time != Time || unit->size != Size) throw refusal(fmt::format("is not {}", kind.name));
  quantity = Quantity<Time, Size>(within_reason(unit->of(number), text));
}

void parse_into(double& value, std::string_view text) {
  const auto [number, symbol] = split_unit(text);
  if (!symbol.empty()) throw BadValue(in_quotes(text) + " is not a plain number");
  value = within_reason(number, text);
}

template <std::integral Integer>
void parse_into(Integer& value, std::string_view text) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size()) return;

  const auto number = parse<double>(text);  // As in 1e6.
  using Limits = std::numeric_limits<Integer>;
  if (number != std::floor(number)) throw BadValue(in_quotes(text) + " is not a whole number");
  if (number < 0 && !Limits::is_signed) throw BadValue(in_quotes(text) + " must not be negative");
  if (std::abs(number) > std::min(0x1p53, static_cast<double>(Limits::max()))) {
    throw BadValue(in_quotes(text) + " is too large");
  }
  value = static_cast<Integer>(number);
}

void parse_into(bool& value, std::string_view text) {
  const std::string word = lower_case(text);
  value = word == "true" || word == "yes" || word == "on";
  if (!value && word != "false" && word != "no" && word != "off") {
    throw BadValue(in_quotes(text) + " is neither true nor false");
  }
}

void parse_into(std::string& value, std::string_view text) {
  value = text;
}

template <int Time, int Size>
std::string text_of(Quantity<Time, Size> quantity) {
  if (std::isinf(quantity.value())) return "unlimited";
  const auto& symbols = kind_of(Time, Size).symbols;
  std::string shortest = fmt::format("{}{}", quantity.value(), symbols.front());
  for (const std::string_view symbol : symbols) {
    const Unit unit = *find_unit(symbol);
    const std::string digits = fmt::format("{:.12g}", quantity.value() * unit.over / unit.times);
    const double number = split_unit(digits).number;
    if (unit.of(number) != quantity.value()) continue;
    if (number < 1 && shortest.find("e-") == std::string::npos) continue;
    if (split_unit(shortest).number < std::min(number, 1.) ||
        digits.size() + symbol.size() < shortest.size()) {
      shortest = digits + std::string(symbol);
    }
  }
  return shortest;
}

template <class Value>
std::string text_of(const Value& value) {
  return fmt::format("{}", value);
}

}  // namespace

NumberAndUnit split_unit(std::string_view text) {
  const std::string_view whole = trimmed(text);
  const std::string_view body = whole.substr(whole.starts_with('+') ? 1 : 0);
  const std::string_view head = body.substr(0, body.find_first_not_of("0123456789_.eE+-"));
  std::string digits(head);
  std::erase(digits, '_');
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error == std::errc::result_out_of_range) throw BadValue(in_quotes(text) + " is out of range");
  if (error != std::errc() || end != digits.data() + digits.size()) {
    throw BadValue(in_quotes(text) + " is not a number");
  }
  std::string_view unit = trimmed(body.substr(head.size()));
  if (unit.starts_with(',')) {
    throw BadValue(in_quotes(text) +
                   " is ambiguous: write decimals with a point, and thousands with no comma");
  }
  for (const std::string_view no_break_space : {"\u00A0", "\u202F"}) {
    if (unit.starts_with(no_break_space)) unit.remove_prefix(no_break_space.size());
  }
  return {number, unit};
}

double parse_fraction(std::string_view text) {
  const auto [number, symbol] = split_unit(text);
  if (!symbol.empty() && symbol != "%") {
    throw BadValue(in_quotes(text) + " is not a fraction; write it like 0.1% or 0.001");
  }
  return within_reason(symbol.empty() ? number : number / 100, text);
}

double parse_any_quantity(std::string_view text) {
  const auto [number, symbol] = split_unit(text);
  const auto unit = find_unit(symbol);
  return unit ? unit->of(number) : parse_fraction(text);
}

std::optional<double> counted_in(std::string_view unit, std::string_view text) {
  const auto [number, own_unit] = split_unit(text);
  if (own_unit == unit) return number;
  const auto from = find_unit(own_unit);
  const auto to = find_unit(unit);
  const bool alike = from && to && from->time == to->time && from->size == to->size;
  const bool both_shares = fmt::format("{}{}", own_unit, unit) == "%";
  if (!alike && !both_shares && !(number == 0 && own_unit.empty() && to)) return std::nullopt;
  return parse_any_quantity(text) / parse_any_quantity(fmt::format("1{}", unit));
}

std::string with_unit(std::string_view text, std::string_view unit) {
  return fmt::format("{}{}", text, split_unit(text).unit.empty() ? unit : "");
}

ValueRange parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos || text.find("...") == dots || text.find(':') != std::string::npos)
    throw BadValue("must be LOW..HIGH, as in 80us..400us");
  const auto [high, unit] = split_unit(text.substr(dots + 2));
  const std::optional<double> low = counted_in(unit, with_unit(text.substr(0, dots), unit));
  if (!low) throw BadValue(in_quotes(text) + " has ends of different kinds");
  return {*low, high, std::string(unit)};
}

template <class Value>
Value parse(std::string_view text) {
  Value value{};
  parse_into(value, trimmed(text));
  return value;
}

template <class Value>
std::string exact_text(const Value& value) {
  return text_of(value);
}

#define SPILLWAY_VALUE(Value)             \
  template Value parse(std::string_view); \
  template std::string exact_text(const Value&)
SPILLWAY_VALUE(bool);
SPILLWAY_VALUE(int);
SPILLWAY_VALUE(unsigned);
SPILLWAY_VALUE(std::int64_t);
SPILLWAY_VALUE(std::uint64_t);
SPILLWAY_VALUE(double);
SPILLWAY_VALUE(std::string);
SPILLWAY_VALUE(Seconds);
SPILLWAY_VALUE(Bytes);
SPILLWAY_VALUE(Rate);
SPILLWAY_VALUE(Bandwidth);
SPILLWAY_VALUE(SecondsPerByte);

}  // namespace spillway
