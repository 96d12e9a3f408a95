#pragma once

// The factors by which Spillway's throughput has missed that of real clusters, from
// docs/validation.md. They are the ranges of the costs that no fit pins down.

namespace spillway::plan {

/// Most of the rows held out of a fit are within this. A fit's own interval leaves out the
/// model's error, so no fitted cost counts as surer.
constexpr double usual_error_after_a_fit = 1.25;
/// Over four rows in five are within each of these two.
constexpr double error_after_a_fit = 1.6;
constexpr double error_without_a_fit = 3;

}  // namespace spillway::plan
