#pragma once

#include <span>

#include "spillway/sim/judge/examiner.hpp"
#include "spillway/sim/jvm/results.hpp"

namespace spillway::jvm {

struct HeapOf {
  Phrase process;
  GcResults gc;
};

/// Adds a finding if the worst of the heaps is too small for its load.
void find_small_heap(std::span<const HeapOf> heaps, const Phrase& remedy, judge::Charges& charges);

}  // namespace spillway::jvm
