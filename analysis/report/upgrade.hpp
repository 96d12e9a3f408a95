#pragma once

#include "spillway/analysis/sweep/result.hpp"
#include "spillway/sim/run/summary.hpp"

namespace spillway {

/// Each works out, in a result that has just been read, what the release that stored it left out.
void upgrade(Summary& summary);
void upgrade(SweepResult& sweep);
/// Other documents lack only fields whose defaults will do.
void upgrade(auto& /*document*/) {}

}  // namespace spillway
