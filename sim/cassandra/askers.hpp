#pragma once

#include <string>
#include <vector>

#include "spillway/sim/scenario/scenario.hpp"

namespace spillway::cassandra {

/// A stream, or what a bolt reads or writes.
struct Asker {
  std::size_t table;
  const Access& access;
  const std::vector<std::string>& hosts;
};

[[nodiscard]] inline std::vector<Asker> askers_in(const Scenario& scenario) {
  std::vector<Asker> all;
  for (const StreamSpec& it : scenario.streams) all.push_back({it.table, it.access, it.hosts});
  if (!scenario.storm) return all;
  for (const BoltSpec& it : scenario.storm->bolts) {
    if (it.writes) all.push_back({it.table, it.access, scenario.storm->hosts});
    if (it.reads) all.push_back({it.reads->table, it.reads->access, scenario.storm->hosts});
  }
  return all;
}

}  // namespace spillway::cassandra
