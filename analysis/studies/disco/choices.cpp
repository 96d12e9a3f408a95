// What DIsCO chooses for each application, and what that gains: Fig. 9.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "spillway/analysis/studies/disco/map.hpp"
#include "spillway/analysis/studies/disco/reproduce.hpp"
#include "spillway/models/core/estimate.hpp"

namespace spillway::reproduce {
namespace {

using namespace report;

constexpr int duel_seeds = 5;

/// How a codec fared in the profiling rounds of some runs.
struct Wins {
  Wins(const std::vector<DiscoRun>& runs, std::string of) : codec(std::move(of)) {
    for (const DiscoRun& run : runs) {
      for (const auto& [winner, count] : run.rounds_won) {
        rounds += count;
        if (winner == codec) won += count;
      }
    }
  }

  /// Only then can DIsCO be said to choose it.
  [[nodiscard]] bool are_most() const { return 2 * won > rounds; }
  [[nodiscard]] std::string text() const {
    return fmt::format("{} wins {} of {} rounds", codec, won, rounds);
  }

  std::string codec;
  int won = 0;
  int rounds = 0;
};

std::vector<DiscoRun> on_duel_seeds(const DiscoLab& lab, const std::vector<Scenario>& scenarios) {
  std::vector<Scenario> seeded;
  for (Scenario scenario : scenarios) {
    for (int i = 0; i < duel_seeds; ++i, ++scenario.seed) seeded.push_back(scenario);
  }
  return lab.run("Fig. 9", seeded);
}

/// `policy: paper` against no compression, on paired seeds.
struct Duel {
  Scenario scenario;
  std::vector<DiscoRun> disco;
  std::vector<DiscoRun> plain;

  /// In utility, over no compression.
  [[nodiscard]] Estimate gain() const {
    std::vector<double> gains;
    for (std::size_t i = 0; i < disco.size(); ++i) {
      const auto scores = utilities({disco[i].overall, plain[i].overall}, scenario.disco->weight);
      gains.push_back(scores[0] - scores[1]);
    }
    return estimate_mean(gains);
  }
};

Duel duel(const DiscoLab& lab, Scenario scenario) {
  scenario.duration = scenario.duration * lab.effort;
  Duel result{scenario, on_duel_seeds(lab, {scenario}),
              on_duel_seeds(lab, {with_fixed_codec(scenario, "none")})};
  result.scenario.seed += duel_seeds - 1;  // Each codec is then run fixed on the last seed.
  return result;
}

Figure over_time(const Duel& duel, const std::string& title) {
  constexpr int steps = 25;
  const Seconds step = duel.scenario.duration / steps;
  std::vector<Performance> stretches;
  for (int i = 0; i < steps; ++i) {
    for (const auto* runs : {&duel.disco, &duel.plain})
      stretches.push_back(runs->front().between(step * i, step * (i + 1)));
  }
  const std::vector<double> scores = utilities(stretches, duel.scenario.disco->weight);
  Chart chart{
      .x = {"Time", Unit::seconds}, .y = {"Utility"}, .series = {{"DIsCO"}, {"No compression"}}};
  for (int i = 0; i < 2 * steps; ++i) {
    const int end = i / 2 + 1;
    chart.series[i % 2].points.push_back({(step * end).value(), scores[i]});
  }
  return {title, "One seed. Throughput is scaled by the highest in the figure.", chart};
}

/// The utility of each of the scenario's codecs, run fixed.
std::vector<double> fixed_utilities(const DiscoLab& lab, const Scenario& scenario) {
  std::vector<Scenario> scenarios;
  for (const std::string& codec : scenario.disco->codecs)
    scenarios.push_back(with_fixed_codec(scenario, codec));
  std::vector<Performance> rivals;
  for (const DiscoRun& run : lab.run("Fig. 9", scenarios)) rivals.push_back(run.overall);
  return utilities(rivals, scenario.disco->weight);
}

/// A choice is reproduced if DIsCO makes it in most rounds and is right to: at 1 Gbps, or else
/// where the map says that it is right.
void score_choice(const DiscoLab& lab, const Duel& shipped, const std::string& codec, Claim claim,
                  Reproduction& out) {
  const std::string& application = shipped.scenario.name;
  const CodecMap map = map_codecs(lab, application, codec);
  out.figures.push_back({"Which codec wins: " + application,
                         fmt::format("Each of the paper's codecs, run fixed. Of those within {} of "
                                     "the best utility, the first listed wins.",
                                     tie),
                         map.plot});

  const std::vector<std::string>& codecs = shipped.scenario.disco->codecs;
  const std::vector<double> scores = fixed_utilities(lab, shipped.scenario);
  const auto winner = std::ranges::max_element(scores) - scores.begin();
  const double score = scores.at(std::ranges::find(codecs, codec) - codecs.begin());
  const Wins wins(shipped.disco, codec);
  claim.simulated =
      fmt::format("At 1 Gbps, {}. Run fixed, its utility is {:.3f}, and the best is {}'s {:.3f}",
                  wins.text(), score, codecs[winner], scores[winner]);
  if (wins.are_most() && score >= scores[winner] - tie) {
    claim.verdict = Verdict::reproduced;
  } else if (map.holds.empty()) {
    claim.reason = fmt::format("{} is the best nowhere on the map.", codec);
  } else {
    std::vector<std::string> names;
    std::vector<Scenario> places;
    for (const CodecMap::Place& place : map.holds) {
      names.push_back(place.name + (place.lead > tie ? "" : " (a tie)"));
      places.push_back(place.scenario);
    }
    const Wins there(on_duel_seeds(lab, places), codec);
    claim.simulated += ". Where it is best or tied, " + there.text();
    if (there.are_most()) claim.verdict = Verdict::under_conditions;
    claim.reason = fmt::format("By network and operator cost, {} is best or tied only at {}.{}",
                               codec, fmt::join(names, "; "),
                               there.are_most() ? "" : " Even there it loses most rounds.");
  }
  out.scorecard.push_back(std::move(claim));
}

std::string signed_with_margin(const Estimate& estimate) {
  return fmt::format("{:+.3f} ± {:.3f}", estimate.mean, estimate.margin);
}

void score_short_messages(const DiscoLab& lab, const Duel& stories, Reproduction& out) {
  const std::vector<double> scores = fixed_utilities(lab, stories.scenario);
  const Wins wins(stories.disco, "none");

  Claim none{.claim = "No codec for short messages",
             .paper = "DIsCO finds that compression does not pay on tweets (Fig. 9c)",
             .simulated = fmt::format("{}. Run fixed, {} have utilities {:.3f}", wins.text(),
                                      fmt::join(stories.scenario.disco->codecs, ", "),
                                      fmt::join(scores, ", "))};
  if (scores.front() < std::ranges::max(scores) - tie) {
    none.reason = "A codec does better than none.";
  } else if (wins.are_most()) {
    none.verdict = Verdict::reproduced;
  } else {
    none.reason = fmt::format("No codec gains over {} on none, yet none loses most rounds.", tie);
  }
  out.scorecard.push_back(none);

  const bool slower = stories.gain().high() < 0;
  out.scorecard.push_back(
      {.claim = "Profiling makes DIsCO slower on short messages",
       .paper = "Never compressing has the better throughput (Fig. 9c)",
       .simulated =
           fmt::format("Utility against no compression: {}", signed_with_margin(stories.gain())),
       .verdict = verdict_if(slower),
       .reason = slower ? "" : "The interval of that difference does not lie below zero."});
}

}  // namespace

void codec_choices(const DiscoLab& lab, Reproduction& out) {
  const Duel cctv = duel(lab, lab.load("cctv"));
  const Duel crawl = duel(lab, lab.load("crawl"));
  const Duel stories = duel(lab, lab.load("first-story"));
  out.figures.push_back(over_time(cctv, "Fig. 9a: traffic monitoring"));
  out.figures.push_back(over_time(crawl, "Fig. 9b: URL crawling"));
  out.figures.push_back(over_time(stories, "Fig. 9c: first-story detection"));

  out.scorecard.push_back(
      {.claim = "DIsCO beats no compression on frames and pages",
       .paper = "Its utility is higher (Figs. 9a and 9b)",
       .simulated = fmt::format("Utility against no compression: {} on frames, {} on pages",
                                signed_with_margin(cctv.gain()), signed_with_margin(crawl.gain())),
       .verdict = verdict_if(cctv.gain().low() > 0 && crawl.gain().low() > 0)});
  score_choice(
      lab, cctv, "jpeg-30",
      {.claim = "JPEG 0.3 for camera frames", .paper = "DIsCO chooses quality 0.3 (Fig. 9a)"}, out);
  score_choice(lab, crawl, "snappy",
               {.claim = "Snappy for 600 kB pages", .paper = "DIsCO chooses Snappy (Fig. 9b)"},
               out);
  score_short_messages(lab, stories, out);
}

}  // namespace spillway::reproduce
