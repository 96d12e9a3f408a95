#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spillway/analysis/plan/draws.hpp"
#include "spillway/analysis/plan/stages.hpp"

namespace spillway::plan {

/// What the runs so far say of the candidates of one family at one load. It only orders candidates
/// and rules them out, so where it errs a plan may cost more than it need, but is no less safe.
///
/// Each `draws` is null for the scenario's own values.
class Outlook {
 public:
  Outlook(const Question& question, const Pilot& pilot, double load);

  void learn_from(const Entrant& entrant, const Draws* draws);
  /// The most that any candidate has needed.
  [[nodiscard]] double catch_up() const { return catch_up_.value_or(1); }
  [[nodiscard]] bool knows_catch_up() const {
    return catch_up_ || question_.recovery() == Seconds();
  }

  /// One figure for how full the candidate would be. Under 1 it may well pass.
  [[nodiscard]] double strain(std::size_t point, const Draws* draws) const;
  /// Why it cannot pass: it needs far more of a resource than it has, or has no more than one that
  /// failed of anything that may have been the cause.
  [[nodiscard]] std::optional<std::string> rule_out(std::size_t point, const Draws* draws) const;

 private:
  struct Failure {
    std::vector<Size> sizes;
    std::vector<std::size_t> suspects;
    double excess = 0;  ///< The multiple of its first suspect that it needed, if that is known.
    bool in_a_draw = false;
    std::string verdict_on_others;
  };

  [[nodiscard]] std::vector<double> shares(const std::vector<Size>& sizes,
                                           const Draws* draws) const;
  [[nodiscard]] std::vector<std::size_t> suspects_in(const Entrant& failed) const;

  const Question& question_;
  const std::vector<Resource>& resources_ = question_.candidates().resources();
  const Pilot& pilot_;
  double load_;
  bool has_fixed_capacity_ = question_.has_fixed_capacity();
  std::vector<std::size_t> free_;  ///< The resources of which a free change gives more.
  std::optional<double> catch_up_;
  std::vector<Failure> failures_;
};

}  // namespace spillway::plan
