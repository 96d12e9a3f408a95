#pragma once

#include <span>

#include "spillway/sim/cassandra/context.hpp"
#include "spillway/sim/cassandra/row_totals.hpp"
#include "spillway/sim/engine/shared.hpp"

namespace spillway::cassandra {

/// What one request writes or reads, shared by all its attempts and replicas.
///
/// It adds itself to `stored` once, and not before its client has heard the outcome, so that while
/// nothing is lost `stored` grows exactly as `acknowledged` does.
class Row : public Shared<Row> {
 public:
  Row(Context& context, Request&& request, std::span<const NodeId> replicas);

  /// A delete is a write too.
  [[nodiscard]] bool is_write() const { return request_.operation != Operation::read; }
  [[nodiscard]] bool is_delete() const { return request_.operation == Operation::remove; }
  [[nodiscard]] int rows() const { return request_.rows; }
  /// In all its rows, beyond one in each.
  [[nodiscard]] double further_cells() const {
    return is_delete() ? 0 : rows() * (context_.tables[table()].spec.rules.columns - 1.0);
  }
  [[nodiscard]] Seconds within() const { return request_.within; }
  [[nodiscard]] Consistency consistency() const {
    const CassandraSpec& ring = context_.spec;
    return request_.consistency.value_or(is_write() ? ring.consistency : ring.read_consistency);
  }
  [[nodiscard]] std::uint64_t partition() const { return request_.partition; }
  [[nodiscard]] std::span<const NodeId> replicas() const { return replicas_; }
  /// Of all its rows, as they cross the network.
  [[nodiscard]] Bytes size() const { return request_.bytes(); }
  [[nodiscard]] Bytes size_of_one() const { return request_.size; }
  [[nodiscard]] std::size_t table() const { return request_.table; }
  [[nodiscard]] const codec::Profile& payload() const { return *request_.payload; }
  [[nodiscard]] std::size_t sample() const { return request_.sample; }
  /// As the table's codecs leave it, and as the codec between nodes does.
  [[nodiscard]] const RowTotals& totals() const { return totals_; }
  [[nodiscard]] codec::Encoding between_nodes() const {
    if (is_delete()) return {};
    const codec::Encoding& one = context_.internode_codec.in(payload())[sample()];
    return {one.size * rows(), one.compress * rows(), one.decompress * rows()};
  }

  /// Null unless it is traced and its client still waits.
  [[nodiscard]] Trail* trail() const {
    return request_.detour && !settled_ ? &request_.detour->trail : nullptr;
  }

  void reach_replica();
  /// A replica has given the read up, for its tombstones.
  void abort() { aborted_ = true; }
  [[nodiscard]] bool aborted() const { return aborted_; }
  /// Its client has heard the outcome, or never will.
  void settle();
  /// While no replica has the row, one hint stands for it, and is counted in `only_copies`.
  void entrust_to_hint(Counter& only_copies);
  [[nodiscard]] bool on_a_replica() const { return on_a_replica_; }

 private:
  Context& context_;
  Request request_;
  std::span<const NodeId> replicas_;
  RowTotals totals_ = RowTotals::of(context_.tables[table()], request_);
  Counter* entrusted_to_ = nullptr;
  bool on_a_replica_ = false;
  bool settled_ = false;
  bool aborted_ = false;
};

}  // namespace spillway::cassandra
