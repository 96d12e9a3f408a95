// The parts of a run's page that come from details.json.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "spillway/analysis/report/pages.hpp"
#include "spillway/analysis/report/words.hpp"
#include "spillway/io/text/text.hpp"

namespace spillway::report {
namespace {

constexpr std::size_t most_waterfalls = 10;
constexpr std::size_t most_stretches_named = 8;
constexpr std::size_t codec_columns = 60;

Axis stretches_of(const Summary& summary, std::size_t count) {
  Axis axis{"Time"};
  for (std::size_t i = 0; i < count; ++i)
    axis.categories.push_back(
        readable(summary.duration * static_cast<double>(i) / static_cast<double>(count)));
  return axis;
}

Wide utilization_map(const RunResult& run) {
  const Named<std::vector<double>>& rows = run.details.utilization;
  const std::size_t columns = rows.front().second.size();
  HeatMap map{stretches_of(run.summary, columns), {"Resource"}, {"Utilisation", Unit::fraction}};
  for (const auto& [name, row] : Named<std::vector<double>>(rows.rbegin(), rows.rend())) {
    const auto y = static_cast<double>(map.y.categories.size());
    map.y.categories.push_back(name);
    for (std::size_t x = 0; x < std::min(columns, row.size()); ++x)
      map.cells.push_back({static_cast<double>(x), y, row[x]});
  }
  return {{"Utilisation",
           "The resources with the busiest stretches, and at most four of each sort.", map}};
}

/// The place of `name` in `names`, to which it is added if it is new.
double place_among(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  return static_cast<double>(std::ranges::find(names, name) - names.begin());
}

Wide codec_map(const RunResult& run) {
  HeatMap map{stretches_of(run.summary, codec_columns), {"Edge"}, {"Codec"}};
  std::map<std::string, std::string> in_force;
  auto next = run.details.codecs.begin();
  for (std::size_t column = 0; column < codec_columns; ++column) {
    const auto x = static_cast<double>(column);
    const Seconds end = run.summary.duration * (x + 1) / codec_columns;
    for (; next != run.details.codecs.end() && next->time <= end; ++next)
      in_force[next->edge] = next->codec;
    for (const auto& [edge, codec] : in_force)
      map.cells.push_back(
          {x, place_among(map.y.categories, edge), place_among(map.value.categories, codec)});
  }
  return {{"The codec in force", "At the end of each stretch, whether chosen or on trial.", map}};
}

std::string longest_step(const TracedMessage& message) {
  if (message.steps.empty()) return "";
  const TracedStep& step = *std::ranges::max_element(message.steps, {}, &TracedStep::length);
  return fmt::format("{} at {}, {}", step.what, step.where, readable(step.length));
}

Seconds start_of(const TracedMessage& message) {
  return message.steps.empty() ? Seconds(no_value) : message.steps.front().start;
}

Listing waterfall(const TracedMessage& message, std::size_t rank) {
  Listing listing{.title = fmt::format("{}. Message {} of {}, which took {}", rank, message.id,
                                       message.source, readable(message.latency)),
                  .columns = {"Step", "At", "Starts after", "Takes"},
                  .in_terminal = rank == 1};
  for (const TracedStep& step : message.steps) {
    const Seconds after = step.start - start_of(message);
    listing.rows.push_back({step.what, step.where, readable(after),
                            Cell::span(readable(step.length), after / message.latency,
                                       (after + step.length) / message.latency)});
  }
  return listing;
}

std::string where_they_are_from(const Details& details) {
  if (details.drawn_from.empty())
    return "Of all that completed after the warm-up. A lost message has no trace.";
  std::vector<std::string> named;
  for (const std::vector<Seconds>& stretch : details.drawn_from) {
    if (named.size() == most_stretches_named || stretch.empty()) break;
    named.push_back(readable(stretch.back() - stretch.front()) + " at " +
                    readable(stretch.front()));
  }
  const std::size_t more = details.drawn_from.size() - named.size();
  return fmt::format(
      "Drawn from the stretches that were not skipped: {}{}. Skipped time repeats their latencies.",
      joined(named, ", "), more > 0 ? fmt::format(", and {} more", more) : "");
}

}  // namespace

std::vector<Block> maps_over_time(const RunResult& run) {
  std::vector<Block> maps;
  if (!run.details.utilization.empty()) maps.emplace_back(utilization_map(run));
  if (!run.details.codecs.empty()) maps.emplace_back(codec_map(run));
  return maps;
}

Section slowest_messages(const RunResult& run) {
  const std::vector<TracedMessage>& slowest = run.details.slowest;
  Listing all{.caption = where_they_are_from(run.details),
              .columns = {"Source", "Due at", "Latency", "Longest step"},
              .in_terminal = true,
              .most_in_terminal = most_waterfalls};
  for (const TracedMessage& message : slowest)
    all.rows.push_back({message.source, amount(start_of(message)), readable(message.latency),
                        longest_step(message)});
  Section section{"The slowest messages", {all}};
  for (std::size_t i = 0; i < std::min(slowest.size(), most_waterfalls); ++i)
    section.blocks.emplace_back(waterfall(slowest[i], i + 1));
  return section;
}

}  // namespace spillway::report
