#include "spillway/sim/storm/send_thread.hpp"

#include <utility>

#include "spillway/sim/storm/cluster.hpp"

namespace spillway::storm {
namespace {

// topology.executor.send.buffer.size. A batch keeps its slots until it has been handed on.
constexpr std::size_t send_queue_size = 1024;

}  // namespace

SendThread::SendThread(Worker& worker, const ResourceId& executor)
    : worker_(worker),
      thread_(worker, executor.with_part("send", ResourceKind::thread, executor.key),
              Thread::Role::send) {}

WaitList* SendThread::obstacle() {
  return backlog() >= send_queue_size ? &executor_ : nullptr;
}

void SendThread::send(OwnedParcel parcel) {
  worker_.hold(*parcel);
  queue_.push_back(std::move(parcel));
  thread_.notify([this] { take_batch(); });
}

void SendThread::stop() {
  thread_.stop();
  worker_.drop(queue_);
  worker_.drop(batch_);
  executor_ = {};
}

void SendThread::take_batch() {
  if (!batch_.empty() || handing_on_ > 0 || queue_.empty()) return;
  batch_ = std::move(queue_);
  Seconds cost;
  for (const Parcel& parcel : batch_) {
    if (parcel.remote) cost += worker_.cluster().serialization_cost(parcel);
  }
  thread_.run(cost, [this] { hand_on(); });
}

void SendThread::hand_on() {
  // The batch keeps its slots meanwhile.
  handing_on_ = batch_.size();
  for (Parcels batch = std::move(batch_); !batch.empty();) {
    worker_.release(batch.front());
    worker_.forward(batch.pop_front());
  }
  handing_on_ = 0;
  take_batch();
  executor_.release_all();
}

}  // namespace spillway::storm
