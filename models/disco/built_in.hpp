#pragma once

#include "spillway/models/control/compression.hpp"

namespace spillway::disco {

[[nodiscard]] std::unique_ptr<compression::Controller> make_paper(
    const compression::Settings& settings, const compression::Topology& topology);
[[nodiscard]] std::unique_ptr<compression::Controller> make_adaptive(
    const compression::Settings& settings, const compression::Topology& topology);
/// What `make_adaptive` gives if every spout has a rate.
[[nodiscard]] std::unique_ptr<compression::Controller> make_for_open_load(
    const compression::Settings& settings, const compression::Topology& topology);

}  // namespace spillway::disco
