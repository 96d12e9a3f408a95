#pragma once

#include "spillway/io/csv/trace_export.hpp"

// The export of one panel of a dashboard. The name of its file says what it shows.

namespace spillway::fit {

struct PanelFile : TraceExport {
  /// A measure, or "writes", "reads", "requests" or "messages" for a rate.
  std::string shows;

  [[nodiscard]] bool shows_a_rate() const { return shows.find('_') == std::string::npos; }
  [[nodiscard]] bool shows_cpu() const { return shows.ends_with("_cpu"); }
  /// Of each series that has a sample within half a step of that time.
  [[nodiscard]] std::vector<double> values_at(Seconds time) const;
  [[nodiscard]] double highest() const;
  [[nodiscard]] Seconds start() const { return origin + series.front().front().time; }
  [[nodiscard]] Seconds span() const { return origin + series.front().back().time - start(); }
};

/// Whether its name says what it shows, and it is a table or a dashboard's JSON.
[[nodiscard]] bool is_a_panel(const std::string& file);

/// One for each thing that its series show. Rates are added up, CPU use comes as fractions, and
/// latency in seconds. Throws BadInput.
[[nodiscard]] std::vector<PanelFile> parse_panel(const std::string& text, const std::string& file);

}  // namespace spillway::fit
