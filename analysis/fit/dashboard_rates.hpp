#pragma once

#include "spillway/analysis/fit/dashboards.hpp"
#include "spillway/analysis/fit/panel_file.hpp"

// From the panels that count traffic to the load of each of the scenario's sources.

namespace spillway::fit {

/// Drops the panels that count nothing, or what others count too.
void count_each_request_once(std::vector<PanelFile>& counters, std::vector<Problem>& warnings);

/// Sets the times, which are those at which every panel has a value, and the rates.
void add_rates(const std::vector<PanelFile>& counters, Dashboards& dashboards);

/// Sets `rate_at_one`, `mix` and `source_rates`. `run` is one of the scenario as it stands.
void share_among_sources(const std::vector<PanelFile>& counters, const Scenario& scenario,
                         const Summary& run, Dashboards& dashboards,
                         std::vector<Problem>& warnings);

}  // namespace spillway::fit
