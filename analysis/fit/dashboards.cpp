#include "spillway/analysis/fit/dashboards.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "spillway/analysis/import/file_kinds.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/analysis/runner/measures.hpp"
#include "spillway/io/csv/trace_export.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/simulate.hpp"

namespace spillway::fit {
namespace {

/// Four to fit a curve to, and the middle one to test it on.
constexpr std::size_t levels_of_load = 5;
/// With so many messages for each ten hosts, chance moves a host's CPU use by about 2%.
constexpr double messages_of_a_run = 10'000;
/// Assumed: how far the model's curve of CPU use may be from a real one, as a share of that use,
/// and what a host spends on agents and the like, as a share of its cores.
constexpr double error_of_cpu_curve = 0.05;
constexpr double cpu_of_other_work = 0.02;
/// A snapshot's rate may lie this far outside the dashboards', since it is of another day.
constexpr double like_days = 1.5;

/// The words of a file's name.
class PanelName {
 public:
  explicit PanelName(const std::string& file) {
    const std::string stem = lower_case(std::filesystem::path(file).stem().string());
    boost::split(words_, stem, !boost::is_alnum());
  }

  /// The first of them that the name has, or "".
  [[nodiscard]] std::string word(Parts choices) const {
    const auto* found = std::ranges::find_if(
        choices, [&](std::string_view it) { return words_.contains(std::string(it)); });
    return found == choices.end() ? "" : std::string(*found);
  }
  [[nodiscard]] bool has(Parts choices) const { return !word(choices).empty(); }

  /// A measure, or "writes", "reads", "requests" or "messages" for a rate. Empty if it is none.
  [[nodiscard]] std::string shows() const {
    if (has({"bytes", "disk", "network", "timeouts", "errors", "dropped", "failed", "local", "gc",
             "cache", "hints", "pending", "idle", "iowait", "steal"}))
      return "";
    if (has({"cpu"}))
      return has({"storm", "supervisor", "supervisors"}) ? "storm_cpu" : "cassandra_cpu";
    if (has({"complete"}) && has({"latency"})) return "storm.complete_latency_s";
    const bool reads = has({"read", "reads"});
    const bool of_one_kind = reads != has({"write", "writes"});
    const std::string statistic = word({"mean", "p50", "p95", "p99"});
    if (of_one_kind && !statistic.empty())
      return fmt::format("cassandra.coordinator_{}_latency_s.{}", reads ? "read" : "write",
                         statistic);
    if (!statistic.empty() || has({"latency"})) return "";
    if (has({"messages", "tuples"})) return "messages";
    if (!has({"writes", "reads", "requests", "rate", "throughput"})) return "";
    return !of_one_kind ? "requests" : reads ? "reads" : "writes";
  }

 private:
  std::set<std::string> words_;
};

struct PanelFile : TraceExport {
  std::string shows;

  /// Of each series that has a sample within half a step of that time.
  [[nodiscard]] std::vector<double> values_at(Seconds time) const {
    std::vector<double> values;
    for (const std::vector<Sample>& samples : series) {
      const auto steps = static_cast<double>(std::max<std::size_t>(samples.size() - 1, 1));
      const Seconds half = (samples.back().time - samples.front().time) / steps / 2;
      const auto near = std::ranges::lower_bound(samples, time - origin - half, {}, &Sample::time);
      if (near != samples.end() && near->time <= time - origin + half && !std::isnan(near->value))
        values.push_back(near->value);
    }
    return values;
  }

  [[nodiscard]] double highest() const {
    double most = 0;
    for (const std::vector<Sample>& samples : series) {
      for (const Sample& sample : samples) most = std::fmax(most, sample.value);
    }
    return most;
  }
};

PanelFile read_panel(const std::string& file) {
  using enum TraceOptions::Values;
  const PanelName name(file);
  const std::string shows = name.shows();
  if (shows.empty()) {
    throw BadInput({.file = file},
                   "its name does not say what it shows; name it like writes.csv, cpu.csv or "
                   "read-p99-ms.csv, as docs/fitting.md explains");
  }
  const auto values = shows.ends_with("_cpu") ? shares : contains(shows, ".") ? times : rates;
  return {
      parse_series(read_text(file, limits::csv_file), file,
                   {.column = "sum", .values = values, .time_unit = name.word({"ms", "us", "s"})}),
      shows};
}

double mean_of_values(const std::vector<double>& values) {
  if (values.empty()) return no_value;
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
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

/// Sets the times, which are those at which every panel of rates has a value, and the rates.
void add_rates(const std::vector<PanelFile>& counters, const StudyScenario& study,
               Dashboards& dashboards, std::vector<Problem>& warnings) {
  for (const TraceExport::Sample& sample : counters.front().series.front()) {
    const Seconds time = counters.front().origin + sample.time;
    double sum = 0;
    for (const PanelFile& panel : counters) sum += mean_of_values(panel.values_at(time));
    if (!(sum > 0)) continue;
    dashboards.times.push_back(time);
    dashboards.rates.push_back(sum);
  }
  const Scenario scenario = study.load().scenario;
  const auto is_closed = [](const SourceSpec& source) { return !source.load->rate; };
  if (scenario.peak.varies || scenario.peak.rate <= Rate() ||
      std::ranges::any_of(scenario.sources(), is_closed))
    throw BadInput({.file = study.file()}, "needs a constant `rate` for each source, to be scaled");
  dashboards.offered_at_one = scenario.peak.rate / scenario.load;
  const Summary run =
      simulate(study.load(dashboards.settings_at(scenario.load, scenario)).scenario).summary;
  for (const PanelFile& panel : counters) {
    const Rate own = scenario.peak.rate * per_message(run, panel.shows);
    if (own <= Rate())
      throw BadInput(panel.where, "counts " + panel.shows + ", and the scenario has none");
    dashboards.rate_at_one += own.value() / scenario.load;
    const double least =
        std::ranges::min(panel.series.front(), {}, &TraceExport::Sample::value).value;
    if (own.value() * like_days >= least && own.value() <= panel.highest() * like_days) continue;
    warnings.push_back(
        {panel.where, fmt::format("shows {} to {}, but the scenario has {} of {}; it should count "
                                  "each request once, and for each second",
                                  readable(Rate(least)), readable(Rate(panel.highest())),
                                  readable(own), panel.shows)});
  }
}

void add_panel(const PanelFile& file, Dashboards& dashboards) {
  const bool of_cpu = file.shows.ends_with("_cpu");
  // No cluster worth a twin stays under 2% all day, so bare numbers above 2 are percentages.
  const double scale = of_cpu && file.highest() > 2 ? 0.01 : 1;
  Panel mean{file.where.file, file.shows, of_cpu ? Unit::fraction : Unit::seconds};
  Panel busiest{mean.file, "busiest_" + mean.measure, mean.unit};
  for (const Seconds time : dashboards.times) {
    const std::vector<double> values = file.values_at(time);
    mean.values.push_back(mean_of_values(values) * scale);
    busiest.values.push_back(values.empty() ? no_value : std::ranges::max(values) * scale);
  }
  if (std::ranges::none_of(mean.values, [](double value) { return value > 0; }))
    throw BadInput(file.where, "has no value at the times of the rates; export all panels alike");
  dashboards.panels.push_back(mean);
  if (of_cpu && file.series.size() > 1) dashboards.panels.push_back(busiest);
}

/// CPU time adds up, so it takes the mean. A latency takes the median, which no incident moves.
void add_measurement(const Panel& panel, std::span<const std::size_t> moments, Observation& row) {
  std::vector<double> values;
  for (const std::size_t moment : moments) {
    if (panel.values[moment] > 0) values.push_back(panel.values[moment]);
  }
  if (values.empty()) return;
  const bool of_cpu = panel.unit == Unit::fraction;
  row.measured.push_back({panel.measure, of_cpu ? mean_of_values(values) : median(values)});
}

}  // namespace

double deviation_of(const Measurement& shown) {
  if (shown.name.ends_with("_cpu"))
    return std::hypot(error_of_cpu_curve, cpu_of_other_work / shown.value);
  // The four rows that are fitted err alike in latency, so together they count as one.
  return 2 * std::log(tolerance_of(shown.name));
}

Settings Dashboards::settings_at(double load, const Scenario& scenario) const {
  const double hosts = std::max(10.0, static_cast<double>(scenario.platform.hosts.size()));
  const Seconds measured = std::max({messages_of_a_run * hosts / 10 / (offered_at_one * load),
                                     seconds(1), 4 * scenario.longest_cycle()});
  return {fmt::format("load={:.4g}x", load), fmt::format("warmup={:.3f}s", measured.value() / 4),
          fmt::format("duration={:.3f}s", measured.value() * 1.25)};
}

bool is_a_panel(const std::string& file) {
  if (PanelName(file).shows().empty() || !unfit_by_name(file).empty()) return false;
  const std::string kind = lower_case(std::filesystem::path(file).extension().string());
  return kind == ".csv" || kind == ".tsv" ||
         (kind == ".json" && is_json_of_series(read_text(file, limits::csv_file)));
}

Dashboards read_dashboards(const std::vector<std::string>& files, const StudyScenario& scenario,
                           Observations& observations) {
  std::vector<PanelFile> counters;
  std::vector<PanelFile> others;
  for (const std::string& file : files) {
    PanelFile panel = read_panel(file);
    const bool counts = is_one_of(panel.shows, {"writes", "reads", "requests", "messages"});
    std::vector<PanelFile>& alike = counts ? counters : others;
    if (std::ranges::count(alike, panel.shows, &PanelFile::shows) > 0)
      throw BadInput({.file = file},
                     "is a second panel of " + panel.shows + "; put its series in the first");
    alike.push_back(std::move(panel));
  }
  if (counters.empty() ||
      std::ranges::none_of(others, [](const PanelFile& it) { return it.shows.ends_with("_cpu"); }))
    throw BadInput({}, "the dashboards need a rate and CPU use, as in writes.csv and cpu.csv");
  Dashboards dashboards;
  add_rates(counters, scenario, dashboards, observations.warnings);
  const std::size_t count = dashboards.times.size();
  if (count < levels_of_load)
    throw BadInput(counters.front().where, "has too few times with load that all the rates share");
  for (const PanelFile& file : others) add_panel(file, dashboards);

  std::vector<std::size_t> by_rate(count);
  std::iota(by_rate.begin(), by_rate.end(), 0);
  std::ranges::stable_sort(by_rate, {}, [&](std::size_t it) { return dashboards.rates[it]; });
  const Scenario base = scenario.load().scenario;
  for (std::size_t level = 0; level < levels_of_load; ++level) {
    const std::size_t from = count * level / levels_of_load;
    const auto moments =
        std::span(by_rate).subspan(from, count * (level + 1) / levels_of_load - from);
    double load = 0;
    for (const std::size_t moment : moments)
      load += dashboards.rates[moment] / dashboards.rate_at_one;
    dashboards.loads.push_back(load / static_cast<double>(moments.size()));
    observations.rows.push_back({.settings = dashboards.settings_at(dashboards.loads.back(), base),
                                 .held_out = level == levels_of_load / 2,
                                 .where = {.file = others.front().where.file}});
    for (const Panel& panel : dashboards.panels)
      add_measurement(panel, moments, observations.rows.back());
  }
  return dashboards;
}

std::optional<double> measured_in(const Summary& run, const std::string& measure) {
  if (!measure.ends_with("_cpu")) return number_of(run, measure);
  const auto runs_on = [&](const std::string& host) {
    if (contains(measure, "storm") || !run.cassandra)
      return run.storm &&
             std::ranges::count(run.storm->workers, host, &storm::WorkerResults::host) > 0;
    return std::ranges::count(run.cassandra->nodes, host, &cassandra::NodeResults::host) > 0;
  };
  std::vector<double> uses;
  for (const ResourceUse& use : run.resources) {
    if (use.kind == ResourceKind::cpu && runs_on(use.host))
      uses.push_back(use.utilization + use.overhead);
  }
  if (uses.empty()) return std::nullopt;
  return measure.starts_with("busiest_") ? std::ranges::max(uses) : mean_of_values(uses);
}

}  // namespace spillway::fit
