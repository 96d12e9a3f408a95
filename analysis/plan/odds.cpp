#include "spillway/analysis/plan/odds.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/analysis/plan/bounds.hpp"

namespace spillway::plan {
namespace {

double without_rounding_error(double share) {
  return std::round(share * 1e4) / 1e4;
}

}  // namespace

Odds::Odds(Trials& trials, std::vector<Factor> factors, std::size_t point, double load,
           const Summary& run)
    : trials_(trials),
      model_(trials, std::move(factors), point, load),
      first_sample_(model_.sample(run)),
      in_deciding_draws_(trials.question()) {}

std::string Odds::falls_short(const std::string& reason) const {
  return fmt::format("passes in under {} of draws; in one, {}",
                     percent(trials_.question().confidence().value()), reason);
}

std::vector<Screening> Odds::try_draws(std::size_t point, double load, std::span<const Draw> draws,
                                       Length length) {
  std::vector<Screening> all(draws.size());
  std::vector<std::size_t> open;
  std::vector<Case> cases;
  for (std::size_t i = 0; i < draws.size(); ++i) {
    const auto overloads = trials_.overloads(point, load, draws[i].settings);
    if (overloads.empty()) {
      open.push_back(i);
      cases.push_back({point, draws[i].settings});
    } else {
      all[i] = {{Outcome::Kind::misses, "it " + worst_overload(overloads)}, {RunStatus::missing}};
    }
  }
  const std::vector<Screening> runs = trials_.screen(cases, load, length, Extension::while_small);
  for (std::size_t i = 0; i < open.size(); ++i) all[open[i]] = runs[i];
  return all;
}

Outcome Odds::try_thoroughly(std::size_t point, double load, const Draw& draw, Length length) {
  const Screening first = try_draws(point, load, {&draw, 1}, length).front();
  if (!first.outcome.passes()) return first.outcome;
  return trials_.in_worst_case(point, load, length, first, draw.settings).outcome;
}

std::optional<std::string> Odds::rule_out(std::size_t point, double load) const {
  if (const auto outcome = in_deciding_draws_.settle(point, load))
    return falls_short(outcome->reason);
  std::string reason;
  for (std::size_t i = Surrogate::deciding + 1; i-- > 0;) {
    const auto overloads = trials_.overloads(point, load, first_sample_[i].settings);
    if (overloads.empty()) return std::nullopt;
    if (reason.empty()) reason = "it " + worst_overload(overloads);
  }
  return falls_short(reason);
}

Outcome Odds::screen(std::size_t point, double load, const Summary& run) {
  const std::vector<Draw> draws = model_.sample(run);
  const auto try_draw = [&](std::size_t draw) {
    return try_draws(point, load, {&draws[draw], 1}, Length::short_if_steady).front();
  };
  const Screening edge = try_draw(Surrogate::deciding);
  if (edge.outcome.passes() || try_draw(Surrogate::deciding - 1).outcome.passes()) return {};
  if (edge.run.ok()) in_deciding_draws_.learn(point, load, edge.run.result);
  return {Outcome::Kind::misses, falls_short(edge.outcome.reason)};
}

Odds::Tested Odds::test(std::size_t point, double load, const Summary& run) {
  const std::vector<Draw> draws = model_.sample(run);
  // Short runs on a new store miss slow work, so the hardest draw that must pass gets the whole
  // test.
  const Draw& hardest = draws[Surrogate::deciding];
  const Outcome edge = try_thoroughly(point, load, hardest, Length::full);
  if (!edge.passes()) return {{Outcome::Kind::misses, falls_short(edge.reason)}};

  const std::vector<Screening> tried = try_draws(point, load, draws, Length::short_if_steady);
  // Those that may fail count only if the hardest of them that passes also passes the worst case.
  std::size_t first = 0;
  while (first < Surrogate::deciding && !tried[first].outcome.passes()) ++first;
  if (first < Surrogate::deciding &&
      !try_thoroughly(point, load, draws[first], Length::short_if_steady).passes()) {
    first = Surrogate::deciding;
  }

  double share = 0;
  std::string reason;
  for (std::size_t i = first; i < draws.size(); ++i) {
    if (tried[i].outcome.passes() || i == Surrogate::deciding) {
      share += draws[i].weight;
    } else {
      reason = tried[i].outcome.reason;
    }
  }
  share = without_rounding_error(share);
  if (share >= without_rounding_error(trials_.question().confidence().value())) return {{}, share};
  return {{Outcome::Kind::misses, falls_short(reason)}, share};
}

double Odds::share_by_bisection(std::size_t point, double load, const Summary& run) {
  const std::vector<Draw> draws = model_.sample_evenly(run);
  const auto fails = [&](const Draw& draw) {
    return !try_thoroughly(point, load, draw, Length::short_if_steady).passes();
  };
  double share = 0;
  for (auto draw = std::ranges::partition_point(draws, fails); draw != draws.end(); ++draw)
    share += draw->weight;
  return without_rounding_error(share);
}

}  // namespace spillway::plan
