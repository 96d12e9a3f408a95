#pragma once

#include <array>
#include <span>
#include <vector>

#include "spillway/models/arion/model.hpp"

namespace spillway::arion {

/// A policy acts when a load needs more than this share of a limit.
inline constexpr double act_above = 0.95;
/// It predicts overload above this share. A miss is worse than a false alarm, and the limits are
/// 3% to 8% out. This did best on the first 200 cases of bench_arion_rings, which it does not
/// score.
inline constexpr double overloaded_above = 0.96;

/// The highest share of each limit.
[[nodiscard]] Utilization highest_of(std::span<const Utilization> uses);

/// One value for each limit: stream, partition, ring, client, replica and coordinator.
template <class Value>
using EachLimit = std::array<Value, 6>;

/// Waits at several busy resources add up, and fill a client's window before any of them is full.
/// So on a store with host limits, shares combine as a norm of this order: two of 92% make 100%.
inline constexpr double norm_order = 8;

// These need a store whose model has limits.

/// For each of `streams`, which are those of `demands` that write to the store.
[[nodiscard]] std::vector<Utilization> uses_of(const Store& store, std::span<const Demand> demands,
                                               std::span<const std::size_t> streams);
/// The highest, when all of them do.
[[nodiscard]] Utilization use_of(const Store& store, std::span<const Demand> demands);
/// As `uses_of`, with each limit apart.
[[nodiscard]] std::vector<EachLimit<double>> shares_of(const Store& store,
                                                       std::span<const Demand> demands,
                                                       std::span<const std::size_t> streams);
/// The share of the whole store that a stream would need if it were spread evenly.
[[nodiscard]] double even_share(const Store& store, const Demand& demand);

/// 0 to `count` − 1.
[[nodiscard]] std::vector<std::size_t> indices(std::size_t count);

}  // namespace spillway::arion
