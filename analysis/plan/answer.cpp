#include "spillway/analysis/plan/answer.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/core.h>

#include "spillway/analysis/plan/limits.hpp"
#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// Of the candidates that were not run. Nobody reads further, and there may be 100,000.
constexpr std::size_t most_listed = 200;
/// No plan looks beyond this multiple of today's load.
constexpr double most_load = 1000;

class Answering {
 public:
  Answering(Trials& trials, const Pilots& pilots, const Draws* draws, double load)
      : trials_(trials), pilots_(pilots), draws_(draws), race_(trials, pilots, load) {
    level_.load = load;
    level_.candidates = question_.grid().size();
  }

  Answer choose() {
    const std::optional<Entrant> cheapest = race_.find_winner(nullptr, Stage::fresh_seeds);
    winner_ = cheapest;
    if (cheapest && draws_ != nullptr) {
      winner_ = race_.find_winner(draws_, Stage::fresh_seeds, race_.rank_of(cheapest->point));
      const bool as_cheap =
          winner_ && race_.rank_of(winner_->point) <= race_.rank_of(cheapest->point);
      compare_with(as_cheap ? *winner_ : *cheapest, as_cheap);
    }
    if (winner_) {
      crown();
      level_.best->headroom = find_headroom(trials_, *winner_);
      if (winner_->point == cheapest->point && can_afford_a_probe(question_, *winner_))
        try_dearer_values();
    } else {
      explain();
    }
    level_.simulated = race_.records().size();
    list_rejections();
    list_trade_offs();
    return {level_, winner_};
  }

  Answer climb() {
    const std::vector<double> shares = race_.shares_of({});
    const double guess = full_utilization / std::ranges::max(shares);
    const Entrant start{.load = guess < most_load ? guess : level_.load};
    Climb found = find_highest_load(trials_, start, most_load);
    if (found.passed) describe_limits(trials_, found, level_);
    if (found.passed && draws_ != nullptr) {
      const Entrant own = *found.passed;
      trials_.set_best_so_far(0, own.load, "it passes with the scenario's own values");
      const Entrant drawn{.load = own.load / std::max(std::ranges::max(draws_->allowances()), 1.0),
                          .draws = draws_->at(draws_->severity_for(shares)),
                          .catch_up = own.catch_up};
      found = find_highest_load(trials_, drawn, own.load);
      winner_ = found.passed;
      compare_with(own, found.passed && found.passed->load == own.load);
    }
    level_.simulated = 1;
    if ((winner_ = found.passed)) {
      level_.load = winner_->load;
      crown();
    } else {
      // Load is not what stops it, so the cause is what remains at the lowest load.
      const Entrant& failed = found.failed.value();
      level_.limit =
          fmt::format("at {:.3g} times the load, {}", failed.load, failed.outcome.reason);
      if (level_.cheapest) level_.limit = falls_short(question_, level_.limit);
      level_.advice = failed.outcome.advice;
      if (!failed.outcome.misses())
        level_.too_close.push_back({choice(0), level_.limit, Seconds(no_value), true});
    }
    return {level_, winner_};
  }

 private:
  /// A family's traffic is that of its winner, if it has one.
  Choice choice(std::size_t point) {
    const Candidate& candidate = question_.candidates()[point];
    if (candidate.fault.empty() && !traffic_.contains(candidate.family)) {
      const Pilot& pilot = pilots_.at(candidate.family);
      traffic_[candidate.family] = pilot.traffic_cost(pilot.point(), level_.load, {});
    }
    const double traffic = candidate.fault.empty() ? traffic_[candidate.family] : 0;
    return {question_.grid().setting_values(point), candidate.cost_per_hour + traffic};
  }

  Purchase purchase(const Entrant& entrant) {
    const std::size_t family = question_.candidates()[entrant.point].family;
    const Platform platform = question_.scenario(entrant.point, 1).scenario.platform;
    traffic_[family] =
        pilots_.at(family).traffic_cost(entrant.point, entrant.load, entrant.settings());
    return {choice(entrant.point), hardware_of(platform), entrant.changes,
            bill_of(platform, traffic_[family])};
  }

  void compare_with(const Entrant& cheapest, bool passes_in_draws) {
    level_.cheapest = {purchase(cheapest), cheapest.load, question_.confidence().value()};
    if (passes_in_draws) return;
    const std::vector<double> shares = race_.shares_of(cheapest);
    const double known = draws_->severity_known(
        shares, winner_ ? race_.shares_of(*winner_) : std::vector<double>(shares.size()));
    level_.cheapest->confidence = find_confidence(trials_, cheapest, *draws_, shares, known);
    if (const Factor* factor = draws_->main_factor(shares))
      level_.cheapest->separating_input = factor->name;
  }

  void crown() {
    const Summary& steady = winner_->steady;
    const Forecast ahead = forecast_of(steady, question_.horizon());
    Winner& best = level_.best.emplace(purchase(*winner_), question_.confidence());
    best.p99 = estimate_of(winner_->fresh, p99_of);
    best.loss_fraction = estimate_of(winner_->fresh, loss_of);
    best.confirming_seeds = winner_->fresh.size();
    best.bottleneck = question_.busiest_in(steady);
    best.recovers_in = winner_->outage;
    if (ahead.disk_full_in) best.days_until_disks_fill = *ahead.disk_full_in / seconds(86'400);
    for (HostGroup& group : best.hardware) {
      const auto use = [&](Resource::Part part) {
        return use_of({part, {group.name}, "", {1}}, winner_->fresh.front().result).most;
      };
      group.cpu_use = use(Resource::Part::cores);
      for (const Resource& it : question_.candidates().resources()) {
        if (it.part != Resource::Part::space || std::ranges::count(it.owners, group.name) == 0)
          continue;
        group.disk_use = use(Resource::Part::disk);
        group.space_use = ahead.disk_share;
      }
    }
  }

  /// The next more expensive value of each setting shows what more money buys.
  void try_dearer_values() {
    const Grid& grid = question_.grid();
    const auto rank_of = [&](std::size_t point) { return question_.candidates()[point].rank; };
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
      std::vector<std::size_t> dearer;
      for (std::size_t position = 0; position < grid.values(axis).size(); ++position) {
        const std::size_t point = grid.moved(winner_->point, axis, position);
        if (rank_of(point) > rank_of(winner_->point)) dearer.push_back(point);
      }
      if (dearer.empty()) continue;
      Entrant entrant = winner_->probe(level_.load);
      entrant.point = std::ranges::min(dearer, {}, rank_of);
      race_.run(entrant, Stage::aged);
    }
  }

  /// By the candidate that came nearest to passing.
  void explain() {
    const auto distance = [&](const auto& entry) {
      const auto& [outcome, stage, p99] = entry.second;
      // Where only the draws stop them, more money comes nearest.
      if (level_.cheapest) return std::tuple(false, 0, 0.0, -race_.rank_of(entry.first));
      return std::tuple(outcome.misses(),
                        outcome.disk_share ? -1 : -2 * static_cast<int>(stage > Stage::steady),
                        outcome.disk_share.value_or(std::isnan(p99) ? HUGE_VAL : p99),
                        -race_.rank_of(entry.first));
    };
    const auto& [point, record] = *std::ranges::min_element(race_.records(), {}, distance);
    level_.nearest = choice(point);
    level_.limit = record.outcome.reason;
    level_.advice = record.outcome.advice;
  }

  void list_rejections() {
    const double to_beat = winner_ ? race_.rank_of(winner_->point) : HUGE_VAL;
    std::size_t unrun = 0;
    for (const std::size_t point : race_.field() | std::views::reverse) {
      if (race_.rank_of(point) > to_beat) continue;
      const auto found = race_.records().find(point);
      const bool was_run = found != race_.records().end();
      if (was_run && !found->second.outcome.passes()) {
        const auto& [outcome, stage, p99] = found->second;
        if (!outcome.misses() && race_.rank_of(point) == to_beat) continue;
        (outcome.misses() ? level_.rejected : level_.too_close)
            .push_back({choice(point), outcome.reason, Seconds(p99), true});
      } else if (race_.rank_of(point) < to_beat && unrun++ < most_listed) {
        if (const auto reason = race_.rule_out(point, draws_))
          level_.rejected.push_back(
              {choice(point), *reason, Seconds(was_run ? found->second.p99 : no_value), was_run});
      }
    }
    list_invalid();
  }

  void list_invalid() {
    std::size_t invalid = 0;
    for (const Candidate& candidate : question_.candidates().all()) {
      if (!candidate.fault.empty() && invalid++ < most_listed)
        level_.rejected.push_back({choice(candidate.point), candidate.fault, Seconds(no_value)});
    }
  }

  /// The winner, and each candidate that is quicker than all cheaper ones.
  void list_trade_offs() {
    std::vector<std::tuple<double, bool, double, std::size_t>> by_cost;
    for (const auto& [point, record] : race_.records()) {
      const bool wins = winner_ && winner_->point == point;
      if (!std::isnan(record.p99))
        by_cost.emplace_back(race_.rank_of(point), !wins, record.p99, point);
    }
    std::ranges::sort(by_cost);
    double to_beat = HUGE_VAL;
    double last_rank = -1;
    for (const auto& [rank, loses, p99, point] : by_cost) {
      if (std::exchange(last_rank, rank) == rank || (loses && p99 >= to_beat)) continue;
      to_beat = p99;
      // What is cheaper than the winner may pass with the scenario's own values, and yet not in
      // draws.
      const bool passes = winner_ && rank >= race_.rank_of(winner_->point) &&
                          race_.records().at(point).outcome.passes();
      level_.trade_off.push_back({choice(point), Seconds(p99), false, passes});
    }
  }

  Trials& trials_;
  const Question& question_ = trials_.question();
  const Pilots& pilots_;
  const Draws* draws_;
  Race race_;
  Level level_;
  std::optional<Entrant> winner_;
  std::map<std::size_t, double> traffic_;  ///< By family, its cost by the hour.
};

}  // namespace

Answer find_answer(Trials& trials, const Pilots& pilots, const Draws* draws, double load) {
  Answering answering(trials, pilots, draws, load);
  return trials.question().chooses() ? answering.choose() : answering.climb();
}

}  // namespace spillway::plan
