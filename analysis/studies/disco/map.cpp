#include "spillway/analysis/studies/disco/map.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "spillway/io/text/text.hpp"

namespace spillway::reproduce {
namespace {

using namespace report;

void add_cell(CodecMap& map, HeatMap::Cell cell, const Scenario& scenario,
              std::span<const DiscoRun> runs, const std::string& papers_codec) {
  const std::vector<std::string>& codecs = scenario.disco->codecs;
  std::vector<Performance> rivals;
  for (const DiscoRun& run : runs) rivals.push_back(run.overall);
  const std::vector<double> scores = utilities(rivals, scenario.disco->weight);

  double papers = 0;
  double others = 0;
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < codecs.size(); ++i) {
    double& side = codecs[i] == papers_codec ? papers : others;
    side = std::max(side, scores[i]);
    notes.push_back(fmt::format("{} {:.3f}", codecs[i], scores[i]));
  }
  const double best = std::max(papers, others);
  cell.value = static_cast<double>(
      std::ranges::find_if(scores, [&](double each) { return each >= best - tie; }) -
      scores.begin());
  cell.marked = papers >= best - tie && papers > scores.front() + tie;
  cell.note = joined(notes, ", ");
  if (cell.marked) {
    map.holds.push_back(
        {fmt::format("{} and {}", map.plot.x.categories[static_cast<std::size_t>(cell.x)],
                     map.plot.y.categories[static_cast<std::size_t>(cell.y)]),
         scenario, papers - others});
  }
  map.plot.cells.push_back(std::move(cell));
}

}  // namespace

CodecMap map_codecs(const DiscoLab& lab, const std::string& application,
                    const std::string& papers_codec) {
  const std::vector<std::string> networks = {"30Mbps", "100Mbps", "300Mbps", "1Gbps", "10Gbps"};
  const std::vector<double> costs_ms = {1, 2, 5, 10, 20, 50};
  const std::vector<std::string> codecs = lab.load(application).disco->codecs;
  CodecMap map{.plot = {.x = {.title = "Network", .categories = networks},
                        .y = {.title = "Operator cost a tuple"},
                        .value = {.title = "Best codec", .categories = codecs},
                        .marked_means = fmt::format(
                            "The paper's {} is best or tied, and beats none", papers_codec)}};
  for (const double cost : costs_ms) map.plot.y.categories.push_back(fmt::format("{}ms", cost));

  std::vector<Scenario> places;
  std::vector<Scenario> scenarios;
  for (const std::string& nic : networks) {
    Scenario scenario = lab.load(application, {"platform.groups.storm.nic=" + nic});
    for (const double cost : costs_ms) {
      scenario.storm->bolts.front().cost.mean = milliseconds(cost);
      places.push_back(scenario);
      for (const std::string& codec : codecs) scenarios.push_back(lab.fixed(scenario, codec, 1500));
    }
  }
  const std::vector<DiscoRun> runs = lab.run("Map of " + application, scenarios);
  for (std::size_t place = 0; place < places.size(); ++place) {
    const std::size_t column = place / costs_ms.size();
    add_cell(
        map, {.x = static_cast<double>(column), .y = static_cast<double>(place % costs_ms.size())},
        places[place], std::span(runs).subspan(place * codecs.size(), codecs.size()), papers_codec);
  }
  return map;
}

}  // namespace spillway::reproduce
