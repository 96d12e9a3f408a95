#include <algorithm>
#include <cmath>

#include "spillway/io/csv/timestamps.hpp"
#include "spillway/io/csv/trace_export.hpp"
#include "spillway/io/json/exported.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"

namespace spillway {
namespace {

struct JsonSeries {
  std::vector<std::string> names;
  std::vector<std::pair<const Tree*, const Tree*>> samples;  ///< A time and a value.
  bool counter = false;
  bool counts = false;  ///< Each value is the count of its period.
  bool rates = false;
  std::string time_unit;
};

/// A series goes by its labels together, and by the value of each.
JsonSeries prometheus_series(const Tree& result) {
  JsonSeries series{.names = {""}};
  std::vector<std::string> labels;
  for (const Tree& label : items_at(result, "metric")) {
    series.names.push_back(label.text);
    labels.push_back(label.name + "=" + label.text);
    // A function such as rate() drops the name.
    for (const char* end : {"_total", "_count", "_sum"})
      series.counter |= label.name == "__name__" && lower_case(label.text).ends_with(end);
  }
  series.names.front() = labels.empty() ? "value" : joined(labels, ",");
  if (result.find("values") == nullptr)
    throw BadValue("is the answer to an instant query; ask /api/v1/query_range");
  for (const Tree& pair : items_at(result, "values")) {
    if (pair.items.size() != 2) throw BadValue("has a sample that is not a time and a value");
    series.samples.emplace_back(&pair.items.front(), &pair.items.back());
  }
  return series;
}

/// From `aws cloudwatch get-metric-data`.
JsonSeries metric_data_series(const Tree& result) {
  JsonSeries series{.names = {text_at(result, "Label"), text_at(result, "Id")}};
  if (text_at(result, "StatusCode") == "PartialData")
    throw BadValue("holds only part of a series; ask CloudWatch for all of its pages");
  const std::span<const Tree> times = items_at(result, "Timestamps");
  const std::span<const Tree> values = items_at(result, "Values");
  if (times.size() != values.size()) throw BadValue("has not as many `Values` as `Timestamps`");
  for (std::size_t i = 0; i < times.size(); ++i) series.samples.emplace_back(&times[i], &values[i]);
  return series;
}

/// From `aws cloudwatch get-metric-statistics`, in which each statistic is a series.
std::vector<JsonSeries> statistics_series(const Tree& document) {
  std::vector<JsonSeries> all;
  for (const char* statistic : {"Sum", "Average", "Maximum", "Minimum", "SampleCount"}) {
    JsonSeries series{.names = {statistic}};
    for (const Tree& point : items_at(document, "Datapoints")) {
      if (point.find("Timestamp") == nullptr)
        throw BadValue("has a data point with no `Timestamp`");
      if (const Tree* value = point.find(statistic))
        series.samples.emplace_back(point.find("Timestamp"), value);
    }
    if (!series.samples.empty()) all.push_back(std::move(series));
  }
  return all;
}

/// It goes by its tags together, by its metric, and by the value of each tag.
JsonSeries datadog_series(const Tree& head, const std::string& tags) {
  const std::string metric = text_at(head, "metric");
  const bool tagged = !tags.empty() && tags != "*";
  JsonSeries series{.names = {tagged ? tags : metric.empty() ? "value" : metric, metric}};
  for (const std::string_view tag : split(tags, ','))
    series.names.emplace_back(tag.substr(tag.find(':') + 1));
  const std::string query = text_at(head, "expression");
  const auto asks = [&](const char* part) { return query.find(part) != std::string::npos; };
  series.rates =
      asks("as_rate()") || asks("per_second(") || text_at(head, "unit.1.name") == "second";
  if (text_at(head, "unit.0.family") == "time")
    series.time_unit = text_at(head, "unit.0.short_name");
  series.counts = !series.rates && asks("as_count()");
  return series;
}

void add_unless_gap(const Tree& time, const Tree& value, JsonSeries& series) {
  if (value.kind != Tree::Kind::null) series.samples.emplace_back(&time, &value);
}

/// From /api/v1/query.
JsonSeries datadog_points(const Tree& result) {
  JsonSeries series = datadog_series(result, text_at(result, "scope"));
  for (const Tree& pair : items_at(result, "pointlist")) {
    if (pair.items.size() != 2) throw BadValue("has a sample that is not a time and a value");
    add_unless_gap(pair.items.front(), pair.items.back(), series);
  }
  return series;
}

/// From /api/v2/query/timeseries, in which all series share their times.
std::vector<JsonSeries> datadog_columns(const Tree& answer) {
  const std::span<const Tree> times = items_at(answer, "times");
  const std::span<const Tree> heads = items_at(answer, "series");
  const std::span<const Tree> columns = items_at(answer, "values");
  if (heads.size() != columns.size()) throw BadValue("has not as many `values` as `series`");
  std::vector<JsonSeries> all;
  for (std::size_t i = 0; i < heads.size(); ++i) {
    if (columns[i].items.size() != times.size())
      throw BadValue("has not as many `values` as `times`");
    std::vector<std::string> tags;
    for (const Tree& tag : items_at(heads[i], "group_tags")) tags.push_back(tag.text);
    JsonSeries& series = all.emplace_back(datadog_series(heads[i], joined(tags, ",")));
    for (std::size_t j = 0; j < times.size(); ++j)
      add_unless_gap(times[j], columns[i].items[j], series);
  }
  return all;
}

std::vector<JsonSeries> series_in(const Tree& document) {
  const std::string error = text_at(document, "error") + text_at(document, "errors.0");
  if (text_at(document, "status") == "error" || !error.empty())
    throw BadValue("is an error from Prometheus or Datadog: " + in_quotes(error));
  if (document.find("Datapoints") != nullptr) return statistics_series(document);
  if (document.at_path("data.attributes.times") != nullptr)
    return datadog_columns(*document.at_path("data.attributes"));
  if (document.at_path("data.result") == nullptr && document.find("MetricDataResults") == nullptr &&
      document.find("series") == nullptr)
    throw BadValue("is JSON, but not an answer of Prometheus, CloudWatch or Datadog");
  std::vector<JsonSeries> all;
  for (const Tree& result : items_at(document, "data.result"))
    all.push_back(prometheus_series(result));
  for (const Tree& result : items_at(document, "MetricDataResults"))
    all.push_back(metric_data_series(result));
  for (const Tree& result : items_at(document, "series")) all.push_back(datadog_points(result));
  return all;
}

/// A measured rate wavers. By chance, ten of its samples rise in turn once in millions of series.
bool only_grows(const std::vector<TraceExport::Sample>& samples) {
  constexpr std::size_t telling_rises = 9;
  std::size_t rises = 0;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (samples[i].value < samples[i - 1].value) return false;
    rises += samples[i].value > samples[i - 1].value ? 1 : 0;
  }
  return rises >= telling_rises;
}

void add_samples(const JsonSeries& series, TraceOptions options, std::optional<long double>& origin,
                 TraceExport& exported) {
  const std::string remedy = "query its rate, as in sum(rate(NAME[1m]))";
  if (series.counter) throw BadValue("is a counter, which only grows; " + remedy);
  if (!series.time_unit.empty()) options.time_unit = series.time_unit;
  exported.states_rate |= series.rates;
  exported.states_counts |= series.counts;
  auto& samples = exported.series.emplace_back();
  for (const auto& [written, value] : series.samples) {
    const std::string time = scalar_text(*written);
    const long double moment =
        (looks_like_date(time) ? parse_date(time) : parse_elapsed(time)).seconds;
    if (!origin) origin = moment;
    samples.push_back({milliseconds(static_cast<double>(std::round((moment - *origin) * 1e3L))),
                       exported.value_of(scalar_text(*value), options)});
  }
  std::ranges::sort(samples, {}, &TraceExport::Sample::time);
  if (std::ranges::adjacent_find(samples, {}, &TraceExport::Sample::time) != samples.end())
    throw BadValue("has two values for one time in " + in_quotes(series.names.front()));
  if (options.values == TraceOptions::Values::rates && only_grows(samples) && !series.rates &&
      !series.counts && !options.unit) {
    throw BadValue("never falls, so it seems to be a counter; " + remedy +
                   ", or add `unit: per_second` if it is a rate");
  }
}

}  // namespace

TraceExport parse_trace_json(const std::string& text, const std::string& file,
                             const TraceOptions& options) {
  const Tree document = parse_exported_json(text, file);
  TraceExport exported{.where = {file},
                       .may_be_counts = document.at_path("data.result") == nullptr};
  read_at(exported.where, [&] {
    const std::vector<JsonSeries> all = series_in(document);
    std::vector<std::vector<std::string>> names;
    for (const JsonSeries& series : all) names.push_back(series.names);
    std::optional<long double> origin;
    for (const std::size_t index : exported.choose(names, options))
      add_samples(all[index], options, origin, exported);
    exported.origin = Seconds(static_cast<double>(origin.value_or(0)));
  });
  return exported;
}

}  // namespace spillway
