#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "spillway/analysis/report/reproduction.hpp"
#include "spillway/analysis/studies/disco/lab.hpp"

// The comparison of policies with an oracle that knows the best fixed codec for each phase.

namespace spillway::reproduce {

/// A stretch of a run in which nothing changes, and the best that a fixed codec does in it.
struct OraclePhase {
  Seconds from;
  Seconds until;
  std::string codec;
  Performance best;  ///< Its throughput is the scale in Eq. 2.
};

/// Parted by the scenario's events and changes of rate. The oracle's fields are left empty.
[[nodiscard]] std::vector<OraclePhase> phases_of(const Scenario& scenario);

/// A run against the oracle, with each phase weighed by its length. 1 is as good.
struct Share {
  double utility = 0;
  double throughput = 0;
};
[[nodiscard]] Share share_of_oracle(const DiscoRun& run, const std::vector<OraclePhase>& phases,
                                    double weight);

inline constexpr std::array compared_policies = {"adaptive", "paper", "threshold", "fixed"};

struct Comparison {
  /// A value for each seed.
  struct Scores {
    std::vector<double> utility;  ///< As in Share.
    std::vector<double> throughput;
    std::vector<double> reprofilings;  ///< Rounds after the first.
  };

  std::string situation;
  std::vector<OraclePhase> phases;
  std::map<std::string, Scores> policies;
};

/// Runs every codec fixed, and then each built-in policy on the same `seeds` seeds.
[[nodiscard]] Comparison compare_policies(const DiscoLab& lab, Scenario situation, int seeds);

/// Compares them on the shipped situations, and adds the tables and a figure to `out`.
void policy_suite(const DiscoLab& lab, int seeds, report::Reproduction& out);

}  // namespace spillway::reproduce
