#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "spillway/io/process/child_process.hpp"
#include "spillway/sim/cassandra/subsystem.hpp"
#include "spillway/sim/clients/subsystem.hpp"
#include "spillway/sim/scenario/load.hpp"
#include "spillway/sim/storm/subsystem.hpp"
#include "spillway/sim/workload/ledger.hpp"

namespace spillway::testing {

/// Storm writes to a ring that a stream also reads.
inline constexpr std::string_view storm_into_ring = R"(
version: 1
duration: 10s
fidelity: exact
platform:
  latency: 200us
  groups:
    storm: {count: 2, cores: 8, nic: 1Gbps}
    ring: {count: 3, cores: 8, nic: 1Gbps}
    clients: {count: 1, cores: 2, nic: 1Gbps}
payloads:
  item: {size: 200B}
storm:
  hosts: storm
  message_timeout: 1s
  load_aware: false
  spouts:
    source: {parallelism: 2, payload: item, rate: 2000/s, replay: true}
  bolts:
    parse: {parallelism: 2, inputs: [{from: source}], cost: 100us}
    store: {parallelism: 2, inputs: [{from: parse}], cost: 20us, writes: cassandra}
cassandra: {hosts: ring, replication_factor: 3, consistency: QUORUM, read_consistency: QUORUM}
streams:
  lookups: {hosts: clients, operation: read, rate: 500/s, size: 100B, keys: distinct}
)";

/// The parts of a run, for a test to reach into.
struct Pipeline {
  const Scenario& scenario;
  Engine engine{scenario.platform, scenario.seed};
  Ledger ledger{engine};
  SourceFactory new_source = std::bind_front(&Ledger::new_source, &ledger);
  cassandra::Subsystem ring{engine, scenario};
  storm::Subsystem storm{engine, scenario, new_source, &ring.sink()};
  streams::Subsystem streams{engine, scenario, new_source, ring.sink()};

  void run_until(Seconds end) {
    engine.calendar().at(end, [this] { engine.stop(); });
    engine.run();
    ledger.audit();
  }
};

/// Calls `measure` in a process of its own.
inline double measure_pipeline(const std::vector<std::string>& settings,
                               const std::function<double(Pipeline&)>& measure) {
  const Scenario scenario = load_scenario_text(storm_into_ring, settings).scenario;
  const ChildOutcome outcome = in_child_process([&] {
    Pipeline pipeline{scenario};
    return std::to_string(measure(pipeline));
  });
  if (!outcome.succeeded) throw std::runtime_error(outcome.text);
  return std::stod(outcome.text);
}

}  // namespace spillway::testing
