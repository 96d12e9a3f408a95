#pragma once

#include <algorithm>
#include <utility>

#include "spillway/sim/engine/activities.hpp"
#include "spillway/sim/engine/meter.hpp"

namespace spillway {

struct Flow;

/// One of SimGrid's links. Small messages pass its port one after another, and flows share it as a
/// fluid. Each kind has the room that the other leaves, and never less than its fair share.
class Link {
 public:
  /// `use` is null for a link that is not shared.
  Link(s4u::Link* link, Bandwidth speed, Meter* use) : simgrid(link), rated(speed), meter(use) {
    set_bandwidth(rated);
    if (meter != nullptr) meter->follow(port_busy_);
  }
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  [[nodiscard]] Bandwidth bandwidth() const { return bandwidth_; }
  void set_bandwidth(Bandwidth bandwidth) {
    bandwidth_ = bandwidth;
    seconds_a_byte_ = 1 / bandwidth.value();
  }

  /// When the port will have sent all that it has, by the traffic clock.
  [[nodiscard]] Seconds free_at() const { return free_at_; }
  /// Queues bytes at the port, and returns when the last of them leaves. Their connection's earlier
  /// bytes have left by `connection_free_at`.
  Seconds book(Bytes size, Seconds now, Seconds connection_free_at) {
    const Seconds time(size.value() * seconds_a_byte_);
    free_at_ = later_of(free_at_, now) + (flows == 0 ? time : time / share_of_port());
    port_busy_ += time;
    connection_time_ += later_of(free_at_, connection_free_at) - connection_free_at;
    return free_at_;
  }

  /// What the port has lately left for flows. It looks again once `period` has passed.
  [[nodiscard]] Bandwidth room_for_flows(Seconds now, Seconds period) {
    if (const Seconds time = now - measured_at_; time >= period) {
      port_use_ = (port_busy_ - std::exchange(busy_when_measured_, port_busy_)) / time;
      connections_ = std::max(std::exchange(connection_time_, {}) / time, 1.0);
      measured_at_ = now;
    }
    return bandwidth_ * std::max(1 - port_use_, 1 - fair_share_of_port());
  }

  s4u::Link* const simgrid;
  const Bandwidth rated;
  Bandwidth in_simgrid = rated;  ///< What SimGrid takes its bandwidth to be.

  Bandwidth most_for_flows;   ///< What they could use, if nothing else were in their way.
  Flow* lone_flow = nullptr;  ///< Its only flow, if that has not been given to SimGrid.

  // What each message needs comes next, to share a line of the cache.
  Meter* const meter;
  int flows = 0;

 private:
  [[nodiscard]] double fair_share_of_port() const {
    return connections_ / (connections_ + std::max(flows, 1));
  }
  [[nodiscard]] double share_of_port() const {
    return std::max(1 - most_for_flows / bandwidth_, fair_share_of_port());
  }

  Seconds free_at_;
  double seconds_a_byte_ = 0;
  Seconds port_busy_;
  Seconds connection_time_;  ///< Summed over those with bytes at the port, since it was measured.
  Bandwidth bandwidth_;
  Seconds measured_at_;
  Seconds busy_when_measured_;
  double port_use_ = 0;
  double connections_ = 1;  ///< At the port, on average.
};

}  // namespace spillway
