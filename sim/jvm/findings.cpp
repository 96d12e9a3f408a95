#include "spillway/sim/jvm/findings.hpp"

#include <algorithm>

namespace spillway::jvm {

void find_small_heap(std::span<const HeapOf> heaps, const Phrase& remedy, judge::Charges& charges) {
  const auto worst = std::ranges::max_element(heaps, {}, [](const HeapOf& heap) {
    return std::pair(heap.gc.out_of_memory.has_value(), heap.gc.time_fraction);
  });
  if (worst == heaps.end()) return;
  const auto& [process, gc] = *worst;
  // A process that is dead, or stopped for long enough, is the cause of whatever else was found.
  if (gc.out_of_memory) {
    const Phrase effect{"heap_full", {{"process", process}, {"at_s", *gc.out_of_memory}}};
    return lead_with(
        judge::Charge{{FindingKind::garbage_collection, effect, {{}, remedy}, *gc.out_of_memory},
                      RunVerdict::degraded},
        charges);
  }
  // G1 itself aims to stay under 8% (GCTimeRatio).
  if (gc.time_fraction < judge::notable_share || gc.pauses < judge::fewest_for_a_pattern) return;
  const Phrase effect{"heap_pauses",
                      {{"process", process},
                       {"time_share", gc.time_fraction},
                       {"pauses", gc.pauses},
                       {"longest_s", gc.longest}}};
  const judge::Charge charge{{FindingKind::garbage_collection, effect, {{}, remedy}}};
  gc.time_fraction < 2 * judge::notable_share ? charges.push_back(charge)
                                              : lead_with(charge, charges);
}

}  // namespace spillway::jvm
