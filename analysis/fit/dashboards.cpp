#include "spillway/analysis/fit/dashboards.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/statistics/bivariate_statistics.hpp>
#include <fmt/core.h>

#include "spillway/analysis/fit/dashboard_rates.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/analysis/runner/measures.hpp"
#include "spillway/analysis/runner/simulations.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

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
/// A correlation that a nightly compaction on a ring with a steady load does not reach.
constexpr double clearly_opposed = -0.8;
/// The least by which two time zones differ.
constexpr Seconds step_of_zones = seconds(1800);
/// The long run has the busiest resource about this full, and simulates at most so many messages.
constexpr double use_in_long_run = 0.3;
constexpr double messages_of_long_run = 2e6;
constexpr Seconds longest_run = seconds(86400);

double mean_of_values(const std::vector<double>& values) {
  if (values.empty()) return no_value;
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// A CSV file has local times with no zone, and JSON has UTC.
void warn_of_zones(const PanelFile& panel, const PanelFile& first, std::vector<Problem>& warnings) {
  const Seconds shift(std::abs((panel.start() - first.start()).value()));
  if (shift < step_of_zones || std::abs((panel.span() - first.span()) / shift) > 0.5) return;
  warnings.push_back(
      {panel.where, fmt::format("is as long as {}, but {} apart from it; if their time zones "
                                "differ, export both in UTC",
                                first.where.file, readable(shift))});
}

/// Those of the cores of a system's hosts.
std::vector<ResourceUse> cores_of(const Summary& run, bool of_storm) {
  const auto runs_on = [&](const std::string& host) {
    if (of_storm || !run.cassandra)
      return run.storm &&
             std::ranges::count(run.storm->workers, host, &storm::WorkerResults::host) > 0;
    return std::ranges::count(run.cassandra->nodes, host, &cassandra::NodeResults::host) > 0;
  };
  std::vector<ResourceUse> cores;
  std::ranges::copy_if(run.resources, std::back_inserter(cores), [&](const ResourceUse& use) {
    return use.kind == ResourceKind::cpu && runs_on(use.host);
  });
  return cores;
}

/// Runs one light load briefly, and then for as long as the dashboards last.
double upkeep_of(const Dashboards& dashboards, const StudyScenario& study, const Scenario& base,
                 const Summary& run) {
  if (!base.cassandra) return 0;
  const double light = base.load * share_completed(run) * use_in_long_run /
                       std::max(run.bottleneck.utilization, resolution);
  const double load = std::min(dashboards.loads[levels_of_load / 2], light);
  const auto work_of_ring = [&](std::size_t is_long) {
    Scenario scenario = study.load(dashboards.settings_at(load, base)).scenario;
    scenario.events.clear();
    scenario.fidelity = Fidelity::automatic;
    const Seconds span = std::min(dashboards.times.back() - dashboards.times.front(), longest_run);
    if (is_long == 1) scenario.duration = std::max(scenario.duration, span);
    const auto enough = [](Seconds, const MessageCounts& counts, Effort effort) {
      return static_cast<double>(counts.offered) * effort.exact_fraction > messages_of_long_run;
    };
    const Summary ran = simulate_in_this_process(scenario, {}, enough).summary;
    double busy = 0;
    for (const ResourceUse& cores : cores_of(ran, false)) busy += cores.utilization;
    return busy / ran.throughput.value();
  };
  const auto work = run_trials(2, work_of_ring, {.jobs = 1, .label = "Measuring compaction"});
  return std::fmax(work[1] / work[0] - 1, 0);
}

bool falls_as_load_rises(const Panel& panel, const Dashboards& dashboards) {
  const auto [rates, values] = dashboards.beside_rates(panel);
  return rates.size() >= levels_of_load &&
         boost::math::statistics::correlation_coefficient(rates, values) < clearly_opposed;
}

void add_panel(const PanelFile& file, Dashboards& dashboards) {
  const bool of_cpu = file.shows_cpu();
  Panel mean{file.where.file, file.shows, of_cpu ? Unit::fraction : Unit::seconds};
  Panel busiest{mean.file, "busiest_" + mean.measure, mean.unit};
  for (const Seconds time : dashboards.times) {
    const std::vector<double> values = file.values_at(time);
    mean.values.push_back(mean_of_values(values));
    busiest.values.push_back(values.empty() ? no_value : std::ranges::max(values));
  }
  if (std::ranges::none_of(mean.values, [](double value) { return value > 0; }))
    throw BadInput(file.where, "has no value at the times of the rates; export all panels alike");
  if (of_cpu && falls_as_load_rises(mean, dashboards))
    throw BadInput(file.where,
                   "falls as the load rises, as idle time does; export the share that is in use");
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

/// Each row is of the times that had about the same load.
void add_rows(Dashboards& dashboards, const Scenario& base, std::vector<Observation>& rows) {
  const std::size_t count = dashboards.times.size();
  std::vector<std::size_t> by_rate(count);
  std::iota(by_rate.begin(), by_rate.end(), 0);
  std::ranges::stable_sort(by_rate, {}, [&](std::size_t it) { return dashboards.rates[it]; });
  for (std::size_t level = 0; level < levels_of_load; ++level) {
    const std::size_t from = count * level / levels_of_load;
    const auto moments =
        std::span(by_rate).subspan(from, count * (level + 1) / levels_of_load - from);
    double load = 0;
    for (const std::size_t moment : moments)
      load += dashboards.rates[moment] / dashboards.rate_at_one;
    dashboards.loads.push_back(load / static_cast<double>(moments.size()));
    rows.push_back({.settings = dashboards.settings_at(dashboards.loads.back(), base),
                    .held_out = level == levels_of_load / 2,
                    .where = {.file = dashboards.panels.front().file}});
    for (const Panel& panel : dashboards.panels) add_measurement(panel, moments, rows.back());
  }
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
  return Settings{fmt::format("load={:.4g}x", load),
                  fmt::format("warmup={:.3f}s", measured.value() / 4),
                  fmt::format("duration={:.3f}s", measured.value() * 1.25)} +
         mix;
}

std::optional<double> Dashboards::shown_of(const Summary& run, const std::string& measure) const {
  if (!measure.ends_with("_cpu")) return number_of(run, measure);
  const bool of_storm = contains(measure, "storm");
  std::vector<double> uses;
  for (const ResourceUse& cores : cores_of(run, of_storm))
    uses.push_back(cores.utilization * (of_storm ? 1 : 1 + upkeep) + cores.overhead);
  if (uses.empty()) return std::nullopt;
  // An overloaded run counts as above 100%, or a fit that starts there would find no way down.
  return (measure.starts_with("busiest_") ? std::ranges::max(uses) : mean_of_values(uses)) /
         std::clamp(share_completed(run) * (1 + least_error), resolution, 1.0);
}

std::pair<std::vector<double>, std::vector<double>> Dashboards::beside_rates(
    const Panel& panel) const {
  std::pair<std::vector<double>, std::vector<double>> both;
  for (std::size_t i = 0; i < panel.values.size(); ++i) {
    if (std::isnan(panel.values[i])) continue;
    both.first.push_back(rates[i]);
    both.second.push_back(panel.values[i]);
  }
  return both;
}

double Dashboards::lasting_share(const Summary& full) const {
  double need = 1;
  for (const ResourceUse& cores : cores_of(full, false))
    need = std::max(need, cores.utilization * (1 + upkeep));
  return share_completed(full) / need;
}

double share_completed(const Summary& run) {
  return run.throughput / run.offered;
}

Dashboards read_dashboards(const std::vector<std::string>& files, const StudyScenario& scenario,
                           Observations& observations) {
  std::vector<PanelFile> counters;
  std::vector<PanelFile> others;
  for (const std::string& file : files) {
    std::vector<PanelFile> panels = parse_panel(read_text(file, limits::csv_file), file);
    if (const PanelFile& any = panels.front(); !any.left_out.empty())
      observations.warnings.push_back({any.where, any.left_out});
    for (PanelFile& panel : panels) {
      std::vector<PanelFile>& alike = panel.shows_a_rate() ? counters : others;
      if (std::ranges::count(alike, panel.shows, &PanelFile::shows) > 0)
        throw BadInput({.file = file},
                       "is a second panel of " + panel.shows + "; put its series in the first");
      alike.push_back(std::move(panel));
    }
  }
  count_each_request_once(counters, observations.warnings);
  if (counters.empty() || std::ranges::none_of(others, &PanelFile::shows_cpu))
    throw BadInput({}, "the dashboards need a rate and CPU use, as in writes.csv and cpu.csv");
  Dashboards dashboards;
  add_rates(counters, dashboards);
  if (dashboards.times.size() < levels_of_load)
    throw BadInput(counters.front().where, "has too few times with load that all the rates share");
  for (const PanelFile& file : others) add_panel(file, dashboards);
  for (const auto* panels : {&counters, &others}) {
    for (const PanelFile& it : *panels) warn_of_zones(it, counters.front(), observations.warnings);
  }

  const Scenario base = scenario.load().scenario;
  const auto is_closed = [](const SourceSpec& source) { return !source.load->rate; };
  if (base.peak.varies || base.peak.rate <= Rate() ||
      std::ranges::any_of(base.sources(), is_closed))
    throw BadInput({.file = scenario.file()},
                   "needs a constant `rate` for each source, to be scaled");
  dashboards.offered_at_one = base.peak.rate / base.load;
  const Summary run =
      simulate(scenario.load(dashboards.settings_at(base.load, base)).scenario).summary;
  share_among_sources(counters, base, run, dashboards, observations.warnings);
  add_rows(dashboards, base, observations.rows);
  dashboards.upkeep = upkeep_of(dashboards, scenario, base, run);
  return dashboards;
}

}  // namespace spillway::fit
