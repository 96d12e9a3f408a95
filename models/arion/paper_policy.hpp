#pragma once

#include "spillway/models/arion/capacity.hpp"
#include "spillway/models/arion/policies.hpp"

namespace spillway::arion {

/// The paper's policy with a second opinion. Eq. 1 takes a mean over the streams, so unequal ones
/// can alarm it on an idle ring. Here it acts only where these capacities agree, or drops last, and
/// no stream moves to a server that would serve it worse.
[[nodiscard]] std::unique_ptr<OverloadController> paper_policy(const Settings& settings,
                                                               Capacity home, Capacity spare);

}  // namespace spillway::arion
