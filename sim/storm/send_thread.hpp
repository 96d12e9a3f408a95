#pragma once

#include <cstddef>
#include <string>

#include "spillway/sim/storm/inbox.hpp"
#include "spillway/sim/storm/thread.hpp"

namespace spillway::storm {

/// The second thread of a 0.10 executor. It takes all that the executor has emitted since it last
/// looked, serialises what leaves the worker, and then hands the whole batch on.
class SendThread {
 public:
  SendThread(Worker& worker, const ResourceId& executor);

  /// Where the executor must wait, or null if the send queue has room.
  [[nodiscard]] WaitList* obstacle();
  void send(OwnedParcel parcel);
  /// Abandons all that it holds: its worker has died.
  void stop();

  [[nodiscard]] std::size_t backlog() const { return queue_.size() + batch_.size() + handing_on_; }

 private:
  void take_batch();
  void hand_on();

  Worker& worker_;
  Thread thread_;
  Parcels queue_;
  Parcels batch_;
  std::size_t handing_on_ = 0;
  WaitList executor_;
};

}  // namespace spillway::storm
