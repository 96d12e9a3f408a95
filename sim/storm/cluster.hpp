#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "spillway/models/storm/placement.hpp"
#include "spillway/sim/scenario/storm.hpp"
#include "spillway/sim/storm/executor.hpp"
#include "spillway/sim/storm/supervision.hpp"
#include "spillway/sim/storm/worker.hpp"
#include "spillway/sim/workload/sink.hpp"
#include "spillway/sim/workload/source.hpp"

namespace spillway::storm {

// From defaults.yaml: worker.childopts in 0.10, and topology.component.resources.onheap.memory.mb,
// which Nimbus adds up for each worker since 2.0.
inline constexpr Bytes heap_of_a_worker = mebibytes(768);
inline constexpr Bytes heap_for_an_executor = mebibytes(128);

struct EdgeTotals {
  Counter& tuples;
  Counter& raw_bytes;  ///< Of payload that left its worker, before the codec.
  Counter& sent_bytes;
};

/// Code that runs inside the workers beside the topology, as DIsCO's does.
class Observer {
 public:
  virtual ~Observer() = default;

  /// `executor` has executed the last tuple of `batch`.
  virtual void processed(Executor& executor, const Parcel& batch, Seconds decompress_time,
                         Seconds execute_time) = 0;
  /// A dead worker's successor is about to start.
  virtual void starting(Worker& worker) = 0;
};

/// One topology, running on its workers.
class Cluster {
 public:
  /// `spec` must outlive it. `nimbus` is null if Nimbus has no host of its own, and `sink` if no
  /// bolt reads or writes.
  Cluster(Engine& engine, const StormSpec& spec, Host* nimbus, const SourceFactory& new_source,
          Sink* sink);

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] Clock& clock() const { return clock_; }
  [[nodiscard]] const StormSpec& spec() const { return spec_; }
  [[nodiscard]] const StormCosts& costs() const { return spec_.costs; }
  [[nodiscard]] bool is_v2() const { return spec_.version == StormVersion::v2; }
  [[nodiscard]] bool is_spout(std::size_t component) const {
    return component < spec_.spouts.size();
  }
  /// Kryo's work at one end.
  [[nodiscard]] Seconds serialization_cost(const Parcel& parcel) const {
    return costs().serialize_cpu + costs().serialize_cpu_per_byte * parcel.raw;
  }

  /// The spec's components, and then the ackers, of which there may be none.
  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] const std::vector<Executor*>& executors(std::size_t component) const {
    return components_[component].executors;
  }
  [[nodiscard]] std::span<Task> tasks_of(std::size_t component) {
    return components_[component].tasks;
  }
  /// By the executor's number. They outlast rebalances, so some may have no executor at present.
  [[nodiscard]] const std::vector<ExecutorTotals>& totals_of(std::size_t component) const {
    return components_[component].totals;
  }
  /// One of those totals, summed over the component.
  [[nodiscard]] double total(std::size_t component, Counter* ExecutorTotals::*counter) const;
  [[nodiscard]] const std::vector<Spout*>& spouts() const { return spouts_; }
  [[nodiscard]] const std::vector<Executor*>& ackers() const {
    return components_.back().executors;
  }
  [[nodiscard]] bool has_ackers() const { return topology_.components.back().parallelism > 0; }
  [[nodiscard]] EdgeTotals& edge_totals(std::size_t edge) { return edge_totals_[edge]; }
  /// The tuples in the receive queues of a component's executors.
  [[nodiscard]] double queued_at(std::size_t component) const;
  /// Keeps count of the waiting tuples and pending trees, each of which the simulator holds in
  /// memory. Throws std::runtime_error before they can exhaust it.
  void count_records(std::int64_t more) {
    if ((records_ += more) > most_records) refuse_more_records();
  }

  [[nodiscard]] const std::vector<Host*>& hosts() const { return hosts_; }
  /// The next assignment deals the workers to these, one to each unless `storm.workers` is set.
  void use_hosts(std::vector<Host*> hosts);
  /// The limits in force, which a controller may have changed from the spec's.
  [[nodiscard]] const BatchSpec& batch() const { return batch_; }
  void set_batch_size(int size);
  /// The workers that each host may run.
  [[nodiscard]] std::size_t slots() const { return slots_; }
  [[nodiscard]] Host* nimbus() const { return nimbus_; }
  [[nodiscard]] std::deque<Worker>& workers() { return workers_; }
  [[nodiscard]] Supervision& supervision() { return *supervision_; }
  [[nodiscard]] Session& session_of(Host& host);
  /// Where a bolt's executor writes: its host's session, unless middleware stands between.
  [[nodiscard]] Session& session_of(Executor& executor) {
    return middleware_ ? middleware_(executor) : session_of(executor.worker().host());
  }
  void write_through(std::function<Session&(Executor&)> middleware) {
    middleware_ = std::move(middleware);
  }
  [[nodiscard]] std::span<const codec::Encoding> samples_of(const codec::Profile& payload) {
    return uncompressed_.in(payload);
  }

  /// The meter of that name, with a capacity of 1. A part's successor gets the same one.
  [[nodiscard]] Meter& meter(const ResourceId& id);
  /// The main thread of a component's executor.
  [[nodiscard]] ResourceId thread_of(std::size_t component, std::size_t index) const;

  /// What a rebalance may give a component: its `tasks`. A bolt that names none gets a task for
  /// each executor, up to one for each core.
  [[nodiscard]] int most_executors(std::size_t component) const;
  /// `storm rebalance`: the spouts pause for `message_timeout`, and then all workers restart with
  /// so many executors for each spout and bolt. `done` is called when they run. Not while
  /// rebalancing().
  void rebalance(std::vector<int> counts, Callback done);
  [[nodiscard]] bool rebalancing() const { return supervision_->rebalancing(); }
  /// Whether spouts may take messages.
  [[nodiscard]] bool active() const { return active_ && congested_ == 0; }
  /// Keeps count of the queues that, under the back-pressure of 1.x, stop every spout.
  void count_congested(int more);
  /// Stops every worker, and deals new executors to as many as the slots of `live` hosts allow. The
  /// workers stay down, and any that is left over has no executors. `counts` may be empty, for no
  /// change.
  void reassign(const std::vector<int>& counts, const std::vector<Host*>& live);
  /// How many workers reassign() would use on so many hosts.
  [[nodiscard]] std::size_t workers_that_fit(std::size_t live_hosts) const;

  /// Destroys an executor, with all that it holds, and gives its tasks to a new one.
  void replace(Executor& executor);
  /// The same for a worker and its executors. The new worker is up if the old one was.
  void replace(Worker& worker);
  /// Tells every task where the others now run.
  void route();

  [[nodiscard]] Observer* observer() const { return observer_; }
  void set_observer(Observer& observer) { observer_ = &observer; }

 private:
  static constexpr std::int64_t most_records = 8'000'000;  // Of about 300 bytes each.

  [[noreturn]] void refuse_more_records() const;

  struct RunningComponent {
    std::vector<Task> tasks;
    std::vector<ExecutorTotals> totals;
    std::vector<Executor*> executors;
  };

  /// By worker.
  [[nodiscard]] std::vector<Bytes> heaps_for(const Placement& placement,
                                             const std::vector<Host*>& hosts) const;
  /// On so many hosts. The rest of workers() are spare.
  [[nodiscard]] std::size_t workers_wanted(std::size_t live_hosts) const;
  void add_workers(const Placement& placement);
  void add_tasks(const SourceFactory& new_source);
  void set_task_count(std::size_t component, int count);
  [[nodiscard]] bool has_fixed_tasks(std::size_t component) const;
  void start_executors(const Placement& placement);
  Executor& start_executor(Worker& worker, const Assignment& assignment);
  void destroy(Executor& executor);

  Engine& engine_;
  Clock& clock_;
  const StormSpec& spec_;
  BatchSpec batch_ = spec_.batch;
  Topology topology_;
  std::vector<Host*> hosts_;
  std::size_t slots_;
  Host* nimbus_;
  Sink* sink_;
  std::vector<Session*> sessions_;  ///< By the host's index.
  std::function<Session&(Executor&)> middleware_;
  codec::Lookup uncompressed_{"none"};

  std::unordered_map<std::string, Meter*> meters_;
  std::deque<Worker> workers_;
  std::vector<RunningComponent> components_;
  std::vector<std::unique_ptr<Executor>> executors_;
  std::vector<Spout*> spouts_;
  std::vector<EdgeTotals> edge_totals_;
  std::optional<Supervision> supervision_;
  Observer* observer_ = nullptr;
  std::int64_t records_ = 0;
  bool active_ = true;
  int congested_ = 0;
};

}  // namespace spillway::storm
