#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "spillway/models/cassandra/consistency.hpp"
#include "spillway/models/core/units.hpp"

namespace spillway {

enum class Operation { write, read, remove };

/// What the requests of a stream or a bolt ask of a table.
struct Access {
  std::array<double, 3> shares{1, 0, 0};  ///< Of each `Operation`. They add up to 1.
  int rows = 1;  ///< That a read returns, or that a write holds. A delete is of one row.
  std::optional<int> read_rows;  ///< In place of `rows`, for reads.
  Seconds within;                ///< Reads ask only for rows this recent. Zero is any age.
  std::optional<cassandra::Consistency> consistency;  ///< In place of the ring's.

  void set_only(Operation operation) {
    shares = {};
    shares[static_cast<std::size_t>(operation)] = 1;
  }
  [[nodiscard]] double share_of(Operation operation) const {
    return shares[static_cast<std::size_t>(operation)];
  }
  [[nodiscard]] int rows_of(Operation operation) const {
    if (operation == Operation::remove) return 1;
    return operation == Operation::read ? read_rows.value_or(rows) : rows;
  }
  [[nodiscard]] bool reads() const { return share_of(Operation::read) > 0; }
  /// Of writes and deletes together.
  [[nodiscard]] double mutations() const { return 1 - share_of(Operation::read); }
  /// The operation at `draw`, from 0 to below 1.
  [[nodiscard]] Operation operation_at(double draw) const {
    if (draw < shares[0]) return Operation::write;
    return draw >= 1 - shares[2] ? Operation::remove : Operation::read;
  }
};

}  // namespace spillway
