#include "spillway/sim/storm/thread.hpp"

#include <utility>

#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {
namespace {

/// WaitStrategyProgressive as defaults.yaml sets it for spouts and bolts, and WorkerTransfer's
/// loop. In 1.x, DisruptorQueue's Flusher.
jvm::Poller::Habit habit_of(Thread::Role role, const Cluster& cluster) {
  if (cluster.spec().version == StormVersion::v0_10 || role == Thread::Role::other) return {};
  const StormCosts& costs = cluster.costs();
  const auto pace = [&](Seconds sleep) { return jvm::Poller::Pace::of(sleep, costs.poll_cpu); };
  if (role == Thread::Role::spout) return {.lazy = pace(costs.spout_sleep)};
  if (role == Thread::Role::transfer) return {.lazy = pace(costs.transfer_sleep)};
  return {pace(costs.bolt_park_period), costs.bolt_park_time, pace(costs.bolt_sleep)};
}

}  // namespace

Thread::Thread(Worker& worker, const ResourceId& id, Role role)
    : worker_(worker),
      collector_(worker.collector()),
      clock_(worker.cluster().clock()),
      meter_(worker.cluster().meter(id)),
      role_(role),
      preempts_(!worker.cluster().is_v2()),
      poller_(worker.cluster().engine(), habit_of(role, worker.cluster())),
      next_poll_(clock_),
      wakeup_(worker.cluster().costs().wakeup_cpu) {
  poller_.start_lazily(worker.host());
}

void Thread::run(Seconds work, Callback&& then) {
  begin(std::move(then));
  ++unfinished_;
  start(work + std::exchange(owed_, {}));
}

void Thread::run_in_parallel(std::span<const Seconds> shares, Callback&& then) {
  begin(std::move(then));
  unfinished_ += static_cast<int>(shares.size());
  for (const Seconds share : shares) start(share);
}

void Thread::sleep(Seconds time, Callback&& then) {
  begin(std::move(then));
  ++unfinished_;
  on_core_ = false;
  clock_.after(time, life_.guard([this] { finish(false); }));
}

void Thread::stop() {
  life_.end();
  poller_.stop();
  next_poll_.cancel();
  unfinished_ = 0;
  owed_ = {};
  awake_ = false;
  on_core_ = false;
  meter_.set_in_use(0);
}

void Thread::begin(Callback&& then) {
  then_ = std::move(then);
  if (awake_) return;
  awake_ = true;
  poller_.stop();
  owed_ += wakeup_;
  if (preempts_) worker_.count_wakeup();
  meter_.set_in_use(1);
}

void Thread::start(Seconds work) {
  Host& host = worker_.host();
  const bool has_core = std::exchange(on_core_, false) && wakeups_seen_ == worker_.wakeups();
  if (collector_.paused()) {
    collector_.after_pause(life_.guard([this, work] { start(work); }));
  } else if (has_core) {
    host.keep_computing(work * host.cpu_use().polling_slowdown(0),
                        life_.guard([this] { finish(true); }));
  } else if (work > Seconds()) {
    host.compute(work * host.cpu_use().polling_slowdown(1), life_.guard([this] { finish(true); }));
  } else {
    clock_.after(Seconds(), life_.guard([this] { finish(false); }));
  }
}

void Thread::finish(bool on_core) {
  if (collector_.paused()) return collector_.after_pause(life_.guard([this] { finish(false); }));
  if (--unfinished_ > 0) return;
  on_core_ = on_core;
  wakeups_seen_ = worker_.wakeups();
  const Callback then = std::move(then_);
  then();
  on_core_ = false;
  if (busy()) return;
  awake_ = false;
  meter_.set_in_use(0);
  if (worker_.up()) poller_.start(worker_.host());
}

}  // namespace spillway::storm
