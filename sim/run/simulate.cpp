#include "spillway/sim/run/simulate.hpp"

#include <atomic>

#include <boost/interprocess/anonymous_shared_memory.hpp>

#include "spillway/io/process/child_process.hpp"
#include "spillway/sim/run/own_models.hpp"
#include "spillway/sim/run/simulation.hpp"

namespace spillway {
namespace {

/// What a run and the process that watches it tell each other, in memory that they share.
struct Watch {
  std::atomic<double> reached = 0;
  std::atomic<bool> go_on = true;
};

}  // namespace

RunResult simulate(const Scenario& scenario, const Progress& progress) {
  const auto shared = boost::interprocess::anonymous_shared_memory(sizeof(Watch));
  auto* const watch = new (shared.get_address()) Watch;
  const Progress tell_parent = [&](Seconds reached) {
    watch->reached = reached.value();
    return watch->go_on.load();
  };
  const ChildOutcome outcome = in_child_process(
      [&] {
        return to_json(simulate_in_this_process(scenario, tell_parent), JsonLayout::one_line);
      },
      [&] { watch->go_on = !progress || progress(Seconds(watch->reached)); });
  if (!outcome.succeeded) throw RunFailed("the run failed: " + outcome.text);
  return from_json<RunResult>(outcome.text);
}

RunResult simulate_in_this_process(const Scenario& scenario, const Progress& progress,
                                   const GiveUp& give_up) {
  // Never destroyed: the process is about to end, and freeing every queued message takes time.
  static Simulation* only = nullptr;
  if (only != nullptr) throw std::logic_error("a process can hold only one simulation");
  const Progress until_given_up = [&](Seconds reached) {
    const Ledger::Balance now = only->ledger().balance();
    return !give_up(reached,
                    {now.tally.offered, now.tally.completed, now.tally.lost(), now.pending()},
                    only->effort()) &&
           (!progress || progress(reached));
  };
  const Scenario complete = with_own_models(scenario);
  only = new Simulation(complete, give_up ? until_given_up : progress);
  return only->run();
}

}  // namespace spillway
