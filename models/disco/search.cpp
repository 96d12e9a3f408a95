#include "spillway/models/disco/search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "spillway/models/disco/utility.hpp"

namespace spillway::disco {
namespace {

using namespace compression;

// A smaller gain in utility would not repay a trial.
constexpr double worth_trying = 0.01;
constexpr double worth_finishing = worth_trying / 2;
// A race ends when one side leads by this many standard errors, or else after so many reports.
constexpr double clear_lead = 2.5;
constexpr int longest_race = 12;
// A winner is the yardstick for the next race.
constexpr int shortest_win = 3;
constexpr double far_more = 3;
// As a share of throughput, however noisy the reports.
constexpr double always_worth_racing = 0.1;

/// Agresti and Coull's, which is not zero after a few verdicts that were all right.
double standard_error(const Detections& record) {
  if (record.judged() == 0) return 0;
  const double count = record.judged() + 4;
  const double share = (record.accuracy() * record.judged() + 2) / count;
  return std::sqrt(share * (1 - share) / count);
}

double hopeful_accuracy(const Detections& record, double optimism) {
  return std::min(1.0, record.accuracy() + optimism * standard_error(record));
}

}  // namespace

bool falls_short(const Detections& record, double floor) {
  constexpr double long_record = 200;
  return hopeful_accuracy(record, record.judged() < long_record ? 2 : 0) < floor;
}

Search::Search(const Settings& settings, const std::vector<EdgeModel>& edges, Trial incumbent)
    : settings_(settings),
      edges_(edges),
      incumbent_(std::move(incumbent)),
      fastest_(sustained(incumbent_)),
      tried_{incumbent_.codecs()} {}

std::optional<Assignment> Search::next_challenger() {
  std::optional<Assignment> challenger = most_promising();
  if (challenger) tried_.insert(*challenger);
  return challenger;
}

double Search::room() const {
  const std::optional<Assignment> best = most_promising();
  return best ? gain_at_most(*best) : 0;
}

bool Search::abandon(const Assignment& challenger) {
  const double gain = gain_at_most(challenger);
  if (gain <= worth_finishing) return true;
  if (room() < far_more * std::max(gain, worth_trying)) return false;
  tried_.erase(challenger);
  return true;
}

std::optional<Assignment> Search::most_promising() const {
  std::optional<Assignment> best;
  double most = worth_trying;
  for (Assignment& codecs : neighbours()) {
    const double gain = gain_at_most(codecs);
    if (gain <= most || tried_.contains(codecs)) continue;
    most = gain;
    best = std::move(codecs);
  }
  return best;
}

/// For each codec: all the edges that it could help, since two bottlenecks in a row must be
/// relieved together, and then each of them alone.
std::vector<Assignment> Search::neighbours() const {
  std::vector<Assignment> together;
  std::vector<Assignment> alone;
  for (const std::string& codec : settings_.codecs) {
    together.push_back(incumbent_.codecs());
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      Assignment one = incumbent_.codecs();
      one[edge] = codec;
      if (gain_at_most(one) <= worth_trying) continue;
      together.back()[edge] = codec;
      alone.push_back(std::move(one));
    }
  }
  together.insert(together.end(), alone.begin(), alone.end());
  return together;
}

Search::Verdict Search::judge(const Trial& challenger) {
  const Rate ours = sustained(incumbent_);
  const Rate theirs = sustained(challenger);
  const Rate fastest = std::max(fastest_, theirs);
  const double lead =
      score(challenger.codecs(), theirs, fastest, 0) - score(incumbent_.codecs(), ours, fastest, 0);
  const double noise = std::max(incumbent_.noise(), challenger.noise());
  const double error =
      std::hypot(settings_.weight * noise *
                     std::hypot(ours / fastest / std::sqrt(incumbent_.count()),
                                theirs / fastest / std::sqrt(challenger.count())),
                 (1 - settings_.weight) * standard_error(challenger.sum().total.detections));

  if (lead < -clear_lead * error) return Verdict::lost;
  const bool clear = lead > clear_lead * error && challenger.count() >= shortest_win;
  if (!clear && challenger.count() < longest_race) return Verdict::undecided;
  fastest_ = fastest;
  if (lead <= 0) return Verdict::lost;
  incumbent_ = challenger;
  return Verdict::won;
}

double Search::utility_of(const Trial& trial) const {
  const Rate throughput = sustained(trial);
  return score(trial.codecs(), throughput, std::max(fastest_, throughput), 0);
}

double Search::speedup_at_most(const Assignment& codecs) const {
  const Report& now = incumbent_.sum();
  double speedup = 0;
  for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
    const Counts& counts = now.edges[edge];
    if (codecs[edge] == incumbent_.codecs()[edge] || counts.raw == Bytes()) continue;
    speedup = std::max(speedup, edges_[edge].speedup_at_most(codecs[edge], counts, now.duration));
  }
  return speedup;
}

double Search::gain_at_most(const Assignment& codecs) const {
  double speedup = speedup_at_most(codecs);
  if (speedup == 0) return 0;
  // A race for a gain that is lost in the noise would be won by chance.
  const double error =
      incumbent_.noise() * std::sqrt(1.0 / incumbent_.count() + 1.0 / longest_race);
  if (speedup - 1 < std::min(error, always_worth_racing)) speedup = std::min(speedup, 1.0);
  const Rate now = incumbent_.sum().throughput();
  const Rate fastest = std::max(fastest_, now * speedup);
  return score(codecs, now * speedup, fastest, 1) -
         score(incumbent_.codecs(), sustained(incumbent_), fastest, 0);
}

Rate Search::sustained(const Trial& trial) const {
  const Report& sum = trial.sum();
  double load = 1;
  for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
    load = std::max(load, edges_[edge].load(sum.edges[edge], sum.duration));
  }
  return sum.throughput() / load;
}

double Search::score(const Assignment& codecs, Rate throughput, Rate fastest,
                     double optimism) const {
  double errors = 0;
  double judged = 0;
  double penalty = 0;
  for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
    const Counts& traffic = incumbent_.sum().edges[edge];
    if (traffic.raw == Bytes()) continue;
    const Detections record = edges_[edge].detections(codecs[edge]);
    const bool moved = codecs[edge] != incumbent_.codecs()[edge];
    if (falls_short(record, settings_.min_accuracy)) ++penalty;
    if (record.judged() == 0) continue;
    errors += traffic.tuples * (1 - hopeful_accuracy(record, moved ? optimism : 0));
    judged += traffic.tuples;
  }
  const double accuracy = judged > 0 ? 1 - errors / judged : 1;
  return utility(throughput, accuracy, fastest, settings_.weight) - penalty;
}

}  // namespace spillway::disco
