#include "spillway/sim/storm/worker.hpp"

#include <utility>

#include <fmt/core.h>

#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {

Worker::Worker(Cluster& cluster, std::size_t index, Host& host, Bytes memory)
    : cluster_(cluster),
      index_(index),
      host_(&host),
      memory_(memory),
      slots_(static_cast<double>(cluster.spec().slots_among(cluster.hosts().size()))),
      collector_(cluster.engine(), host, name(),
                 {"storm", cluster.costs().gc, {memory}, cluster.spec().gc_threads},
                 [this] { cluster_.supervision().ran_out_of_memory(*this); }),
      transport_(*this),
      out_of_memory_(cluster.clock()) {
  collector_.watch([this] { return heap_; });
}

std::string Worker::name() const {
  return fmt::format("worker[{}]", index_);
}

void Worker::forward(OwnedParcel parcel) {
  if (parcel->remote) return transport_.send(std::move(parcel));
  Executor& receiver = *parcel->to->executor;
  receiver.receive(std::move(parcel));
}

void Worker::start() {
  up_ = true;
  for (Executor* executor : executors_) executor->wake();
  for (Worker& peer : cluster_.workers()) peer.transport().refresh_connections();
}

void Worker::die() {
  up_ = false;
  out_of_memory_.cancel();
  collector_.restart();
  transport_.stop();
  for (Executor* executor : executors_) executor->stop();
  for (Worker& peer : cluster_.workers()) peer.transport().disconnect(*this);
  SPILLWAY_CHECK(tuples_held_ == 0, "a dead worker holds no tuples");
  heap_ = {};
}

/// Heaps may promise more than their host has. Linux then kills the largest process.
bool Worker::fills_its_host() const {
  const Bytes room = host().spec().memory;
  if (heap_ * slots_ <= room) return false;
  Bytes held;
  for (const Worker& other : cluster_.workers()) {
    if (&other.host() != &host()) continue;
    if (other.heap_ > heap_) return false;
    held += other.heap_;
  }
  return held > room;
}

void Worker::change_heap(Bytes payload, std::int64_t tuples, bool is_new) {
  const StormCosts& costs = cluster_.costs();
  const auto count = static_cast<double>(tuples);
  const Bytes more = payload + costs.tuple_memory * count;
  heap_ += more;
  if (tuples > 0 && is_new) {
    collector_.allocate(payload * costs.gc.allocation_per_byte + costs.tuple_allocation * count,
                        more);
  }
  tuples_held_ += tuples;
  SPILLWAY_CHECK(tuples_held_ >= 0, "a worker releases only tuples that it holds");
  cluster_.count_records(tuples);
  if (tuples < 0 || (heap_ <= memory_ && !fills_its_host()) || out_of_memory_.pending()) return;
  out_of_memory_.set_after({}, [this] { cluster_.supervision().ran_out_of_memory(*this); });
}

void Worker::adopt(const disco::Plan& plan) {
  if (plan.number < plan_.number) return;
  plan_ = plan;
  codecs_.clear();
  for (const compression::Choice& choice : plan.edges) codecs_.emplace_back(choice.codec);
}

}  // namespace spillway::storm
