// The remedies, by what they cost:
//
//   codec, split   Nothing but CPU time and threads, so their controllers always act.
//   redirect       A server, which Arion starts only when the streams cannot wait.
//   parallelism    A pause of the whole topology, which the scaler weighs against the loss.
//   a Storm host   The same pause, and the host.
//   a ring's node  The host for good, and streaming that slows a ring which is already full.

#include "spillway/models/rivals/combined.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "spillway/models/control/source_load.hpp"
#include "spillway/models/core/full.hpp"

namespace spillway::rivals {
namespace {

using namespace control;

enum class Bottleneck { none, network, store, workers };
constexpr auto bottleneck_names = std::to_array<std::string_view>(
    {"nothing", "the network of a Storm host", "the store", "the topology's own work"});

/// One period may show only a pause, or a queue that is about to clear.
constexpr int periods_to_be_sure = 3;

/// The stages nearest the store come first, since their back pressure makes the others look busy.
/// `stored` is the rows of the last period.
Bottleneck bottleneck_in(const Observation& seen, double stored) {
  const SourceLoad load(seen.sources);
  if (!load.is_behind()) return Bottleneck::none;
  // By Little's law, a message spends most of its time in the cluster waiting for its writes.
  double writing = 0;
  for (const StreamReport& stream : seen.streams) writing += static_cast<double>(stream.in_flight);
  if (writing / std::max(stored, 1.0) > load.in_flight / std::max(load.completed, 1.0) / 2)
    return Bottleneck::store;
  return busiest_storm_card(seen.hosts) > full_utilization ? Bottleneck::network
                                                           : Bottleneck::workers;
}

/// Another node is no help where a client, one row or one coordinator is the limit.
bool most_nodes_are_full(std::span<const HostReading> hosts) {
  int full_less_idle = 0;
  for (const HostReading& host : hosts) {
    if (!host.cassandra) continue;
    full_less_idle += std::max({host.cpu, host.disk, host.network}) > full_utilization ? 1 : -1;
  }
  return full_less_idle > 0;
}

void append(Orders& all, Orders more) {
  const auto move = [&](auto list) {
    std::ranges::move(more.*list, std::back_inserter(all.*list));
  };
  move(&Orders::codecs);
  move(&Orders::routes);
  move(&Orders::scale);
  move(&Orders::hosts);
  move(&Orders::decisions);
}

class Combined final : public Controller {
 public:
  Combined(Parts parts, Seconds joining) : parts_(std::move(parts)), joining_(joining) {}

  Orders step(const Observation& seen) override {
    if (seen.setup) setup_ = *seen.setup;
    Orders orders;
    if (parts_.codecs) append(orders, parts_.codecs->step(seen));
    if (parts_.routes) append(orders, parts_.routes->step(seen));
    if (seen.setup && parts_.scaler) append(orders, parts_.scaler->step(seen));
    if (seen.cause != Cause::period) return orders;

    if (!seen.rebalancing) diagnose(seen, orders);
    const bool rerouting =
        !orders.routes.empty() || !std::ranges::all_of(seen.streams, &StreamReport::settled);
    if (parts_.scaler) {
      // Such a period says as little of the executors as one with a rebalance, so it passes for
      // one.
      Observation shown = seen;
      shown.rebalancing |=
          rerouting || found_ == Bottleneck::network || found_ == Bottleneck::store;
      append(orders, parts_.scaler->step(shown));
    }
    const bool ring_is_full = found_ == Bottleneck::store && most_nodes_are_full(seen.hosts);
    const bool changing = std::ranges::any_of(seen.hosts, &HostReading::changing);
    ring_full_for_ =
        ring_is_full && !rerouting && !changing ? ring_full_for_ + setup_.period : Seconds();
    // By the rule of ski rental, as for a pause: an overload must first last as long as its cure.
    if (ring_full_for_ > joining_ && orders.hosts.empty()) add_node(seen, orders);
    return orders;
  }

 private:
  void diagnose(const Observation& seen, Orders& orders) {
    double stored = 0;
    for (const StreamReport& stream : seen.streams)
      stored += static_cast<double>(stream.last_stored);
    const Bottleneck latest = bottleneck_in(seen, stored - std::exchange(stored_, stored));
    periods_alike_ = std::exchange(latest_, latest) == latest ? periods_alike_ + 1 : 1;
    if (periods_alike_ < periods_to_be_sure || std::exchange(found_, latest) == latest) return;
    const std::string name(bottleneck_names.at(static_cast<std::size_t>(found_)));
    orders.decisions.push_back({.action = "diagnose",
                                .reason = fmt::format("{} holds the sources back", name),
                                .inputs = {{"bottleneck", name}}});
  }

  void add_node(const Observation& seen, Orders& orders) {
    for (std::size_t i = 0; i < seen.hosts.size(); ++i) {
      const HostReading& host = seen.hosts[i];
      if (!setup_.hosts[i].spare || !host.up || host.storm || host.cassandra) continue;
      orders.hosts.push_back({.host = host.name, .cassandra = true});
      orders.decisions.push_back(
          {.action = "join",
           .reason = fmt::format("the ring's nodes have been full for {}, so {} joins them",
                                 readable(std::exchange(ring_full_for_, {})), host.name),
           .inputs = {{"host", host.name}}});
      return;
    }
  }

  Parts parts_;
  Seconds joining_;
  Setup setup_;
  Bottleneck found_ = Bottleneck::none;
  Bottleneck latest_ = Bottleneck::none;
  int periods_alike_ = 0;
  double stored_ = 0;  ///< Rows, by the last diagnosis.
  Seconds ring_full_for_;
};

}  // namespace

std::unique_ptr<Controller> make_combined(Parts parts, Seconds joining) {
  return std::make_unique<Combined>(std::move(parts), joining);
}

}  // namespace spillway::rivals
