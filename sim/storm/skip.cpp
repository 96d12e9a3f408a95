#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "spillway/sim/storm/bolt.hpp"
#include "spillway/sim/storm/spout.hpp"
#include "spillway/sim/storm/subsystem.hpp"

namespace spillway::storm {
namespace {

class SkippableTopology final : public Skippable {
 public:
  explicit SkippableTopology(Cluster& cluster) : cluster_(cluster) {}

  void list_queues(std::vector<double>& lengths) override {
    for (std::size_t index = 0; index < cluster_.topology().components.size(); ++index) {
      lengths.push_back(cluster_.queued_at(index));
    }
    std::size_t unsent = 0;
    std::size_t unmatched = 0;
    for (Worker& worker : cluster_.workers()) {
      unsent += worker.transport().backlog();
      for (const Executor* task : worker.executors()) {
        unsent += task->unsent();
        if (const auto* bolt = dynamic_cast<const Bolt*>(task)) unmatched += bolt->unmatched();
      }
    }
    lengths.push_back(static_cast<double>(unsent));
    lengths.push_back(static_cast<double>(unmatched));
  }

  Seconds longest_wait() override {
    Seconds longest;
    for (const Spout* spout : cluster_.spouts()) longest = std::max(longest, spout->oldest_tree());
    return longest;
  }

  bool unsettled() override {
    const auto recovering = [](Worker& worker) {
      return worker.up() ? worker.transport().writes_in_vain() : !worker.spare();
    };
    return cluster_.rebalancing() || std::ranges::any_of(cluster_.workers(), recovering) ||
           std::ranges::any_of(cluster_.spouts(), &Spout::troubled);
  }

  Seconds message_timeout() override {
    return cluster_.has_ackers() ? cluster_.spec().message_timeout : Seconds::infinite();
  }

  /// A selectivity of 0.001 seldom emits a tuple, and one of 0.999 seldom fails to.
  void list_rare_paths(std::vector<RarePath>& paths) override {
    const Topology& topology = cluster_.topology();
    for (const Edge& edge : topology.edges) {
      const StreamOutput& output = *cluster_.spec().component(edge.from).find_stream(edge.stream);
      const double chance = std::abs(output.selectivity - std::round(output.selectivity));
      if (chance == 0) continue;
      const double executed = cluster_.total(edge.from, &ExecutorTotals::executed);
      paths.push_back(
          {fmt::format("the rarer outcome of the selectivity from {} to {}",
                       topology.components[edge.from].name, topology.components[edge.to].name),
           executed, executed * chance});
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
