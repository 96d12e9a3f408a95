#include "spillway/sim/cassandra/memtables.hpp"

#include <algorithm>
#include <utility>

namespace spillway::cassandra {
namespace {

/// Fewer rows than this are what rounding leaves of a flush.
constexpr double no_rows = 1e-6;

}  // namespace

Memtables::Memtables(Context& context, Background& background, Tables& tables, Bytes space,
                     Callback flushed)
    : context_(context),
      costs_(context.spec.costs),
      background_(background),
      tables_(tables),
      flushed_(std::move(flushed)),
      space_(space),
      threshold_(flush_threshold(space, context.spec.memtable_flush_writers)),
      memory_{context.engine.slow_state().new_counter()},
      logged_{context.engine.slow_state().new_counter()} {
  live_.reserve(context.tables.size());
  for (TableUse& use : context.tables) {
    live_.emplace_back(use, context.engine.slow_state(), context.engine.calendar().now());
    tables.create(typical_flush(live_.size() - 1).size);
  }
}

Bytes Memtables::add(const Row& row) {
  live_[row.table()].add(row);
  const Bytes logged = row.size() + costs_.row_overhead;
  logged_.from_traffic.add(logged.value());
  const Bytes memory = logged + costs_.memtable_row_overhead;
  memory_.from_traffic.add(memory.value());
  return memory;
}

void Memtables::add_replayed(double rows, Bytes raw) {
  // The ring's count, since this node may have been down for all of the run.
  double writes = 0;
  double values = 0;
  for (std::size_t table = 0; table < live_.size(); ++table) {
    writes += context_.tables[table].writes.value();
    values += context_.tables[table].writes.value() * live_[table].typical_row().raw;
  }
  if (values <= 0) return;
  const Bytes replayed = std::max(raw - costs_.row_overhead * rows, Bytes());
  for (std::size_t table = 0; table < live_.size(); ++table) {
    const double its_writes = context_.tables[table].writes.value();
    RowTotals part = live_[table].typical_row().scaled(its_writes * replayed.value() / values);
    part.rows = rows * its_writes / writes;
    live_[table].add_replayed(part);
    memory_.from_hints += memory_of(part).value();
  }
  logged_.from_hints += raw.value();
}

Bytes Memtables::room_in_log() const {
  return commitlog_total_space - Bytes(logged_.total() - live_logged_from_);
}

void Memtables::review() {
  const auto place_of = [this](auto memtable) {
    return static_cast<std::size_t>(memtable - live_.begin());
  };
  while (live_memory() >= threshold_) {
    const auto largest = std::ranges::max_element(
        live_, {}, [this](const Memtable& one) { return memory_of(one.pending()); });
    // A skip overshoots the threshold. Cutting at it gives the same files as an exact run.
    const double share = threshold_ / live_memory();
    largest->rows_a_flush = largest->pending().rows * share;
    switch_memtable(place_of(largest), share);
  }
  while (room_in_log() <= Bytes()) {
    switch_memtable(place_of(std::ranges::min_element(live_, {}, &Memtable::log_position)), 1);
  }
}

void Memtables::flush_all() {
  for (std::size_t table = 0; table < live_.size(); ++table) switch_memtable(table, 1);
}

void Memtables::act_out_flush(std::size_t table) {
  if (flushing() || std::exchange(acting_, true)) return;
  const SsTable flush = typical_flush(table);
  background_.start({.cpu = costs_.flush * flush.raw + flush.compress,
                     .write = flush.size,
                     .done = [this] { acting_ = false; },
                     .given_up = [this] { return flushing(); }});
}

Bytes Memtables::memory_of(const RowTotals& rows) const {
  return Bytes(rows.raw) + (costs_.row_overhead + costs_.memtable_row_overhead) * rows.rows;
}

SsTable Memtables::sstable_of(std::size_t table, const RowTotals& rows) const {
  const TableUse& use = context_.tables[table];
  const Framing framing = framing_of(
      rows.rows, use.partitions.among(rows.rows, tables_.ownership()), costs_.row_overhead);
  const Bytes raw = Bytes(rows.raw) + framing.raw;
  Bytes values(rows.stored);
  Bytes keys = use.spec.compression == "none" ? framing.raw : framing.compressed;
  Bytes slack(std::max(rows.flushed - rows.stored, 0.0));
  if (const auto ratio = use.spec.compression_ratio) {
    values = Bytes(rows.raw) * *ratio;
    keys = framing.raw * *ratio;
    slack = {};
  }
  return {.size = values + keys + framing.index + slack,
          .raw = raw,
          .compress = Seconds(rows.compress),
          .decompress = Seconds(rows.decompress),
          .rows = rows.rows,
          .keys = keys + framing.index,
          .slack = slack};
}

SsTable Memtables::typical_flush(std::size_t table) const {
  const RowTotals row = live_[table].typical_row();
  const double seen = live_[table].rows_a_flush;
  SsTable flush = sstable_of(table, row.scaled(seen > 0 ? seen : threshold_ / memory_of(row)));
  flush.size -= std::exchange(flush.slack, {});
  return flush;
}

Bytes Memtables::size_in_flushes(std::size_t table, const RowTotals& rows) const {
  if (rows.rows < no_rows) return {};
  const double flushes = rows.rows / typical_flush(table).rows;
  const SsTable flush = sstable_of(table, rows.scaled(1 / flushes));
  return (flush.size - flush.slack) * flushes;
}

Bytes Memtables::written(std::size_t table) const {
  return size_in_flushes(table, live_[table].total());
}

Bytes Memtables::held(std::size_t table) const {
  Bytes size = size_in_flushes(table, live_[table].pending());
  for (const Flush& flush : flushes_in_hand_) {
    if (flush.table == table) size += flush.sstable.size;
  }
  return size;
}

void Memtables::switch_memtable(std::size_t table, double share) {
  Memtable& memtable = live_[table];
  const RowTotals rows = memtable.take(share);
  Flush flush{table, sstable_of(table, rows), Seconds(rows.flush_compress), memory_of(rows),
              memtable.log_position};
  flush.sstable.oldest = memtable.live_since;
  memtable.live_since += (context_.engine.calendar().now() - memtable.live_since) * share;
  flush.sstable.newest = memtable.live_since;
  memtable.log_position += (logged_.total() - memtable.log_position) * share;
  memory_.taken += flush.memory.value();
  if (rows.rows >= no_rows) {
    flushing_memory_ += flush.memory;
    flushes_in_hand_.push_back(flush);
  }
  trim_log();
  start_flushes();
}

void Memtables::trim_log() {
  live_logged_from_ = logged_.total();
  for (Memtable& memtable : live_) {
    if (memtable.pending().rows < no_rows) {
      memtable.log_position = logged_.total();
      memtable.live_since = context_.engine.calendar().now();
    }
    live_logged_from_ = std::min(live_logged_from_, memtable.log_position);
  }
  log_kept_from_ = live_logged_from_;
  for (const Flush& flush : flushes_in_hand_) {
    log_kept_from_ = std::min(log_kept_from_, flush.log_position);
  }
}

void Memtables::start_flushes() {
  while (writers_busy_ < context_.spec.memtable_flush_writers) {
    const auto flush = std::ranges::find(flushes_in_hand_, false, &Flush::started);
    if (flush == flushes_in_hand_.end()) return;
    flush->started = true;
    ++writers_busy_;
    background_.start({.cpu = costs_.flush * flush->sstable.raw + flush->compress,
                       .write = flush->sstable.size,
                       .done = [this, flush] {
                         const Flush done = *flush;
                         flushes_in_hand_.erase(flush);
                         --writers_busy_;
                         ++flushes_;
                         flushing_memory_ -= done.memory;
                         trim_log();
                         tables_.add_flushed(done.table, done.sstable);
                         start_flushes();
                         flushed_();
                       }});
  }
}

}  // namespace spillway::cassandra
