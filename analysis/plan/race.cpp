#include "spillway/analysis/plan/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "spillway/io/text/text.hpp"

namespace spillway::plan {
namespace {

/// The first step of the budget, as a share of it.
constexpr double first_reach = 0.1;

std::string news_of(const Entrant& entrant) {
  if (entrant.outcome.misses()) return "rejected: " + entrant.outcome.reason;
  if (!entrant.passes()) return "undecided: " + entrant.outcome.reason;
  if (entrant.fresh.empty()) return "passes so far";
  return fmt::format("confirmed on {} fresh seeds", entrant.fresh.size());
}

}  // namespace

std::string falls_short(const Question& question, const std::string& reason) {
  return fmt::format("passes in under {} of draws; in a hard one, {}",
                     percent(question.confidence().value()), reason);
}

Pilots fly_pilots(Trials& trials) {
  std::map<std::size_t, const Candidate*> cheapest;
  for (const Candidate& candidate : trials.question().candidates().all()) {
    if (!candidate.fault.empty()) continue;
    const Candidate*& kept = cheapest[candidate.family];
    if (kept == nullptr || candidate.rank < kept->rank) kept = &candidate;
  }
  Pilots pilots;
  for (const auto& [family, candidate] : cheapest)
    pilots.try_emplace(family, trials, candidate->point, trials.question().loads().front());
  return pilots;
}

Race::Race(Trials& trials, const Pilots& pilots, double load)
    : trials_(trials), pilots_(pilots), load_(load) {
  std::map<std::size_t, double> traffic;
  for (const auto& [family, pilot] : pilots) {
    outlooks_.try_emplace(family, question_, pilot, load);
    const bool tells_apart = pilots.size() > 1 && question_.candidates().priced();
    traffic[family] = tells_apart ? pilot.traffic_cost(pilot.point(), load, {}) : 0;
  }
  for (const Candidate& candidate : question_.candidates().all()) {
    ranks_.push_back(candidate.rank + traffic[candidate.family]);
    if (candidate.fault.empty()) field_.push_back(candidate.point);
  }
  const double* const ranks = ranks_.data();
  std::stable_sort(field_.data(), field_.data() + field_.size(),
                   [=](std::size_t one, std::size_t other) { return ranks[one] < ranks[other]; });
}

std::size_t Race::family_of(std::size_t point) const {
  return question_.candidates()[point].family;
}

std::optional<std::string> Race::rule_out(std::size_t point, const Draws* draws) const {
  const Outlook& outlook = outlooks_.at(family_of(point));
  if (auto reason = outlook.rule_out(point, nullptr); reason || draws == nullptr) return reason;
  const std::optional<std::string> reason = outlook.rule_out(point, draws);
  return reason ? std::optional(falls_short(question_, *reason)) : std::nullopt;
}

bool Race::is_out(std::size_t point) {
  Standing& standing = standings_[point];
  if (standing == Standing::open && outlooks_.at(family_of(point)).rule_out(point, draws_))
    standing = Standing::ruled_out;
  return standing != Standing::open;
}

std::optional<std::size_t> Race::least_strained(double budget, bool even_if_out) {
  std::optional<std::size_t> best;
  double least = HUGE_VAL;
  for (const std::size_t point : field_) {
    if (ranks_[point] > budget) break;
    if (!even_if_out && is_out(point)) continue;
    const double strain = outlooks_.at(family_of(point)).strain(point, draws_);
    if (!best || strain < least) std::tie(best, least) = std::pair(point, strain);
  }
  return best;
}

std::optional<std::size_t> Race::next_rival(double to_beat, double reach) {
  const auto may_win = [&](std::size_t point) {
    if (ranks_[point] >= to_beat) return true;  // It ends the search.
    return !is_out(point) &&
           (std::isfinite(to_beat) || outlooks_.at(family_of(point)).strain(point, draws_) < 1);
  };
  const auto cheapest = std::ranges::find_if(field_, may_win);
  if (std::isinf(to_beat))
    return least_strained(cheapest == field_.end() ? HUGE_VAL : ranks_[*cheapest] * (1 + reach),
                          false);
  if (cheapest == field_.end() || ranks_[*cheapest] >= to_beat) return std::nullopt;
  const double budget = std::max(std::midpoint(ranks_[*cheapest], to_beat), to_beat / (1 + reach));
  return least_strained(std::min(budget, std::nextafter(to_beat, 0)), false);
}

std::vector<double> Race::shares_of(const Entrant& entrant) const {
  std::vector<Size> sizes = question_.candidates().sizes_of(entrant.point);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::string& key = question_.candidates().resources()[i].key;
    const auto change = std::ranges::find(entrant.changes, key, &FreeChange::key);
    if (change != entrant.changes.end()) sizes[i].count = std::stod(change->to);
  }
  return pilots_.at(family_of(entrant.point)).expected(sizes, entrant.load);
}

bool Race::is_too_full(std::size_t point) const {
  return records_.contains(point) && records_.at(point).outcome.kind == Outcome::Kind::too_full;
}

Entrant Race::enter(std::size_t point) const {
  Entrant entrant{.point = point,
                  .load = load_,
                  .changes = free_changes_.of(point),
                  .catch_up = outlooks_.at(family_of(point)).catch_up(),
                  .patient = is_too_full(point)};
  if (draws_ != nullptr) entrant.draws = draws_->at(draws_->severity_for(shares_of(entrant)));
  return entrant;
}

bool Race::run(Entrant& entrant, Stage last) {
  standings_[entrant.point] = Standing::settled;
  try {
    while (!advance(trials_, entrant, last) && !entrant.rough &&
           free_changes_.learn_from(entrant)) {
      const std::string failure = entrant.outcome.reason;
      entrant = enter(entrant.point);
      trials_.announce(entrant.point, load_,
                       failure + "; trying " + joined(entrant.settings(), ", "));
    }
    if (!entrant.rough) outlooks_.at(family_of(entrant.point)).learn_from(entrant, draws_);
  } catch (const BadInput& error) {
    // Settings that are each valid may not be so together.
    entrant.outcome = {Outcome::Kind::misses, error.problems().front().cause};
  }
  free_changes_.end_candidate();
  record(entrant);
  return entrant.passes();
}

void Race::record(const Entrant& entrant) {
  const bool in_a_draw = !entrant.draws.front().empty();
  Record& record = records_[entrant.point];
  record.outcome = entrant.outcome;
  record.stage = entrant.stage;
  if (!in_a_draw) {
    record.p99 = entrant.p99;
  } else if (entrant.outcome.misses()) {
    record.outcome.reason = falls_short(question_, entrant.outcome.reason);
  } else if (!entrant.passes()) {
    record.outcome.reason = "in a hard draw, " + entrant.outcome.reason;
  }
  trials_.announce(entrant.point, load_, (in_a_draw ? "in a hard draw, " : "") + news_of(entrant));
}

void Race::begin_heat(const Draws* draws, double lowest_rank) {
  draws_ = draws;
  standings_.assign(ranks_.size(), Standing::open);
  for (const std::size_t point : field_) {
    const bool has_failed = records_.contains(point) && !records_[point].outcome.passes();
    if (has_failed || ranks_[point] < lowest_rank) standings_[point] = Standing::settled;
  }
}

/// The first crash shows what load every rival must catch up with.
Stage Race::last_stage_of_rival(std::size_t point, Stage hardest) const {
  return outlooks_.at(family_of(point)).knows_catch_up() ? hardest
                                                         : std::max(hardest, Stage::crash);
}

std::optional<Entrant> Race::find_winner(const Draws* draws, Stage last, double lowest_rank) {
  begin_heat(draws, lowest_rank);
  std::vector<Entrant> leaders;  // Each is cheaper than the one before.
  Stage hardest = Stage::catch_up;
  for (double reach = 0;;) {
    const bool had_leader = !leaders.empty();
    auto point = next_rival(had_leader ? ranks_[leaders.back().point] : HUGE_VAL, reach);
    if (!point && !had_leader) {
      // No plan says that nothing passes before the most promising candidate has been run to
      // the end.
      point = least_strained(HUGE_VAL, true);
      if (standings_[point.value()] == Standing::settled && !is_too_full(*point))
        return std::nullopt;
    }
    if (point) leaders.push_back(enter(*point));
    const bool passes = run(leaders.back(), point ? last_stage_of_rival(*point, hardest) : last);
    if (passes && !point) break;
    if (point && passes == had_leader) reach = std::max(2 * reach, first_reach);
    if (passes) continue;
    hardest = std::max(hardest, leaders.back().stage);
    leaders.pop_back();
  }
  trials_.set_best_so_far(
      leaders.back().point, load_,
      draws != nullptr ? "it passes in a hard draw" : "it passes with the scenario's own values");
  return std::move(leaders.back());
}

}  // namespace spillway::plan
