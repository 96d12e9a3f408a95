#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "spillway/models/storm/grouping.hpp"
#include "spillway/sim/scenario/storm.hpp"
#include "spillway/sim/storm/executor.hpp"

namespace spillway::storm {

/// The output side of a spout's or a bolt's executor: its streams, groupings and mini-batches.
class Emitter {
 public:
  explicit Emitter(Executor& owner);

  void route();
  /// Emits the children of `parent` on every stream that has a subscriber.
  void emit_from(const Tuple& parent);
  /// What a bolt reads or writes for `parent`.
  [[nodiscard]] Tuple row_for(const Tuple& parent, const StreamOutput& output);
  /// Abandons the open mini-batches.
  void clear();

 private:
  struct Batch {
    Timer timeout;
    Tuples tuples;
  };
  struct Route {
    std::size_t edge;
    std::unique_ptr<Grouper> grouper;
    std::vector<Batch> open;  ///< By task, once used.
  };
  struct Stream {
    const StreamOutput* output;
    std::vector<Route> routes;
  };

  [[nodiscard]] Targets targets_of(std::size_t edge) const;
  /// As yet in no tree.
  [[nodiscard]] Tuple derive(const Tuple& parent, const StreamOutput& output, RandomStream& random);
  void add(Route& route, std::size_t task, Tuple&& tuple);
  void seal(Route& route, std::size_t task, Tuples&& tuples);

  Executor& owner_;
  Cluster& cluster_;
  RandomStream contents_;  ///< The same for all executors of a component.
  std::vector<Stream> streams_;
};

}  // namespace spillway::storm
