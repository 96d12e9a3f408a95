// How far off a run's capacity may be. Capacity is set by whichever resource fills first, and a
// system's error moves only the share of each resource that its costs decide. So a busy link hides
// the error of idle cores, but not of cores that the error could make busier than the link.

#include <algorithm>

#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {
namespace {

/// Of one resource. Where systems share it, the widest of their errors counts.
ModelError error_of_resource(const Evidence& evidence, const ResourceUse& use,
                             std::span<const ResourceUse> all, const ModelError& own) {
  std::optional<ModelError> costs;
  double share = 1;
  for (const Examiner* examiner : evidence.examiners) {
    const std::optional<CostShare> claim = examiner->cost_share(use, all);
    if (!claim) continue;
    const ModelError& error = evidence.scenario.model_errors.at(claim->system);
    const double high = std::max(error.capacity_high, costs ? costs->capacity_high : 0);
    if (!costs || error.capacity_low < costs->capacity_low) costs = error;
    costs->capacity_high = high;
    share = std::min(share, claim->share);
  }
  if (!costs) return own;
  const auto mixed = [&](double ModelError::*end) {
    return 1 / (share / (*costs).*end + (1 - share) / own.*end);
  };
  const bool mostly_own = (1 - share) > share / costs->capacity_low;
  return {mixed(&ModelError::capacity_low), mixed(&ModelError::capacity_high),
          mostly_own ? own.basis : costs->basis};
}

ModelError error_of_own_figures(const Scenario& scenario) {
  const auto is_exact = [](const auto& system) { return system.second.is_exact(); };
  if (std::ranges::all_of(scenario.model_errors, is_exact)) return {.basis = "the costs are ideal"};
  return {1 / factor_of_own_figures, factor_of_own_figures,
          "the lab's rows in which the scenario's own figures set the limit, as they do here"};
}

/// What the load asks of each resource: at its busiest, if the run has busier times.
std::vector<ResourceUse> demands_in(const Evidence& evidence, std::vector<ResourceUse> uses) {
  if (!evidence.scenario.peak.varies && evidence.events.empty()) return uses;
  const Flow all = evidence.total();
  for (const Stretch stretch : short_stretches(evidence)) {
    // Catching up fills any cluster, so only what was offered meanwhile counts.
    const Counts counts = evidence.counts_in(all, stretch);
    const double on_time = std::min(1.0, counts.offered / std::max(counts.completed, 1.0));
    for (std::size_t i = 0; i < uses.size(); ++i) {
      // A healthy ring's disks are full during each flush.
      if (uses[i].kind == ResourceKind::disk) continue;
      uses[i].utilization =
          std::max(uses[i].utilization, evidence.utilization(i, stretch) * on_time);
    }
  }
  return uses;
}

}  // namespace

ModelError find_near_capacity(const Evidence& evidence, Charges& charges) {
  const ModelError own = error_of_own_figures(evidence.scenario);
  if (evidence.moments.size() < 2) return own;
  const std::vector<ResourceUse> means = evidence.uses_in(evidence.measured());
  const std::vector<ResourceUse> demands = demands_in(evidence, means);

  // The busiest resource's use: as simulated, at the hard end of each error, and at the easy end.
  double simulated = 0;
  double hardest = 0;
  double easiest = 0;
  const ResourceUse* first_full = nullptr;
  std::string basis;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    // A window fills only when something behind it is slow.
    if (demands[i].kind == ResourceKind::window) continue;
    const ModelError error = error_of_resource(evidence, means[i], means, own);
    const double use = demands[i].utilization;
    simulated = std::max(simulated, use);
    easiest = std::max(easiest, use / error.capacity_high);
    if (use / error.capacity_low <= hardest) continue;
    hardest = use / error.capacity_low;
    first_full = &demands[i];
    basis = error.basis;
  }
  if (first_full == nullptr) return own;

  const bool already_said = std::ranges::any_of(charges, [](const Charge& charge) {
    return charge.verdict == RunVerdict::not_held || charge.kind == FindingKind::overload;
  });
  const bool in_doubt = hardest >= 1 && hardest > simulated;
  if (in_doubt && !already_said && !evidence.interrupted && !evidence.total().closed_loop) {
    const Phrase effect{"near_capacity",
                        {{"resource", first_full->name},
                         {"busy_share", first_full->utilization},
                         {"hardest_share", hardest}}};
    charges.push_back({{FindingKind::near_capacity, effect, {{}, {"narrow_the_error"}}}});
  }
  return {rounded_to_digits(simulated / hardest, 2), rounded_to_digits(simulated / easiest, 2),
          basis};
}

}  // namespace spillway::judge
