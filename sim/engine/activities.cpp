#include "spillway/sim/engine/activities.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <simgrid/kernel/resource/Model.hpp>

#include "spillway/sim/engine/simgrid_versions.hpp"

namespace spillway {
namespace {

Seconds simgrid_now() {
  return Seconds(s4u::Engine::get_clock());
}

/// SimGrid's clock is a sum of steps, so it may miss a time by a rounding error.
bool simgrid_has_reached(Seconds time) {
  return simgrid_now() * (1 + 1e-15) >= time;
}

}  // namespace

struct Activity {
  Timer ending;
  std::vector<Activity*>& home;
  s4u::ActivityPtr simgrid;
  Callback done;
  bool running = false;

  /// SimGrid never frees an Io, and an Exec is dear to make, so both are used again.
  template <class Kind>
  Kind& recycled() {
    if (!simgrid) {
      simgrid = Kind::init();
      simgrid->set_data(this);
    }
    simgrid->set_state(s4u::Activity::State::INITED);
    return static_cast<Kind&>(*simgrid);
  }
};

Activities::Activities(s4u::Engine& simgrid, Clock& calendar, Dispatch dispatch)
    : simgrid_(simgrid), calendar_(calendar), dispatch_(dispatch) {
  any_simgrid::on_completion(
      [this](const s4u::Activity& activity) { ended(*activity.get_data<Activity>()); });
  // SimGrid returns to its caller after each step for as long as this set is not empty.
  simgrid.track_vetoed_activities(&vetoed_);
}

Activities::~Activities() = default;

Activity* Activities::execute(s4u::Host* host, double flops, Callback done) {
  Activity& activity = claim(idle_executions_, std::move(done));
  auto& execution = activity.recycled<s4u::Exec>();
  execution.set_flops_amount(flops);
  execution.set_host(host);
  execution.start();
  return &activity;
}

Activity* Activities::transfer(s4u::Host* from, s4u::Host* to, Bytes size, Callback done) {
  Activity& activity = claim(idle_transfers_, std::move(done));
  const double bytes = std::max(1.0, std::round(size.value()));
  activity.simgrid = s4u::Comm::sendto_async(from, to, static_cast<std::uint64_t>(bytes));
  activity.simgrid->set_data(&activity);
  return &activity;
}

Activity* Activities::access(s4u::Disk* disk, bool writing, Bytes size, Callback done) {
  Activity& activity = claim(idle_accesses_, std::move(done));
  auto& access = activity.recycled<s4u::Io>();
  access.set_size(static_cast<sg_size_t>(std::max(1.0, size.value()) * disk_units_a_byte));
  access.set_op_type(writing ? s4u::Io::OpType::WRITE : s4u::Io::OpType::READ);
  access.set_disk(disk);
  access.start();
  return &activity;
}

double Activities::cancel(Activity* activity) {
  catch_up();
  activity->done = nullptr;
  if (!std::exchange(activity->running, false)) return 0;
  --running_;
  const double left = activity->simgrid->get_remaining();
  activity->simgrid->cancel();
  // Until SimGrid's next step, it still refers to the activity and gives it a share.
  step(simgrid_now());
  activity->home.push_back(activity);
  return left;
}

void Activities::set_bandwidth(s4u::Link* link, Bandwidth bandwidth) {
  catch_up();
  link->set_bandwidth(bandwidth.value());
}

void Activities::look_ahead(Seconds time) {
  if (running_ == 0) {
    quiet_until_ = Seconds::infinite();
  } else if (optional() && changed_) {
    solve();
  } else {
    step(time);
    quiet_until_ = simgrid_has_reached(time) ? time : simgrid_now();
    changed_ = true;
  }
}

Activity& Activities::claim(Idle& idle, Callback done) {
  catch_up();
  if (idle.empty()) {
    all_.push_back(std::make_unique<Activity>(Activity{Timer(calendar_), idle}));
    idle.push_back(all_.back().get());
  }
  Activity& activity = *idle.back();
  idle.pop_back();
  activity.done = std::move(done);
  activity.running = true;
  ++running_;
  return activity;
}

void Activities::ended(Activity& activity) {
  if (!std::exchange(activity.running, false)) return;
  --running_;
  activity.ending.set(simgrid_now(), [&activity] {
    const Callback done = std::move(activity.done);
    activity.home.push_back(&activity);
    done();
  });
}

void Activities::catch_up() {
  while (!simgrid_has_reached(calendar_.now())) step(calendar_.now());
  quiet_until_ = calendar_.now();
  changed_ = true;
}

/// Stops early if an activity ends.
void Activities::step(Seconds until) {
  simgrid_.run_until(until < Seconds::infinite() ? std::max(until, simgrid_now()).value() : -1);
}

/// Has SimGrid work out its rates, and when the next activity ends, without moving its clock.
void Activities::solve() {
  const Seconds now = simgrid_now();
  Seconds soonest = Seconds::infinite();
  for (simgrid::kernel::resource::Model* model : simgrid_.get_all_models()) {
    const Seconds wait(model->next_occurring_event(now.value()));
    if (wait >= Seconds()) soonest = std::min(soonest, now + wait);
  }
  quiet_until_ = std::max(quiet_until_, soonest);
  changed_ = false;
}

}  // namespace spillway
