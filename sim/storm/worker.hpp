#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "spillway/models/codec/lookup.hpp"
#include "spillway/models/disco/monitor.hpp"
#include "spillway/sim/storm/transport.hpp"

namespace spillway::storm {

class Cluster;
class Executor;

/// A JVM and its heap. After a death, the same object stands for its successor.
class Worker {
 public:
  Worker(Cluster& cluster, std::size_t index, Host& host, Bytes memory);

  [[nodiscard]] Cluster& cluster() const { return cluster_; }
  [[nodiscard]] std::size_t index() const { return index_; }
  /// As in "worker[3]".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] Host& host() const { return *host_; }
  [[nodiscard]] Transport& transport() { return transport_; }
  [[nodiscard]] jvm::Collector& collector() { return collector_; }
  [[nodiscard]] const jvm::Collector& collector() const { return collector_; }
  [[nodiscard]] const std::vector<Executor*>& executors() const { return executors_; }
  /// It has no executors, for want of a slot or of work, and so stays down.
  [[nodiscard]] bool spare() const { return executors_.empty(); }
  void add(Executor& executor) { executors_.push_back(&executor); }
  void remove(Executor& executor) { std::erase(executors_, &executor); }

  /// Passes a parcel from one of its executors to the transport, or straight to the receiver.
  void forward(OwnedParcel parcel);

  /// Of its threads that were blocked.
  void count_wakeup() { ++wakeups_; }
  [[nodiscard]] std::uint64_t wakeups() const { return wakeups_; }

  [[nodiscard]] bool up() const { return up_; }
  void start();
  /// Destroys every tuple that it holds, or that is on its way to it from a peer that hears of
  /// its death.
  void die();
  /// Only while it is down.
  void move_to(Host& host) {
    host_ = &host;
    collector_.move_to(host);
  }
  void resize(Bytes memory) {
    memory_ = memory;
    collector_.resize({memory});
  }

  /// Puts it on the heap. If that overflows, the worker dies, though not inside this call.
  void hold(const Parcel& parcel) { change_heap(parcel.sent, parcel.length); }
  void hold(const Tuple& tuple) { change_heap(tuple.raw->size, 1); }
  /// The same for a tuple that a queue has just let go, and so was allocated already.
  void keep(const Tuple& tuple) { change_heap(tuple.raw->size, 1, false); }
  void release(const Parcel& parcel) { change_heap(Bytes() - parcel.sent, -parcel.length); }
  void release(const Tuple& tuple) { change_heap(Bytes() - tuple.raw->size, -1); }
  /// Releases, abandons and forgets all of `parcels`.
  void drop(Parcels& parcels) {
    for (const Parcel& parcel : parcels) release(parcel);
    abandon_all(parcels);
  }
  [[nodiscard]] Bytes memory() const { return memory_; }
  [[nodiscard]] Bytes heap() const { return heap_; }

  /// The codec for each edge, as this worker last heard it.
  [[nodiscard]] const disco::Plan& plan() const { return plan_; }
  void adopt(const disco::Plan& plan);
  [[nodiscard]] codec::Lookup& codec_of(std::size_t edge) { return codecs_[edge]; }

 private:
  [[nodiscard]] bool fills_its_host() const;
  void change_heap(Bytes payload, std::int64_t tuples, bool is_new = true);

  Cluster& cluster_;
  std::size_t index_;
  Host* host_;
  Bytes memory_;
  double slots_;  ///< Of its host.
  jvm::Collector collector_;
  Transport transport_;
  std::vector<Executor*> executors_;
  disco::Plan plan_;
  std::vector<codec::Lookup> codecs_;
  Bytes heap_;
  std::int64_t tuples_held_ = 0;
  std::uint64_t wakeups_ = 0;
  bool up_ = true;
  Timer out_of_memory_;
};

}  // namespace spillway::storm
