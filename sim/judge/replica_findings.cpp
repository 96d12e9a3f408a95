// Rows that were acknowledged, but are less safe than the ring would have kept them.

#include <algorithm>

#include <fmt/core.h>

#include "spillway/sim/judge/findings.hpp"

namespace spillway::judge {

void find_fewer_replicas(const Evidence& evidence, Charges& charges) {
  if (!evidence.arion) return;
  const ArionResults& arion = *evidence.arion;
  const auto rows = [](std::int64_t count) {
    return counted(static_cast<double>(count), "acknowledged row") + (count == 1 ? " is" : " are");
  };
  Charge charge{{.kind = FindingKind::fewer_replicas}};
  std::string& text = charge.finding.text;
  if (arion.rows_lost > 0) {
    text = fmt::format("{} gone with the spare hosts that held every replica. ",
                       rows(arion.rows_lost));
    // No other finding counts these rows, so this one leads whatever the verdict.
    charge.verdict = RunVerdict::degraded;
    for (const Charge& other : charges) charge.verdict = std::max(charge.verdict, other.verdict);
  }
  if (arion.fewest_replicas) {
    text += fmt::format(
        "{} kept at {} on additional servers, where the ring keeps {}. Leave out "
        "`controllers.arion.spare_ring` to keep them all.",
        rows(arion.rows_at_fewer_replicas), counted(*arion.fewest_replicas, "replica"),
        evidence.scenario.copies_of_a_row());
  } else if (arion.rows_lost > 0) {
    text += "Raise the replication factor, or put the spares in different racks.";
  }
  if (!text.empty()) charges.insert(charges.begin(), std::move(charge));
}

}  // namespace spillway::judge
