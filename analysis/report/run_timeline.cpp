#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/sim/run/recorder.hpp"

namespace spillway::report {
namespace {

constexpr std::size_t most_points = 2000;
constexpr double most_marks = 150;
constexpr std::size_t most_changes = 5;

/// The columns that `over_time` draws.
constexpr auto main_columns = std::to_array<std::string_view>(
    {"time_s", "offered_per_s", "completed_per_s", "lost_per_s", "overflowed_per_s", "backlog",
     "pending", "p50_s", "p95_s", "p99_s"});

std::string change_in(const EventResults& event) {
  if (event.worker) {
    return fmt::format("worker {}{}{} killed", *event.worker, event.hosts.empty() ? "" : " of ",
                       event.hosts);
  }
  std::vector<std::string> changes;
  if (event.down) changes.emplace_back(event.silent ? "vanished" : "down");
  if (event.isolate) changes.emplace_back("cut off");
  if (event.restart) changes.emplace_back("restarted one by one");
  if (event.remove) changes.emplace_back("removed");
  if (event.repair) changes.emplace_back("repaired");
  if (event.replace) changes.emplace_back("replaced");
  if (event.add > 0) changes.push_back("grown by " + counted(event.add, "node"));
  if (event.nic) changes.push_back("at " + readable(*event.nic));
  if (event.speed) changes.push_back("at speed " + amount(*event.speed));
  if (const auto& disk = event.disk) {
    const auto rate = [](Bandwidth speed) { return amount(speed.value(), Unit::bytes_per_second); };
    if (disk->read) changes.push_back("reading at " + rate(*disk->read));
    if (disk->write) changes.push_back("writing at " + rate(*disk->write));
    if (disk->iops) changes.push_back("at " + amount(*disk->iops) + " IOPS");
  }
  return event.hosts + " " + joined(changes, " and ");
}

std::span<const storm::Incident> incidents_of(const Summary& summary) {
  if (!summary.storm) return {};
  return summary.storm->incidents;
}

std::string what_happened(const storm::Incident& incident) {
  return fmt::format("worker {}: {}", incident.worker, lower_case(title_of(incident.what)));
}

std::string label_of(const Decision& decision) {
  for (const char* name : {"codec", "stream"}) {
    const auto* subject = std::get_if<std::string>(find_named(decision.inputs, name));
    if (subject != nullptr) return decision.action + " " + *subject;
  }
  return decision.action;
}

/// Marks that would be drawn over each other become one, so that a page's size has a bound.
void add_merged(std::vector<Mark>& all, std::vector<Mark> marks, double duration) {
  std::erase_if(marks, [](const Mark& mark) { return std::isnan(mark.at); });
  std::ranges::stable_sort(marks, {}, &Mark::at);
  const double reach = duration / most_marks;
  for (auto first = marks.begin(); first != marks.end();) {
    const auto end = std::find_if(first + 1, marks.end(),
                                  [&](const Mark& mark) { return mark.at > first->at + reach; });
    Mark merged = *(end - 1);
    for (auto mark = first; mark != end; ++mark)
      merged.until = std::fmax(merged.until, mark->until);
    if (!std::isnan(merged.until)) merged.at = first->at;
    if (end - first > 1) merged.label += fmt::format(" +{}", end - first - 1);
    all.push_back(std::move(merged));
    first = end;
  }
}

/// Faults come first, as the first marks get the room for labels.
std::vector<Mark> marks_of(const RunResult& run) {
  const double duration = run.summary.duration.value();
  std::vector<Mark> faults;
  for (const EventResults& event : run.summary.events) {
    const double end = event.duration ? (event.at + *event.duration).value() : duration;
    faults.push_back({change_in(event), event.at.value(), std::min(end, duration)});
  }
  std::vector<Mark> moments;
  for (const storm::Incident& incident : incidents_of(run.summary)) {
    moments.push_back({what_happened(incident), incident.time.value()});
  }
  for (const Decision& made : run.decisions) moments.push_back({label_of(made), made.time.value()});

  std::vector<Mark> marks;
  add_merged(marks, std::move(faults), duration);
  add_merged(marks, std::move(moments), duration);
  return marks;
}

/// A long series keeps the lowest and highest point of each stretch, so that no spike is lost.
std::vector<Point> thinned(std::vector<Point> points) {
  if (points.size() <= most_points) return points;
  const auto height = [](const Point& point) { return std::isnan(point.y) ? 0 : point.y; };
  const std::size_t length = 2 * points.size() / most_points + 1;
  std::vector<Point> kept;
  for (std::size_t start = 0; start < points.size(); start += length) {
    const auto stretch = std::span(points).subspan(start, std::min(length, points.size() - start));
    const auto [lowest, highest] = std::ranges::minmax_element(stretch, {}, height);
    kept.insert(kept.end(), {*std::min(lowest, highest), *std::max(lowest, highest)});
  }
  return kept;
}

/// It is all blanks if the run was stored without it.
std::vector<double> column_of(const RunResult& run, std::string_view name) {
  if (std::ranges::count(run.timeline.columns, name) > 0) return run.timeline.column(name);
  std::vector<double> blanks(run.timeline.rows.size(), no_value);
  return blanks;
}

Chart timed(const std::vector<Mark>& marks, Axis y, std::vector<Series> series) {
  return {{"Time", Unit::seconds}, std::move(y), std::move(series), marks};
}

/// The lowest and highest value, or no values.
std::pair<double, double> range_of(const std::vector<double>& values) {
  std::pair range(no_value, no_value);
  for (const double value : values)
    range = {std::fmin(range.first, value), std::fmax(range.second, value)};
  return range;
}

Figure latency(const RunResult& run, const std::vector<Mark>& marks) {
  const double lowest = range_of(column_of(run, "p50_s")).first;
  const bool spread = lowest > 0 && range_of(column_of(run, "p99_s")).second > 50 * lowest;
  Chart chart = timed(marks, {"Latency", Unit::seconds, spread},
                      {series_of(run, "p50", "p50_s"), series_of(run, "p95", "p95_s"),
                       series_of(run, "p99", "p99_s")});
  if (const auto& slo = run.summary.slo; slo && slo->p99)
    chart.y_marks.push_back({"SLO for p99", slo->p99->value()});
  return {"Latency",
          "From when a message was due at its source, for those that completed in each interval.",
          std::move(chart)};
}

std::string recovery_from(const EventResults& event, const Summary& summary) {
  const std::optional<Seconds>& time = event.time_to_recover;
  if (!time) return "not recovered";
  const std::string traffic =
      *time == Seconds() ? "traffic normal at once" : "recovered in " + readable(*time);
  const bool operation =
      event.restart || event.remove || event.repair || event.replace || event.add > 0;
  if (event.time_to_repair > (operation ? event.duration : Seconds()))
    return traffic + "; hints replayed in " + readable(*event.time_to_repair);
  const bool owed =
      !event.time_to_repair && summary.cassandra && summary.cassandra->hints_pending > 0;
  return traffic + (owed ? "; hints still pending" : "");
}

/// The p99 of the phase before an event, and the worst of those in which it was in force.
std::string p99_around(std::size_t event, const Summary& summary) {
  Seconds before(no_value);
  Seconds during(no_value);
  for (const PhaseResults& phase : summary.phases) {
    if (phase.to <= summary.events[event].at) before = phase.latency.p99;
    if (std::ranges::count(phase.events, event) > 0)
      during = Seconds(std::fmax(during.value(), phase.latency.p99.value()));
  }
  return amount(before) + " → " + amount(during);
}

Listing table_of_phases(const Summary& summary) {
  Listing listing{
      .title = "Before, during and after",
      .columns = {"From", "To", "Faults", "Offered", "Completed", "Loss", "p50", "p99"}};
  for (const PhaseResults& phase : summary.phases) {
    std::vector<std::string> faults;
    for (const std::size_t event : phase.events) {
      if (event < summary.events.size()) faults.push_back(change_in(summary.events[event]));
    }
    listing.rows.push_back({readable(phase.from), readable(phase.to), joined(faults, ", "),
                            amount(phase.offered), amount(phase.throughput),
                            percent(phase.loss_fraction), amount(phase.latency.p50),
                            amount(phase.latency.p99)});
  }
  return listing;
}

/// The last few decisions that changed something.
Bullets latest_changes(const std::vector<Decision>& decisions) {
  static constexpr auto changes =
      std::to_array<std::string_view>({"choose", "split", "redirect", "merge", "release",
                                       "overloaded", "rebalance", "prepare", "join"});
  static constexpr auto built_in =
      std::to_array<std::string_view>({"disco", "arion", "scaler", "shedder", "combined"});
  std::vector<std::string> lines;
  std::map<std::string, std::string> last_said;
  for (const Decision& made : decisions) {
    // Nothing says which actions of a user's controller are minor.
    const bool ours = std::ranges::count(built_in, made.controller) > 0;
    const std::string said =
        ours ? made.reason : label_of(made) + (made.reason.empty() ? "" : ": " + made.reason);
    if ((ours && std::ranges::count(changes, made.action) == 0) ||
        std::exchange(last_said[made.controller], said) == said)
      continue;
    lines.push_back(fmt::format("at {}: {}", readable(made.time), said));
  }
  if (lines.size() <= most_changes) return {"Main decisions", lines, true};
  return {fmt::format("The last {} of {} main decisions", most_changes, amount(lines.size())),
          {lines.end() - most_changes, lines.end()},
          true};
}

/// The column's name without its unit, as in "Storm heap".
std::string title_for(const Column& column) {
  std::string_view name = column.name;
  if (column.unit != Unit::none) name = name.substr(0, name.rfind('_'));
  if (column.unit == Unit::per_second) name = name.substr(0, name.rfind('_'));
  return title_of(name);
}

}  // namespace

Series series_of(const RunResult& run, std::string name, std::string_view column,
                 Series::Style style) {
  const std::vector<double> times = column_of(run, "time_s");
  const std::vector<double> values = column_of(run, column);
  std::vector<Point> points;
  for (std::size_t row = 0; row < values.size(); ++row) points.push_back({times[row], values[row]});
  return {std::move(name), style, thinned(std::move(points))};
}

Section over_time(const RunResult& run) {
  using enum Series::Style;
  const std::vector<Mark> marks = marks_of(run);
  const std::string key =
      "Shaded spans are faults. Dotted rules are controllers' decisions and workers' incidents.";
  return {
      "Over time",
      {Wide{{"Offered and completed", marks.empty() ? "" : key,
             timed(marks, {"Messages", Unit::per_second},
                   {series_of(run, "Completed", "completed_per_s"),
                    series_of(run, "Offered", "offered_per_s", dashed)})}},
       Wide{latency(run, marks)},
       Figure{"Backlog", "Pending messages are all that are neither completed nor lost.",
              timed(marks, {"Messages"},
                    {series_of(run, "Pending", "pending"),
                     series_of(run, "Waiting at a source", "backlog", dashed)})},
       Figure{"Loss", "A message is lost when it overflows a source's buffer, or fails for good.",
              timed(marks, {"Messages", Unit::per_second},
                    {series_of(run, "Lost", "lost_per_s"),
                     series_of(run, "By overflow", "overflowed_per_s", dashed)})}}};
}

Section subsystems_over_time(const RunResult& run) {
  const std::vector<Mark> marks = marks_of(run);
  Section section{"Inside the systems"};
  for (const Column& column : timeline_columns()) {
    const auto [lowest, highest] = range_of(column_of(run, column.name));
    if (std::ranges::count(main_columns, column.name) > 0 || !(lowest < highest)) continue;
    const std::string title = title_for(column);
    section.blocks.emplace_back(
        Figure{title, std::string(column.help),
               timed(marks, {title, column.unit}, {series_of(run, title, column.name)})});
  }
  return section;
}

Section faults_and_decisions(const RunResult& run) {
  Listing faults{.title = "Faults",
                 .columns = {"At", "For", "Fault", "p99", "Afterwards"},
                 .in_terminal = true};
  for (std::size_t i = 0; i < run.summary.events.size(); ++i) {
    const EventResults& event = run.summary.events[i];
    faults.rows.push_back({readable(event.at), amount(event.duration.value_or(Seconds(no_value))),
                           change_in(event), p99_around(i, run.summary),
                           recovery_from(event, run.summary)});
  }
  Listing incidents{.title = "Workers' incidents", .columns = {"At", "Host", "Incident"}};
  for (const storm::Incident& incident : incidents_of(run.summary)) {
    incidents.rows.push_back({readable(incident.time), incident.host, what_happened(incident)});
  }
  Listing decisions{"Every decision",
                    "decisions.jsonl has each with its inputs.",
                    {"At", "Controller", "Action", "Reason"}};
  for (const Decision& made : run.decisions) {
    decisions.rows.push_back({readable(made.time), made.controller, label_of(made), made.reason});
  }
  return {
      "Faults and decisions",
      {faults, table_of_phases(run.summary), incidents, latest_changes(run.decisions), decisions}};
}

}  // namespace spillway::report
