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

  /// As in a PanelFile, or empty.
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

/// No cluster worth a twin stays under 2% all day, so bare numbers above 2 are percentages.
void make_fractions(PanelFile& panel) {
  if (panel.highest() <= 2) return;
  for (std::vector<PanelFile::Sample>& samples : panel.series) {
    for (PanelFile::Sample& sample : samples) sample.value /= 100;
  }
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
  if (PanelName(file).shows().empty() || !unfit_by_name(file).empty()) return false;
  const std::string kind = lower_case(std::filesystem::path(file).extension().string());
  return kind == ".csv" || kind == ".tsv" ||
         (kind == ".json" && is_json_of_series(read_text(file, limits::csv_file)));
}

PanelFile parse_panel(const std::string& text, const std::string& file) {
  using enum TraceOptions::Values;
  const PanelName name(file);
  PanelFile panel{.shows = name.shows()};
  if (panel.shows.empty()) {
    throw BadInput({.file = file},
                   "its name does not say what it shows; name it like writes.csv, cpu.csv or "
                   "read-p99-ms.csv, as docs/twin.md explains");
  }
  TraceOptions options{.column = "sum", .time_unit = name.word({"ms", "us", "s"})};
  if (!panel.shows_a_rate()) options.values = panel.shows_cpu() ? shares : times;
  panel = {parse_series(text, file, options), panel.shows};
  if (panel.shows_cpu()) make_fractions(panel);
  return panel;
}

}  // namespace spillway::fit
