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
Examined examine_on_paper(Trials& trials, const Odds* odds, std::size_t point, double load) {
  Examined one{point};
  if (const std::string& fault = trials.question().candidates()[point].fault; !fault.empty()) {
    one.outcome = {Outcome::Kind::misses, fault};
  } else if (one.overloads = trials.overloads(point, load); !one.overloads.empty()) {
    one.outcome = {Outcome::Kind::misses, worst_overload(one.overloads)};
  } else if (const auto outcome = trials.dominance().settle(point, load)) {
    one.outcome = *outcome;
  } else if (const auto odds_against =
                 odds == nullptr ? std::nullopt : odds->rule_out(point, load)) {
    one.outcome = {Outcome::Kind::misses, *odds_against};
  }
  return one;
}

std::vector<Examined> examine(Trials& trials, const Odds* odds, const Points& points, double load) {
  std::map<std::size_t, Examined> all;
  std::vector<Case> briefly;
  std::vector<Case> in_full;
  for (const std::size_t point : points) {
    const Examined& one = all[point] = examine_on_paper(trials, odds, point, load);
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
      trials.dominance().learn(point, load, one.run->result);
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
void crown(Trials& trials, std::size_t point, const Confirmation& confirmation,
           std::optional<double> confidence, Search& search) {
  const std::vector<Finished<Summary>>& runs = confirmation.runs;
  const auto worse_estimate = [&](const FigureOf& figure) {
    const Estimate plain = estimate_of(runs, figure);
    const Estimate worst = estimate_of(confirmation.worst_case_runs, figure);
    return worst.count > 0 && worst.mean > plain.mean ? worst : plain;
  };
  Winner best{trials.question().choice(point), {}, confidence};
  best.hardware = hardware_of(trials.question().scenario(point, search.load).scenario.platform);
  best.p99 = worse_estimate(p99_of);
  best.loss_fraction = estimate_of(runs, loss_of);
  best.confirming_seeds = runs.size();
  best.bottleneck = trials.question().busiest_in(runs.front().result);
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
    std::erase(contenders, leader);
    const Odds::Tested tested = odds == nullptr
                                    ? Odds::Tested()
                                    : odds->test(leader->point, search.load, leader->run->result);
    if (!survives(trials, *leader, search.load, tested.outcome)) continue;
    const Confirmation confirmation =
        trials.confirm(leader->point, search.load, Extension::tenfold);
    if (!survives(trials, *leader, search.load, confirmation.outcome)) {
      keep_deciding_runs(confirmation, *leader);
      continue;
    }
    leader->outcome = confirmation.outcome;
    crown(trials, leader->point, confirmation, tested.share, search);
    if (!leader->run_was_short)
      search.winning_duration = std::max(search.winning_duration, leader->run->result.duration);
    // Of a plan with confidence, only the final winner's headroom is shown.
    if (odds == nullptr && trials.question().confidence()) return;
    double shown = ladder.load_at(ladder.probe(leader->point, passed).passed) / search.load - 1;
    if (briefly) shown = std::min(shown, headroom_of_devices(confirmation.runs));
    search.winner->headroom = std::round(shown * 1000) / 1000;
    search.winner->headroom_by_short_runs = briefly;
    return;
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
void climb_in_cost(Trials& trials, Odds* odds, double lowest_rank, Search& search) {
  std::map<double, Points> by_rank;
  for (const Candidate& candidate : trials.question().candidates()) {
    if (candidate.rank >= lowest_rank) by_rank[candidate.rank].push_back(candidate.point);
  }
  for (const auto& [rank, points] : by_rank) {
    std::vector<Examined> examined = examine(trials, odds, points, search.load);
    choose_among(trials, odds, examined, search);
    std::ranges::move(examined, std::back_inserter(search.examined));
    if (search.winner) return;
  }
}

Search find_safe_candidate(Trials& trials, Odds& odds, const Search& cheapest) {
  const std::vector<Candidate>& candidates = trials.question().candidates();
  const double rank = candidates[cheapest.winning_point].rank;
  Search search{.load = cheapest.load, .examined = cheapest.examined};
  std::erase_if(search.examined,
                [&](const Examined& one) { return candidates[one.point].rank >= rank; });
  climb_in_cost(trials, &odds, rank, search);
  return search;
}

/// One seed's limit may be luck, so this steps down from `start` until fresh seeds agree, and the
/// draws too if there are `odds`. With no winner, it gives the lowest load that missed, and why.
Search step_down(Trials& trials, Ladder& ladder, std::optional<int> start, Odds* odds,
                 const Summary& run) {
  const int lowest = ladder.lowest_miss(0).value_or(0);
  if (!start)
    return {.load = ladder.load_at(lowest), .examined = {{0, ladder.outcome_at(0, lowest)}}};
  Search failed{.examined = {{}}};
  for (int step = *start, stride = 1; step >= -Ladder::thousandfold; step -= stride, stride *= 2) {
    Search search{.load = ladder.load_at(step)};
    const Odds::Tested tested = odds == nullptr ? Odds::Tested() : odds->test(0, search.load, run);
    const Confirmation confirmation = tested.outcome.passes()
                                          ? trials.confirm(0, search.load, Extension::while_small)
                                          : Confirmation{tested.outcome};
    if (confirmation.outcome.passes()) {
      crown(trials, 0, confirmation, tested.share, search);
      return search;
    }
    trials.announce(0, search.load, news_of(confirmation.outcome));
    if (confirmation.outcome.misses() || !failed.examined[0].outcome.misses())
      failed = {.load = search.load, .examined = {{0, confirmation.outcome}}};
  }
  return failed;
}

Search find_highest_load(Trials& trials, double planned) {
  Ladder in_full(trials, planned, Length::full);
  std::optional<int> step;
  if (trials.has_short_run(0, planned))
    step = Ladder(trials, planned, Length::short_if_steady).highest_step(0);
  if (!step) step = in_full.highest_step(0);
  Search search = step_down(trials, in_full, step, nullptr, {});
  if (search.winner) return search;
  // Load is not what stops it, so the cause is what remains at the lowest load.
  Outcome last = search.examined[0].outcome;
  last.reason = fmt::format("at {:.3g} times the load, {}", search.load, last.reason);
  return {.load = planned, .examined = {{0, last}}};
}

Search find_safe_load(Trials& trials, Odds& odds, const Search& highest) {
  const Summary& run = highest.winning_run;
  Ladder ladder(trials, highest.load, Length::short_if_steady,
                odds.model().sample(run)[Surrogate::deciding].settings);
  const std::optional<int> start = ladder.outcome_at(0, 0).passes() ? 0 : ladder.highest_step(0);
  Search search = step_down(trials, ladder, start, &odds, run);
  if (!search.winner) search.load = highest.load;
  return search;
}

Search find_safe(Trials& trials, const Search& cheapest, const std::vector<Factor>& factors) {
  const std::size_t point = cheapest.winning_point;
  Odds odds(trials, factors, point, cheapest.load, cheapest.winning_run);
  Search safe =
      (trials.question().chooses() ? find_safe_candidate : find_safe_load)(trials, odds, cheapest);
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

}  // namespace

Search find_cheapest(Trials& trials, double load) {
  Search search{.load = load};
  climb_in_cost(trials, nullptr, 0, search);
  return search;
}

Search find_answer(Trials& trials, double load, const std::vector<Factor>& factors) {
  const Question& question = trials.question();
  Search search = (question.chooses() ? find_cheapest : find_highest_load)(trials, load);
  if (!search.winner) return search;
  if (question.confidence()) return find_safe(trials, search, factors);
  const Points costlier = costlier_neighbours(question, search.winning_point);
  std::ranges::move(examine(trials, nullptr, costlier, search.load),
                    std::back_inserter(search.examined));
  return search;
}

}  // namespace spillway::plan
