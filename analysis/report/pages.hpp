#pragma once

#include "spillway/analysis/arena/result.hpp"
#include "spillway/analysis/fit/result.hpp"
#include "spillway/analysis/plan/result.hpp"
#include "spillway/analysis/plan/sensitivity_result.hpp"
#include "spillway/analysis/report/page.hpp"
#include "spillway/analysis/report/reproduction.hpp"
#include "spillway/analysis/sweep/result.hpp"
#include "spillway/sim/run/result.hpp"

namespace spillway::report {

[[nodiscard]] Page run_page(const RunResult& run);
[[nodiscard]] Page sweep_page(const SweepResult& sweep);
[[nodiscard]] Page arena_page(const arena::ArenaResult& result);
[[nodiscard]] Page fit_page(const fit::FitResult& result);
/// Of a fit to dashboards, with what its scenario's import assumed.
[[nodiscard]] Page twin_page(const fit::Fit& fit, const std::vector<std::string>& assumed);
[[nodiscard]] Page plan_page(const plan::PlanResult& plan);
[[nodiscard]] Page sensitivity_page(const plan::SensitivityResult& result);
[[nodiscard]] Page reproduction_page(const Reproduction& reproduction);

// The parts of a run's page.

/// Sets the page's verdict, tone, findings and remarks.
void judge_run(const Summary& summary, Page& page);
/// Whether the busiest stretch was much busier than the run as a whole.
[[nodiscard]] bool peak_stands_out(const Summary& summary);
[[nodiscard]] Tone tone_for(RunVerdict verdict);
/// A column of the timeline over time.
[[nodiscard]] Series series_of(const RunResult& run, std::string name, std::string_view column,
                               Series::Style style = Series::Style::line);
[[nodiscard]] Section over_time(const RunResult& run);
/// Heat maps of utilisation and of the codecs in force.
[[nodiscard]] std::vector<Block> maps_over_time(const RunResult& run);
[[nodiscard]] Section slowest_messages(const RunResult& run);
[[nodiscard]] Section subsystems_over_time(const RunResult& run);
[[nodiscard]] Section faults_and_decisions(const RunResult& run);
/// The topology, a message's time and the ring.
[[nodiscard]] Section where_the_load_goes(const RunResult& run);
[[nodiscard]] Section components_and_hosts(const Summary& summary);

/// What each controller did, under its own name.
[[nodiscard]] std::vector<Fact> controller_facts(const Summary& summary);

}  // namespace spillway::report
