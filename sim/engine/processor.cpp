#include "spillway/sim/engine/processor.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <numbers>
#include <utility>

#include <simgrid/s4u/Host.hpp>

namespace spillway {
namespace {

/// Documented: Linux's base_slice_ns, earlier sched_min_granularity_ns (kernel/sched/fair.c).
Seconds base_slice_for(int cores) {
  return microseconds(750) * std::bit_width(static_cast<unsigned>(std::min(cores, 8)));
}

/// Linux ends a slice at its next tick. Assumed: CONFIG_HZ=250, the default (kernel/Kconfig.hz).
constexpr Seconds kernel_tick = milliseconds(4);

/// After so many turns each with nothing else happening, threads simply share the cores.
constexpr int slices_before_sharing = 8;

}  // namespace

Processor::Processor(Activities& activities, Scheduler& scheduler, s4u::Host* host, Meter& meter)
    : activities_(activities),
      scheduler_(scheduler),
      host_(host),
      meter_(meter),
      cores_(host->get_core_count()),
      flops_(host->get_speed()),
      slowness_(reference_speed / flops_),
      base_slice_(base_slice_for(cores_)) {}

Processor::~Processor() {
  for (Threads* place :
       {&woken_, &resting_, &entitled_, &spare_, &overstaying_, &shared_, &frozen_}) {
    place->clear_and_dispose(std::default_delete<Thread>());
  }
}

/// Leaves out the thread that is being called back. `visit` may take a thread from its place.
template <class Visit>
void Processor::for_each_in(std::initializer_list<Threads*> places, Visit visit) {
  for (Threads* place : places) {
    for (auto next = place->begin(); next != place->end();) {
      Thread& thread = *next++;
      if (&thread != calling_back_) visit(thread);
    }
  }
}

void Processor::wake(Seconds work, Callback&& done, Lane lane) {
  Thread& thread = *new Thread(scheduler_.calendar(), work, std::move(done), lane);
  if (scheduler_.frozen(lane)) return move(thread, frozen_);
  if (!shared_.empty()) take_back_from_simgrid();
  slices_unchanged_ = 0;
  ++count_of(thread);
  if (has_free_core() && !anyone_waits()) {
    start(thread, entitled_);
  } else {
    move(thread, woken_);
  }
  settle();
}

void Processor::carry_on(Seconds work, Callback&& done) {
  SPILLWAY_CHECK(calling_back_ != nullptr, "a thread carries on from its own callback, once");
  if (scheduler_.frozen(calling_back_->lane)) return wake(work, std::move(done), Lane::traffic);
  Thread& thread = *std::exchange(calling_back_, nullptr);
  thread.work_left = work;
  thread.done = std::move(done);
  run(thread);
}

void Processor::set_speed(double speed) {
  take_back_from_simgrid();
  for_each_in({&entitled_, &spare_, &overstaying_}, [this](Thread& thread) { pause(thread); });
  slowness_ = 1 / speed;
  for_each_in({&entitled_, &spare_, &overstaying_}, [this](Thread& thread) { run(thread); });
  settle();
}

void Processor::crash() {
  for_each_in({&woken_, &resting_, &entitled_, &spare_, &overstaying_, &shared_},
              [this](Thread& thread) {
                pause(thread);
                remove(thread);
              });
  frozen_.clear_and_dispose(std::default_delete<Thread>());
  settle();
}

void Processor::freeze_traffic() {
  take_back_from_simgrid();
  for_each_in({&entitled_, &spare_, &overstaying_, &woken_, &resting_}, [this](Thread& thread) {
    if (thread.lane != Lane::traffic) return;
    pause(thread);
    --count_of(thread);
    move(thread, frozen_);
  });
  settle();
}

void Processor::thaw_traffic() {
  take_back_from_simgrid();
  for_each_in({&frozen_}, [this](Thread& thread) {
    ++count_of(thread);
    move(thread, thread.lasting ? resting_ : woken_);
  });
  settle();
}

void Processor::start(Thread& thread, Threads& place) {
  // A tick may come at any moment, so that no cost is just too long for every slice. Steps of the
  // golden ratio spread the moments evenly.
  tick_phase_ += std::numbers::phi;
  tick_phase_ -= static_cast<int>(tick_phase_);
  thread.slice_left = base_slice_ + kernel_tick * tick_phase_;
  move(thread, place);
  run(thread);
}

/// Until its work or its slice ends.
void Processor::run(Thread& thread) {
  Seconds time = std::exchange(thread.work_left, {}) * slowness_;
  if (time > thread.slice_left) {
    thread.work_left = (time - thread.slice_left) / slowness_;
    time = thread.slice_left;
  }
  thread.slice_left -= time;
  if (!activities_.optional() && time > Seconds()) return run_in_simgrid(thread, time);
  thread.timer.set_after(time, [this, &thread] { stopped(thread); });
}

void Processor::run_in_simgrid(Thread& thread, Seconds time) {
  thread.activity = activities_.execute(host_, time.value() * flops_, [this, &thread] {
    thread.activity = nullptr;
    if (thread.place == &shared_) {
      move(thread, overstaying_);
      take_back_from_simgrid();
    }
    stopped(thread);
  });
}

void Processor::pause(Thread& thread) {
  Seconds unused;
  if (thread.activity != nullptr) {
    unused = Seconds(activities_.cancel(std::exchange(thread.activity, nullptr)) / flops_);
  } else if (thread.timer.pending()) {
    unused = thread.timer.due() - scheduler_.calendar().now();
    thread.timer.cancel();
  }
  thread.work_left += unused / slowness_;
  thread.slice_left += unused;
}

void Processor::stopped(Thread& thread) {
  if (thread.done.cancelled()) {
    remove(thread);
  } else if (thread.work_left > Seconds()) {
    end_slice(thread);
  } else {
    finish(thread);
  }
  settle();
}

void Processor::finish(Thread& thread) {
  slices_unchanged_ = 0;
  const Callback done = std::move(thread.done);
  calling_back_ = &thread;
  done();
  if (std::exchange(calling_back_, nullptr) == nullptr) return;
  if (thread.lasting && thread.place == &entitled_) owed_ += thread.slice_left;
  remove(thread);
}

void Processor::end_slice(Thread& thread) {
  --count_of(thread);
  thread.lasting = true;
  ++count_of(thread);
  if (!anyone_waits()) {
    move(thread, overstaying_);
    thread.slice_left = Seconds::infinite();
    return run(thread);
  }
  move(thread, resting_);
  if (total(&Census::fresh) == 0 &&
      ++slices_unchanged_ >= slices_before_sharing * total(&Census::lasting)) {
    share_in_simgrid();
  }
}

void Processor::remove(Thread& thread) {
  --count_of(thread);
  thread.place->erase_and_dispose(Threads::s_iterator_to(thread), std::default_delete<Thread>());
}

/// After any change: gives out the cores, and tells the meter.
void Processor::settle() {
  if (calling_back_ != nullptr) return;
  const int lasting = total(&Census::lasting);
  if (lasting > 0) {
    const Seconds now = scheduler_.calendar().now();
    // More than a fair share is not held against them later.
    owed_ = std::max(owed_ + (now - std::exchange(owed_at_, now)) * owed_growth_,
                     std::min(owed_, Seconds()));
  }
  if (anyone_waits()) hand_out_cores();

  // Fresh jobs beyond the cores are mostly tasks in a pool's queue, and not threads of their own.
  // So together they may claim the share of one thread a core.
  // What is owed outlasts a moment when nobody waits, or jobs with gaps would starve a thread.
  if (lasting > 0) {
    const double fair_cores = static_cast<double>(cores_) * lasting / (lasting + cores_);
    owed_growth_ =
        fair_cores - static_cast<double>(spare_.size() + overstaying_.size() + shared_.size());
  } else {
    owed_growth_ = 0;
    owed_ = {};
  }

  for (const Lane lane : {Lane::traffic, Lane::background}) {
    Census& census = census_[static_cast<std::size_t>(lane)];
    const int runnable = std::min(census.fresh, cores_) + census.lasting;
    if (std::exchange(census.reported, runnable) != runnable) meter_.set_in_use(runnable, lane);
  }
}

void Processor::hand_out_cores() {
  while (anyone_waits()) {
    const bool repay = !resting_.empty() && !woken_.empty() && owed_ >= base_slice_;
    Thread& next = (repay || woken_.empty() ? resting_ : woken_).front();
    if (next.done.cancelled()) {
      remove(next);
      continue;
    }
    if (!has_free_core() && !free_a_core()) return;
    start(next, next.lasting && !repay ? spare_ : entitled_);
    if (repay) owed_ -= base_slice_ + kernel_tick * tick_phase_;
  }
}

bool Processor::free_a_core() {
  Threads& yielding = overstaying_.empty() && !woken_.empty() ? spare_ : overstaying_;
  if (yielding.empty()) return false;
  pause(yielding.front());
  move(yielding.front(), resting_);
  return true;
}

/// Taking turns tends to an equal share each, which SimGrid works out with no event for each slice.
void Processor::share_in_simgrid() {
  for_each_in({&entitled_, &spare_, &overstaying_, &resting_}, [this](Thread& thread) {
    pause(thread);
    move(thread, shared_);
    thread.slice_left = Seconds::infinite();
    run_in_simgrid(thread, std::exchange(thread.work_left, {}) * slowness_);
  });
}

void Processor::take_back_from_simgrid() {
  slices_unchanged_ = 0;
  for_each_in({&shared_}, [this](Thread& thread) {
    pause(thread);
    move(thread, resting_);
  });
}

void Processor::move(Thread& thread, Threads& place) {
  if (thread.place != nullptr) thread.place->erase(Threads::s_iterator_to(thread));
  place.push_back(thread);
  thread.place = &place;
}

int& Processor::count_of(const Thread& thread) {
  Census& census = census_[static_cast<std::size_t>(thread.lane)];
  return thread.lasting ? census.lasting : census.fresh;
}

bool Processor::has_free_core() const {
  return entitled_.size() + spare_.size() + overstaying_.size() < static_cast<std::size_t>(cores_);
}

}  // namespace spillway
