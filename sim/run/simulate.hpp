#pragma once

#include <functional>
#include <stdexcept>

#include "spillway/sim/run/result.hpp"
#include "spillway/sim/scenario/scenario.hpp"

namespace spillway {

/// A run of a valid scenario that crashed or lost track of a message.
class RunFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Hears the simulated time now and then. Returning false ends the run with a partial result.
using Progress = std::function<bool(Seconds reached)>;

/// How hard a run has been so far.
struct Effort {
  double exact_fraction = 0;
  double busiest = 0;  ///< The use of its busiest core, link, disk or thread.
};

/// Hears the counts so far, as often as Progress does. Returning true ends the run in the same way.
using GiveUp = std::function<bool(Seconds reached, const MessageCounts&, Effort)>;

/// Runs the scenario in a child process, while `progress` is called in this one. Throws RunFailed.
[[nodiscard]] RunResult simulate(const Scenario& scenario, const Progress& progress = {});

/// The same without the child, for a caller that has forked already: it works once in a process.
[[nodiscard]] RunResult simulate_in_this_process(const Scenario& scenario,
                                                 const Progress& progress = {},
                                                 const GiveUp& give_up = {});

}  // namespace spillway
