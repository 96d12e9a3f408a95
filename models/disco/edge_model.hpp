#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "spillway/models/control/compression.hpp"

namespace spillway::disco {

/// Whether the codec left so much of the bytes that it is not worth any time at all.
[[nodiscard]] bool saves_nothing(const compression::Counts& counts);

/// What reports have shown of one edge, and from that the most that a codec could achieve on it.
/// Every estimate leans to the hopeful side, since its use is to rule codecs out.
class EdgeModel {
 public:
  explicit EdgeModel(compression::Edge edge) : edge_(std::move(edge)) {}

  void learn_codec(const std::string& codec, const compression::Counts& counts);
  /// `counts` are all of the edge's traffic over `duration`, under `codec`.
  void learn_link(const std::string& codec, const compression::Counts& counts, Seconds duration);
  /// Takes in the executors that its two ends have now.
  void follow(std::span<const control::ComponentReading> components);
  /// Conditions have changed, and `counts` come from after that. What was learnt of other codecs is
  /// rescaled to the processors' new speed, or forgotten if the payload is a different one.
  void rebase(const std::string& codec, const compression::Counts& counts);

  /// The most by which moving to `codec` could multiply the throughput of `now`.
  [[nodiscard]] double speedup_at_most(const std::string& codec, const compression::Counts& now,
                                       Seconds duration) const;
  /// What the traffic of `now` would take under the codec, at best.
  [[nodiscard]] compression::Counts under(const std::string& codec,
                                          const compression::Counts& now) const;
  /// Whether `under` rests on measurements of that codec.
  [[nodiscard]] bool knows(const std::string& codec) const;
  [[nodiscard]] bool knows_any() const { return !seen_.empty(); }
  [[nodiscard]] bool is_useless(const std::string& codec) const;
  /// How busy the codec and the operator kept the busier end. Above 1, a queue was draining.
  [[nodiscard]] double load(const compression::Counts& counts, Seconds duration) const;
  /// The detector's recent record under the codec.
  [[nodiscard]] compression::Detections detections(const std::string& codec) const;

  [[nodiscard]] std::string name() const { return edge_.from + " → " + edge_.to; }
  /// The network cards at its narrower end, if no two tasks share one.
  [[nodiscard]] double links() const { return std::min(edge_.senders, edge_.receivers); }

 private:
  /// How the edge ran under one codec.
  struct Pace {
    Rate tuples;
    Bytes size;         ///< Of a tuple, as sent.
    Bandwidth at_most;  ///< If the time in transit is spent on the link.
  };

  [[nodiscard]] Pace pace_of(const compression::Counts& counts, Seconds duration) const;
  /// The least share of its time that the link would need to carry `wanted`.
  [[nodiscard]] double link_load(Bandwidth wanted, const Pace& now) const;
  /// The mean number of batches on their way over each of the edge's links, by Little's law.
  [[nodiscard]] double in_transit(const compression::Counts& counts, Seconds duration) const;

  compression::Edge edge_;
  std::map<std::string, compression::Counts> seen_;  ///< By codec.
  std::map<std::string, Pace> paces_;                ///< By codec, since conditions last changed.
};

}  // namespace spillway::disco
