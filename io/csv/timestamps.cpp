#include "spillway/io/csv/timestamps.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <optional>
#include <sstream>

#include <date/date.h>

#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway {
namespace {

using DateParts = date::fields<std::chrono::seconds>;

/// Takes a date or a time off the front of `text`, in the first of `formats` that fits.
std::optional<DateParts> take_parts(std::string& text, std::initializer_list<const char*> formats) {
  thread_local std::istringstream stream;  // Making one costs more than reading a date.
  for (const char* format : formats) {
    stream.clear();
    stream.str(text);
    DateParts parts;
    if (!date::from_stream(stream, format, parts)) continue;
    text.erase(0, stream.eof() ? text.size() : static_cast<std::size_t>(stream.tellg()));
    return parts;
  }
  return std::nullopt;
}

bool take_word(std::string& text, std::string_view word) {
  const bool there = text.starts_with(word);
  if (there) text.erase(0, word.size());
  return there;
}

/// Hours and minutes, in seconds, or NaN.
long double take_clock(std::string& text, std::initializer_list<const char*> formats,
                       int most_hours) {
  const auto parts = take_parts(text, formats);
  if (!parts) return no_value;
  const auto& clock = parts->tod;
  if (clock.hours().count() > most_hours || clock.minutes().count() > 59) return no_value;
  return std::chrono::duration<long double>(clock.to_duration()).count();
}

/// The same with any seconds, which the date library would convert without checking their range.
long double take_clock_with_seconds(std::string& text, const char* format, int most_hours) {
  const long double time = take_clock(text, {format}, most_hours);
  if (!take_word(text, ":")) return time;
  double seconds = no_value;
  const char* end =
      std::from_chars(text.data(), text.data() + text.size(), seconds, std::chars_format::fixed)
          .ptr;
  text.erase(0, static_cast<std::size_t>(end - text.data()));
  return seconds >= 0 && seconds < 61 ? time + seconds : no_value;
}

/// Seconds ahead of UTC, or NaN.
long double take_zone(std::string& text) {
  take_word(text, " ");
  if (take_word(text, "Z") || ((take_word(text, "UTC") || take_word(text, "GMT")) && text.empty()))
    return 0;
  const int sign = take_word(text, "-") ? -1 : 1;
  if (sign > 0 && !take_word(text, "+")) return no_value;
  return sign * take_clock(text, {"%H:%M", "%H%M", "%H:", "%H"}, 14);
}

bool names_a_month(std::string_view text) {
  static constexpr std::array months{"jan", "feb", "mar", "apr", "may", "jun",
                                     "jul", "aug", "sep", "oct", "nov", "dec"};
  if (text.find_first_of("JFMASONDjfmasond") == std::string_view::npos) return false;
  const std::string lower = lower_case(text);
  return std::ranges::any_of(
      months, [&](const char* month) { return lower.find(month) != std::string::npos; });
}

/// Commas have become points. Wherever dates are written with points, the day comes first.
std::optional<DateParts> take_day(std::string& text, DateOrder order) {
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark == 4) return take_parts(text, {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"});
  if (names_a_month(text)) {
    return take_parts(text, {"%d %b %Y", "%d-%b-%Y", "%b %d. %Y", "%b %d %Y", "%a. %d %b %Y"});
  }
  if (mark < text.size() && text[mark] == '.') return take_parts(text, {"%d.%m.%Y"});
  if (order == DateOrder::day_first) return take_parts(text, {"%d/%m/%Y", "%d-%m-%Y"});
  if (order == DateOrder::month_first) return take_parts(text, {"%m/%d/%Y", "%m-%d-%Y"});
  return std::nullopt;
}

/// In seconds since midnight, or NaN.
long double take_time_of_day(std::string& text) {
  constexpr long double hour = 3600;
  const long double time = take_clock_with_seconds(text, "%H:%M", 24);
  if (text.find_first_of("Mm") == std::string::npos) return time;
  for (const char* gap : {"", " ", "\u202F"}) {
    for (const std::string half : {"AM", "am", "PM", "pm"}) {
      if (!take_word(text, gap + half)) continue;
      if (time < hour || time >= 13 * hour) return no_value;
      return std::fmod(time, 12 * hour) + (lower_case(half) == "pm" ? 12 * hour : 0);
    }
  }
  return time;
}

/// Its time is NaN if it is malformed.
Timestamp take_date(std::string& text, DateOrder order) {
  const auto day = take_day(text, order);
  if (!day || !day->ymd.ok() || day->ymd.year() <= date::year(1000)) return {.seconds = no_value};
  long double time = std::chrono::seconds(date::sys_days(day->ymd).time_since_epoch()).count();
  for (const char* gap : {"T", " @ ", ". ", " "}) {
    if (!take_word(text, gap)) continue;
    time += take_time_of_day(text);
    break;
  }
  if (text.empty()) return {Timestamp::Kind::local_date, time};
  return {Timestamp::Kind::zoned_date, time - take_zone(text)};
}

/// The first two numbers of a date such as 14/05/2025 or 05-14-2025.
std::optional<std::pair<int, int>> day_and_month(std::string_view text) {
  const std::size_t mark = text.find_first_not_of("0123456789");
  if (mark == 0 || mark > 2 || (text[mark] != '/' && text[mark] != '-')) return std::nullopt;
  std::pair<int, int> numbers;
  std::from_chars(text.data(), text.data() + mark, numbers.first);
  if (std::from_chars(text.data() + mark + 1, text.data() + text.size(), numbers.second).ec !=
      std::errc()) {
    return std::nullopt;
  }
  return numbers;
}

}  // namespace

bool looks_like_date(std::string_view text) {
  const std::size_t first = text.find_first_not_of("0123456789");
  if (first == std::string_view::npos) return false;
  if (first <= 2 && names_a_month(text)) return true;
  if (first == 0) return false;
  const std::size_t second = text.find_first_not_of("0123456789", first + 1);
  const bool twice = second != std::string_view::npos && text[second] == text[first];
  if (text[first] == '.') return twice && second - first <= 3;
  return text[first] == ':' || text[first] == '-' || (text[first] == '/' && twice);
}

DateOrder order_shown_by(std::string_view text) {
  const auto numbers = day_and_month(text);
  if (numbers && numbers->first > 12) return DateOrder::day_first;
  return numbers && numbers->second > 12 ? DateOrder::month_first : DateOrder::unknown;
}

Timestamp parse_date(std::string_view text, DateOrder order) {
  const auto refusal = [&](const char* cause) { return BadValue(in_quotes(text) + cause); };
  const std::size_t first_mark = text.find_first_not_of("0123456789");
  const bool clock = first_mark < text.size() && text[first_mark] == ':';
  if (clock && std::ranges::count(text, ':') == 1) {
    throw refusal(" could be hours and minutes, or minutes and seconds; write H:MM:SS");
  }
  if (order == DateOrder::unknown && day_and_month(text)) {
    throw refusal(" could have the day or the month first; write it like 2024-03-01 14:30:00");
  }
  std::string rest(text);
  std::ranges::replace(rest, ',', '.');
  const Timestamp moment =
      clock ? Timestamp{Timestamp::Kind::clock, take_clock_with_seconds(rest, "%4H:%M", 9999)}
            : take_date(rest, order);
  if (std::isnan(moment.seconds) || !rest.empty())
    throw refusal(" is not a time; write it like 2024-03-01 14:30:00");
  return moment;
}

Timestamp parse_elapsed(std::string_view text) {
  const auto [number, unit] = split_unit(text);
  long double time = unit.empty() ? parse<double>(text) : parse<Seconds>(text).value();
  constexpr double year_1973 = 1e8;
  if (std::abs(number) < year_1973) return {Timestamp::Kind::elapsed, time};
  while (unit.empty() && time >= year_1973 * 1000) time /= 1000;
  return {Timestamp::Kind::epoch, time};
}

}  // namespace spillway
