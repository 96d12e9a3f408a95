#include "spillway/sim/scenario/scenario.hpp"

#include <algorithm>
#include <set>

namespace spillway {

Seconds Scenario::longest_cycle() const {
  Seconds longest = cassandra && cassandra->pauses ? cassandra->pauses->every : Seconds();
  if (!storm) return longest;
  if (storm->batch.size > 1) longest = std::max(longest, storm->batch.timeout);
  for (const BoltSpec& bolt : storm->bolts)
    longest = std::max(longest, bolt.window.value_or(longest));
  return longest;
}

int Scenario::copies_of_a_row() const {
  std::set<std::string> datacenters;
  for (const HostSpec* host : platform.hosts_in(cassandra->hosts))
    datacenters.insert(host->datacenter);
  return cassandra->replication.copies(datacenters.size());
}

bool Scenario::has_reads() const {
  return std::ranges::count(streams, Operation::read, &StreamSpec::operation) > 0;
}

bool Scenario::watches_lag() const {
  const auto reads_kafka = [](const SpoutSpec& spout) { return spout.load.kafka.has_value(); };
  return (slo && slo->lag) || (storm && std::ranges::any_of(storm->spouts, reads_kafka));
}

}  // namespace spillway
