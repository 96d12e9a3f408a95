#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "spillway/sim/engine/activities.hpp"
#include "spillway/sim/engine/meter.hpp"
#include "spillway/sim/engine/scheduler.hpp"

namespace spillway {

struct Flow;

struct Link {
  s4u::Link* simgrid = nullptr;
  Bandwidth rated;
  Bandwidth bandwidth;
  Meter* meter = nullptr;  ///< Null for a link that flows do not share.

  std::vector<Flow*> timed;
  int in_simgrid = 0;
  Bandwidth simgrid_load;  ///< As it was when the timed flows last got their rates.

  // For Flows, while it shares out bandwidth.
  std::uint64_t visit = 0;
  Bandwidth unclaimed;
  double claimants = 0;
};

/// Bytes on their way out along one route.
struct Flow {
  s4u::Host* from = nullptr;
  s4u::Host* to = nullptr;
  Lane lane = Lane::traffic;
  boost::container::small_vector<Link*, 2> shared_links;
  Bandwidth narrowest;  ///< Of all the links on the route.
  Callback sent;        ///< Called at the end of each transfer. It may start the next.
  Timer timer;

  // The rest is for Flows.
  enum class State : std::uint8_t { idle, timed, in_simgrid, suspended } state = State::idle;
  Activity* activity = nullptr;
  Bytes size;
  Bytes left;
  Bandwidth rate;
  Bandwidth new_rate;
  std::uint64_t visit = 0;
};

/// Times transfers, which share links by max-min fairness.
///
/// A transfer that is alone on its links is a timer. So are a few that overlap briefly, at the
/// rates that SimGrid would give them. Once two lasting transfers or a crowd meet, all that are
/// joined by links go to SimGrid with the bytes they have left. So does any that meets those,
/// unless it is brief and they leave it so much of the link that it would not slow them.
class Flows {
 public:
  Flows(Activities& activities, Scheduler& scheduler);

  void start(Flow& flow, Bytes size);
  /// Takes the flow off its links, if it is on them, until it is resumed.
  void suspend(Flow& flow);
  /// Does nothing unless the flow is suspended, and its lane is running.
  void resume(Flow& flow);

 private:
  void join(Flow& flow);
  void leave(Flow& flow);
  void finish(Flow& flow);
  void set_timer(Flow& flow, Bandwidth rate);
  void give_to_simgrid(Flow& flow);
  [[nodiscard]] Bytes left_of(const Flow& flow) const;

  void share_links_of(const Flow& flow);
  bool share(std::span<Link* const> links);
  [[nodiscard]] Bandwidth load_now(const Link& link);
  void follow_simgrid();
  void gather_around(std::span<Link* const> links);
  [[nodiscard]] bool group_needs_simgrid();
  void share_fairly();

  Activities& activities_;
  Scheduler& scheduler_;
  /// The timed flows that affect one another, and their links.
  std::vector<Flow*> group_;
  std::vector<Link*> group_links_;
  std::uint64_t visit_ = 0;
  /// Links whose timed flows use what SimGrid's leave, and must follow when that changes.
  std::vector<Link*> mixed_links_;
};

}  // namespace spillway
