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
};

/// A series goes by its labels together, and by the value of each.
JsonSeries prometheus_series(const Tree& result) {
  JsonSeries series{.names = {""}};
  std::vector<std::string> labels;
  for (const Tree& label : items_at(result, "metric")) {
    series.names.push_back(label.text);
    labels.push_back(label.name + "=" + label.text);
    series.counter |= label.name == "__name__" && label.text.ends_with("_total");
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

std::vector<JsonSeries> series_in(const Tree& document) {
  if (text_at(document, "status") == "error")
    throw BadValue("is an error from Prometheus: " + in_quotes(text_at(document, "error")));
  if (document.find("Datapoints") != nullptr) return statistics_series(document);
  if (document.at_path("data.result") == nullptr && document.find("MetricDataResults") == nullptr)
    throw BadValue("is JSON, but not an answer of Prometheus or CloudWatch");
  std::vector<JsonSeries> all;
  for (const Tree& result : items_at(document, "data.result"))
    all.push_back(prometheus_series(result));
  for (const Tree& result : items_at(document, "MetricDataResults"))
    all.push_back(metric_data_series(result));
  return all;
}

void add_samples(const JsonSeries& series, std::optional<long double>& origin,
                 TraceExport& exported) {
  if (series.counter)
    throw BadValue("is a counter, which only grows; query its rate, as in sum(rate(NAME[1m]))");
  auto& samples = exported.series.emplace_back();
  for (const auto& [written, value] : series.samples) {
    const std::string time = scalar_text(*written);
    const long double moment =
        (looks_like_date(time) ? parse_date(time) : parse_elapsed(time)).seconds;
    if (!origin) origin = moment;
    samples.push_back({milliseconds(static_cast<double>(std::round((moment - *origin) * 1e3L))),
                       exported.value_of(scalar_text(*value))});
  }
  std::ranges::sort(samples, {}, &TraceExport::Sample::time);
  if (std::ranges::adjacent_find(samples, {}, &TraceExport::Sample::time) != samples.end())
    throw BadValue("has two values for one time in " + in_quotes(series.names.front()));
}

}  // namespace

TraceExport parse_trace_json(const std::string& text, const std::string& file,
                             const TraceOptions& options) {
  const Tree document = parse_exported_json(text, file);
  TraceExport exported{.where = {file}, .may_be_counts = document.find("data") == nullptr};
  read_at(exported.where, [&] {
    const std::vector<JsonSeries> all = series_in(document);
    std::vector<std::vector<std::string>> names;
    for (const JsonSeries& series : all) names.push_back(series.names);
    std::optional<long double> origin;
    for (const std::size_t index : exported.choose(names, options))
      add_samples(all[index], origin, exported);
  });
  return exported;
}

}  // namespace spillway
