#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

/// What middleware between a stream and its store can know about the stream.
struct StreamReport {
  std::string name;
  Rate rate;  ///< The sampling rate that the stream is set to.
  Bytes size;
  bool one_row = true;  ///< False when its messages spread over many partitions.

  std::uint64_t last_due = 0;     ///< IDs are consecutive from 1. This is the newest so far.
  std::uint64_t last_stored = 0;  ///< The highest ID in the store.
  std::uint64_t holes = 0;        ///< IDs so far that overflowed the buffer or whose write failed.
  std::uint64_t in_flight = 0;
  std::uint64_t window = 0;  ///< The most that its clients may have in flight.
  /// False while it waits for a server to start, or its own host is down.
  bool settled = true;
};

/// Where a stream goes, and through how many clients.
struct Route {
  int server = 0;  ///< 0 is the home ring; additional servers count from 1.
  int substreams = 1;

  bool operator==(const Route&) const = default;
};

/// Where a stream's writes start and end, as its driver knows from the ring's tokens.
struct Placement {
  std::string host;  ///< That its clients run on.
  /// The hosts of the home ring that hold its row. None if it writes many rows.
  std::vector<std::string> replicas;
};

}  // namespace spillway
