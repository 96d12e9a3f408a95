#include "spillway/io/csv/trace.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "spillway/io/csv/trace_export.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway {
namespace {

using Samples = std::vector<TraceExport::Sample>;

/// A rate of counters that were read a little early or late can pass 100% by about this factor.
constexpr double rounding_of_a_share = 1.05;

/// A successor's first sample may come early by this share of a step.
constexpr double jitter_of_a_step = 0.1;

/// Until the next sample. The last lasts as long as the one before it.
Seconds length_of(const Samples& samples, std::size_t index) {
  if (samples.size() == 1) return microseconds(1);
  const std::size_t next = std::min(index + 1, samples.size() - 1);
  return samples[next].time - samples[next - 1].time;
}

/// Returns whether the periods are all about as long.
bool counts_to_rates(Samples& samples, const Location& where) {
  if (samples.size() == 1)
    throw BadInput(where, "needs two rows for `unit: per_row`, to show how long a row lasts");
  bool even = true;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double stretch = length_of(samples, i) / length_of(samples, 0);
    even = even && stretch > 0.6 && stretch < 1.5;
    samples[i].value /= length_of(samples, i).value();
  }
  return even;
}

/// Each series counts from its first sample to the end of its last, as instances come and go.
Samples sum_of(const std::vector<Samples>& all) {
  struct Change {
    Seconds time;
    double by = 0;
    bool sampled = true;
  };
  std::vector<Change> changes;
  for (const Samples& samples : all) {
    for (std::size_t i = 0; i < samples.size(); ++i)
      changes.push_back({samples[i].time, samples[i].value - (i > 0 ? samples[i - 1].value : 0)});
    const Seconds last = length_of(samples, samples.size() - 1) * (1 - jitter_of_a_step);
    changes.push_back({samples.back().time + last, -samples.back().value, false});
  }
  std::ranges::sort(changes, {}, &Change::time);
  Samples sum;
  long double level = 0;
  for (const Change& change : changes) {
    level += change.by;
    if (!change.sampled) continue;
    if (sum.empty() || sum.back().time < change.time) sum.push_back({change.time});
    sum.back().value = std::max(0., static_cast<double>(level));
  }
  return sum;
}

RateSchedule schedule_of(const Samples& samples, const Location& where) {
  std::vector<RateSchedule::Point> points;
  points.reserve(samples.size());
  for (const auto& [time, value] : samples) {
    if (Rate(value) > limits::rate)
      throw BadInput(where, "has a rate above the limit of " + readable(limits::rate));
    points.push_back({time - samples.front().time, Rate(value)});
  }
  return RateSchedule(std::move(points));
}

std::string doubt_about(const TraceExport& exported, const TraceOptions& options) {
  const bool named = options.column || lower_case(exported.name) == "rate";
  const bool stated = exported.states_rate || exported.states_counts;
  if (options.unit || stated || (named && !exported.may_be_counts)) return "";
  return fmt::format(
      "{}{} is taken for messages a second; add `unit: per_second` if so, or `unit: per_row` if "
      "each row counts the messages of its period",
      named ? "" : "has no column \"rate\", so ", in_quotes(exported.name));
}

}  // namespace

std::vector<std::size_t> TraceExport::choose(const std::vector<std::vector<std::string>>& all,
                                             const TraceOptions& options) {
  if (all.empty()) throw BadInput(where, "holds no series");
  const std::string wanted = lower_case(options.column.value_or("rate"));
  // A panel often has its total beside the parts.
  const bool adds_up = wanted == "sum" && options.values == TraceOptions::Values::rates;
  std::vector<std::size_t> chosen;
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string first = lower_case(all[i].front());
    if (std::ranges::count(all[i], wanted, lower_case) > 0 ||
        (adds_up && (first == "total" || first == "all")))
      chosen.push_back(i);
    if (shown.size() < 12) shown.push_back(in_quotes(all[i].front()));
  }
  if (chosen.size() > 1) {
    throw BadInput(where, fmt::format("has {} series named {}", chosen.size(), in_quotes(wanted)));
  }
  if (chosen.empty() && (wanted == "sum" || (!options.column && all.size() == 1))) {
    chosen.resize(all.size());
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  if (chosen.empty()) {
    throw BadInput(where,
                   fmt::format("has no column {}; set `column` to `sum` or to one of {}",
                               in_quotes(options.column.value_or("rate")), joined(shown, ", ")));
  }
  for (const std::size_t index : chosen) names.push_back(all[index]);
  name = names.front().front();
  return chosen;
}

void TraceExport::add_up() {
  if (series.size() < 2) return;
  series = {sum_of(series)};
  names = {{"sum"}};
}

double TraceExport::value_of(std::string_view text, const TraceOptions& options) {
  using enum TraceOptions::Values;
  if (options.values != rates && text == "NaN") return no_value;
  if (options.values == shares) {
    const double share = parse_fraction(text);
    if (share <= (text.ends_with('%') ? 1 : 100) * rounding_of_a_share) return share;
    throw BadValue("is above 100%; export the share of all of a host's cores that is in use");
  }
  if (options.values == times) return parse<Seconds>(with_unit(text, options.time_unit)).value();
  // Dashboards shorten 1500 to "1.5 K".
  const std::string_view unit = split_unit(text).unit;
  const bool bare = unit.empty() || unit == "k" || unit == "K" || unit == "M";
  const auto rate = parse<Rate>(std::string(text) + (bare ? "/s" : ""));
  states_rate |= !bare;
  if (rate < Rate())
    throw BadValue(fmt::format("must be from 0 to {}, not {}", readable(limits::rate), text));
  return rate.value();
}

TraceExport parse_series(const std::string& text, const std::string& file,
                         const TraceOptions& options) {
  TraceExport exported = trimmed(text).starts_with('{') ? parse_trace_json(text, file, options)
                                                        : parse_trace_table(text, file, options);
  std::vector<std::string> blank;
  for (auto i = std::ssize(exported.series) - 1; i >= 0; --i) {
    if (!exported.series[i].empty()) continue;
    blank.insert(blank.begin(), in_quotes(exported.names[i].front()));
    exported.series.erase(exported.series.begin() + i);
    exported.names.erase(exported.names.begin() + i);
  }
  if (exported.series.empty()) throw BadInput(exported.where, "has no values");
  if (!blank.empty())
    exported.left_out = "has no values for " + joined(blank, ", ") + ", so only the rest count";
  if (options.values != TraceOptions::Values::rates) return exported;

  exported.doubt = doubt_about(exported, options);
  if (options.unit ? options.unit == TraceOptions::Unit::per_row : exported.states_counts) {
    if (exported.states_rate)
      throw BadInput(exported.where, "gives rates, with their unit, so remove `unit: per_row`");
    for (Samples& samples : exported.series) {
      if (counts_to_rates(samples, exported.where)) continue;
      exported.doubt =
          "its rows are unevenly spaced; each count is spread over the time until the next row";
    }
  }
  return exported;
}

Trace parse_trace(const std::string& text, const std::string& file, const TraceOptions& options) {
  TraceExport exported = parse_series(text, file, options);
  exported.add_up();
  std::vector<std::string> remarks{exported.doubt, exported.left_out};
  std::erase(remarks, "");
  return {schedule_of(exported.series.front(), exported.where),
          remarks.empty() ? "" : Problem{exported.where, joined(remarks, "; it ")}.text()};
}

Trace read_trace(const std::filesystem::path& file, const TraceOptions& options) {
  return parse_trace(read_text(file, limits::csv_file), file, options);
}

}  // namespace spillway
