#include "spillway/models/arion/estimator.hpp"

#include <algorithm>

namespace spillway::arion {
namespace {

/// A store that delivers nothing would otherwise seem infinitely slow.
constexpr double largest_factor = 100;

/// Raises `factor` until a resource that the model puts at `utilization` counts as full.
bool raise_to_full(double& factor, double utilization) {
  const double needed = 1 / std::max(utilization, 1 / largest_factor);
  if (needed < factor * 1.02) return false;
  factor = needed;
  return true;
}

}  // namespace

std::vector<Utilization> Estimator::trained(const Layout& layout) const {
  std::vector<Utilization> all(layout.demands.size());
  for (int server = 0; server <= layout.highest_server(); ++server) {
    const std::vector<std::size_t> streams = layout.streams_on(server);
    const std::vector<Utilization> uses = uses_of(settings_.store(server), layout.demands, streams);
    for (std::size_t place = 0; place < streams.size(); ++place) all[streams[place]] = uses[place];
  }
  return all;
}

std::vector<Utilization> Estimator::of_streams(const Layout& layout) const {
  std::vector<Utilization> uses = trained(layout);
  for (const auto& [stream, factor] : client_factors_) uses[stream].stream *= factor;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const int server = layout.servers[i];
    uses[i].ring *= server == 0 ? home_factor_ : spare_factor_;
    if (down_.contains(server)) uses[i].ring = largest_factor;
  }
  return uses;
}

std::vector<double> Estimator::of_servers(const Layout& layout) const {
  const std::vector<Utilization> uses = of_streams(layout);
  std::vector<double> shares(layout.highest_server() + 1);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    shares[layout.servers[i]] = std::max(shares[layout.servers[i]], uses[i].ring);
  }
  return shares;
}

Packing Estimator::pack(const Layout& layout, double fill) const {
  std::vector<Item> items;
  for (std::size_t i = 0; i < layout.demands.size(); ++i) {
    items.push_back({.home_share = even_share(settings_.home, layout.demands[i]) * home_factor_,
                     .spare_share = even_share(settings_.spare, layout.demands[i]) * spare_factor_,
                     .server = layout.servers[i]});
  }
  Packing packing = arion::pack(items, fill, settings_.idle_servers, down_);
  const int lower_bound = packing.lower_bound;  // Later ones hold only for their weights.
  while (settings_.home.model.hosts &&
         weigh_crowded({layout.demands, packing.servers}, fill, items)) {
    packing = arion::pack(items, fill, settings_.idle_servers, down_);
  }
  packing.lower_bound = lower_bound;
  return packing;
}

bool Estimator::weigh_crowded(const Layout& packed, double fill, std::span<Item> items) const {
  constexpr double step = 1.25;
  const std::vector<Utilization> uses = of_streams(packed);
  bool any = false;
  for (const std::size_t i : packed.streams_on(0)) {
    if (uses[i].ring <= fill) continue;
    const double alone =
        uses_of(settings_.home, packed.demands, std::array{i}).front().ring * home_factor_;
    if (items[i].home_share >= alone) continue;
    items[i].home_share = std::min(alone, items[i].home_share * step);
    any = true;
  }
  return any;
}

bool Estimator::any_stranded(const Layout& layout) const {
  return std::ranges::any_of(layout.servers, [&](int server) { return down_.contains(server); });
}

bool Estimator::learn(const Layout& layout, std::size_t stream, const StreamReport& report,
                      std::span<const Progress> progress) {
  const int server = layout.servers[stream];
  Layout delivered = layout;
  for (std::size_t i = 0; i < progress.size(); ++i) {
    delivered.demands[i].rate = layout.demands[i].rate * progress[i].share_stored();
  }
  const Utilization own = trained(delivered)[stream];

  // A store that takes nothing from anyone has failed, which says nothing of clients or its peers.
  const bool failed = std::ranges::none_of(layout.streams_on(server), [&](std::size_t i) {
    return progress[i].due > 0 && progress[i].share_stored() > 0;
  });
  if (failed) return server == 0 ? raise_to_full(home_factor_, 0) : down_.insert(server).second;

  const Utilization needed = trained(layout)[stream];
  if (std::max(needed.partition, needed.host) > 1) return false;  // Nothing lifts those.

  // Behind, with room in its window: the store is waiting for the client. A full window points to
  // the store, but splitting costs nothing, so it gets one try where the client is the busier.
  const bool store_waits = report.in_flight < report.window / 2;
  const bool worth_a_try =
      settings_.split && own.stream > own.ring && !client_factors_.contains(stream);
  if (progress[stream].last_id_is_behind() && (store_waits || worth_a_try)) {
    return raise_to_full(client_factors_.try_emplace(stream, 1).first->second, own.stream);
  }
  return raise_to_full(server == 0 ? home_factor_ : spare_factor_, own.ring);
}

void Estimator::resize_home(int before, int after) {
  const auto useful = [&](int nodes) {
    return settings_.coordinators > 0 ? std::min(nodes, settings_.coordinators) : nodes;
  };
  const double slower = static_cast<double>(useful(before)) / useful(after);
  Model& model = settings_.home.model;
  ServiceTime& ring = model.limits.value().ring;
  ring = ring * slower;
  if (model.hosts) model.hosts->nodes = after;
  for (Placement& placement : settings_.home.placements) placement.replicas.clear();
  home_factor_ = 1;
}

void Estimator::forget_stores() {
  home_factor_ = 1;
  spare_factor_ = 1;
  down_.clear();
}

}  // namespace spillway::arion
