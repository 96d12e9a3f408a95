#include <algorithm>
#include <set>

#include "spillway/analysis/studies/disco/suite.hpp"
#include "spillway/models/disco/utility.hpp"

namespace spillway::reproduce {
namespace {

// A fixed codec's runs differ little between seeds, and the oracle cancels out of paired
// differences.
constexpr int oracle_seeds = 2;

std::vector<OraclePhase> find_oracle(const DiscoLab& lab, Scenario situation) {
  const std::vector<std::string> codecs = situation.disco->codecs;
  std::vector<Scenario> scenarios;
  for (int i = 0; i < oracle_seeds; ++i) {
    situation.seed = lab.seed + i;
    for (const std::string& codec : codecs) scenarios.push_back(with_fixed_codec(situation, codec));
  }
  const std::vector<DiscoRun> runs = lab.run("Oracle for " + situation.name, scenarios);

  std::vector<OraclePhase> phases = phases_of(situation);
  for (OraclePhase& phase : phases) {
    std::vector<Performance> means(codecs.size(), {.accuracy = 0});
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const Performance one = runs[i].between(phase.from, phase.until);
      means[i % codecs.size()].throughput += one.throughput / oracle_seeds;
      means[i % codecs.size()].accuracy += one.accuracy / oracle_seeds;
    }
    const std::vector<double> scores = utilities(means, situation.disco->weight);
    const auto winner = std::ranges::max_element(scores) - scores.begin();
    phase.codec = codecs[winner];
    phase.best = means[winner];
  }
  return phases;
}

}  // namespace

std::vector<OraclePhase> phases_of(const Scenario& scenario) {
  std::set<Seconds> changes = {scenario.duration};
  for (const Event& event : scenario.events) changes.insert({event.at, event.at + event.duration});
  for (const SpoutSpec& spout : scenario.storm->spouts) {
    if (!spout.load.rate) continue;
    for (const RateSchedule::Point& point : spout.load.rate->points()) changes.insert(point.at);
  }
  std::vector<OraclePhase> phases;
  for (const Seconds until : changes) {
    if (until == Seconds() || until > scenario.duration) continue;
    phases.push_back({.from = phases.empty() ? Seconds() : phases.back().until, .until = until});
  }
  return phases;
}

Share share_of_oracle(const DiscoRun& run, const std::vector<OraclePhase>& phases, double weight) {
  Share share;
  for (const OraclePhase& phase : phases) {
    const auto utility = [&](const Performance& of) {
      return disco::utility(of.throughput, of.accuracy, phase.best.throughput, weight);
    };
    const Performance achieved = run.between(phase.from, phase.until);
    const double length = (phase.until - phase.from) / phases.back().until;
    share.utility += length * utility(achieved) / utility(phase.best);
    share.throughput += length * (achieved.throughput / phase.best.throughput);
  }
  return share;
}

Comparison compare_policies(const DiscoLab& lab, Scenario situation, int seeds) {
  Comparison comparison{.situation = situation.name, .phases = find_oracle(lab, situation)};
  std::vector<Scenario> scenarios;
  for (int i = 0; i < seeds; ++i) {
    situation.seed = lab.seed + i;
    for (const char* policy : compared_policies) {
      situation.disco->policy = policy;
      scenarios.push_back(situation);
    }
  }
  const std::vector<DiscoRun> runs = lab.run("Policies on " + situation.name, scenarios);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Share share = share_of_oracle(runs[i], comparison.phases, situation.disco->weight);
    Comparison::Scores& scores = comparison.policies[scenarios[i].disco->policy];
    scores.utility.push_back(share.utility);
    scores.throughput.push_back(share.throughput);
    scores.reprofilings.push_back(std::max(0, runs[i].profilings - 1));
  }
  return comparison;
}

}  // namespace spillway::reproduce
