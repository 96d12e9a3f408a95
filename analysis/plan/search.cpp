#include "spillway/analysis/plan/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/analysis/plan/bounds.hpp"
#include "spillway/analysis/plan/headroom.hpp"
#include "spillway/analysis/plan/odds.hpp"
#include "spillway/analysis/plan/prices.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

using Points = std::vector<std::size_t>;

constexpr double seconds_a_day = 86'400;

std::string news_of(const Outcome& outcome) {
  if (outcome.passes()) return "passes one run";
  if (outcome.kind == Outcome::Kind::too_close) return "too close to call: " + outcome.reason;
  return (outcome.misses() ? "rejected: " : "") + outcome.reason;
}

/// Its outcome is a pass if only a run can tell.
Examined examine_on_paper(const Trials& trials, const Dominance& dominance, const Odds* odds,
                          std::size_t point, double load) {
  Examined one{point};
  if (const std::string& fault = trials.question().candidates()[point].fault; !fault.empty()) {
    one.outcome = {Outcome::Kind::misses, fault};
  } else if (one.overloads = trials.overloads(point, load); !one.overloads.empty()) {
    one.outcome = {Outcome::Kind::misses, worst_overload(one.overloads)};
  } else if (const auto outcome = dominance.settle(point, load)) {
    one.outcome = *outcome;
  } else if (const auto odds_against =
                 odds == nullptr ? std::nullopt : odds->rule_out(point, load)) {
    one.outcome = {Outcome::Kind::misses, *odds_against};
  }
  return one;
}

std::vector<Examined> examine(Trials& trials, Dominance& dominance, const Odds* odds,
                              const Points& points, double load) {
  std::map<std::size_t, Examined> all;
  std::vector<Case> briefly;
  std::vector<Case> in_full;
  for (const std::size_t point : points) {
    const Examined& one = all[point] = examine_on_paper(trials, dominance, odds, point, load);
    if (one.outcome.misses()) {
      trials.announce(point, load, news_of(one.outcome));
    } else {
      (trials.has_short_run(point, load) ? briefly : in_full).push_back({point});
    }
  }
  const auto conclude = [&](std::size_t point, Length length, const Screening& first) {
    const Screening last = trials.in_worst_case(point, load, length, first);
    // What is ranked by how busy it is must have a run without endless compactions.
    all[point] = {point,
                  last.outcome,
                  {},
                  last.outcome.is_promising() ? first.run : last.run,
                  length != Length::full};
    trials.announce(point, load, news_of(last.outcome));
  };
  // A short run may put a candidate forward, but only a full one turns it down.
  auto runs = trials.screen(briefly, load, Length::short_if_steady, Extension::while_small);
  for (std::size_t i = 0; i < briefly.size(); ++i) {
    if (runs[i].outcome.passes()) {
      conclude(briefly[i].point, Length::short_if_steady, runs[i]);
    } else {
      in_full.push_back(briefly[i]);
    }
  }
  runs = trials.screen(in_full, load, Length::full, Extension::tenfold);
  for (std::size_t i = 0; i < in_full.size(); ++i)
    conclude(in_full[i].point, Length::full, runs[i]);

  std::vector<Examined> examined;
  for (const std::size_t point : points) {
    const Examined& one = examined.emplace_back(all[point]);
    if (one.outcome.misses() && one.run && one.run->ok())
      dominance.learn(point, load, one.run->result);
  }
  return examined;
}

/// Short runs miss slow work such as flushes, which the busiest device of a full run includes.
double headroom_of_devices(const std::vector<Finished<Summary>>& runs) {
  if (runs.front().result.bottleneck.kind == ResourceKind::window) return HUGE_VAL;
  return std::max(0.0, 1 / estimate_of(runs, utilization_of).mean - 1);
}

double seconds_until_disks_fill(const Summary& run) {
  return forecast_of(run, Seconds()).disk_full_in.value_or(Seconds(no_value)).value();
}

/// The winner has no headroom yet.
void crown(Trials& trials, std::size_t point, const Confirmation& confirmation, Search& search) {
  const std::vector<Finished<Summary>>& runs = confirmation.runs;
  const auto worse_estimate = [&](const FigureOf& figure) {
    const Estimate plain = estimate_of(runs, figure);
    const Estimate worst = estimate_of(confirmation.worst_case_runs, figure);
    return worst.count > 0 && worst.mean > plain.mean ? worst : plain;
  };
  Winner best{trials.question().choice(point)};
  best.hardware = hardware_of(trials.question().scenario(point, search.load).scenario.platform);
  best.p99 = worse_estimate(p99_of);
  best.loss_fraction = estimate_of(runs, loss_of);
  best.confirming_seeds = runs.size();
  best.bottleneck = runs.front().result.peak.value_or(runs.front().result.bottleneck);
  const Estimate disk_full = estimate_of(runs, seconds_until_disks_fill);
  if (disk_full.count > 0) best.days_until_disks_fill = disk_full.mean / seconds_a_day;
  search.winner = best;
  search.winning_point = point;
  search.winning_run = runs.front().result;
  for (const Finished<Summary>& run : runs)
    search.winning_duration = std::max(search.winning_duration, run.result.duration);
  const std::string standing = fmt::format("confirmed on {} fresh seeds", runs.size());
  trials.announce(point, search.load, standing);
  trials.set_best_so_far(point, search.load, standing + " with the scenario's own values");
}

/// The contender with most headroom, and a step at which it passes. With the likeliest first, each
/// of the others costs only the one run that shows that it fails where the leader does.
std::pair<Examined*, int> leader_of(const std::vector<Examined*>& contenders, Ladder& ladder) {
  Examined* leader = contenders.front();
  int passed = 0;
  for (Examined* rival : contenders) {
    if (rival == leader) continue;
    const int to_beat = ladder.probe(leader->point, passed).failed;
    if (ladder.outcome_at(rival->point, to_beat).passes())
      std::tie(leader, passed) = std::pair(rival, to_beat);
  }
  return {leader, passed};
}

/// Whether the candidate is still in the running.
bool survives(const Trials& trials, Examined& one, double load, const Outcome& in_draws) {
  if (in_draws.passes()) return true;
  one.outcome = in_draws;
  trials.announce(one.point, load, news_of(one.outcome));
  return false;
}

void set_headroom(Winner& winner, double shown, bool by_short_runs,
                  const Confirmation& confirmation) {
  if (by_short_runs) shown = std::min(shown, headroom_of_devices(confirmation.runs));
  winner.headroom = std::round(shown * 1000) / 1000;
  winner.headroom_by_short_runs = by_short_runs;
}

void keep_deciding_runs(const Confirmation& failed, Examined& one) {
  const auto& deciding = failed.worst_case_runs.empty() ? failed.runs : failed.worst_case_runs;
  one.run = deciding.front();
  one.run_was_short = false;
  const Estimate p99 = estimate_of(deciding, p99_of);
  if (p99.count > 0) one.p99_on_fresh_seeds = p99.mean;
}

/// Of candidates of one cost, the winner is the one with most headroom that is confirmed.
void choose_among(Trials& trials, Odds* odds, std::vector<Examined>& examined, Search& search) {
  std::vector<Examined*> contenders;
  for (Examined& one : examined) {
    if (!one.outcome.is_promising()) continue;
    if (odds == nullptr ||
        survives(trials, one, search.load, odds->screen(one.point, search.load, one.run->result)))
      contenders.push_back(&one);
  }
  std::ranges::stable_sort(contenders, {}, [](const Examined* one) {
    return std::pair(one->outcome.kind, utilization_of(one->run->result));
  });

  const bool briefly = std::ranges::all_of(contenders, &Examined::run_was_short);
  Ladder ladder(trials, search.load, briefly ? Length::short_if_steady : Length::full);
  while (!contenders.empty()) {
    const auto [leader, passed] = leader_of(contenders, ladder);
    std::optional<double> confidence;
    if (odds != nullptr) {
      const Odds::Tested tested = odds->test(leader->point, search.load, leader->run->result);
      confidence = tested.share;
      if (!survives(trials, *leader, search.load, tested.outcome)) {
        std::erase(contenders, leader);
        continue;
      }
    }
    const Confirmation confirmation =
        trials.confirm(leader->point, search.load, Extension::tenfold);
    leader->outcome = confirmation.outcome;
    if (leader->outcome.passes()) {
      crown(trials, leader->point, confirmation, search);
      if (!leader->run_was_short)
        search.winning_duration = std::max(search.winning_duration, leader->run->result.duration);
      // Of a plan with confidence, only the final winner's headroom is shown.
      if (odds == nullptr && trials.question().confidence()) return;
      const double passed_load = ladder.load_at(ladder.probe(leader->point, passed).passed);
      set_headroom(*search.winner, passed_load / search.load - 1, briefly, confirmation);
      search.winner->confidence = confidence;
      return;
    }
    trials.announce(leader->point, search.load, news_of(leader->outcome));
    keep_deciding_runs(confirmation, *leader);
    std::erase(contenders, leader);
  }
}

/// For each setting, the next value that costs more than the winner's.
Points costlier_neighbours(const Question& question, std::size_t winner) {
  const Grid& grid = question.grid();
  const auto rank_of = [&](std::size_t point) { return question.candidates()[point].rank; };
  Points all;
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    Points costlier;
    for (std::size_t position = 0; position < grid.values(axis).size(); ++position) {
      const std::size_t point = grid.moved(winner, axis, position);
      if (rank_of(point) > rank_of(winner)) costlier.push_back(point);
    }
    if (!costlier.empty()) all.push_back(std::ranges::min(costlier, {}, rank_of));
  }
  std::ranges::stable_sort(all, {}, rank_of);
  return all;
}

/// From the candidates of `lowest_rank` up, until one wins.
void climb_in_cost(Trials& trials, Dominance& dominance, Odds* odds, double lowest_rank,
                   Search& search) {
  std::map<double, Points> by_rank;
  for (const Candidate& candidate : trials.question().candidates()) {
    if (candidate.rank >= lowest_rank) by_rank[candidate.rank].push_back(candidate.point);
  }
  for (const auto& [rank, points] : by_rank) {
    std::vector<Examined> examined = examine(trials, dominance, odds, points, search.load);
    choose_among(trials, odds, examined, search);
    std::ranges::move(examined, std::back_inserter(search.examined));
    if (search.winner) return;
  }
}

Search find_safe_candidate(Trials& trials, Dominance& dominance, Odds& odds,
                           const Search& cheapest) {
  const std::vector<Candidate>& candidates = trials.question().candidates();
  const double rank = candidates[cheapest.winning_point].rank;
  Search search{.load = cheapest.load, .examined = cheapest.examined};
  std::erase_if(search.examined,
                [&](const Examined& one) { return candidates[one.point].rank >= rank; });
  climb_in_cost(trials, dominance, &odds, rank, search);
  return search;
}

Search find_safe_load(Trials& trials, Odds& odds, const Search& highest) {
  const Summary& run = highest.winning_run;
  Ladder ladder(trials, highest.load, Length::short_if_steady,
                odds.model().sample(run)[Surrogate::deciding].settings);
  const std::optional<int> start = ladder.outcome_at(0, 0).passes() ? 0 : ladder.highest_step(0);
  Outcome last = ladder.outcome_at(0, ladder.lowest_miss(0).value_or(0));
  for (int step = start.value_or(0), stride = 1; start && step >= -Ladder::thousandfold;
       step -= stride, stride *= 2) {
    Search search{.load = ladder.load_at(step)};
    const Odds::Tested tested = odds.test(0, search.load, run);
    const Confirmation confirmation = tested.outcome.passes()
                                          ? trials.confirm(0, search.load, Extension::while_small)
                                          : Confirmation{tested.outcome};
    last = confirmation.outcome;
    if (last.passes()) {
      crown(trials, 0, confirmation, search);
      search.winner->confidence = tested.share;
      return search;
    }
    trials.announce(0, search.load, news_of(last));
  }
  return {.load = highest.load, .examined = {{.outcome = last}}};
}

}  // namespace

Search find_cheapest(Trials& trials, Dominance& dominance, double load) {
  Search search{.load = load};
  climb_in_cost(trials, dominance, nullptr, 0, search);
  return search;
}

void look_beyond_the_winner(Trials& trials, Dominance& dominance, Search& search) {
  const Points costlier = costlier_neighbours(trials.question(), search.winning_point);
  std::ranges::move(examine(trials, dominance, nullptr, costlier, search.load),
                    std::back_inserter(search.examined));
}

Search find_safe(Trials& trials, Dominance& dominance, const Search& cheapest,
                 const std::vector<Factor>& factors) {
  const std::size_t point = cheapest.winning_point;
  Odds odds(trials, factors, point, cheapest.load, cheapest.winning_run);
  Search safe = trials.question().grid().axes().empty()
                    ? find_safe_load(trials, odds, cheapest)
                    : find_safe_candidate(trials, dominance, odds, cheapest);
  safe.cheapest = {trials.question().choice(point), cheapest.winner->hardware, cheapest.load};
  const bool as_cheap = safe.winner && safe.load == cheapest.load &&
                        trials.question().candidates()[safe.winning_point].rank ==
                            trials.question().candidates()[point].rank;
  if (as_cheap) {
    safe.cheapest = {trials.question().choice(safe.winning_point), safe.winner->hardware, safe.load,
                     safe.winner->confidence.value()};
    return safe;
  }
  safe.cheapest->confidence = odds.share_by_bisection(point, cheapest.load, cheapest.winning_run);
  if (const Factor* factor = odds.model().main_factor(cheapest.winning_run))
    safe.cheapest->separating_input = factor->name;
  return safe;
}

Search find_highest_load(Trials& trials) {
  const double planned = trials.question().loads().back();
  Ladder in_full(trials, planned, Length::full);
  std::optional<int> step;
  if (trials.has_short_run(0, planned))
    step = Ladder(trials, planned, Length::short_if_steady).highest_step(0);
  if (!step) step = in_full.highest_step(0);

  Outcome last;
  double load = planned;
  // One seed's limit may be luck, so step down from it until fresh seeds agree.
  for (int stride = 1; step && *step >= -Ladder::thousandfold; *step -= stride, stride *= 2) {
    const double lower = in_full.load_at(*step);
    const Confirmation confirmation = trials.confirm(0, lower, Extension::while_small);
    if (confirmation.outcome.passes()) {
      Search search{.load = lower};
      crown(trials, 0, confirmation, search);
      return search;
    }
    trials.announce(0, lower, news_of(confirmation.outcome));
    if (confirmation.outcome.misses() || !last.misses())
      std::tie(last, load) = std::pair(confirmation.outcome, lower);
  }
  if (!step) {
    const int lowest = in_full.lowest_miss(0).value_or(0);
    std::tie(last, load) = std::pair(in_full.outcome_at(0, lowest), in_full.load_at(lowest));
  }
  // Load is not what stops it, so the cause is what remains at the lowest load.
  last.reason = fmt::format("at {:.3g} times the load, {}", load, last.reason);
  return {.load = planned, .examined = {{.outcome = last}}};
}

}  // namespace spillway::plan
