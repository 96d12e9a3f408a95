#pragma once

#include <optional>
#include <string>
#include <vector>

#include "spillway/sim/run/summary.hpp"
#include "spillway/sim/subsystem/codec_change.hpp"

// details.json, which a report draws on to show why. details.cpp says what each field means.

namespace spillway {

class Slowest;
namespace judge {
struct Evidence;
}

struct TracedStep {
  std::string what;
  std::string where;
  Seconds start;
  Seconds length;
};

struct TracedMessage {
  std::string source;
  std::uint64_t id = 0;
  Seconds latency;
  std::vector<TracedStep> steps;
};

struct Details {
  std::optional<TimeSpent> slowest_time_spent;
  Named<std::vector<double>> utilization;
  std::vector<CodecChange> codecs;
  std::vector<TracedMessage> slowest;
  std::vector<std::vector<Seconds>> drawn_from;
};

/// Adds all but the codecs.
void gather_details(const Slowest& slowest, const Summary& summary, const judge::Evidence& evidence,
                    Details& details);

void declare(Fields& fields, Details& details);

}  // namespace spillway
