#include "spillway/models/core/formatting.hpp"

#include <array>
#include <cmath>
#include <span>
#include <string_view>

#include <fmt/core.h>

namespace spillway {
namespace {

struct Magnitude {
  double size;
  std::string_view symbol;
};

std::string three_digits(double number) {
  return std::abs(number) >= 999.5 ? readable_count(number) : fmt::format("{:.3g}", number);
}

/// `units` run from the largest to the smallest.
std::string in_fitting_unit(double value, std::span<const Magnitude> units) {
  const Magnitude* chosen = &units.back();
  for (const Magnitude& unit : units) {
    if (std::abs(value) < unit.size * 0.9995) continue;  // Or it would round to 1,000 of the next.
    chosen = &unit;
    break;
  }
  return fmt::format("{} {}", three_digits(value / chosen->size), chosen->symbol);
}

}  // namespace

std::string readable(Seconds time) {
  static constexpr std::array<Magnitude, 5> units{
      {{3600, "h"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "µs"}, {1e-9, "ns"}}};
  return time == Seconds() ? "0 s" : in_fitting_unit(time.value(), units);
}

std::string readable(Bytes size) {
  static constexpr std::array<Magnitude, 5> units{
      {{1e12, "TB"}, {1e9, "GB"}, {1e6, "MB"}, {1e3, "kB"}, {1, "B"}}};
  return in_fitting_unit(size.value(), units);
}

std::string readable(Rate rate) {
  return three_digits(rate.value()) + "/s";
}

std::string readable(Bandwidth bandwidth) {
  static constexpr std::array<Magnitude, 4> units{
      {{1e9, "Gbps"}, {1e6, "Mbps"}, {1e3, "kbps"}, {1, "bps"}}};
  return in_fitting_unit(bandwidth.value() * 8, units);
}

std::string readable_count(double count) {
  std::string digits = fmt::format("{:.0f}", std::abs(count));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return count <= -0.5 ? "-" + digits : digits;
}

double rounded_to_digits(double value, int digits) {
  return std::stod(fmt::format("{:.{}g}", value, digits));
}

std::string amount(double value, Unit unit) {
  if (!std::isfinite(value)) return "–";
  switch (unit) {
    case Unit::seconds:
      return readable(Seconds(value));
    case Unit::per_second:
      return readable(Rate(value));
    case Unit::bytes:
      return readable(Bytes(value));
    case Unit::bytes_per_second:
      return readable(Bytes(value)) + "/s";
    case Unit::bits_per_second:
      return readable(Bandwidth(value / 8));
    case Unit::fraction:
      return three_digits(100 * value) + "%";
    case Unit::none:
      break;
  }
  return three_digits(value);
}

std::string percent(double fraction) {
  return fraction > 0 && fraction < 1e-6 ? "<0.0001%" : amount(fraction, Unit::fraction);
}

std::string whole_percent(double fraction) {
  if (!std::isfinite(fraction)) return amount(fraction);
  return fraction > 0 && fraction < 0.005 ? "<1%" : readable_count(100 * fraction) + "%";
}

std::string in_currency(const std::string& currency, const std::string& sum) {
  const bool is_a_code = currency.size() == 3 && currency[0] >= 'A' && currency[0] <= 'Z';
  return currency + (is_a_code ? " " : "") + sum;
}

std::string price(double per_hour) {
  return fmt::format("{:.2f}/h", per_hour);
}

std::string spoken(Seconds time) {
  if (time < seconds(600) || (time >= seconds(7200) && time < seconds(2 * 86400)))
    return readable(time);
  return time < seconds(7200) ? amount(time.value() / 60) + " min"
                              : amount(time.value() / 86400) + " days";
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", amount(count), noun, count == 1 ? "" : "s");
}

}  // namespace spillway
