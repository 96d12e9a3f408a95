#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "spillway/sim/storm/inbox.hpp"
#include "spillway/sim/storm/send_thread.hpp"
#include "spillway/sim/storm/task.hpp"
#include "spillway/sim/storm/thread.hpp"

namespace spillway::storm {

class Cluster;

/// The thread of one or more tasks. It takes up new work only when all that it has emitted has
/// left, so a full queue downstream stalls it, and so on upstream.
class Executor {
 public:
  Executor(Worker& worker, const Assignment& assignment);
  virtual ~Executor() = default;

  /// As in "parse[3]".
  [[nodiscard]] const std::string& name() const { return id_.name; }
  [[nodiscard]] const ResourceId& id() const { return id_; }
  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] std::size_t component() const { return task().component; }
  [[nodiscard]] const Assignment& assignment() const { return assignment_; }
  /// The first of its tasks.
  [[nodiscard]] Task& task() const { return assignment_.tasks.front(); }
  [[nodiscard]] Worker& worker() const { return worker_; }
  [[nodiscard]] Inbox& inbox() { return inbox_; }
  [[nodiscard]] ExecutorTotals& totals() { return assignment_.totals; }
  /// The parcels that its send thread holds.
  [[nodiscard]] std::size_t unsent() const { return send_thread_ ? send_thread_->backlog() : 0; }

  void receive(OwnedParcel parcel);
  /// Puts a parcel in the outbox. It leaves at the next wake().
  void post(OwnedParcel parcel);
  /// Carries on, if it can.
  void wake();
  /// Looks up where its targets run. Call it once they exist, and again when a worker moves.
  virtual void route() {}
  /// Abandons all that it holds: its worker has died.
  void stop();
  /// The same, before it is destroyed.
  virtual void retire() { stop(); }

 protected:
  /// Starts the thread on the next piece of work, if there is any, which ends with wake().
  virtual void start_work() = 0;
  virtual void drop_work() = 0;

  [[nodiscard]] Cluster& cluster() const { return cluster_; }
  [[nodiscard]] Thread& thread() { return thread_; }
  [[nodiscard]] Seconds now() const { return clock_.now(); }
  /// Ends when it stops.
  [[nodiscard]] const Lifetime& life() const { return life_; }
  /// Ends only when it is destroyed.
  [[nodiscard]] const Lifetime& existence() const { return existence_; }
  [[nodiscard]] bool can_emit() const { return outbox_.empty(); }

  /// Takes the next parcel from the inbox, and owes the cost of that.
  [[nodiscard]] OwnedParcel take();
  /// Runs one side of the codec on a parcel: tuple i on thread i mod N (DIsCO §3.2).
  void run_codec(const Parcel& parcel, Seconds codec::Encoding::*side, Callback&& then);
  /// The tuple has been processed.
  void ack(Tuple& tuple);
  void fail(Tuple& tuple);
  void tell(Task& receiver, Parcel::Kind kind, TreeRef tree);

 private:
  void flush();
  /// The queue that it was waiting for has room.
  void unstall();
  void compress();

  Cluster& cluster_;
  Worker& worker_;
  Clock& clock_;
  Assignment assignment_;
  ResourceId id_;
  Thread thread_;
  Place place_ = thread_.place();
  std::optional<SendThread> send_thread_;  ///< Only in 0.10.
  Inbox inbox_;
  Parcels outbox_;
  bool stalled_ = false;
  Seconds stalled_at_;
  bool deciding_ = false;
  Lifetime life_;
  Lifetime existence_;
};

}  // namespace spillway::storm
