#pragma once

// What passes between Nimbus and a controller about codecs: reports in, orders out.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway::compression {

/// One input of one bolt.
struct Edge {
  std::string from;
  std::string to;
  int senders = 1;  ///< The tasks of `from`.
  int receivers = 1;
};

/// The detector's decisions on decoded frames, against its decisions on the originals.
struct Detections {
  double true_positives = 0;
  double true_negatives = 0;
  double false_positives = 0;
  double false_negatives = 0;

  Detections& operator+=(const Detections& more) {
    true_positives += more.true_positives;
    true_negatives += more.true_negatives;
    false_positives += more.false_positives;
    false_negatives += more.false_negatives;
    return *this;
  }
  [[nodiscard]] double judged() const {
    return true_positives + true_negatives + false_positives + false_negatives;
  }
  /// DIsCO Eq. 1. It is 1 when nothing was judged, as under a lossless codec.
  [[nodiscard]] double accuracy() const {
    return judged() > 0 ? (true_positives + true_negatives) / judged() : 1;
  }
};

/// Sums over processed mini-batches. Times are those that a task could read from its own clock.
struct Counts {
  double batches = 0;
  double tuples = 0;
  Detections detections;
  Bytes raw;           ///< Payload that left its worker, before the codec.
  Bytes sent;          ///< The same, after the codec.
  Seconds compress;    ///< From handing a batch to the codec threads until the last is done.
  Seconds transit;     ///< From then until it reaches the receiving task's queue.
  Seconds decompress;  ///< Like `compress`.
  Seconds execute;     ///< In the receiving operator.
  double queued = 0;   ///< Tuples left in the receiving task's queue as each batch ended.

  Counts& operator+=(const Counts& more) {
    batches += more.batches;
    tuples += more.tuples;
    detections += more.detections;
    raw += more.raw;
    sent += more.sent;
    compress += more.compress;
    transit += more.transit;
    decompress += more.decompress;
    execute += more.execute;
    queued += more.queued;
    return *this;
  }
};

/// A monitor report (DIsCO §2.2). It counts only batches sent under the latest orders.
struct Report {
  Seconds time;       ///< When Nimbus formed it.
  Seconds duration;   ///< Over which its batches were processed; above zero.
  std::string codec;  ///< In force; "lz4+none" and the like when edges differ.
  Counts total;
  std::vector<Counts> edges;  ///< In the order of Topology::edges.

  [[nodiscard]] Rate throughput() const { return total.tuples / duration; }
};

/// How tuples are to be sent.
struct Choice {
  std::string codec = "none";
  Bytes above;  ///< Tuples of at most this size are sent as they are.

  bool operator==(const Choice&) const = default;
};

struct Order {
  Choice choice;
  std::optional<std::size_t> edge;  ///< A place in Topology::edges; every edge when absent.
};

}  // namespace spillway::compression
