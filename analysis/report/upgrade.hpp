#pragma once

#include "spillway/analysis/sweep/result.hpp"
#include "spillway/sim/run/result.hpp"

namespace spillway {

/// Each works out, in a result that has just been read, what the release that stored it left out.
void upgrade(Summary& summary);
void upgrade(SweepResult& sweep);
/// Release 0.1 stored no such file.
[[nodiscard]] Details stored_details(const std::filesystem::path& file);
/// Other documents lack only fields whose defaults will do.
void upgrade(auto& /*document*/) {}

}  // namespace spillway
