#include "spillway/models/cassandra/table_future.hpp"

#include <algorithm>
#include <utility>

namespace spillway::cassandra {
namespace {

/// Size tiers merge this many runs, so a fold hides one tier.
constexpr double fold_factor = 4;
// These two keep the disk's use within 5% of playing every flush, as a test shows.
/// A stage has this many steps, in which it shows what its small compactions cost.
constexpr int steps_a_stage = 64;
constexpr double steps_a_life = 32;
/// A step takes time for each of the table's runs. So many take some tens of milliseconds.
constexpr std::size_t affordable_runs = 200'000;
/// Four runs of up to four lives each make the longest cycle of a table whose rows expire.
constexpr double lives_to_settle = 16;
/// One compaction takes up to 32 runs, so it can clear a backlog of that many steps.
constexpr int steps_of_a_passing_backlog = 32;

}  // namespace

TableFuture::TableFuture(GrowingTable table, double ownership, Seconds now)
    : table_(std::move(table)),
      ownership_(ownership),
      began_(now),
      last_(now),
      next_(now),
      stage_{now},
      lasting_growth_(life() == Seconds::infinite() ? table_.growth : Bandwidth()) {
  table_.files.abandon_compactions();
}

void TableFuture::step(bool compactors_busy, bool crowded) {
  const Seconds now = next_;
  note_backlog(now, compactors_busy);
  note_top(now);
  if (now > last_ && table_.growth > Bandwidth()) table_.files.add(written_until(now));
  last_ = now;
  table_.files.drop_expired(now);
  note_lookups();
  if (now - began_ > life() * lives_to_settle && ++late_steps_ > steps_a_stage) return settle(now);
  if (table_.growth <= Bandwidth()) {
    next_ = now + life() / steps_a_life;
    return;
  }

  const Seconds a_flush = table_.flush.size / table_.growth;
  stage_.runs_handled += table_.files.idle_runs() + 1;
  const bool worth_detail = crowded && stage_.runs_handled < affordable_runs;
  const bool too_coarse = a_flush * flushes_a_step_ * fold_factor > life() / steps_a_life;
  if (++stage_.steps > steps_a_stage && !worth_detail && !too_coarse) {
    fold(now, stage_.small_work);
    flushes_a_step_ *= fold_factor;
    level_ = level_for(table_.flush.size * flushes_a_step_);
  }
  next_ = now + a_flush * flushes_a_step_;
}

std::optional<TableFiles::Ticket> TableFuture::begin_compaction(Seconds now, Bytes room) {
  if (settled_) return std::nullopt;
  const auto ticket = table_.files.begin_compaction(now, room);
  if (ticket) ++running_;
  note_top(now);
  return ticket;
}

void TableFuture::finish_compaction(TableFiles::Ticket ticket, CompactorUse took) {
  stage_.all_work += took;
  const auto hidden = [this](const SsTable& run) { return hidden_by_next_fold(run); };
  if (std::ranges::any_of(compaction(ticket).inputs, hidden)) stage_.small_work += took;
  table_.files.finish_compaction(ticket);
  --running_;
}

Bytes TableFuture::size_at(Seconds time) const {
  return (settled_ ? top_of_files_ : table_.files.size()) + growth() * (time - last_);
}

Bytes TableFuture::used_at(Seconds time) const {
  const TableFiles& files = table_.files;
  return (settled_ ? std::max(early_top_, late_top_) : files.size() + files.reserved()) +
         growth() * (time - last_);
}

Regime::Table TableFuture::as_reads_meet_it(Seconds time, Seconds stalled) const {
  Lookups all = runs_;
  const double flushes = table_.growth * std::min(stalled, life()) / table_.flush.size;
  if (table_.partitions != nullptr && flushes > 0 && folded_load_.threads > 0)
    all.add(flushes, flushes * table_.flush.rows, *table_.partitions, ownership_);
  return {size_at(time), all.sstables(table_.files.rules().strategy)};
}

Seconds TableFuture::life() const {
  return table_.files.rules().ttl + table_.files.rules().gc_grace;
}

/// Under a backlog, level 0 makes large runs of its own by size tiers.
int TableFuture::level_for(Bytes step_size) const {
  if (table_.files.rules().strategy != CompactionStrategy::leveled) return 0;
  return level_ == 0 && behind_since() ? 0 : level_that_holds(step_size);
}

bool TableFuture::hidden_by_next_fold(const SsTable& run) const {
  const Bytes next_step = table_.flush.size * flushes_a_step_ * fold_factor;
  const int level = level_for(next_step);
  if (level > 0) return run.level >= level_ && run.level < level && run.size > Bytes();
  return run.level == 0 && run.size < next_step / 2;
}

SsTable TableFuture::written_until(Seconds now) const {
  const CompactionRules& rules = table_.files.rules();
  SsTable run = table_.flush.scaled(flushes_a_step_);
  run.oldest = last_;
  run.newest = now;
  if (flushes_a_step_ == 1) return run;
  // No compaction spans two windows, so none finds rows that are older than a window.
  const bool purged = rules.strategy != CompactionStrategy::time_window || rules.ttl < rules.window;
  run = compacted(run, rules, purged ? now : last_);
  run.level = level_;
  return run;
}

/// Work that a whole step has not begun is waiting for the compactors, or else for room.
void TableFuture::note_backlog(Seconds now, bool compactors_busy) {
  if (compactors_busy && table_.files.pending_compactions() > running_) {
    ++steps_waiting_;
    waited_ += now - last_;
  }
  const bool behind = steps_waiting_ > steps_of_a_passing_backlog && waited_ > (now - began_) / 2;
  behind_since_ = behind ? std::optional(behind_since_.value_or(now)) : std::nullopt;
}

void TableFuture::note_lookups() {
  if (table_.partitions == nullptr) return;
  const CompactionRules& rules = table_.files.rules();
  Lookups small;
  runs_ = folded_runs_;
  for (const SsTable& run : table_.files.runs()) {
    // A long step stands for every window that it spans.
    const bool by_window = rules.strategy == CompactionStrategy::time_window;
    const double windows = by_window ? (run.newest - run.oldest) / rules.window : 0;
    runs_.add(std::max(windows, 1.0), run.rows, *table_.partitions, ownership_);
    if (run.level == 0 && windows < 0.5 && hidden_by_next_fold(run))
      small.add(1, run.rows, *table_.partitions, ownership_);
  }
  if (small.runs > stage_.small_runs.runs) stage_.small_runs = small;
}

/// The first lives are left out, as they still hold the data that the table began with.
void TableFuture::note_top(Seconds now) {
  const double share = (now - began_) / (life() * lives_to_settle);
  if (share < 0.25) return;
  Bytes& top = share <= 0.5 ? early_top_ : late_top_;
  top = std::max(top, used_at(now));
  top_of_files_ = std::max(top_of_files_, size_at(now));
}

void TableFuture::fold(Seconds now, CompactorUse work) {
  const double length = (now - stage_.began).value();
  folded_load_ += {work.threads / length, work.shared / length};
  folded_runs_ += stage_.small_runs;
  stage_ = {now};
}

/// Only compaction that is behind lets expired rows pile up without end.
void TableFuture::settle(Seconds now) {
  fold(now, stage_.all_work);
  // Drops of whole files alone move the top by a step or two.
  const Bytes wobble = table_.flush.size * flushes_a_step_ * fold_factor;
  if (behind_since() && late_top_ > early_top_ + wobble)
    lasting_growth_ = (late_top_ - early_top_) / (now - began_ - life() * lives_to_settle / 2);
  settled_ = true;
  next_ = Seconds::infinite();
}

}  // namespace spillway::cassandra
