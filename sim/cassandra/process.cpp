#include "spillway/sim/cassandra/process.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spillway::cassandra {
namespace {

/// Assumed: about the longest step from which the spread was taken. A longer step varies as a sum
/// of such pieces does.
constexpr Seconds piece_of_work = microseconds(250);

/// Assumed: the share of a step that is the same every time. With one request in flight, a live
/// node's median is about 0.9 of its mean, so the spread comes from a few slow steps.
constexpr double fixed_share_of_work = 2.0 / 3;

/// Of the rest of a step, such that the whole has a mean of 1 and this spread.
TimeDistribution varying_share(double cv) {
  return distribution_of({seconds(1 - fixed_share_of_work), cv / (1 - fixed_share_of_work)});
}

/// As cassandra-env.sh and the jvm*-server.options files set it up.
jvm::Heap heap_of(const CassandraSpec& spec, const HostSpec& host) {
  jvm::Heap heap{spec.heap_on(host.memory), spec.gc};
  if (spec.gc == Gc::cms) {
    heap.largest_young = std::min(heap.size / 4, mebibytes(100) * host.cores);  // HEAP_NEWSIZE
    heap.marking_starts = 0.75;  // CMSInitiatingOccupancyFraction
  } else if (spec.gc == Gc::g1) {
    heap.marking_starts = 0.70;
    heap.pause_target = milliseconds(300);
    if (spec.release >= Release{5, 0, 4}) heap.smallest_young = heap.size / 2;  // CASSANDRA-20296
  }
  return heap;
}

}  // namespace

TimeDistribution distribution_of(const Delay& delay) {
  using enum TimeDistribution::Shape;
  return {delay.cv > 0 && delay.mean > Seconds() ? lognormal : constant, delay.mean, delay.cv};
}

Process::Process(Context& context, Host& host)
    : costs_(context.spec.costs),
      host_(host),
      clock_(context.engine.traffic_clock()),
      random_(context.engine.random("cassandra/process/" + host.name())),
      spread_(varying_share(costs_.cpu_cv)),
      wake_delay_(distribution_of(costs_.wake_delay)),
      collector_(
          context.engine, host, "cassandra/" + host.name(),
          {"cassandra", costs_.gc, heap_of(context.spec, host.spec()), context.spec.gc_threads},
          [&engine = context.engine, &host] {
            engine.slow_state().disturb();
            host.crash();
          }),
      spinner_(context.engine,
               {.eager = {.cores = costs_.spin_cores}, .eager_for = costs_.spin_time}),
      sharing_when_full_(std::sqrt(1 + context.spec.concurrent_writes / cores_)) {
  host.on_crash(existence_.guard([this] { die(); }));
  if (const auto& pauses = context.spec.pauses) {
    collector_.pause_regularly(pauses->every * random_.fraction(), pauses->every, pauses->duration);
  }
}

void Process::allocate_for_read(Bytes row) {
  collector_.allocate(costs_.read_allocation + row * costs_.gc.allocation_per_byte, {});
}

void Process::count_overhead(Seconds overhead, Seconds began) {
  host_.cpu_use().count_as_overhead(std::min(overhead / busy_speed_, clock_.now() - began));
}

double Process::draw_spread(Seconds work) {
  if (work <= piece_of_work) return fixed_share_of_work + spread_.draw(random_).value();
  const double cv = costs_.cpu_cv / std::sqrt(work / piece_of_work);
  return fixed_share_of_work + varying_share(cv).draw(random_).value();
}

void Process::after(Seconds delay, Callback&& callback) {
  clock_.after(delay, life_.guard(std::move(callback)));
}

void Process::read(Bytes size, Callback&& done) {
  host_.read(size, once_running(std::move(done)));
}

void Process::write(Bytes size, Callback&& done) {
  host_.write(size, once_running(std::move(done)));
}

void Process::die() {
  life_.end();
  collector_.restart();
  spinner_.stop();
  computing_ = 0;
  death_listeners_.notify();
}

}  // namespace spillway::cassandra
