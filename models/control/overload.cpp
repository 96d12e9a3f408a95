#include "spillway/models/control/overload.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace spillway {

control::Orders OverloadController::step(const control::Observation& seen) {
  if (seen.setup) {
    delay_ = seen.setup->delay;
    // Every count starts at zero, so the first reading gives a rate.
    meters_.resize(seen.setup->streams.size());
    for (RateMeter& meter : meters_) meter.add(seen.measured_at, 0);
  }
  if (seen.streams.empty()) return {};
  if (seen.cause == control::Cause::period) on_period(seen);

  const std::vector<StreamReport> streams = with_rates(seen);
  std::vector<Rate> rates;
  for (const StreamReport& stream : streams) rates.push_back(stream.rate);
  const bool known = std::ranges::any_of(rates, [](Rate rate) { return rate > Rate(); });

  control::Orders orders;
  if (rates != rates_ && (known || !rates_.empty())) {
    rates_ = std::move(rates);
    pass_on(rates_changed(seen.measured_at, streams), seen, orders);
  }
  if (seen.cause == control::Cause::period) {
    pass_on(check(seen.measured_at, streams), seen, orders);
  }
  return orders;
}

std::vector<StreamReport> OverloadController::with_rates(const control::Observation& seen) {
  std::vector<StreamReport> streams = seen.streams;
  const std::size_t metered = meters_.size();
  meters_.resize(streams.size());
  for (std::size_t i = 0; i < streams.size(); ++i) {
    StreamReport& stream = streams[i];
    if (i >= metered || seen.cause == control::Cause::period) {
      meters_[i].add(seen.measured_at, stream.last_due);
    }
    if (!declared_rates_ || std::isnan(stream.rate.value())) stream.rate = meters_[i].rate();
    stream.settled = stream.settled && seen.measured_at >= obeyed_at_;
  }
  return streams;
}

void OverloadController::pass_on(RoutingOrders given, const control::Observation& seen,
                                 control::Orders& orders) {
  std::ranges::move(given.decisions, std::back_inserter(orders.decisions));
  routes_.resize(given.routes.size());
  for (std::size_t i = 0; i < routes_.size(); ++i) {
    if (std::exchange(routes_[i], given.routes[i]) == given.routes[i]) continue;
    orders.routes.push_back({seen.streams[i].name, routes_[i]});
    obeyed_at_ = seen.time + delay_;
  }
}

}  // namespace spillway
