#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "spillway/models/codec/profile.hpp"
#include "spillway/models/core/distributions.hpp"
#include "spillway/models/core/rate_schedule.hpp"
#include "spillway/sim/scenario/access.hpp"

namespace spillway {

/// What a message carries. A fixed size is a profile of one sample.
using Payload = std::shared_ptr<const codec::Profile>;
[[nodiscard]] Payload payload_of_size(Bytes size);

enum class ArrivalPattern { poisson, periodic };

/// The topic that a spout reads.
struct KafkaSpec {
  int partitions = 1;
  Seconds retention = seconds(7 * 86400);  ///< The brokers' default.
  Seconds commit_period = seconds(30);     ///< KafkaSpout's default, as is the next.
  int max_uncommitted_offsets = 10'000'000;

  /// At a higher rate, partitions reach that limit and wait for each commit.
  [[nodiscard]] Rate ceiling() const {
    return 1.0 * max_uncommitted_offsets * partitions / commit_period;
  }
};

/// The messages that a spout or a stream is offered.
struct Load {
  /// Absent for `rate: max`, which offers messages as fast as they are accepted.
  std::optional<RateSchedule> rate;
  ArrivalPattern arrivals = ArrivalPattern::poisson;
  /// Absent for the default: all distinct for a spout, one partition of its own for a stream.
  std::optional<KeyDistribution> keys;
  /// How many messages may wait at the source: a count, or that long's worth at the peak rate.
  std::variant<std::uint64_t, Seconds> buffer = Seconds::infinite();
  /// Spreads the sources of one name in time: number i of n follows `rate` i/n of this late.
  Seconds stagger;
  std::optional<KafkaSpec> kafka;
  bool stepped = false;  ///< `rate` is a list of steps, whose last one is meant to last.

  /// In the long run, for a run that lasts `until` then. It needs a `rate`.
  [[nodiscard]] Rate usual_rate(Seconds until) const {
    const RateSchedule& schedule = rate.value();
    const bool holds_last = stepped && schedule.period() == Seconds::infinite();
    return std::max(schedule.mean(until), holds_last ? schedule.points().back().rate : Rate());
  }
};

/// Clients that talk straight to Cassandra.
struct StreamSpec {
  std::string name;
  std::vector<std::string> hosts;
  int count = 1;
  Load load{.buffer = seconds(1)};  ///< Of each client.
  Payload payload;                  ///< From `size`, or from `payload`.
  int in_flight = 1024;
  int threads = 1;  ///< Of each client. They share its `in_flight`.
  Access access;
  std::size_t table = 0;  ///< Among `CassandraSpec::tables`.

  [[nodiscard]] double share_of(Operation operation) const { return access.share_of(operation); }
};

}  // namespace spillway
