#pragma once

// What a fit takes for close, far and certain.

namespace spillway::fit {

/// A fitted value is written to four digits, so this is the least share by which it always changes.
inline constexpr double resolution = 0.001;
/// No real measurement is trusted more than this: the lab's quietest repeats differ by 1 to 3%.
inline constexpr double least_error = 0.02;
/// The factor by which a value may move either way, unless the user gives its limits. Default costs
/// are out by up to ten times, and a cost that stands in for a missing one by more.
inline constexpr double default_reach = 100;
/// Standard deviations that hold 95% of a normal distribution.
inline constexpr double deviations_of_95 = 1.96;
/// A parameter that the rows fix within this factor is known better than its default is.
inline constexpr double determined_within = 2;
/// After a fit to three rows, nine in ten of a published ring's others are within this.
inline constexpr double usual_error_after_a_fit = 1.7;
/// Three rows did not narrow the range of the published Storm clusters, so it is the default
/// costs'.
inline constexpr double usual_error_of_storm_after_a_fit = 2.5;
/// That experience counts for as much as so many of the user's own rows, whose spread alone says
/// little when they are few.
inline constexpr double rows_of_experience = 2;
/// Fits to the published rows end within half as many steps.
inline constexpr int default_steps = 20;

// The factors by which a fitted row may be missed, a little beyond the aims of docs/validation.md.
// Real runs repeat their throughput far better than their tail. An error also weighs in the fit
// by the share of its tolerance that it uses.
inline constexpr double throughput_tolerance = 1.2;
inline constexpr double latency_tolerance = 1.5;
inline constexpr double tail_tolerance = 2.5;

}  // namespace spillway::fit
