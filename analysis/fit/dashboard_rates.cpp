#include "spillway/analysis/fit/dashboard_rates.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "spillway/io/text/values.hpp"
#include "spillway/models/core/formatting.hpp"

namespace spillway::fit {
namespace {

/// A snapshot's rate may lie this far outside the dashboards', since it is of another day.
constexpr double like_days = 1.5;

double rate_at(const PanelFile& panel, Seconds time) {
  const std::vector<double> values = panel.values_at(time);
  return values.empty() ? no_value : values.front();
}

/// How many of what the panel counts come of each message.
double per_message(const Summary& run, const std::string& counts) {
  if (counts == "messages") return 1;
  if (!run.cassandra) return counts == "requests" ? 1 : 0;
  const auto& ring = *run.cassandra;
  const std::int64_t requests = (counts == "reads" ? 0 : ring.writes.acknowledged) +
                                (counts == "writes" || !ring.reads ? 0 : ring.reads->acknowledged);
  return static_cast<double>(requests) / std::max(1.0, static_cast<double>(run.messages.completed));
}

/// What the panel would show of the scenario, at a `load` of 1.
double rate_at_one(const PanelFile& panel, const Scenario& scenario, const Summary& run,
                   std::vector<Problem>& warnings) {
  const Rate own = scenario.peak.rate * per_message(run, panel.shows);
  if (own <= Rate())
    throw BadInput(panel.where, "counts " + panel.shows + ", and the scenario has none");
  const Rate least(std::ranges::min(panel.series.front(), {}, &TraceExport::Sample::value).value);
  const Rate most(panel.highest());
  if (own * like_days < least || own > most * like_days) {
    warnings.push_back(
        {panel.where, fmt::format("shows {} to {}, but the scenario has {} of {}; it should count "
                                  "each request once, and for each second",
                                  readable(least), readable(most), readable(own), panel.shows)});
  }
  return own.value() / scenario.load;
}

bool only_reads(const Scenario& scenario, const SourceSpec& source) {
  const auto stream = std::ranges::find(scenario.streams, source.name, &StreamSpec::name);
  return stream != scenario.streams.end() && stream->access.mutations() == 0;
}

/// What the streams that only read send, at a `load` of 1.
double reads_of_readers(const Scenario& scenario) {
  Rate reads;
  for (const SourceSpec& source : scenario.sources()) {
    if (only_reads(scenario, source)) reads += source.load->rate->peak() * source.copies;
  }
  return reads.value() / scenario.load;
}

}  // namespace

void count_each_request_once(std::vector<PanelFile>& counters, std::vector<Problem>& warnings) {
  std::erase_if(counters, [](const PanelFile& panel) { return panel.highest() == 0; });
  const auto has = [&](const char* shows) {
    return std::ranges::count(counters, shows, &PanelFile::shows) > 0;
  };
  const bool by_kind =
      (has("reads") && has("writes")) || (!has("requests") && (has("reads") || has("writes")));
  const std::string whole = has("requests") ? "requests" : "messages";
  std::erase_if(counters, [&](const PanelFile& panel) {
    if (by_kind ? panel.shows == "reads" || panel.shows == "writes" : panel.shows == whole)
      return false;
    warnings.push_back({panel.where, "is not used, since another panel counts the same traffic"});
    return true;
  });
}

void add_rates(const std::vector<PanelFile>& counters, Dashboards& dashboards) {
  for (const TraceExport::Sample& sample : counters.front().series.front()) {
    const Seconds time = counters.front().origin + sample.time;
    double sum = 0;
    for (const PanelFile& panel : counters) sum += rate_at(panel, time);
    if (!(sum > 0)) continue;
    dashboards.times.push_back(time);
    dashboards.rates.push_back(sum);
  }
}

void share_among_sources(const std::vector<PanelFile>& counters, const Scenario& scenario,
                         const Summary& run, Dashboards& dashboards,
                         std::vector<Problem>& warnings) {
  double writes_at_one = 0;
  for (const PanelFile& panel : counters) {
    const double rate = rate_at_one(panel, scenario, run, warnings);
    dashboards.rate_at_one += rate;
    if (panel.shows == "writes") writes_at_one = rate;
  }
  // Readers follow the panel of reads, less what the other sources read, and those follow the
  // writes.
  const double readers_at_one = reads_of_readers(scenario);
  const auto writes = std::ranges::find(counters, "writes", &PanelFile::shows);
  const bool apart = counters.size() > 1 && readers_at_one > 0;
  std::vector<double> loads;
  std::vector<double> loads_of_readers;
  for (std::size_t i = 0; i < dashboards.times.size(); ++i) {
    const double load =
        loads.emplace_back(apart ? rate_at(*writes, dashboards.times[i]) / writes_at_one
                                 : dashboards.rates[i] / dashboards.rate_at_one);
    const double left = dashboards.rates[i] - (dashboards.rate_at_one - readers_at_one) * load;
    loads_of_readers.push_back(apart ? std::max(left, 0.0) / readers_at_one : load);
  }
  const double more_reads = std::reduce(loads_of_readers.begin(), loads_of_readers.end()) /
                            std::reduce(loads.begin(), loads.end());
  dashboards.rate_at_one += readers_at_one * (more_reads - 1);
  dashboards.offered_at_one += Rate(readers_at_one * (more_reads - 1));

  for (const SourceSpec& source : scenario.sources()) {
    const Rate at_one = source.load->rate->peak() / scenario.load;
    const bool reads = only_reads(scenario, source);
    std::vector<Rate>& rates = dashboards.source_rates.emplace_back();
    for (const double load : reads ? loads_of_readers : loads) rates.push_back(at_one * load);
    if (reads && apart)
      dashboards.mix.push_back(source.key + ".rate=" + exact_text(at_one * more_reads));
  }
}

std::string trace_of(const Dashboards& dashboards) {
  std::string text = "time";
  for (std::size_t i = 0; i < dashboards.source_rates.size(); ++i)
    text += fmt::format(",source{}", i + 1);
  for (std::size_t row = 0; row < dashboards.times.size(); ++row) {
    text += fmt::format("\n{:.3f}s", (dashboards.times[row] - dashboards.times.front()).value());
    for (const std::vector<Rate>& rates : dashboards.source_rates)
      text += fmt::format(",{:.4f}", rates[row].value());
  }
  return text + "\n";
}

}  // namespace spillway::fit
