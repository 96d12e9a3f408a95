#include "spillway/sim/cassandra/tombstones.hpp"

#include <algorithm>

#include "spillway/sim/cassandra/cluster.hpp"

namespace spillway::cassandra {
namespace {

/// Tombstones grow no faster than time does, so their count is never further out than this.
constexpr double tombstone_precision = 0.03;
/// With fewer rows on its nodes, a ring's shares of them are mostly chance.
constexpr double rows_to_show_shares = 1000;

}  // namespace

void recount_tombstones(Cluster& ring) {
  const std::vector<TableUse>& tables = ring.context().tables;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    double rows = 0;
    double copies = 0;
    for (const auto& node : ring.nodes()) {
      rows += node->storage.memtables().rows_taken_in(table);
      copies += node->storage.tables().ownership();
    }
    if (!tables[table].reads_meet_tombstones() || rows < rows_to_show_shares) continue;
    for (const auto& node : ring.nodes()) {
      Storage& storage = node->storage;
      storage.read_costs().set_row_share(
          table, storage.tokens_changed()
                     ? storage.tables().ownership()
                     : storage.memtables().rows_taken_in(table) / rows * copies);
    }
  }
  for (const auto& node : ring.nodes()) {
    ReadCosts& costs = node->storage.read_costs();
    costs.recount();
    // Each review puts off the end of a sample that must last whole cycles.
    if (costs.has_drifted()) ring.context().engine.slow_state().review();
  }
}

Seconds time_to_next_recount(Seconds now) {
  return std::max(now * tombstone_precision, seconds(1));
}

void add_tombstone_forecast(TableResults& results, const Context& context, std::size_t table,
                            Nodes nodes, Seconds measured) {
  const TableUse& use = context.tables[table];
  const Storage& storage = std::ranges::max(nodes, {}, [&](const Node* node) {
                             return node->storage.written_lately(table);
                           })->storage;
  TableView view = storage.read_costs().view_of(table);
  const Seconds now = view.now;
  const SsTable flush = storage.memtables().typical_flush(table);
  const Bandwidth growth = storage.usual_growth(table, storage.written_lately(table), measured);
  const Rate flushes = growth > Bandwidth() ? growth / flush.size : Rate();

  std::vector<SsTable> runs = storage.read_costs().all_runs(table);
  runs.emplace_back();
  double most = 0;
  for (Seconds ahead;; ahead = std::min(ahead + time_to_next_recount(ahead), context.outlook)) {
    view.now = now + ahead;
    runs.back() = flush.scaled(flushes * ahead).dated(now, view.now);
    for (const Query& query : use.queries)
      most = std::max(most, most_tombstones(query, reach_of(query, {}, runs, view)));
    if (most > tombstones_to_warn && !results.tombstone_warning_in)
      results.tombstone_warning_in = ahead;
    if (most > tombstones_to_abort && !results.tombstone_abort_in)
      results.tombstone_abort_in = ahead;
    if (ahead >= context.outlook) break;
  }
  results.most_tombstones = most;
}

}  // namespace spillway::cassandra
