#include "spillway/analysis/plan/outlook.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "spillway/models/core/full.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

/// The strain is this norm of the shares: near the largest, but lower for more of anything.
constexpr double norm = 8;

/// A few large hosts may do what many small ones with the same total cannot, and the reverse.
bool is_no_larger(const Size& size, const Size& than) {
  constexpr double rounding = 1 + 1e-9;
  return size.total() <= than.total() * rounding && size.each <= than.each * rounding;
}

std::string would_need(double share, const Resource& resource) {
  return fmt::format("it would need about {} of {}", whole_percent(share), resource.words());
}

}  // namespace

Outlook::Outlook(const Question& question, const Pilot& pilot, double load)
    : question_(question), pilot_(pilot), load_(load) {
  for (std::size_t i = 0; i < resources_.size(); ++i) {
    if (question.may_change(resources_[i].key)) free_.push_back(i);
  }
}

/// Empty if no busy resource explains the failure.
std::vector<std::size_t> Outlook::suspects_in(const Entrant& failed) const {
  using enum Resource::Part;
  if (failed.outcome.lacks_replicas) return {};
  const Summary& run = failed.last.result;
  const auto store = std::ranges::find(resources_, space, &Resource::part);
  const bool lacks_space = failed.outcome.disk_share.has_value();
  const PeakLoad& peak = question_.as_written().peak;
  const double to_peak = peak.varies ? std::max(peak.rate * failed.load / run.offered, 1.0) : 1;
  // Upkeep that lacks time is short of more than space, and keeps expired rows.
  bool blames_store = lacks_space && (forecast_of(run, question_.horizon()).behind_in ||
                                      failed.outcome.disk_share <= question_.slo().disk);
  std::vector<std::size_t> suspects;
  for (std::size_t i = 0; i < resources_.size(); ++i) {
    const Resource& resource = resources_[i];
    const bool busy = !lacks_space && std::ranges::count(free_, i) == 0 &&
                      use_of(resource, run).most * to_peak >= suspect_utilization;
    if (lacks_space ? resource.part == space : busy && resource.part != disk) suspects.push_back(i);
    blames_store |= busy && resource.part == disk && store != resources_.end();
  }
  // Compactions may fill a disk and do no harm, so a busy disk clears nothing else of blame.
  if (suspects.empty()) return suspects;
  for (std::size_t i = 0; blames_store && i < resources_.size(); ++i) {
    if (resources_[i].owners == store->owners) suspects.push_back(i);
  }
  return suspects;
}

void Outlook::learn_from(const Entrant& entrant, const Draws* draws) {
  if (entrant.outage) catch_up_ = std::max(catch_up(), entrant.catch_up);
  if (entrant.outcome.kind < Outcome::Kind::too_full || entrant.outcome.by_chance) return;
  Failure failure{question_.candidates().sizes_of(entrant.point), suspects_in(entrant), 0,
                  draws != nullptr};
  std::string lacking = "anything";
  if (failure.suspects.empty()) {
    failure.suspects.resize(resources_.size());
    std::iota(failure.suspects.begin(), failure.suspects.end(), 0);
  } else {
    lacking = resources_[failure.suspects.front()].words();
  }
  failure.verdict_on_others = fmt::format("it has no more of {} than one that failed", lacking);
  if (const auto share = entrant.outcome.disk_share; share && has_fixed_capacity_) {
    // A disk that fills stops its compactions, so what would have expired stays.
    const Forecast ahead = forecast_of(entrant.last.result, question_.horizon());
    const bool purges = !ahead.behind_in && *share < 1;
    if (purges || !outline_of(question_.as_written()).data_expires)
      failure.excess = *share / question_.slo().disk.value_or(1);
  }
  failures_.push_back(std::move(failure));
}

std::vector<double> Outlook::shares(const std::vector<Size>& sizes, const Draws* draws) const {
  std::vector<double> all = pilot_.expected(sizes, load_ * catch_up());
  if (draws != nullptr)
    std::ranges::transform(all, draws->allowances(), all.begin(), std::multiplies());
  for (const std::size_t resource : free_) all[resource] = 0;
  return all;
}

double Outlook::strain(std::size_t point, const Draws* draws) const {
  const std::vector<Size> sizes = question_.candidates().sizes_of(point);
  std::vector<double> all = shares(sizes, draws);
  for (const Failure& failure : failures_) {
    // It needed at least all that it had, of one of its suspects.
    double needed = HUGE_VAL;
    for (const std::size_t i : failure.suspects) {
      if (sizes[i].total() > 0)
        needed = std::min(needed, failure.sizes[i].total() / sizes[i].total());
    }
    double& share = all[failure.suspects.front()];
    if (failure.suspects.size() < sizes.size() && (draws != nullptr || !failure.in_a_draw))
      share = std::max(share, needed * std::max(failure.excess, full_utilization));
  }
  double sum = 0;
  for (const double share : all) sum += std::pow(share, norm);
  return std::pow(sum, 1 / norm);
}

std::optional<std::string> Outlook::rule_out(std::size_t point, const Draws* draws) const {
  const std::vector<Size> sizes = question_.candidates().sizes_of(point);
  const std::vector<double> expected = shares(sizes, draws);
  for (std::size_t i = 0; has_fixed_capacity_ && i < sizes.size(); ++i) {
    if (expected[i] > 1 && pilot_.at_least(i, sizes[i], expected[i]) * full_utilization > 1)
      return would_need(expected[i], resources_[i]);
  }
  for (const Failure& failure : failures_) {
    if (failure.in_a_draw && draws == nullptr) continue;
    const std::size_t first = failure.suspects.front();
    const double share = failure.excess * failure.sizes[first].total() / sizes[first].total();
    if (least_share(failure.excess, share) * full_utilization > 1)
      return fmt::format("the fullest disk would reach about {}",
                         whole_percent(share * question_.slo().disk.value_or(1)));
    const auto is_no_help = [&](std::size_t i) { return is_no_larger(sizes[i], failure.sizes[i]); };
    if (std::ranges::all_of(failure.suspects, is_no_help)) return failure.verdict_on_others;
  }
  return std::nullopt;
}

}  // namespace spillway::plan
