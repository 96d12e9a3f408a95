#include "spillway/models/arion/unplaced.hpp"

#include <algorithm>

#include "spillway/models/core/random.hpp"

namespace spillway::arion {

Utilization use_of_unplaced(Store store, std::span<const Demand> demands) {
  constexpr std::size_t placements_drawn = 200;
  if (!store.model.hosts) return use_of(store, demands);

  RandomStream random(1, "arion/placements");
  std::vector<std::string> nodes;
  while (std::ssize(nodes) < store.model.hosts->nodes)
    nodes.push_back(std::to_string(nodes.size()));
  const auto copies = std::min<std::size_t>(store.replication_factor, nodes.size());
  std::vector<Utilization> uses;
  while (uses.size() < placements_drawn) {
    store.placements.clear();
    for (std::size_t i = 0; i < demands.size(); ++i) {
      Placement& placement = store.placements.emplace_back();
      placement.host = std::to_string(i % store.model.hosts->clients);
      for (std::size_t copy = 0; copy < copies; ++copy) {
        std::swap(nodes[copy], nodes[copy + random.below(nodes.size() - copy)]);
        placement.replicas.push_back(nodes[copy]);
      }
    }
    uses.push_back(use_of(store, demands));
  }
  std::ranges::sort(uses, {}, &Utilization::highest);
  return uses[placements_drawn * 9 / 10];
}

}  // namespace spillway::arion
