#include "spillway/sim/storm/cluster.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "spillway/sim/storm/acker.hpp"
#include "spillway/sim/storm/bolt.hpp"
#include "spillway/sim/storm/spout.hpp"

namespace spillway::storm {
namespace {

disco::Plan configured_codecs(const StormSpec& spec) {
  disco::Plan plan;
  for (const BoltSpec& bolt : spec.bolts) {
    for (const InputSpec& input : bolt.inputs) {
      plan.edges.push_back({.codec = input.codec.value_or(spec.codec)});
    }
  }
  return plan;
}

}  // namespace

Cluster::Cluster(Engine& engine, const StormSpec& spec, Host* nimbus,
                 const SourceFactory& new_source, Sink* sink)
    : engine_(engine),
      clock_(engine.traffic_clock()),
      spec_(spec),
      topology_(topology_of(spec)),
      hosts_(engine.hosts(spec.hosts)),
      slots_(spec.slots_among(hosts_.size())),
      nimbus_(nimbus),
      sink_(sink) {
  topology_.components.push_back(spec.ackers_among(hosts_.size()));
  const Placement placement = spec.placement_among(hosts_.size());
  add_workers(placement);
  add_tasks(new_source);
  start_executors(placement);
  SlowState& state = engine.slow_state();
  while (edge_totals_.size() < topology_.edges.size()) {
    edge_totals_.push_back({state.new_counter(), state.new_counter(), state.new_counter()});
  }
  supervision_.emplace(*this);
}

std::vector<Bytes> Cluster::heaps_for(const Placement& placement,
                                      const std::vector<Host*>& hosts) const {
  std::vector<double> executors_in(placement.host_of_worker.size());
  for (const std::vector<std::size_t>& of_component : placement.worker_of_executor) {
    for (const std::size_t worker : of_component) ++executors_in[worker];
  }
  std::vector<double> workers_on(hosts.size());
  for (const std::size_t host : placement.host_of_worker) ++workers_on[host];
  std::vector<Bytes> heaps;
  for (const std::size_t host : placement.host_of_worker) {
    const Bytes usual =
        is_v2() ? heap_for_an_executor * executors_in[heaps.size()] : heap_of_a_worker;
    const Bytes share = hosts[host]->spec().memory / workers_on[host];
    heaps.push_back(spec_.worker_memory.value_or(std::min(usual, share)));
  }
  return heaps;
}

void Cluster::add_workers(const Placement& placement) {
  const disco::Plan plan = configured_codecs(spec_);
  for (const Bytes heap : heaps_for(placement, hosts_)) {
    const std::size_t index = workers_.size();
    workers_.emplace_back(*this, index, *hosts_[placement.host_of_worker[index]], heap).adopt(plan);
  }
}

void Cluster::add_tasks(const SourceFactory& new_source) {
  components_.resize(topology_.components.size());
  for (std::size_t component = 0; component < components_.size(); ++component) {
    const bool is_acker = component + 1 == components_.size();
    const int count = is_acker ? topology_.components.back().parallelism
                               : spec_.component(component).task_count();
    set_task_count(component, count);
    if (is_spout(component))
      Spout::add_sources(spec_.spouts[component], tasks_of(component), new_source);
  }
}

/// No executor of the component may exist.
void Cluster::set_task_count(std::size_t component, int count) {
  RunningComponent& running = components_[component];
  running.tasks.clear();
  for (int index = 0; index < count; ++index) running.tasks.push_back({component, index});
  while (running.totals.size() < running.tasks.size())
    running.totals.emplace_back(engine_.slow_state());
}

bool Cluster::has_fixed_tasks(std::size_t component) const {
  return is_spout(component) || spec_.component(component).tasks;
}

int Cluster::most_executors(std::size_t component) const {
  const int tasks = spec_.component(component).task_count();
  int cores = 0;
  for (const Host* host : engine_.hosts(spec_.hosts)) cores += host->spec().cores;
  return has_fixed_tasks(component) ? tasks : std::max(tasks, cores);
}

void Cluster::start_executors(const Placement& placement) {
  for (std::size_t component = 0; component < components_.size(); ++component) {
    const std::vector<std::size_t>& worker_of = placement.worker_of_executor[component];
    const std::span<Task> tasks = tasks_of(component);
    components_[component].executors.assign(worker_of.size(), nullptr);
    for (std::size_t i = 0; i < worker_of.size(); ++i) {
      const std::size_t first = first_task_of(i, worker_of.size(), tasks.size());
      const std::size_t end = first_task_of(i + 1, worker_of.size(), tasks.size());
      start_executor(workers_[worker_of[i]],
                     {static_cast<int>(i), tasks.subspan(first, end - first),
                      components_[component].totals[i]});
    }
  }
  route();
}

Executor& Cluster::start_executor(Worker& worker, const Assignment& assignment) {
  const std::size_t component = assignment.tasks.front().component;
  if (is_spout(component)) {
    auto spout = std::make_unique<Spout>(worker, assignment);
    spouts_.push_back(spout.get());
    executors_.push_back(std::move(spout));
  } else if (component < spec_.component_count()) {
    executors_.push_back(std::make_unique<Bolt>(worker, assignment));
  } else {
    executors_.push_back(std::make_unique<Acker>(worker, assignment));
  }
  Executor& executor = *executors_.back();
  for (Task& task : assignment.tasks) task.executor = &executor;
  components_[component].executors[assignment.index] = &executor;
  worker.add(executor);
  return executor;
}

void Cluster::rebalance(std::vector<int> counts, Callback done) {
  SPILLWAY_CHECK(!rebalancing(), "one rebalance at a time");
  SPILLWAY_CHECK(counts.size() + 1 == components_.size(), "a count for each spout and bolt");
  for (std::size_t component = 0; component < counts.size(); ++component) {
    SPILLWAY_CHECK(counts[component] >= 1 && counts[component] <= most_executors(component),
                   "every executor has a task");
  }
  engine_.slow_state().disturb();
  active_ = false;
  supervision_->rebalance(std::move(counts), std::move(done));
}

void Cluster::count_congested(int more) {
  if ((congested_ += more) > 0) return;
  for (Spout* spout : spouts_) spout->wake();
}

std::size_t Cluster::workers_that_fit(std::size_t live_hosts) const {
  return std::min(workers_wanted(live_hosts), executors_.size());
}

void Cluster::reassign(const std::vector<int>& counts, const std::vector<Host*>& live) {
  engine_.slow_state().disturb();
  for (std::size_t spout = 0; spout < spec_.spouts.size(); ++spout) {
    for (const Task& task : tasks_of(spout)) {
      if (task.source != nullptr && task.source->offsets() != nullptr)
        task.source->offsets()->commit();
    }
  }
  for (Worker& worker : workers_) worker.die();
  for (const auto& executor : executors_) {
    executor->retire();
    executor->worker().remove(*executor);
  }
  spouts_.clear();
  executors_.clear();

  for (std::size_t component = 0; component < counts.size(); ++component) {
    topology_.components[component].parallelism = counts[component];
    if (!has_fixed_tasks(component)) set_task_count(component, counts[component]);
  }
  if (!counts.empty()) active_ = true;
  const Placement placement =
      place_evenly(topology_.components, workers_wanted(live.size()), live.size());
  const std::vector<Bytes> heaps = heaps_for(placement, live);
  for (std::size_t worker = 0; worker < heaps.size(); ++worker) {
    workers_[worker].resize(heaps[worker]);
    workers_[worker].move_to(*live[placement.host_of_worker[worker]]);
  }
  start_executors(placement);
}

void Cluster::replace(Executor& executor) {
  engine_.slow_state().disturb();
  // The successor comes first, for what the senders that were stalled will now send.
  Executor& successor = start_executor(executor.worker(), executor.assignment());
  successor.route();
  executor.retire();
  destroy(executor);
  successor.wake();
}

void Cluster::replace(Worker& worker) {
  const bool was_up = worker.up();
  engine_.slow_state().disturb();
  worker.die();
  std::vector<Assignment> assignments;
  for (Executor* executor : worker.executors()) {
    assignments.push_back(executor->assignment());
    executor->retire();
  }
  for (const Assignment& old : assignments) destroy(*old.tasks.front().executor);

  const std::size_t index = worker.index();
  Host& host = worker.host();
  const Bytes memory = worker.memory();
  const disco::Plan plan = worker.plan();
  std::destroy_at(&worker);
  Worker& successor = *std::construct_at(&worker, *this, index, host, memory);
  successor.adopt(plan);
  for (const Assignment& assignment : assignments) start_executor(successor, assignment);
  for (Executor* executor : successor.executors()) executor->route();
  was_up ? successor.start() : successor.die();
}

void Cluster::destroy(Executor& executor) {
  executor.worker().remove(executor);
  std::erase(spouts_, &executor);
  std::erase_if(executors_, [&](const auto& owned) { return owned.get() == &executor; });
}

Meter& Cluster::meter(const ResourceId& id) {
  Meter*& found = meters_[id.name];
  if (found == nullptr) found = &engine_.new_meter(id);
  return *found;
}

ResourceId Cluster::thread_of(std::size_t component, std::size_t index) const {
  const std::string& name = topology().components[component].name;
  const bool acker = component + 1 == topology().components.size();
  return {.name = name + "[" + std::to_string(index) + "]",
          .kind = ResourceKind::thread,
          .owner = name,
          .key = acker ? "storm.ackers"
                       : (is_spout(component) ? "storm.spouts." : "storm.bolts.") + name +
                             ".parallelism"};
}

double Cluster::total(std::size_t component, Counter* ExecutorTotals::*counter) const {
  double sum = 0;
  for (const ExecutorTotals& totals : totals_of(component)) sum += (totals.*counter)->value();
  return sum;
}

double Cluster::queued_at(std::size_t component) const {
  std::size_t queued = 0;
  for (Executor* executor : executors(component)) queued += executor->inbox().length();
  return static_cast<double>(queued);
}

void Cluster::refuse_more_records() const {
  throw std::runtime_error(fmt::format(
      "at {}, Storm holds more than {} tuples and tuple trees, too many to simulate; bound them "
      "with storm.max_spout_pending, storm.queue_size or storm.worker_memory",
      readable(engine_.calendar().now()), readable_count(most_records)));
}

Session& Cluster::session_of(Host& host) {
  if (sessions_.size() <= host.index()) sessions_.resize(host.index() + 1);
  Session*& session = sessions_[host.index()];
  if (session == nullptr) session = &sink_->connect(host);
  return *session;
}

void Cluster::route() {
  for (const auto& executor : executors_) executor->route();
}

}  // namespace spillway::storm
