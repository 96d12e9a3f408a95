#pragma once

#include <vector>

#include "spillway/models/control/controller.hpp"
#include "spillway/models/control/rate_meter.hpp"

namespace spillway {

struct RoutingOrders {
  /// One for each stream. An additional server runs while some route names it.
  std::vector<Route> routes;
  std::vector<Decision> decisions;
};

/// Keeps streams from overloading their store. Every call lists the same streams in the same order.
class OverloadController : public control::Controller {
 public:
  /// Without `declared_rates`, step() measures even the rates that it is told.
  explicit OverloadController(bool declared_rates = true) : declared_rates_(declared_rates) {}

  /// Arion's data rate management module: it calls the next two, with each rate as declared or
  /// measured, and orders the routes that have changed.
  [[nodiscard]] control::Orders step(const control::Observation& seen) final;

  /// Called at the start, and whenever a sampling rate has changed.
  [[nodiscard]] virtual RoutingOrders rates_changed(Seconds now,
                                                    std::span<const StreamReport> streams) = 0;
  /// Called once a second.
  [[nodiscard]] virtual RoutingOrders check(Seconds now, std::span<const StreamReport> streams) = 0;
  /// Called once a period, before those, with the readings of the sources and the hosts.
  virtual void on_period(const control::Observation& /*seen*/) {}

 private:
  [[nodiscard]] std::vector<StreamReport> with_rates(const control::Observation& seen);
  void pass_on(RoutingOrders given, const control::Observation& seen, control::Orders& orders);

  bool declared_rates_;
  Seconds delay_;
  std::vector<RateMeter> meters_;
  std::vector<Rate> rates_;
  std::vector<Route> routes_;
  Seconds obeyed_at_;  ///< A reading from before this says nothing of the latest routes.
};

}  // namespace spillway
