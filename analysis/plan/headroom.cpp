#include "spillway/analysis/plan/headroom.hpp"

#include <algorithm>
#include <cmath>

#include "spillway/analysis/plan/bounds.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/run/subsystems.hpp"

namespace spillway::plan {
namespace {

constexpr double step_ratio = 1.02;
constexpr int most_probes = 3;
/// Runs nearer to saturation than this are the slowest to simulate, and seldom pass.
constexpr int steps_below_saturation = 4;
constexpr int least_gain = 2;

double share_of_disk_limit(const Question& question, const Summary& run) {
  return forecast_of(run, question.terms().horizon).disk_share / question.slo().disk.value_or(1);
}

}  // namespace

double Ladder::load_at(int step) const {
  if (step == 0) return planned_load_;
  const double load = std::clamp(planned_load_ * std::pow(step_ratio, step), 1e-5, 1e5);
  return rounded_to_digits(load, 3);
}

const Ladder::Rung& Ladder::rung(std::size_t point, int step) {
  const auto [entry, is_new] = rungs_.try_emplace({point, step});
  Rung& found = entry->second;
  if (!is_new) return found;
  const double load = load_at(step);
  if (const auto overloads = trials_.overloads(point, load, draw_); !overloads.empty()) {
    found.outcome = {Outcome::Kind::misses, worst_overload(overloads)};
  } else {
    const Screening first =
        trials_.screen({{point, draw_}}, load, length_, Extension::while_small)[0];
    const Finished<Summary>& run = first.run;
    const Outcome outcome = first.outcome.passes()
                                ? trials_.in_worst_case(point, load, length_, first, draw_).outcome
                                : first.outcome;
    // Under a steady load, the busiest stretch is only the unluckiest.
    const bool by_peak = run.result.peak && length_ == Length::full;
    found = {outcome, std::max({(by_peak ? *run.result.peak : run.result.bottleneck).utilization,
                                share_of_disk_limit(trials_.question(), run.result), 0.01})};
  }
  // A plan that chooses has told of its planned load already.
  if (step != 0 || !trials_.question().chooses()) {
    trials_.announce(point, load,
                     (draw_.empty() ? "" : "in a hard draw, ") +
                         (found.outcome.passes() ? "passes one run" : found.outcome.reason));
  }
  return found;
}

const Outcome& Ladder::outcome_at(std::size_t point, int step) {
  return rung(point, step).outcome;
}

int Ladder::step_of_saturation(std::size_t point, int passed) {
  const double steps = -std::log(rung(point, passed).utilization) / std::log(step_ratio);
  return std::min(thousandfold, passed + static_cast<int>(steps));
}

Ladder::Bracket Ladder::probe(std::size_t point, int passed) {
  std::optional<int> failed;
  for (int run = 0; run < most_probes; ++run) {
    const int next = failed ? passed + (*failed - passed) / 2
                            : step_of_saturation(point, passed) - steps_below_saturation;
    if (next - passed < least_gain) break;
    if (outcome_at(point, next).passes()) {
      passed = next;
    } else {
      failed = next;
    }
  }
  return {passed, failed.value_or(step_of_saturation(point, passed) + 1)};
}

int Ladder::climb(std::size_t point, int passed, std::optional<int> failed) {
  // The limit is usually just below saturation, so look there first, and ever further from there.
  for (int stride = 1; !failed; stride *= 2) {
    if (passed >= thousandfold) return passed;
    const int next =
        std::min(thousandfold, std::max(passed + stride, step_of_saturation(point, passed) - 1));
    if (outcome_at(point, next).passes()) {
      passed = next;
    } else {
      failed = next;
    }
  }
  for (int stride = 3; *failed - passed > 1; stride = std::min(2 * stride, thousandfold)) {
    const int next = std::max(*failed - stride, passed + (*failed - passed) / 2);
    (outcome_at(point, next).passes() ? passed : *failed) = next;
  }
  return passed;
}

std::optional<int> Ladder::highest_step(std::size_t point) {
  std::optional<int> failed;
  for (int step = 0; step >= -thousandfold; step = 2 * step - 10) {
    if (outcome_at(point, step).passes()) return climb(point, step, failed);
    failed = step;
  }
  return std::nullopt;
}

std::optional<int> Ladder::lowest_miss(std::size_t point) const {
  for (const auto& [place, tried] : rungs_) {
    if (place.first == point && tried.outcome.misses()) return place.second;
  }
  return std::nullopt;
}

}  // namespace spillway::plan
