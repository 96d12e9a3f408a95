#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "support/run.hpp"

namespace spillway::testing {

/// The summaries of one scenario under the seeds from 1 up. `scenario` is YAML if it starts with a
/// newline, and else a file or a shipped name.
[[nodiscard]] std::vector<Json> run_seeds(std::string_view scenario,
                                          std::vector<std::string> settings, int seeds);

/// A difference that would not matter: a share of the reference's mean, and an amount beside that.
struct Margin {
  double relative = 0;
  double absolute = 0;
};

/// Compares one field, such as "/latency_s/p99", between two ways to run the same seeds.
///
/// One run of a chaotic system says little of another, so this takes the 95% interval of the mean
/// difference over the seeds. It fails if all of that interval lies beyond the margin. Whatever is
/// not a number, absence included, must for most seeds be something that the reference gives too.
[[nodiscard]] ::testing::AssertionResult agree(const std::vector<Json>& runs,
                                               const std::vector<Json>& reference,
                                               const std::string& field, Margin margin);

/// The mean of a field over the runs in which it is a number.
[[nodiscard]] double mean_over(const std::vector<Json>& runs, const std::string& field);

}  // namespace spillway::testing
