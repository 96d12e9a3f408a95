#pragma once

#include <cstdint>

#include <boost/container/small_vector.hpp>

#include "spillway/sim/engine/link.hpp"
#include "spillway/sim/engine/scheduler.hpp"

namespace spillway {

/// The route from one host to another.
struct Path {
  boost::container::small_vector<Link*, 2> shared_links;
  Bandwidth narrowest;  ///< Of all its links.
  Seconds latency;
  Counter* crossed = nullptr;  ///< Of the boundary between the two, if there is one.
};

/// Bytes on their way out along a route, as a fluid.
struct Flow {
  const Path& path;
  s4u::Host* from = nullptr;
  s4u::Host* to = nullptr;
  Lane lane = Lane::traffic;
  Timer timer;
  Callback sent;  ///< Called at the end of each transfer. It may start the next.

  // The rest is for Flows.
  enum class State : std::uint8_t { idle, running, suspended } state = State::idle;
  Activity* activity = nullptr;
  Bytes size;
  Bytes left;
  Bandwidth rate;  ///< While it is a timer.
};

/// A flow is cut into pieces this long, so that meters and its room keep up, and a crash stops it.
inline constexpr Seconds piece_of_a_flow = milliseconds(10);

/// Times flows, which SimGrid shares links among by max-min fairness. One that has its links to
/// itself is only a timer, until another meets it.
class Flows {
 public:
  Flows(Activities& activities, Scheduler& scheduler)
      : activities_(activities), scheduler_(scheduler) {}

  /// What a flow can send in one piece, in the room that the ports leave it now.
  [[nodiscard]] Bytes piece_on(const Path& path);
  void start(Flow& flow, Bytes size);
  /// Takes the flow off its links, if it is on them, until it is resumed.
  void suspend(Flow& flow);
  /// Does nothing unless the flow is suspended, and its lane is running.
  void resume(Flow& flow);

 private:
  [[nodiscard]] Bandwidth room_on(Link& link);
  void set_timer(Flow& flow);
  void give_to_simgrid(Flow& flow);
  void halt(Flow& flow);
  static void leave(Flow& flow);
  static void finish(Flow& flow);

  Activities& activities_;
  Scheduler& scheduler_;
};

}  // namespace spillway
