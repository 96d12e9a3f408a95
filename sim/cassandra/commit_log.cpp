#include "spillway/sim/cassandra/commit_log.hpp"

#include <utility>

namespace spillway::cassandra {
namespace {

constexpr double periods_of_lag_allowed = 1.5;

}  // namespace

CommitLog::CommitLog(Context& context, Host& host, Process& process, Background& background,
                     Callback changed)
    : spec_(context.spec),
      calendar_(context.engine.calendar()),
      process_(process),
      background_(background),
      changed_(std::move(changed)),
      appended_(context.engine.slow_state().new_counter()) {
  process.on_death([this] {
    syncing_batch_ = false;
    batch_size_ = {};
    batch_.clear();
  });
  if (spec_.commitlog_sync == CassandraSpec::CommitLogSync::batch) return;

  const double phase = context.engine.random("cassandra/commit-log/" + host.name()).fraction();
  last_sync_began_ = calendar_.now() - spec_.commitlog_sync_period * phase;
  next_sync_.set(next_sync(), [this] { sync_periodically(); });
}

void CommitLog::add_to_batch(Bytes size, Callback done) {
  batch_size_ += size;
  batch_.push_back(std::move(done));
  sync_batch();
}

Seconds CommitLog::time_for_a_sync() const {
  return spec_.commitlog_sync_period * (periods_of_lag_allowed - 1);
}

void CommitLog::sync_periodically() {
  const Seconds period = spec_.commitlog_sync_period;
  overdue_.set(last_sync_began_ + period * periods_of_lag_allowed, [this] { set_lagging(true); });
  const Bytes dirty(appended_.value() - std::exchange(synced_, appended_.value()));
  background_.start({.write = dirty, .done = [this, period, began = calendar_.now()] {
                       last_sync_began_ = began;
                       overdue_.cancel();
                       set_lagging(false);
                       next_sync_.set(began + period, [this] { sync_periodically(); });
                     }});
}

void CommitLog::sync_batch() {
  if (syncing_batch_ || batch_.empty()) return;
  syncing_batch_ = true;
  process_.write(std::exchange(batch_size_, {}), [this, synced = std::exchange(batch_, {})] {
    for (const Callback& done : synced) done();
    syncing_batch_ = false;
    sync_batch();
  });
}

void CommitLog::set_lagging(bool lagging) {
  if (std::exchange(lagging_, lagging) != lagging) changed_();
}

}  // namespace spillway::cassandra
