#include "spillway/analysis/fit/panel_file.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "spillway/analysis/import/file_kinds.hpp"
#include "spillway/analysis/import/printed.hpp"
#include "spillway/io/files/files.hpp"
#include "spillway/io/text/limits.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway::fit {
namespace {

std::string stem_of(const std::string& file) {
  return std::filesystem::path(file).stem().string();
}

/// The words of the name of a file, or of a series.
class PanelName {
 public:
  explicit PanelName(const std::string& name) {
    boost::split(words_, lower_case(name), !boost::is_alnum());
  }

  /// The first of them that the name has, or "".
  [[nodiscard]] std::string word(Parts choices) const {
    const auto* found = std::ranges::find_if(
        choices, [&](std::string_view it) { return words_.contains(std::string(it)); });
    return found == choices.end() ? "" : std::string(*found);
  }
  [[nodiscard]] bool has(Parts choices) const { return !word(choices).empty(); }

  /// As in a PanelFile, or empty.
  [[nodiscard]] std::string shows() const {
    if (has({"bytes", "disk", "network", "timeouts", "errors", "dropped", "failed", "local", "gc",
             "cache", "hints", "pending", "idle", "iowait", "steal"}))
      return "";
    if (has({"cpu"})) return of_storm() ? "storm_cpu" : "cassandra_cpu";
    if (has({"complete"}) && has({"latency"})) return "storm.complete_latency_s";
    const bool reads = has({"read", "reads"});
    const bool of_one_kind = reads != has({"write", "writes"});
    const std::string statistic = this->statistic();
    if (of_one_kind && !statistic.empty())
      return fmt::format("cassandra.coordinator_{}_latency_s.{}", reads ? "read" : "write",
                         statistic);
    if (!statistic.empty() || has({"latency"})) return "";
    if (has({"messages", "tuples"})) return "messages";
    if (!has({"writes", "reads", "requests", "rate", "throughput"})) return "";
    return !of_one_kind ? "requests" : reads ? "reads" : "writes";
  }

  /// What a series of this name shows, in a file that shows `whole`.
  [[nodiscard]] std::string shows_within(const std::string& whole) const {
    if (whole.ends_with("_cpu") && of_storm() != has({"cassandra"}))
      return of_storm() ? "storm_cpu" : "cassandra_cpu";
    if (whole.starts_with("cassandra.") && !statistic().empty())
      return whole.substr(0, whole.rfind('.') + 1) + statistic();
    const bool reads = has({"read", "reads"});
    if (whole == "requests" && reads != has({"write", "writes"})) return reads ? "reads" : "writes";
    return whole;
  }

 private:
  [[nodiscard]] bool of_storm() const {
    return has({"storm", "supervisor", "supervisors", "worker", "workers"});
  }
  [[nodiscard]] std::string statistic() const {
    if (has({"p99", "99th", "99thpercentile"})) return "p99";
    if (has({"p95", "95th", "95thpercentile"})) return "p95";
    if (has({"p50", "50th", "50thpercentile", "median"})) return "p50";
    return has({"mean", "average"}) ? "mean" : "";
  }

  std::set<std::string> words_;
};

/// No cluster worth a twin stays under 2% all day, so bare numbers above 2 are percentages.
void make_fractions(PanelFile& panel) {
  if (panel.highest() <= 2) return;
  for (std::vector<PanelFile::Sample>& samples : panel.series) {
    for (PanelFile::Sample& sample : samples) sample.value /= 100;
  }
}

void check_not_by_mode(const TraceExport& exported) {
  const std::set<std::string> modes{"user", "system", "iowait",  "steal",
                                    "nice", "irq",    "softirq", "idle"};
  std::set<std::string> found;
  for (const std::vector<std::string>& names : exported.names) {
    for (const std::string& name : names) {
      const std::string last = lower_case(name.substr(name.find_last_of(" .-_") + 1));
      if (modes.contains(last)) found.insert(last);
    }
  }
  if (found.size() > 1)
    throw BadInput(exported.where,
                   "has a series for each mode of the CPU; export each host's whole use");
}

}  // namespace

std::vector<double> PanelFile::values_at(Seconds time) const {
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

double PanelFile::highest() const {
  double most = 0;
  for (const std::vector<Sample>& samples : series) {
    for (const Sample& sample : samples) most = std::fmax(most, sample.value);
  }
  return most;
}

bool is_a_panel(const std::string& file) {
  if (PanelName(stem_of(file)).shows().empty() || !unfit_by_name(file).empty()) return false;
  const std::string kind = lower_case(std::filesystem::path(file).extension().string());
  return kind == ".csv" || kind == ".tsv" ||
         (kind == ".json" && is_json_of_series(read_text(file, limits::csv_file)));
}

std::vector<PanelFile> parse_panel(const std::string& text, const std::string& file) {
  using enum TraceOptions::Values;
  const PanelName name(stem_of(file));
  PanelFile panel{.shows = name.shows()};
  if (panel.shows.empty()) {
    throw BadInput({.file = file},
                   "its name does not say what it shows; name it like writes.csv, cpu.csv or "
                   "read-p99-ms.csv, as docs/twin.md explains");
  }
  TraceOptions options{.column = "sum", .time_unit = name.word({"ms", "us", "s"})};
  if (!panel.shows_a_rate()) options.values = panel.shows_cpu() ? shares : times;
  panel = {parse_series(text, file, options), panel.shows};
  if (panel.shows_cpu()) {
    check_not_by_mode(panel);
    make_fractions(panel);
  }

  std::vector<PanelFile> parts;
  const auto series = std::exchange(panel.series, {});
  const auto names = std::exchange(panel.names, {});
  for (std::size_t i = 0; i < series.size(); ++i) {
    const std::string shows = PanelName(names[i].front()).shows_within(panel.shows);
    auto part = std::ranges::find(parts, shows, &PanelFile::shows);
    if (part == parts.end()) {
      part = parts.insert(part, panel);
      part->shows = shows;
    }
    part->series.push_back(series[i]);
    part->names.push_back(names[i]);
  }
  for (PanelFile& part : parts) {
    if (part.shows_a_rate()) part.add_up();
  }
  return parts;
}

}  // namespace spillway::fit
