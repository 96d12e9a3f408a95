#include <algorithm>
#include <cmath>

#include "spillway/sim/storm/bolt.hpp"
#include "spillway/sim/storm/spout.hpp"
#include "spillway/sim/storm/subsystem.hpp"

namespace spillway::storm {
namespace {

class SkippableTopology final : public Skippable {
 public:
  explicit SkippableTopology(Cluster& cluster) : cluster_(cluster) {}

  void describe(TrafficState& state) override {
    for (std::size_t index = 0; index < cluster_.topology().components.size(); ++index)
      state.queues.push_back(cluster_.queued_at(index));
    std::size_t unsent = 0;
    std::size_t unmatched = 0;
    bool recovering = cluster_.rebalancing();
    for (Worker& worker : cluster_.workers()) {
      recovering =
          recovering || (worker.up() ? worker.transport().writes_in_vain() : !worker.spare());
      unsent += worker.transport().backlog();
      for (const Executor* task : worker.executors()) {
        unsent += task->unsent();
        if (const auto* bolt = dynamic_cast<const Bolt*>(task)) unmatched += bolt->unmatched();
      }
    }
    state.queues.push_back(static_cast<double>(unsent));
    state.queues.push_back(static_cast<double>(unmatched));

    for (const Spout* spout : cluster_.spouts()) {
      state.longest_wait = std::max(state.longest_wait, spout->oldest_tree());
      recovering = recovering || spout->troubled();
    }
    state.unsettled = state.unsettled || recovering;
    if (cluster_.has_ackers())
      state.message_timeout = std::min(state.message_timeout, cluster_.spec().message_timeout);

    // A selectivity of 0.001 seldom emits a tuple, and one of 0.999 seldom fails to.
    for (const Edge& edge : cluster_.topology().edges) {
      const StreamOutput& output = *cluster_.spec().component(edge.from).find_stream(edge.stream);
      const double chance = std::abs(output.selectivity - std::round(output.selectivity));
      state.rare_paths.push_back(chance * cluster_.total(edge.from, &ExecutorTotals::executed));
    }
  }

  void list_room(std::vector<double>& room) override {
    for (const Worker& worker : cluster_.workers())
      room.push_back(worker.collector().room_for_jump());
  }

  void after_jump() override {
    for (Worker& worker : cluster_.workers()) worker.collector().review();
  }

 private:
  Cluster& cluster_;
};

}  // namespace

std::unique_ptr<Skippable> Subsystem::skippable() {
  return std::make_unique<SkippableTopology>(cluster_);
}

}  // namespace spillway::storm
