#include "spillway/sim/cassandra/storage.hpp"

#include <utility>

namespace spillway::cassandra {
namespace {

/// The age of the oldest data at the start, if it never expires.
constexpr double windows_of_lasting_data = 30;
/// How far the highest use of a disk may be missed.
constexpr Bytes most_between_reviews = kibibytes(64);

}  // namespace

Storage::Storage(Context& context, Host& host, Process& process)
    : context_(context),
      costs_(context.spec.costs),
      host_(host),
      process_(process),
      random_(context.engine.random("cassandra/storage/" + host.name())),
      heap_(context.spec.heap_on(host.spec().memory)),
      background_(context, host, [this] { return traffic_uses_disk(); }),
      commit_log_(context, host, process, background_, [this] { review(); }),
      tables_(
          context, background_, [this] { return host_.spec().disk.size - disk_used(); },
          [this] {
            read_costs_.recount();
            review();
          }),
      memtables_(context, background_, tables_,
                 context.spec.memtable_heap_space.value_or(default_memtable_space(heap_)),
                 [this] { review(); }),
      read_costs_(context, tables_, memtables_, host.spec().memory - heap_),
      locks_(context, host, process),
      hints_written_(context.engine.slow_state().new_counter()),
      written_in_warmup_(context.tables.size()) {
  process.on_death([this] { blocked_writers_.clear(); });
  process.collector().watch([this] { return memtables_.memory(); });
  process.collector().count_long_jobs_with([this] { return background_.computing(); });
}

template <class Write>
void Storage::once_writable(Write write) {
  if (!blocked_) return write();
  blocked_writers_.emplace_back(std::move(write));
}

void Storage::write_later(Row& row, Seconds extra, Callback done) {
  once_writable([this, &row, extra, done = std::move(done)]() mutable {
    apply(row, extra, std::move(done));
  });
}

void Storage::take_in(Row& row) {
  until_review_ -= memtables_.add(row);
  row.reach_replica();
  if (until_review_ <= Bytes()) review();
}

void Storage::write_hint(const Row& row, Callback done) {
  // Since 3.0 a hint is no mutation, but a copy into the buffer of a flat file (HintsService).
  if (context_.spec.release >= Release{3} && !disk_full()) {
    return process_.compute(costs_.internode.of(row.size()),
                            [this, size = logged_size(row), done = std::move(done)] {
                              keep_hints(size);
                              commit_log_.write_behind(size);
                              done();
                            });
  }
  once_writable([this, work = costs_.mutation.of(row.size()), size = logged_size(row),
                 done = std::move(done)]() mutable {
    process_.compute(work, [this, size, done = std::move(done)]() mutable {
      keep_hints(size);
      commit_log_.append(size, std::move(done));
    });
  });
}

void Storage::apply_hints(double rows, Bytes raw, Callback done) {
  const Seconds work = costs_.mutation.each * rows + costs_.mutation.per_byte * raw;
  background_.start({.cpu = work, .write = raw, .done = [=, this, done = std::move(done)] {
                       memtables_.add_replayed(rows, raw);
                       review();
                       done();
                     }});
}

void Storage::keep_hints(Bytes raw) {
  hints_written_.add(raw.value());
  review();
}

void Storage::forget_hints(Bytes raw) {
  hints_forgotten_ += raw;
  review();
}

void Storage::read(Row& row, Seconds extra, Callback&& done) {
  process_.allocate_for_read(row.size());
  const ReadCost& cost = read_costs_.of(row);
  if (cost.aborts) row.abort();
  const Seconds work =
      extra + costs_.read.of(row.size()) + costs_.read_per_row * (row.rows() - 1) +
      costs_.read_per_cell * row.further_cells() + costs_.read_per_sstable * cost.sstables +
      costs_.read_per_tombstone * cost.dead_rows + Seconds(row.totals().decompress);
  const double draw = random_.fraction();
  const auto of_index = static_cast<int>(cost.index_misses + draw);
  const auto of_data = static_cast<int>(cost.data_misses + draw);
  if (of_index + of_data == 0) return process_.compute(work, std::move(done));

  Callback merge_rows = [this, work, done = std::move(done)]() mutable {
    process_.compute(work, std::move(done));
  };
  // Before 5.0 the data files are mapped, and the kernel reads around each fault.
  const Bytes ahead = context_.spec.release < Release{5} ? context_.spec.read_ahead : Bytes();
  read_from_disk(
      of_index, ReadCosts::page, {},
      [this, of_data, fetch = cost.fetch, ahead, then = std::move(merge_rows)]() mutable {
        read_from_disk(of_data, fetch, ahead, std::move(then));
      });
}

void Storage::read_from_disk(int count, Bytes needed, Bytes read_ahead, Callback&& done) {
  if (count == 0) return done();
  read_costs_.note_fetch(needed);
  process_.read(std::max(needed, read_ahead), [=, this, done = std::move(done)]() mutable {
    read_from_disk(count - 1, needed, read_ahead, std::move(done));
  });
}

Bytes Storage::logged_size(const Row& row) const {
  return row.size() + costs_.row_overhead * row.rows();
}

bool Storage::traffic_uses_disk() const {
  return context_.spec.commitlog_sync == CassandraSpec::CommitLogSync::batch ||
         read_costs_.any_miss();
}

Bytes Storage::largest_safe_sync() const {
  const CassandraSpec& spec = context_.spec;
  const DiskSpec& disk = host_.disk();
  return std::min(disk.write, disk.allowed_by_requests()) * commit_log_.time_for_a_sync() /
         (1 + spec.memtable_flush_writers + spec.concurrent_compactors);
}

Bytes Storage::disk_used() const {
  return tables_.size() + tables_.reserved() + memtables_.unflushed() + hints_held();
}

void Storage::review() {
  memtables_.review();
  read_costs_.review_cache();
  most_disk_used_ = std::max(most_disk_used_, disk_used());
  until_review_ = std::min({most_between_reviews, memtables_.room(), memtables_.room_before_flush(),
                            memtables_.room_in_log(), host_.spec().disk.size - disk_used()});
  const bool blocked = memtables_.full() || commit_log_.lagging() || disk_full();
  if (std::exchange(blocked_, blocked) == blocked) return;
  if (host_.up()) context_.engine.slow_state().disturb();
  if (blocked_) return;
  for (Callback& writer : std::exchange(blocked_writers_, {})) {
    process_.after({}, std::move(writer));
  }
}

void Storage::set_ownership(double share) {
  const bool running = context_.engine.calendar().now() > Seconds();
  tokens_changed_ = tokens_changed_ || (running && share != tables_.ownership());
  tables_.set_ownership(share);
  memtables_.size_rows();
}

void Storage::load_data(double ownership) {
  set_ownership(ownership);
  if (context_.spec.aged) return hold_in(*context_.spec.aged);
  for (std::size_t table = 0; table < context_.tables.size(); ++table) {
    const TableSpec& spec = context_.spec.tables[table];
    if (spec.data <= Bytes()) continue;
    SsTable data = rows_of_size(table, spec.data * ownership);
    // It has the latest row of each key that writes will replace. Any more is there to stay.
    const Partitions& keys = context_.tables[table].partitions;
    data.replaceable = spec.rules.overwrite > 0
                           ? std::min(data.rows, keys.count() * keys.rows_a_write() * ownership)
                           : 0;
    data.newest = context_.engine.calendar().now();
    data.oldest = data.newest - (spec.rules.ttl < Seconds::infinite()
                                     ? spec.rules.ttl
                                     : spec.rules.window * windows_of_lasting_data);
    tables_.add_laid_out(table, data);
  }
}

void Storage::hold_in(const Regime& regime) {
  tables_.hold_in(regime, memtables_.typical_flush(regime.busiest_table));
  if (!regime.flushes) return;
  process_.collector().watch(
      [this] { return std::max(memtables_.memory(), memtables_.threshold()); });
  flush_with_each_sync(commit_log_.next_sync(), regime.busiest_table);
}

/// Sooner or later a sync meets a flush, and that is when it takes longest.
void Storage::flush_with_each_sync(Seconds first, std::size_t table) {
  next_acted_flush_.set(first, [this, first, table] {
    memtables_.act_out_flush(table);
    flush_with_each_sync(first + context_.spec.commitlog_sync_period, table);
  });
}

void Storage::chill_cache() {
  if (!context_.has_reads) return;
  context_.engine.slow_state().disturb();
  read_costs_.empty_cache();
}

void Storage::start_measuring() {
  logged_in_warmup_ = memtables_.logged();
  for (std::size_t table = 0; table < written_in_warmup_.size(); ++table) {
    written_in_warmup_[table] = memtables_.written(table);
  }
}

Bandwidth Storage::usual_growth(std::size_t table, Bytes written, Seconds measured) const {
  const Seconds now = context_.engine.calendar().now();
  double writes = 0;
  for (const TableUse& use : context_.tables) writes += use.writes.value();
  const double simulated = context_.rows_sent < writes ? context_.rows_sent / writes : 1;
  const auto [times_seen, unseen] =
      context_.tables[table].usual_load(now - measured, now, simulated);
  const Bandwidth seen = written > Bytes() ? written * times_seen / measured : Bandwidth();
  if (unseen == Bandwidth()) return seen;
  const SsTable flush = memtables_.typical_flush(table);
  // Any node may be a replica of the hottest partition.
  const double hottest = context_.tables[table].partitions.share_of(0);
  const double share = tables().ownership() > 0 ? std::lerp(tables().ownership(), 1.0, hottest) : 0;
  return seen + unseen * share * (flush.size / std::max(flush.raw, Bytes(1)));
}

}  // namespace spillway::cassandra
