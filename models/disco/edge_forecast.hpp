#pragma once

#include <deque>
#include <string>

#include "spillway/models/disco/edge_model.hpp"

namespace spillway::disco {

/// Predicts how busy one edge would be under each codec, were the worst of its recent loads and
/// link speeds to return. The link is taken for an M/M/1 queue, whose wait shows its speed.
class EdgeForecast {
 public:
  struct Outlook {
    double link = 0;  ///< The share of its time that the link would need.
    double ends = 0;  ///< The same of the sender's codec, or of the receiver if that is busier.
    Seconds coding;   ///< For one batch, as is the next.
    Seconds sending;

    [[nodiscard]] double load() const { return std::max(link, ends); }
  };

  /// What one period's readings say of the edge.
  struct Period {
    Seconds length;
    Rate tuples;
    double held_back = 1;  ///< The messages offered, for each one that the spouts took.
    double card_use = 1;   ///< Of Storm's busiest network card.
    bool keeps_up = false;
  };

  EdgeForecast(compression::Edge edge, std::string codec)
      : model_(std::move(edge)), codec_(std::move(codec)) {}

  /// `counts` are all of the edge's traffic over `duration`, under the codec in force.
  void add(const compression::Counts& counts, Seconds duration);
  void add(const Period& period);
  void switch_to(std::string codec);

  /// These three need an edge that has traffic.
  [[nodiscard]] Outlook under(const std::string& codec) const;
  /// How long the latest batches waited for the link.
  [[nodiscard]] Seconds queue() const { return link_time(recent_.back().counts); }
  /// For how long batches will wait behind those that are queued now, after a switch to `codec`.
  [[nodiscard]] Seconds time_to_drain(const std::string& codec) const;

  /// Whether tuples have left their worker under the codec in force.
  [[nodiscard]] bool has_traffic() const { return sum_.counts.sent > Bytes(); }
  /// Whether that codec has been watched for long enough to compare others with it.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] const std::string& codec() const { return codec_; }
  [[nodiscard]] const EdgeModel& model() const { return model_; }
  [[nodiscard]] EdgeModel& model() { return model_; }

 private:
  struct Stretch {
    compression::Counts counts;
    Seconds duration;
  };

  [[nodiscard]] Seconds link_time(const compression::Counts& counts) const;
  [[nodiscard]] Bandwidth speed_in(const Stretch& stretch) const;
  /// Whether a link of that speed is, or the sender's codec.
  [[nodiscard]] bool is_full(Bandwidth speed) const;
  void learn_latency(double card_use);

  EdgeModel model_;
  std::string codec_;
  std::deque<Stretch> recent_;  ///< Under the codec in force.
  Stretch sum_;                 ///< Of those.
  compression::Counts unlearnt_;
  Bytes size_;  ///< Of a tuple, before the codec.
  Bandwidth speed_ = Bandwidth::infinite();
  Bandwidth least_speed_;  ///< Known while something other than a card holds the spouts back.
  Seconds latency_;        ///< The part of a batch's transit that no codec shortens.
  Seconds quickest_transit_ = Seconds::infinite();

  // Without a codec. The worst are of two periods in a row, since one may be a pause.
  Bandwidth demand_;
  Bandwidth worst_demand_;
  double link_use_ = 0;
  double worst_link_use_ = 0;
};

}  // namespace spillway::disco
