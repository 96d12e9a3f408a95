#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "spillway/sim/cassandra/commit_log.hpp"
#include "spillway/sim/cassandra/memtables.hpp"
#include "spillway/sim/cassandra/partition_locks.hpp"
#include "spillway/sim/cassandra/read_costs.hpp"

namespace spillway::cassandra {

/// One node's storage engine: what a thread does to write or read a row, and what makes it wait.
class Storage {
 public:
  Storage(Context& context, Host& host, Process& process);

  /// Keyspace.apply, after `extra` work on the same thread. It waits while the memtable pool or the
  /// disk is full or the commit log lags. `done` must keep the row alive.
  template <class Done>
  void write(Row& row, Seconds extra, Done done) {
    process_.allocate_for_write(row.size());
    if (blocked_) return write_later(row, extra, std::move(done));
    apply(row, extra, std::move(done));
  }
  /// Looks in each SSTable that the Bloom filters do not rule out, and may abort the row.
  void read(Row& row, Seconds extra, Callback&& done);
  void write_hint(const Row& row, Callback done);
  /// Takes in replayed hints, on the background lane.
  void apply_hints(double rows, Bytes raw, Callback done);
  void forget_hints(Bytes raw);

  /// The share of all tokens that the node holds a copy of.
  void set_ownership(double share);
  /// Takes that share of each table's `data`, or of the ring that has aged.
  void load_data(double ownership);
  /// The caller has paid for the network, the disk and the CPU.
  void take_streamed(std::size_t table, const SsTable& part) { tables_.add_streamed(table, part); }
  /// The same for rows that it has already.
  void take_duplicates(const SsTable& part) { tables_.add_duplicates(part); }
  void validate(const SsTable& data, LifeToken wanted, Callback done) {
    tables_.validate(data, wanted, std::move(done));
  }
  void cleanup(double share_kept) { tables_.scale(share_kept); }
  void flush_all() { memtables_.flush_all(); }
  void chill_cache();
  /// The warm-up has ended.
  void start_measuring();

  /// All of the table's SSTables as one.
  [[nodiscard]] SsTable contents(std::size_t table) const {
    return merge(tables_.files(table).runs());
  }
  /// So much on disk of rows like the table's.
  [[nodiscard]] SsTable rows_of_size(std::size_t table, Bytes size) const {
    const SsTable flush = memtables_.typical_flush(table);
    return flush.scaled(size > Bytes() ? size / flush.size : 0);
  }
  /// The size on disk of the rows that came after the warm-up.
  [[nodiscard]] Bytes written_lately(std::size_t table) const {
    return memtables_.written(table) - written_in_warmup_[table];
  }
  /// The pace at which a table will grow, if it took in so much in the last `measured` time.
  [[nodiscard]] Bandwidth usual_growth(std::size_t table, Bytes written, Seconds measured) const;
  /// What they took in the commit log.
  [[nodiscard]] Bytes logged_lately() const { return memtables_.logged() - logged_in_warmup_; }
  /// Whether its ownership has changed since the run began.
  [[nodiscard]] bool tokens_changed() const { return tokens_changed_; }

  /// What a row takes in a hint or the commit log.
  [[nodiscard]] Bytes logged_size(const Row& row) const;
  /// Whether any request waits for the disk.
  [[nodiscard]] bool traffic_uses_disk() const;
  /// The most that the commit log can sync in time, beside every flush and compaction.
  [[nodiscard]] Bytes largest_safe_sync() const;
  [[nodiscard]] Bytes hints_held() const {
    return Bytes(hints_written_.value()) - hints_forgotten_;
  }
  [[nodiscard]] Bytes disk_used() const;
  [[nodiscard]] bool disk_full() const { return disk_used() >= host_.spec().disk.size; }
  [[nodiscard]] Bytes most_disk_used() const { return std::max(most_disk_used_, disk_used()); }
  [[nodiscard]] const Tables& tables() const { return tables_; }
  [[nodiscard]] const ReadCosts& read_costs() const { return read_costs_; }
  [[nodiscard]] ReadCosts& read_costs() { return read_costs_; }
  [[nodiscard]] const Memtables& memtables() const { return memtables_; }
  [[nodiscard]] const Background& background() const { return background_; }
  [[nodiscard]] const CommitLog& commit_log() const { return commit_log_; }

  /// Starts the flushes that are due, and blocks or frees writers.
  void review();

 private:
  template <class Done>
  void apply(Row& row, Seconds extra, Done done) {
    const Seconds work = costs_.mutation.of(row.size()) +
                         costs_.mutation_per_row * (row.rows() - 1) +
                         costs_.mutation_per_cell * row.further_cells();
    locks_.update(row.partition(), extra + work, costs_.partition.of(row.size()),
                  [this, &row, done = std::move(done)]() mutable {
                    take_in(row);
                    commit_log_.append(logged_size(row), std::move(done));
                  });
  }
  void take_in(Row& row);
  void write_later(Row& row, Seconds extra, Callback done);
  template <class Write>
  void once_writable(Write write);
  /// One after another, each of which brings `needed` bytes.
  void read_from_disk(int count, Bytes needed, Bytes read_ahead, Callback&& done);
  void keep_hints(Bytes raw);
  void hold_in(const Regime& regime);
  void flush_with_each_sync(Seconds first, std::size_t table);

  Context& context_;
  const CassandraCosts& costs_;
  Host& host_;
  Process& process_;
  RandomStream random_;
  Bytes heap_;
  Background background_;
  CommitLog commit_log_;
  Tables tables_;
  Memtables memtables_;
  ReadCosts read_costs_;
  PartitionLocks locks_;

  Counter& hints_written_;
  Bytes hints_forgotten_;
  Bytes most_disk_used_;
  Bytes until_review_;  ///< What writes may add before anything can be due.
  std::vector<Bytes> written_in_warmup_;
  Bytes logged_in_warmup_;
  bool tokens_changed_ = false;
  bool blocked_ = false;
  std::vector<Callback> blocked_writers_;
  Timer next_acted_flush_{context_.engine.calendar()};
};

}  // namespace spillway::cassandra
