#include "spillway/sim/cassandra/memtable.hpp"

namespace spillway::cassandra {

Memtable::Memtable(TableUse& use, SlowState& state, Seconds now) : live_since(now), use_(use) {
  for (Counter*& counter : from_traffic_) counter = &state.new_counter();
}

void Memtable::add_replayed(const RowTotals& rows) {
  for (const auto part : RowTotals::parts) from_hints_.*part += rows.*part;
}

RowTotals Memtable::take(double share) {
  const RowTotals rows = pending().scaled(share);
  for (const auto part : RowTotals::parts) taken_.*part += rows.*part;
  return rows;
}

RowTotals Memtable::total() const {
  RowTotals sum = from_hints_;
  for (std::size_t i = 0; i < RowTotals::parts.size(); ++i)
    sum.*RowTotals::parts[i] += from_traffic_[i]->value();
  return sum;
}

RowTotals Memtable::pending() const {
  RowTotals rest = total();
  for (const auto part : RowTotals::parts) rest.*part -= taken_.*part;
  return rest;
}

RowTotals Memtable::typical_row() const {
  RowTotals sum = total();
  if (sum.rows >= 1) return sum.scaled(1 / sum.rows);
  const std::vector<codec::Encoding>& samples = use_.typical->raw();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const RowTotals one = RowTotals::of_one(use_, *use_.typical, i, samples[i].size);
    for (const auto part : RowTotals::parts) sum.*part += one.*part;
  }
  return sum.scaled(1 / sum.rows);
}

}  // namespace spillway::cassandra
