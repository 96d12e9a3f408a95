#include "spillway/analysis/plan/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "spillway/analysis/runner/measures.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/judge/judge.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/wording/wording.hpp"

namespace spillway::plan {
namespace {

/// From three seeds to six, by Student's t: 2.571 / √6 against 4.303 / √3.
constexpr double margin_left_by_twice_the_seeds = 0.42;

/// On the p99 or the loss of one source.
struct Limit {
  std::string name;
  FigureOf figure;
  Unit unit;
  double most;
  double luck;
  bool missed;
};

std::vector<Limit> limits_of(const Summary& run) {
  std::vector<Limit> limits;
  if (!run.slo) return limits;
  for (const auto& [name, slo] : run.slo->sources) {
    const std::string of = run.slo->sources.size() > 1 ? " of " + name : "";
    const auto source = [source_name = name](const Summary& one) {
      return find_named(one.sources, source_name);
    };
    const std::vector<std::string>& missed = slo.missed;
    if (slo.loss_fraction) {
      limits.push_back({"loss" + of, [=](const Summary& one) { return source(one)->loss_fraction; },
                        Unit::fraction, *slo.loss_fraction, loss_luck,
                        std::ranges::count(missed, "loss") > 0});
    }
    if (slo.p99) {
      limits.push_back(
          {"p99" + of, [=](const Summary& one) { return source(one)->latency.p99.value(); },
           Unit::seconds, slo.p99->value(), p99_luck, std::ranges::count(missed, "p99") > 0});
    }
  }
  return limits;
}

Outcome worse_of(const Outcome& first, const Outcome& second) {
  return second.kind > first.kind ? second : first;
}

const Finding* find_kind(const Summary& run, FindingKind kind) {
  const auto found = std::ranges::find(run.findings, kind, &Finding::kind);
  return found == run.findings.end() ? nullptr : &*found;
}

/// The worst harm that the loss of hosts does not excuse.
const Finding* find_harm(const Summary& run, const Terms& terms) {
  const auto found = std::ranges::find_if(run.findings, [&](const Finding& finding) {
    if (!finding.harms_messages() && finding.kind != FindingKind::disk_full) return false;
    if (finding.from > run.duration) return run.verdict == RunVerdict::not_held;
    if (!terms.recovered_by || !finding.to) return true;
    if (finding.kind != FindingKind::loss) return *finding.to > *terms.recovered_by;
    // What a lost host takes with it is limited by `slo.loss`, however late it times out.
    return *finding.to > terms.loss_ends_by &&
           run.loss_fraction * terms.loss_allowance > run.slo.value().loss_fraction;
  });
  return found == run.findings.end() ? nullptr : &*found;
}

std::string why_over(const Limit& limit, const Summary& run) {
  const double value = limit.figure(run);
  const std::string most = amount(limit.most, limit.unit);
  const std::string excess =
      value > limit.most
          ? fmt::format("{} is {}, over {}", limit.name, amount(value, limit.unit), most)
          : fmt::format("over 1% of the messages are not done within {}", most);
  if (limit.unit == Unit::fraction) {
    const Finding* loss = find_kind(run, FindingKind::loss);
    return loss == nullptr ? excess : excess + ": " + wording::clause_of(*loss);
  }
  const ResourceUse busiest = run.peak.value_or(run.bottleneck);
  const std::string busy = whole_percent(std::max(busiest.utilization, 0.01));
  // A resource that is idle most of the time holds little up.
  if (busiest.utilization < 0.5) return excess + ", though nothing is more than " + busy + " busy";
  return fmt::format("{}; {} is {} busy", excess, busiest.name, busy);
}

/// The limits that have no interval over seeds, and so must hold on every one.
Outcome outcome_by_other_limits(const Summary& run, Seconds horizon) {
  if (!run.slo) return {};
  const SloResults& slo = *run.slo;
  if (slo.lag && slo.longest_lag > slo.lag) {
    return {Outcome::Kind::misses,
            fmt::format("a message waits {} at its source, over {}",
                        readable(slo.longest_lag.value_or(Seconds())), readable(*slo.lag))};
  }
  if (!slo.disk_fraction) return {};
  return outcome_by_disks(run, horizon, *slo.disk_fraction);
}

Outcome outcome_by_slo(const Summary& run) {
  Outcome outcome;
  for (const Limit& limit : limits_of(run)) {
    if (!limit.missed) continue;
    const double value = limit.figure(run);
    const bool by_luck = value > limit.most && value <= limit.most * limit.luck && !run.partial;
    outcome = worse_of(outcome, {by_luck ? Outcome::Kind::too_close : Outcome::Kind::misses,
                                 why_over(limit, run)});
    if (const Finding* loss = find_kind(run, FindingKind::loss);
        loss != nullptr && limit.unit == Unit::fraction)
      outcome.advice = wording::advice_of(*loss);
  }
  return outcome;
}

Outcome outcome_by_verdict(const Finished<Summary>& finished, const Terms& terms) {
  using enum Outcome::Kind;
  if (!finished.ok())
    return {cannot_tell, "cannot tell, because its run failed: " + finished.cause};
  const Summary& run = finished.result;
  // A plan stops only a run that has certainly missed, or is too near its capacity.
  const bool degraded = run.verdict == RunVerdict::degraded;
  if (run.partial || run.verdict == RunVerdict::not_held || (degraded && !terms.recovered_by)) {
    if (const Finding* harm = find_harm(run, {})) return missed_for(*harm);
    const Outcome by_slo = worse_of(outcome_by_slo(run), outcome_by_other_limits(run, Seconds()));
    if (!by_slo.passes()) return {misses, by_slo.reason};
    if (!run.partial) return {misses, "the load is not held"};
    return {too_full, fmt::format("{} is {} busy, and its queues are slow to drain",
                                  run.bottleneck.name, whole_percent(run.bottleneck.utilization))};
  }
  if (const Finding* harm = find_harm(run, terms); degraded && harm != nullptr)
    return missed_for(*harm, "it is not back to normal in time: ");
  if (terms.known_bounded) return {};
  if (const Finding* doubt = find_kind(run, FindingKind::too_short))
    return {cannot_tell,
            "cannot tell, because " + wording::clause_of(*doubt),
            doubt->to,
            {},
            wording::advice_of(*doubt)};
  if (run.verdict == RunVerdict::inconclusive || std::isnan(p99_of(run)))
    return {cannot_tell, "cannot tell, because the run holds too few messages"};
  return {};
}

Outcome outcome_by_interval(const Limit& limit, std::span<const Finished<Summary>> runs) {
  const Estimate estimate = estimate_of(runs, limit.figure);
  if (estimate.count < runs.size() && !limit.missed) return {};  // The source sent next to nothing.
  if (estimate.high() <= limit.most) return {};
  using enum Outcome::Kind;
  const bool more_could_decide =
      std::abs(estimate.mean - limit.most) > estimate.margin * margin_left_by_twice_the_seeds;
  return {estimate.low() > limit.most ? misses
          : more_could_decide         ? too_close
                                      : cannot_tell,
          fmt::format("{} is {} on {} fresh seeds, against {}", limit.name,
                      with_margin_above_zero(estimate, limit.unit), runs.size(),
                      amount(limit.most, limit.unit))};
}

}  // namespace

Outcome missed_for(const Finding& finding, const std::string& before) {
  return {.kind = Outcome::Kind::misses,
          .reason = before + wording::clause_of(finding),
          .advice = wording::advice_of(finding),
          .lacks_replicas = finding.cause.remedy.name == "more_replicas",
          .by_chance = judge::is_noise(finding)};
}

Outcome outcome_by_disks(const Summary& run, Seconds horizon, double limit) {
  const Forecast disks = forecast_of(run, horizon);
  if (disks.disk_share <= limit) {
    const auto behind = std::ranges::find_if(run.findings, [&](const Finding& finding) {
      if (finding.effect.name == "repair_behind") return horizon > Seconds();
      return finding.kind == FindingKind::compaction_backlog &&
             disks.behind_in.value_or(horizon) < horizon;
    });
    if (behind == run.findings.end()) return {};
    Outcome outcome = missed_for(*behind);
    outcome.disk_share = disks.disk_share;
    return outcome;
  }
  const Finding* full = find_kind(run, FindingKind::disk_full);
  return {
      .kind = Outcome::Kind::misses,
      .reason = fmt::format(
          "the fullest disk reaches {} {}, over {}{}", whole_percent(disks.disk_share),
          disks.horizon > Seconds() ? "within " + spoken(disks.horizon) : "in the run",
          percent(limit), disks.largest.empty() ? "" : "; " + disks.largest + " takes the most"),
      .disk_share = disks.disk_share,
      .advice = full != nullptr ? wording::advice_of(*full) : ""};
}

Slo loosest_limits(Slo slo, const Scenario& scenario) {
  std::vector<SourceSlo> limits;
  for (const SourceSpec& source : scenario.sources()) limits.push_back(slo.of(source.name));
  const auto loosest = [&](auto SourceSlo::*limit) {
    const bool all_have_one = std::ranges::all_of(
        limits, [&](const SourceSlo& source) { return (source.*limit).has_value(); });
    return all_have_one ? std::ranges::max(limits, {}, limit).*limit : std::nullopt;
  };
  slo.p99 = loosest(&SourceSlo::p99);
  slo.loss = loosest(&SourceSlo::loss);
  return slo;
}

bool is_near_a_limit(const Summary& run) {
  return std::ranges::any_of(limits_of(run), [&](const Limit& limit) {
    return limit.figure(run) * limit.luck > limit.most;
  });
}

Outcome outcome_of(const Finished<Summary>& run, const Terms& terms) {
  const Outcome outcome = outcome_by_verdict(run, terms);
  if (outcome.misses() || run.result.messages.offered == 0) return outcome;
  return worse_of(worse_of(outcome, outcome_by_slo(run.result)),
                  outcome_by_other_limits(run.result, terms.horizon));
}

Outcome outcome_on_seeds(std::span<const Finished<Summary>> runs, const Terms& terms) {
  Outcome outcome;
  for (const Finished<Summary>& run : runs) {
    outcome = worse_of(outcome, outcome_by_verdict(run, terms));
    outcome = worse_of(outcome, outcome_by_other_limits(run.result, terms.horizon));
    // Messages that were stuck or lost are in no percentile, and so in no interval.
    const auto is_hidden = [&](const Limit& limit) {
      return limit.missed && !(limit.figure(run.result) > limit.most);
    };
    if (std::ranges::any_of(limits_of(run.result), is_hidden))
      outcome = worse_of(outcome, outcome_by_slo(run.result));
  }
  if (!outcome.passes())
    return {
        outcome.kind, "on a fresh seed, " + outcome.reason, {}, outcome.disk_share, outcome.advice};
  for (const Limit& limit : limits_of(runs.front().result))
    outcome = worse_of(outcome, outcome_by_interval(limit, runs));
  return outcome;
}

Estimate estimate_of(std::span<const Finished<Summary>> runs, const FigureOf& figure) {
  std::vector<double> values;
  for (const Finished<Summary>& run : runs) {
    if (run.ok() && std::isfinite(figure(run.result))) values.push_back(figure(run.result));
  }
  return estimate_mean(values);
}

}  // namespace spillway::plan
