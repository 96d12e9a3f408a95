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

Processor::Processor(Activities& activities, Scheduler& scheduler, s4u::Host* host,
                     int threads_per_core, Meter& meter)
    : activities_(activities),
      scheduler_(scheduler),
      traffic_(scheduler.clock(Lane::traffic)),
      host_(host),
      meter_(meter),
      cores_(host->get_core_count()),
      flops_(host->get_speed()),
      slowness_(reference_speed / flops_),
      hyperthreads_(cores_, threads_per_core),
      base_slice_(base_slice_for(cores_)) {
  for (int threads = 0; shares_cores_ && threads <= cores_; ++threads)
    slowdowns_.push_back(hyperthreads_.slowdown_of(threads));
}

Processor::~Processor() {
  for (Threads* place :
       {&woken_, &resting_, &entitled_, &spare_, &overstaying_, &shared_, &frozen_}) {
    place->clear_and_dispose([this](Job* thread) {
      if (thread->pending()) scheduler_.clock(thread->lane_).cancel(*thread);
      delete thread;
    });
  }
}

/// Leaves out the thread that is being called back. `visit` may take a thread from its place.
template <class Visit>
void Processor::for_each_in(std::initializer_list<Threads*> places, Visit visit) {
  for (Threads* place : places) {
    for (auto next = place->begin(); next != place->end();) {
      Job& thread = *next++;
      if (&thread != calling_back_) visit(thread);
    }
  }
}

[[gnu::flatten]] bool Job::is_done() {
  return processor_->stopped(*this);
}

[[gnu::flatten]] void Job::end() {
  processor_->called_back(*this);
}

[[gnu::flatten]] void Processor::wake(Job& thread) {
  thread.processor_ = this;
  thread.slowness_ = slowness_among(cores_ - idle_cores_ + 1);
  const Seconds time = thread.work_left_ * thread.slowness_;
  if (idle_cores_ <= 0 || time > base_slice_ || thread.lane_ != Lane::traffic)
    return wake_among_others(thread);
  thread.work_left_ = {};
  thread.slice_left_ = next_slice() - time;
  thread.place_ = &entitled_;
  entitled_.push_back(thread);
  count_uncontended(1);
  traffic_.set(thread, traffic_.now() + time);
}

/// What settle() would do for a fresh thread of traffic that comes or goes while nobody waits.
void Processor::count_uncontended(int change) {
  Census& census = census_[static_cast<std::size_t>(Lane::traffic)];
  idle_cores_ -= change;
  census.fresh += change;
  census.reported += change;
  shares_cores_ ? report_use(false) : meter_.set_in_use(census.reported);
}

double Processor::slowness_among(int running) const {
  return shares_cores_ ? slowness_ * sharing_slowdown(running) : slowness_;
}

/// In a skip, the traffic that is left out still does its work on the cores.
double Processor::sharing_slowdown(int running) const {
  if (meter_.skipped_use() == 0) return slowdowns_[std::clamp(running, 0, cores_)];
  return hyperthreads_.slowdown_of(running, meter_.skipped_use() * hyperthreads_.most_work());
}

/// The meter counts in threads of a full host, so a thread that runs faster counts for more. A
/// lane's use is then its work, whatever the other lane does.
[[gnu::noinline]] void Processor::report_use(bool background_changed) {
  const auto& [traffic, background] = census_;
  const double each =
      shares_cores_ ? slowdowns_.back() / sharing_slowdown(traffic.reported + background.reported)
                    : 1;
  meter_.set_in_use(traffic.reported * each);
  if (background_changed || (shares_cores_ && background.reported > 0))
    meter_.set_in_use(background.reported * each, Lane::background);
}

[[gnu::noinline]] void Processor::wake_among_others(Job& thread) {
  if (scheduler_.frozen(thread.lane_)) return move(thread, frozen_);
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

[[gnu::flatten]] void Processor::carry_on(Job& next) {
  SPILLWAY_CHECK(calling_back_ != nullptr, "a thread carries on from its own callback, once");
  if (scheduler_.frozen(calling_back_->lane_)) return wake(next);
  Job& last = *std::exchange(calling_back_, nullptr);
  next.processor_ = this;
  next.place_ = last.place_;
  next.slice_left_ = last.slice_left_;
  next.lane_ = last.lane_;
  next.lasting_ = last.lasting_;
  last.place_->insert(last.place_->erase(Threads::s_iterator_to(last)), next);
  run(next);
}

void Processor::set_speed(double speed) {
  take_back_from_simgrid();
  for_each_in({&entitled_, &spare_, &overstaying_}, [this](Job& thread) { pause(thread); });
  slowness_ = 1 / speed;
  for_each_in({&entitled_, &spare_, &overstaying_}, [this](Job& thread) { run(thread); });
  settle();
}

void Processor::crash() {
  for_each_in({&woken_, &resting_, &entitled_, &spare_, &overstaying_, &shared_},
              [this](Job& thread) {
                pause(thread);
                remove(thread);
              });
  frozen_.clear_and_dispose(std::default_delete<Job>());
  settle();
}

void Processor::freeze_traffic() {
  take_back_from_simgrid();
  for_each_in({&entitled_, &spare_, &overstaying_, &woken_, &resting_}, [this](Job& thread) {
    if (thread.lane_ != Lane::traffic) return;
    pause(thread);
    --count_of(thread);
    move(thread, frozen_);
  });
  settle();
}

void Processor::thaw_traffic() {
  take_back_from_simgrid();
  for_each_in({&frozen_}, [this](Job& thread) {
    ++count_of(thread);
    move(thread, thread.lasting_ ? resting_ : woken_);
  });
  settle();
}

/// A tick may come at any moment, so that no cost is just too long for every slice. Steps of the
/// golden ratio spread the moments evenly.
Seconds Processor::next_slice() {
  tick_phase_ += std::numbers::phi;
  tick_phase_ -= static_cast<int>(tick_phase_);
  return base_slice_ + kernel_tick * tick_phase_;
}

void Processor::start(Job& thread, Threads& place) {
  thread.slice_left_ = next_slice();
  move(thread, place);
  run(thread);
}

/// Until its work or its slice ends.
void Processor::run(Job& thread) {
  thread.slowness_ = slowness_among(running());
  Seconds time = std::exchange(thread.work_left_, {}) * thread.slowness_;
  if (time > thread.slice_left_) {
    thread.work_left_ = (time - thread.slice_left_) / thread.slowness_;
    time = thread.slice_left_;
  }
  thread.slice_left_ -= time;
  if (!activities_.optional() && time > Seconds()) return run_in_simgrid(thread, time);
  Clock& clock = scheduler_.clock(thread.lane_);
  clock.set(thread, clock.now() + time);
}

[[gnu::noinline]] void Processor::run_in_simgrid(Job& thread, Seconds time) {
  thread.activity_ = activities_.execute(host_, time.value() * flops_, [this, &thread] {
    thread.activity_ = nullptr;
    if (thread.place_ == &shared_) {
      move(thread, overstaying_);
      take_back_from_simgrid();
    }
    thread.ring();
  });
}

void Processor::pause(Job& thread) {
  Seconds unused;
  if (thread.activity_ != nullptr) {
    unused = Seconds(activities_.cancel(std::exchange(thread.activity_, nullptr)) / flops_);
  } else if (thread.pending()) {
    Clock& clock = scheduler_.clock(thread.lane_);
    unused = std::max(thread.due() - clock.now(), Seconds());
    clock.cancel(thread);
  }
  thread.work_left_ += unused / thread.slowness_;
  thread.slice_left_ += unused;
}

bool Processor::stopped(Job& thread) {
  if (!thread.life_.alive() || thread.work_left_ > Seconds()) {
    interrupt(thread);
    return false;
  }
  slices_unchanged_ = 0;
  calling_back_ = &thread;
  return true;
}

[[gnu::noinline]] void Processor::interrupt(Job& thread) {
  thread.life_.alive() ? end_slice(thread) : remove(thread);
  settle();
}

void Processor::called_back(Job& thread) {
  const bool sleeps = std::exchange(calling_back_, nullptr) != nullptr;
  if (idle_cores_ != contended && !thread.lasting_ && thread.lane_ == Lane::traffic) {
    if (!sleeps) return;
    entitled_.erase(Threads::s_iterator_to(thread));
    return count_uncontended(-1);
  }
  if (sleeps) {
    if (thread.lasting_ && thread.place_ == &entitled_) owed_ += thread.slice_left_;
    take_off(thread);
  }
  settle();
}

[[gnu::noinline]] void Processor::end_slice(Job& thread) {
  --count_of(thread);
  thread.lasting_ = true;
  ++count_of(thread);
  if (!anyone_waits()) {
    move(thread, overstaying_);
    thread.slice_left_ = Seconds::infinite();
    return run(thread);
  }
  move(thread, resting_);
  if (total(&Census::fresh) == 0 &&
      ++slices_unchanged_ >= slices_before_sharing * total(&Census::lasting)) {
    share_in_simgrid();
  }
}

void Processor::take_off(Job& thread) {
  --count_of(thread);
  thread.place_->erase(Threads::s_iterator_to(thread));
}

[[gnu::noinline]] void Processor::remove(Job& thread) {
  take_off(thread);
  delete &thread;
}

/// After any change: gives out the cores, and tells the meter.
[[gnu::noinline]] void Processor::settle() {
  idle_cores_ = contended;
  if (calling_back_ != nullptr) return;
  if (total(&Census::lasting) > 0) {
    share_with_lasting();
  } else {
    if (!woken_.empty() && has_free_core()) hand_out_cores();
    owed_growth_ = 0;
    owed_ = {};
  }

  const auto recount = [this](Lane lane) {
    Census& census = census_[static_cast<std::size_t>(lane)];
    const int runnable = std::min(census.fresh, cores_) + census.lasting;
    return std::exchange(census.reported, runnable) != runnable;
  };
  const bool background_changed = recount(Lane::background);
  if (recount(Lane::traffic) || background_changed) report_use(background_changed);
  if (!anyone_waits() && shared_.empty() && activities_.optional() &&
      !scheduler_.frozen(Lane::traffic))
    idle_cores_ = cores_ - running();
}

[[gnu::noinline]] void Processor::share_with_lasting() {
  const int lasting = total(&Census::lasting);
  const Seconds now = scheduler_.calendar().now();
  // More than a fair share is not held against them later.
  owed_ = std::max(owed_ + (now - std::exchange(owed_at_, now)) * owed_growth_,
                   std::min(owed_, Seconds()));
  if (anyone_waits()) hand_out_cores();

  // The kernel shares by thread. But how many of a pool's jobs have a thread that can run is not
  // known, so background work, which harms messages, is given the doubt: one rival for each core.
  const bool in_doubt = census_[static_cast<std::size_t>(Lane::background)].lasting > 0;
  const int rivals = in_doubt ? cores_ : std::max(total(&Census::fresh), cores_);
  // What is owed outlasts a moment when nobody waits, or jobs with gaps would starve a thread.
  const double fair_cores = static_cast<double>(cores_) * lasting / (lasting + rivals);
  owed_growth_ =
      fair_cores - static_cast<double>(spare_.size() + overstaying_.size() + shared_.size());
}

void Processor::hand_out_cores() {
  while (anyone_waits()) {
    const bool repay = !resting_.empty() && !woken_.empty() && owed_ >= base_slice_;
    Job& next = (repay || woken_.empty() ? resting_ : woken_).front();
    if (!next.life_.alive()) {
      remove(next);
      continue;
    }
    if (!has_free_core() && !free_a_core()) return;
    start(next, next.lasting_ && !repay ? spare_ : entitled_);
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
  for_each_in({&entitled_, &spare_, &overstaying_, &resting_}, [this](Job& thread) {
    pause(thread);
    move(thread, shared_);
    thread.slice_left_ = Seconds::infinite();
    thread.slowness_ = slowness_among(cores_);
    run_in_simgrid(thread, std::exchange(thread.work_left_, {}) * thread.slowness_);
  });
}

[[gnu::noinline]] void Processor::take_back_from_simgrid() {
  slices_unchanged_ = 0;
  for_each_in({&shared_}, [this](Job& thread) {
    pause(thread);
    move(thread, resting_);
  });
}

void Processor::move(Job& thread, Threads& place) {
  if (thread.place_ != nullptr) thread.place_->erase(Threads::s_iterator_to(thread));
  place.push_back(thread);
  thread.place_ = &place;
}

int& Processor::count_of(const Job& thread) {
  Census& census = census_[static_cast<std::size_t>(thread.lane_)];
  return thread.lasting_ ? census.lasting : census.fresh;
}

int Processor::running() const {
  return static_cast<int>(entitled_.size() + spare_.size() + overstaying_.size());
}

}  // namespace spillway
