#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spillway/sim/judge/evidence.hpp"
#include "spillway/sim/judge/verdict.hpp"

namespace spillway::judge {

/// A finding, and what follows from it.
struct Charge {
  Finding finding;
  RunVerdict verdict = RunVerdict::held;
  bool unstable = false;
  std::optional<double> messages;  ///< If it rests on a count of them.
};
using Charges = std::vector<Charge>;

// Each adds what it finds. A later one may leave out what an earlier one has explained.

void find_full_disk(const Evidence& evidence, Charges& charges);
void find_outage(const Evidence& evidence, Charges& charges);
void find_loss(const Evidence& evidence, Charges& charges);
void find_overload(const Evidence& evidence, Charges& charges);
void find_troubled_operations(const Evidence& evidence, Charges& charges);
void find_small_heaps(const Evidence& evidence, Charges& charges);

void find_filling_disk(const Evidence& evidence, Charges& charges);
void find_lagging_replicas(const Evidence& evidence, Charges& charges);
void find_missing_writes(const Evidence& evidence, Charges& charges);
void find_hot_partition(const Evidence& evidence, Charges& charges);
void find_compaction_backlog(const Evidence& evidence, Charges& charges);
void find_idle_executors(const Evidence& evidence, Charges& charges);
void find_fewer_replicas(const Evidence& evidence, Charges& charges);

/// It weighs all the other charges, so it comes last.
void find_chance(const Evidence& evidence, Charges& charges);

}  // namespace spillway::judge
