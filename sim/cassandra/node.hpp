#pragma once

#include "spillway/sim/cassandra/hints.hpp"
#include "spillway/sim/cassandra/missing_writes.hpp"
#include "spillway/sim/cassandra/outbound.hpp"
#include "spillway/sim/cassandra/snitch.hpp"
#include "spillway/sim/cassandra/stage.hpp"
#include "spillway/sim/cassandra/storage.hpp"
#include "spillway/sim/cassandra/validations.hpp"

namespace spillway::cassandra {

class Cluster;

/// The parts of one Cassandra server. It can be destroyed at any time, so whatever runs outside its
/// process keeps its NodeId and not its address.
struct Node {
  Cluster& cluster;
  Context& context;
  Host& host;
  NodeId id;
  std::size_t datacenter;
  std::uint64_t rack = hash_text(host.spec().rack);

  enum class Standing { outside, member, left };
  Standing standing = Standing::member;
  bool running = true;   ///< Its host is up, and it has replayed its commit log.
  bool stopped = false;  ///< By an operator, so that it does not start when its host does.

  // What its peers believe. They learn of a crash or a partition late.
  bool believed_alive = true;
  std::size_t believed_side = 0;
  bool hintable = context.spec.hinted_handoff_enabled;
  bool hintable_across_partition = true;
  Lifetime outage;     ///< Ends when it runs again.
  Lifetime partition;  ///< Ends when its host changes sides.

  Counter& dropped_mutations = context.engine.slow_state().new_counter();
  Counter& reads_served = context.engine.slow_state().new_counter();  ///< Rows and digests.
  double reads_in_warmup = 0;
  /// Once the nodes that are joining or leaving at the run's end have done so, if there are any.
  std::optional<double> ownership_to_come;

  Process process{context, host};
  Intake from_clients{process, ByteCaps::from_clients(context.spec.release,
                                                      context.spec.heap_on(host.spec().memory))};
  Intake from_peers{process, ByteCaps::between_nodes(context.spec.release)};
  Stage network_thread{context.engine, process, "network-thread", 1, ""};
  Stage requests{context.engine, process, "Native-Transport-Requests",
                 context.spec.native_transport_max_threads,
                 "cassandra.native_transport_max_threads"};
  Stage mutations{context.engine, process, "MutationStage", context.spec.concurrent_writes,
                  "cassandra.concurrent_writes"};
  Stage reads{context.engine, process, "ReadStage", context.spec.concurrent_reads,
              "cassandra.concurrent_reads"};
  Storage storage{context, host, process};
  Outbound outbound{context, process, id, dropped_mutations};
  Hints hints{context, *this};
  MissingWrites missing{context, storage, host};
  Snitch snitch{context.spec.release};
  Validations validations{context.spec, storage};
  Throttle stream_throttle{context.spec.stream_throughput_outbound};

  /// Whether it takes requests from clients.
  [[nodiscard]] bool serving() const { return running && standing == Standing::member; }
  /// A node that is being drained still answers what its peers sent before they heard of that.
  [[nodiscard]] bool answers_peers() const { return running || (stopped && host.up()); }
  /// Whether its failure detector holds `peer` to be alive.
  [[nodiscard]] bool sees(const Node& peer) const {
    return &peer == this || (peer.believed_alive && peer.believed_side == believed_side);
  }
};

}  // namespace spillway::cassandra
