#include "spillway/sim/engine/flows.hpp"

#include <algorithm>
#include <utility>

namespace spillway {

Bytes Flows::piece_on(const Path& path) {
  Bandwidth room = path.narrowest;
  for (Link* link : path.shared_links) room = std::min(room, room_on(*link));
  return room * piece_of_a_flow;
}

void Flows::start(Flow& flow, Bytes size) {
  flow.size = flow.left = std::max(size, Bytes(1));
  if (flow.lane == Lane::background) {
    for (const Link* link : flow.path.shared_links) {
      flow.left = std::max(flow.left, size * link->meter->background_slowdown());
    }
  }
  flow.state = Flow::State::suspended;
  resume(flow);
}

void Flows::suspend(Flow& flow) {
  if (flow.state != Flow::State::running) return;
  halt(flow);
  leave(flow);
  flow.state = Flow::State::suspended;
}

void Flows::resume(Flow& flow) {
  if (flow.state != Flow::State::suspended || scheduler_.frozen(flow.lane)) return;
  flow.state = Flow::State::running;
  bool alone = activities_.optional();
  for (Link* link : flow.path.shared_links) {
    link->most_for_flows += flow.path.narrowest;
    alone = ++link->flows == 1 && alone;
  }
  // SimGrid cannot time a route that has latency but no links.
  if (alone || flow.path.narrowest == Bandwidth::infinite()) return set_timer(flow);
  for (const Link* link : flow.path.shared_links) {
    if (Flow* other = link->lone_flow) {
      halt(*other);
      give_to_simgrid(*other);
    }
  }
  give_to_simgrid(flow);
}

/// In a skip, the meter's background_slowdown() stands for the port's traffic.
Bandwidth Flows::room_on(Link& link) {
  if (scheduler_.frozen(Lane::traffic)) return link.bandwidth();
  return link.room_for_flows(scheduler_.clock(Lane::traffic).now(), piece_of_a_flow / 2);
}

void Flows::set_timer(Flow& flow) {
  flow.rate = flow.path.narrowest;
  for (Link* link : flow.path.shared_links) {
    link->lone_flow = &flow;
    flow.rate = std::min(flow.rate, room_on(*link));
  }
  flow.timer.set_after(flow.left / flow.rate, [&flow] { finish(flow); });
}

void Flows::give_to_simgrid(Flow& flow) {
  for (Link* link : flow.path.shared_links) {
    const Bandwidth room = room_on(*link);
    if (std::exchange(link->in_simgrid, room) != room)
      activities_.set_bandwidth(link->simgrid, room);
  }
  flow.activity = activities_.transfer(flow.from, flow.to, flow.left, [&flow] { finish(flow); });
}

/// Stops its timer or its activity, and notes what is left.
void Flows::halt(Flow& flow) {
  if (flow.activity != nullptr) {
    flow.left = Bytes(activities_.cancel(std::exchange(flow.activity, nullptr)));
    return;
  }
  const Seconds time = flow.timer.due() - scheduler_.calendar().now();
  flow.left = time > Seconds() ? time * flow.rate : Bytes();
  flow.timer.cancel();
  for (Link* link : flow.path.shared_links) link->lone_flow = nullptr;
}

void Flows::leave(Flow& flow) {
  for (Link* link : flow.path.shared_links) {
    link->most_for_flows -= flow.path.narrowest;
    link->lone_flow = nullptr;
    --link->flows;
  }
}

void Flows::finish(Flow& flow) {
  leave(flow);
  flow.activity = nullptr;
  flow.state = Flow::State::idle;
  for (const Link* link : flow.path.shared_links) {
    link->meter->add_busy(flow.size / link->bandwidth(), flow.lane);
  }
  flow.sent();
}

}  // namespace spillway
