#include "spillway/analysis/plan/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "spillway/models/core/random.hpp"

namespace spillway::plan {
namespace {

constexpr std::size_t bands = 20;
constexpr double least_pool = 2000;
/// Slopes are taken at so much of the load, where no nudge saturates anything.
constexpr double easy_load = 0.5;
constexpr double most_nudge = 1.5;
/// Clear of the seeds that screen and confirm.
constexpr std::uint64_t first_draw_seed = 1000;

/// Resources go by their owner and part, since candidates differ in their number.
Shares shares_of_everything(const Question& question, const Summary& run) {
  Shares shares = shares_of_limits(question, run);
  const double to_peak =
      run.peak.value_or(run.bottleneck).utilization / std::max(run.bottleneck.utilization, 1e-9);
  for (const ResourceUse& use : run.resources) {
    const std::string kind = use.owner + "/" + use.part;
    shares[kind] = std::max(shares[kind], use.utilization * to_peak);
  }
  return shares;
}

/// One side of a Latin hypercube: each input covers its range evenly, in an order of its own.
std::vector<double> draws_of(const Input& input, std::size_t count, std::uint64_t seed) {
  RandomStream random(seed, "draws of " + input.name);
  std::vector<double> values;
  for (std::size_t draw = 0; draw < count; ++draw) {
    values.push_back(input.at((static_cast<double>(draw) + 0.5) / static_cast<double>(count)));
    std::swap(values.back(), values[random.below(draw + 1)]);
  }
  return values;
}

/// Towards the further end of its range.
double nudged(const Input& input) {
  if (input.value == 0) return input.at(0.25);
  const double end = input.high - input.value > input.value - input.low ? input.high : input.low;
  const double value = std::clamp(end, input.value / most_nudge, input.value * most_nudge);
  if (!input.whole) return value;
  return value > input.value ? std::ceil(value) : std::floor(value);
}

/// Work grows in step with a cost, and falls with the inverse of a speed.
std::vector<double> extrapolated(const std::vector<double>& values, double from, double to,
                                 double ratio) {
  if (to == from || ratio <= 0 || std::abs(ratio - 1) < 1e-3) return {};
  const bool rises = (ratio > 1) == (to > from);
  std::vector<double> multipliers;
  for (const double value : values) {
    const double line = std::lerp(1.0, rises ? ratio : 1 / ratio, (value - from) / (to - from));
    multipliers.push_back(rises ? std::max(line, 0.01) : 1 / std::max(line, 0.01));
  }
  return multipliers;
}

}  // namespace

Shares shares_of_limits(const Question& question, const Summary& run) {
  Shares shares;
  const Slo& slo = question.slo();
  if (slo.p99) shares["p99"] = run.latency.p99 / *slo.p99;
  if (slo.loss > 0) shares["loss"] = run.loss_fraction / *slo.loss;
  std::erase_if(shares, [](const auto& share) { return !std::isfinite(share.second); });
  return shares;
}

Surrogate::Surrogate(Trials& trials, std::vector<Factor> factors, std::size_t point, double load)
    : question_(trials.question()),
      factors_(std::move(factors)),
      may_fail_(1 - question_.confidence().value()),
      pool_size_(std::lround(std::max(least_pool, bands / may_fail_))) {
  std::vector<Case> nudges;
  for (const Factor& factor : factors_) {
    pool_.push_back(draws_of(factor.inputs.front(), pool_size_, question_.as_written().seed));
    nudges.push_back({point, factor.settings_for(nudged(factor.inputs.front()))});
  }
  nudges.push_back({point});
  const std::vector<Screening> runs =
      trials.screen(nudges, load * easy_load, Length::short_if_steady, Extension::none);

  const Shares before = shares_of_everything(question_, runs.back().run.result);
  for (std::size_t i = 0; i < factors_.size(); ++i) {
    const Input& input = factors_[i].inputs.front();
    for (const auto& [name, share] : shares_of_everything(question_, runs[i].run.result)) {
      if (!before.contains(name) || before.at(name) <= 0) continue;
      multipliers_[name].resize(factors_.size());
      multipliers_[name][i] =
          extrapolated(pool_[i], input.value, nudged(input), share / before.at(name));
    }
  }
}

std::vector<double> Surrogate::hardness(const Summary& run, std::size_t left_out) const {
  // A resource that is this idle is no limit, whatever the draw.
  constexpr double negligible = 0.002;
  std::vector<double> worst(pool_size_);
  for (const auto& [name, share] : shares_of_everything(question_, run)) {
    const auto found = multipliers_.find(name);
    if (found == multipliers_.end() || share < negligible) continue;
    std::vector<double> by_draw;
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      const std::vector<double>& by = found->second[i];
      if (by.empty()) continue;
      by_draw.resize(pool_size_, share);
      if (i != left_out) std::ranges::transform(by_draw, by, by_draw.begin(), std::multiplies());
    }
    // What no input moves would only hide the order of the draws.
    for (std::size_t draw = 0; draw < by_draw.size(); ++draw)
      worst[draw] = std::max(worst[draw], by_draw[draw]);
  }
  return worst;
}

std::vector<std::size_t> Surrogate::hardest_first(const Summary& run) const {
  const std::vector<double> by_draw = hardness(run, factors_.size());
  std::vector<std::size_t> order(pool_size_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t draw) { return -by_draw[draw]; });
  return order;
}

std::vector<Draw> Surrogate::sample(const Summary& run) const {
  const auto start_of = [&](std::size_t band) {
    if (band <= deciding) return may_fail_ * static_cast<double>(band) / deciding;
    return std::pow(may_fail_, static_cast<double>(bands - band) / (bands - deciding));
  };
  return sample(run, bands, start_of);
}

std::vector<Draw> Surrogate::sample_evenly(const Summary& run) const {
  constexpr std::size_t steps = 32;
  return sample(run, steps, [this](std::size_t step) {
    return std::lerp(may_fail_, 1.0, static_cast<double>(step) / steps);
  });
}

std::vector<Draw> Surrogate::sample(const Summary& run, std::size_t count,
                                    const std::function<double(std::size_t)>& start_of) const {
  const std::vector<std::size_t> order = hardest_first(run);
  std::vector<Draw> draws;
  for (std::size_t band = 0; band < count; ++band) {
    const std::size_t index = order[std::lround(start_of(band) * static_cast<double>(pool_size_))];
    Settings settings{
        fmt::format("seed={}", question_.as_written().seed + first_draw_seed + index)};
    for (std::size_t i = 0; i < factors_.size(); ++i)
      settings = settings + factors_[i].settings_for(pool_[i][index]);
    draws.push_back({settings, start_of(band + 1) - start_of(band)});
  }
  return draws;
}

const Factor* Surrogate::main_factor(const Summary& run) const {
  std::vector<std::size_t> hardest = hardest_first(run);
  hardest.resize(std::lround(2 * may_fail_ * static_cast<double>(pool_size_)));
  const auto hardness_without = [&](std::size_t factor) {
    const std::vector<double> by_draw = hardness(run, factor);
    double sum = 0;
    for (const std::size_t draw : hardest) sum += by_draw[draw];
    return sum;
  };
  const Factor* found = nullptr;
  double least = hardness_without(factors_.size());
  for (std::size_t i = 0; i < factors_.size(); ++i) {
    if (const double left = hardness_without(i); left < least)
      std::tie(found, least) = std::pair(&factors_[i], left);
  }
  return found;
}

}  // namespace spillway::plan
