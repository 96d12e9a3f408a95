#pragma once

#include <utility>
#include <vector>

#include "spillway/sim/cassandra/background.hpp"
#include "spillway/sim/cassandra/process.hpp"

namespace spillway::cassandra {

/// PeriodicCommitLogService and BatchCommitLogService.
class CommitLog {
 public:
  /// `changed` is called when lagging() changes.
  CommitLog(Context& context, Host& host, Process& process, Background& background,
            Callback changed);

  /// Calls back when the write may be acknowledged: at once if periodic, or after the next sync.
  template <class Done>
  void append(Bytes size, Done done) {
    if (spec_.commitlog_sync == CassandraSpec::CommitLogSync::batch)
      return add_to_batch(size, std::move(done));
    write_behind(size);
    done();
  }
  /// Adds to the next periodic write, and waits for nothing.
  void write_behind(Bytes size) { appended_.add(size.value()); }
  /// Whether periodic syncs are so far behind that writes must wait.
  [[nodiscard]] bool lagging() const { return lagging_; }
  /// How long a periodic sync may take before writes must wait.
  [[nodiscard]] Seconds time_for_a_sync() const;
  /// Of a periodic log.
  [[nodiscard]] Seconds next_sync() const { return last_sync_began_ + spec_.commitlog_sync_period; }
  [[nodiscard]] Bytes unsynced() const { return Bytes(appended_.value() - synced_); }

 private:
  void add_to_batch(Bytes size, Callback done);
  void sync_periodically();
  void sync_batch();
  void set_lagging(bool lagging);

  const CassandraSpec& spec_;
  Clock& calendar_;
  Process& process_;
  Background& background_;
  Callback changed_;

  Counter& appended_;
  double synced_ = 0;
  Seconds last_sync_began_;
  Timer next_sync_{calendar_};
  Timer overdue_{calendar_};
  bool lagging_ = false;

  bool syncing_batch_ = false;
  Bytes batch_size_;
  std::vector<Callback> batch_;
};

}  // namespace spillway::cassandra
