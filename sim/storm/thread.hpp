#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "spillway/sim/jvm/collector.hpp"
#include "spillway/sim/jvm/poller.hpp"

namespace spillway::storm {

class Worker;

/// A thread of a worker's JVM. It does one thing at a time, and always calls back later. If it is
/// given more to do while it calls back, it stays awake. It also keeps its core, unless it has just
/// woken a thread that was blocked on a queue: Linux lets the one that has run less go first.
class Thread {
 public:
  /// In version 2 all but `other` poll while they are idle, each in its own way. In 1.x a timer
  /// flushes their queues, which has the same effect. In 0.10 all of them block.
  enum class Role { spout, bolt, send, transfer, other };

  Thread(Worker& worker, const ResourceId& id, Role role = Role::other);

  [[nodiscard]] Place place() const { return {&meter_.name(), &collector_.pause_log()}; }
  [[nodiscard]] bool busy() const { return unfinished_ > 0 || next_poll_.pending(); }

  /// Something has been put in its queue. `look` is called when it finds that: at its next poll if
  /// it is polling, and otherwise at once.
  template <class Look>
  void notify(Look look) {
    if (next_poll_.pending()) return;
    const Seconds wait = role_ == Role::spout ? Seconds() : poller_.until_next_poll();
    if (wait <= Seconds()) return look();
    next_poll_.set_after(wait, std::move(look));
  }

  void run(Seconds work, Callback&& then);
  /// Waits for a helper thread to do each share.
  void run_in_parallel(std::span<const Seconds> shares, Callback&& then);
  /// Blocks in a call that uses no CPU. It counts as busy, but gives up its core.
  void sleep(Seconds time, Callback&& then);
  /// Adds to the next run(). Small costs are merged so, to spare the engine an activity each.
  void owe(Seconds work) { owed_ += work; }
  /// Forgets what it was doing: its worker has died.
  void stop();

 private:
  void begin(Callback&& then);
  void start(Seconds work);
  void finish(bool on_core);

  Worker& worker_;
  jvm::Collector& collector_;
  Clock& clock_;
  Meter& meter_;
  Role role_;
  bool preempts_;  ///< The thread that wakes it.
  jvm::Poller poller_;
  Timer next_poll_;
  Seconds wakeup_;
  Callback then_;
  Seconds owed_;
  int unfinished_ = 0;
  std::uint64_t wakeups_seen_ = 0;  ///< Its worker's, as it began to call back.
  bool awake_ = false;
  bool on_core_ = false;  ///< It is calling back, and has not yet given up its core.
  Lifetime life_;
};

}  // namespace spillway::storm
