#include "spillway/models/rivals/shedder.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

namespace spillway::rivals {
namespace {

using namespace control;

// Shares of the target.
constexpr double aim = 0.9;  ///< Leaves room for the next period to differ from the last.
constexpr double spent_in_cluster = 0.5;
constexpr double loosen_below = 0.7;
constexpr double least_wait = 0.1;
/// Periods for which a limit may fail to bring latency down before it is given up.
constexpr int patience = 10;

/// The shedder's dealings with one source.
class Valve {
 public:
  Valve(Seconds target, Seconds period) : target_(target), period_(period) {}

  void adjust(const SourceReading& source, Orders& orders) {
    // Without completions there is nothing to go by, and the last order stands.
    if (source.completed > 0) {
      set_limit(source, orders);
      const Seconds wait = std::max(aim * target_ - source.served_p99, least_wait * target_);
      orders.shed.push_back({source.name, out_of_reach_ ? target_ : wait, limit_});
    }
    if (source.shed > 0 && quiet_periods_ >= patience) {
      note("shed", fmt::format("{} drops messages that would miss the target", source.name), source,
           orders);
    }
    quiet_periods_ = source.shed > 0 ? 0 : std::min(quiet_periods_ + 1, patience);
  }

 private:
  void set_limit(const SourceReading& source, Orders& orders) {
    const bool too_slow = source.served_p99 > aim * target_ && source.p99 > target_;
    if (too_slow) return tighten(source, orders);
    out_of_reach_ = false;
    failures_ = 0;
    if (!limit_) return;
    const bool slack = source.in_flight < *limit_ / 2.0;
    if (quiet_periods_ >= patience && source.shed == 0 && slack) {
      limit_.reset();
      note("lift", fmt::format("{} no longer needs a limit", source.name), source, orders);
    } else if (source.shed > 0 && !slack && source.served_p99 < loosen_below * target_) {
      *limit_ += *limit_ / 4 + 1;
    }
  }

  void tighten(const SourceReading& source, Orders& orders) {
    if (out_of_reach_) return;
    // While an old queue drains, the limit has not been tried yet.
    const bool draining = source.in_flight < in_flight_before_ && source.in_flight > limit_;
    failures_ = limit_ && !draining ? failures_ + 1 : 0;
    in_flight_before_ = source.in_flight;
    if (failures_ > patience) {
      out_of_reach_ = true;
      limit_.reset();
      return note("unreachable",
                  fmt::format("{} takes {} even with little in flight, so its limit is lifted",
                              source.name, readable(source.served_p99)),
                  source, orders);
    }
    // Little's law, at the rate that the cluster has shown it can keep up.
    const double fits = source.completed / period_ * (spent_in_cluster * target_);
    const bool first = !limit_;
    limit_ = static_cast<int>(std::clamp(std::ceil(fits), 1.0, 1e9));
    if (!first) return;
    note("limit",
         fmt::format("{} took {} in the cluster, so at most {} may be in flight", source.name,
                     readable(source.served_p99), readable_count(*limit_)),
         source, orders);
  }

  void note(std::string action, std::string reason, const SourceReading& source,
            Orders& orders) const {
    orders.decisions.push_back({.action = std::move(action),
                                .reason = std::move(reason),
                                .inputs = {{"source", source.name},
                                           {"target_s", target_.value()},
                                           {"completed", source.completed},
                                           {"shed", source.shed},
                                           {"in_flight", source.in_flight}}});
  }

  Seconds target_;
  Seconds period_;
  std::optional<int> limit_;
  int quiet_periods_ = patience;  ///< In a row, with nothing shed.
  int failures_ = 0;
  double in_flight_before_ = 0;
  bool out_of_reach_ = false;
};

class Shedder final : public Controller {
 public:
  explicit Shedder(ShedderSettings settings) : target_(settings.target) {}

  Orders step(const Observation& seen) override {
    Orders orders;
    if (seen.setup) {
      for (const std::string& source : seen.setup->sources) {
        valves_.try_emplace(source, target_, seen.setup->period);
        orders.shed.push_back({.source = source, .max_wait = aim * target_});
      }
    }
    if (seen.rebalancing) return orders;
    for (const SourceReading& source : seen.sources) valves_.at(source.name).adjust(source, orders);
    return orders;
  }

 private:
  Seconds target_;
  std::map<std::string, Valve> valves_;
};

}  // namespace

std::unique_ptr<Controller> make_shedder(ShedderSettings settings) {
  return std::make_unique<Shedder>(settings);
}

}  // namespace spillway::rivals
