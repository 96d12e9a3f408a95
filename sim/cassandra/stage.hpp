#pragma once

#include <string>
#include <utility>

#include "spillway/sim/cassandra/process.hpp"

namespace spillway::cassandra {

/// One of the resources of the node on `host`.
[[nodiscard]] ResourceId part_of_node(const Host& host, const std::string& part, ResourceKind kind,
                                      const char* key = "");

/// A pool of threads with an unbounded queue (SEPExecutor). The death of its process empties it.
class Stage {
 public:
  Stage(Engine& engine, Process& process, const std::string& name, int threads, const char* key);

  /// `run` holds a thread until release(). If it is still queued when it `expires`, `drop` is
  /// called instead. Neither becomes a Callback unless it must wait.
  template <class Run, class Drop = std::nullptr_t>
  void submit(Run run, Seconds expires = Seconds::infinite(), Drop drop = nullptr) {
    if (dispatching_ || queued_ > 0 || busy_ == threads_ || expires < clock_.now()) {
      return enqueue({std::move(run), expires, std::move(drop)});
    }
    dispatching_ = true;
    ++busy_;
    run();
    dispatching_ = false;
    dispatch();
  }
  void release() {
    SPILLWAY_CHECK(busy_ > 0, "a stage's thread is released once");
    --busy_;
    dispatch();
  }
  [[nodiscard]] std::size_t queued() const { return queued_; }

 private:
  struct Task {
    Callback run;
    Seconds expires;
    Callback drop;
    std::uint64_t order = 0;
  };

  void enqueue(Task&& task);
  void dispatch() {
    // A task that costs nothing releases its thread at once, which must not recurse.
    if (dispatching_) return;
    if (queued_ > 0) start_queued();
    if (std::exchange(metered_, busy_) != busy_) meter_.set_in_use(busy_);
  }
  void start_queued();
  [[nodiscard]] Fifo<Task>& queue_with_oldest();

  const Clock& clock_;
  Meter& meter_;
  int threads_;
  int busy_ = 0;
  int metered_ = 0;
  bool dispatching_ = false;
  std::size_t queued_ = 0;
  std::uint64_t submitted_ = 0;
  // One queue, kept in two parts so that expired tasks can go even while no thread comes free.
  Fifo<Task> lasting_;
  Fifo<Task> perishable_;
};

}  // namespace spillway::cassandra
