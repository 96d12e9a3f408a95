#pragma once

#include <cstdint>
#include <optional>

#include "spillway/sim/engine/host.hpp"
#include "spillway/sim/engine/trail.hpp"
#include "spillway/sim/scenario/workload.hpp"

namespace spillway {

struct Request {
  Operation operation = Operation::write;
  std::size_t table = 0;  ///< Among `CassandraSpec::tables`.
  std::uint64_t partition = 0;
  const codec::Profile* payload = nullptr;
  std::size_t sample = 0;  ///< An index into the payload's samples.
  Bytes size;              ///< Of that sample, which is one row.
  int rows = 1;            ///< As in `Access`.
  Seconds within;
  std::optional<cassandra::Consistency> consistency;
  /// If set, called once when the row first reaches a replica, acknowledged or not.
  Callback stored;
  Ref<Detour> detour;  ///< Takes its steps, if it is traced.

  /// Takes on what `access` asks. Where it has shares, `random_bits` pick the operation.
  void ask(const Access& access, std::uint64_t random_bits) {
    operation = access.operation_at(static_cast<double>(random_bits >> 11U) * 0x1p-53);
    rows = access.rows_of(operation);
    within = access.within;
    consistency = access.consistency;
  }
  /// The values that it writes or reads. A delete has only its key, which a header covers.
  [[nodiscard]] Bytes bytes() const {
    return operation == Operation::remove ? Bytes() : size * rows;
  }
};

enum class Outcome { acknowledged, timed_out, unavailable, overloaded, failed };
using Reply = Function<void(Outcome)>;

/// One client's connection to a store. The caller limits how many requests it has in flight.
class Session {
 public:
  virtual ~Session() = default;

  /// The CPU time that the calling thread must spend on a request before it submits it.
  [[nodiscard]] virtual Seconds cost_to_submit(const Request& request) const = 0;
  /// The same for a thread that then blocks until the reply.
  [[nodiscard]] virtual Seconds cost_to_wait() const { return {}; }
  /// Calls `done` exactly once, later, on the traffic lane. If the client's own host crashes first,
  /// `done` is destroyed without being called; the session works again once the host recovers.
  virtual void submit(Request request, Reply done) = 0;
};

/// Where bolts and streams write. It is all that Storm knows of Cassandra.
class Sink {
 public:
  virtual ~Sink() = default;
  /// The session lives as long as the sink.
  [[nodiscard]] virtual Session& connect(Host& client) = 0;
};

}  // namespace spillway
