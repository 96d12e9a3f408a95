#include "spillway/sim/engine/flows.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace spillway {
namespace {

// These decide who works out the rates, and so change the speed of a run but not its result.
constexpr Seconds lasting_transfer = milliseconds(5);
constexpr std::size_t largest_timed_group = 32;

bool meets_others(const Flow& flow) {
  return std::ranges::any_of(flow.shared_links,
                             [](const Link* link) { return !link->timed.empty(); });
}

std::span<Link* const> links_of(const Flow& flow) {
  return {flow.shared_links.data(), flow.shared_links.size()};
}

}  // namespace

Flows::Flows(Activities& activities, Scheduler& scheduler)
    : activities_(activities), scheduler_(scheduler) {}

void Flows::start(Flow& flow, Bytes size) {
  flow.size = flow.left = std::max(size, Bytes(1));
  if (flow.lane == Lane::background) {
    for (const Link* link : flow.shared_links) {
      flow.left = std::max(flow.left, size * link->meter->background_slowdown());
    }
  }
  flow.state = Flow::State::suspended;
  resume(flow);
}

void Flows::suspend(Flow& flow) {
  if (flow.state == Flow::State::idle || flow.state == Flow::State::suspended) return;
  flow.left = flow.activity != nullptr ? Bytes(activities_.cancel(flow.activity)) : left_of(flow);
  leave(flow);
  flow.state = Flow::State::suspended;
  share(links_of(flow));
  follow_simgrid();
}

void Flows::resume(Flow& flow) {
  if (flow.state != Flow::State::suspended || scheduler_.frozen(flow.lane)) return;
  // SimGrid cannot time a route that has latency but no links.
  if (!activities_.optional() && flow.narrowest < Bandwidth::infinite()) {
    give_to_simgrid(flow);
  } else {
    join(flow);
  }
}

void Flows::join(Flow& flow) {
  bool alone = true;
  for (Link* link : flow.shared_links) {
    alone = alone && link->timed.empty() && link->in_simgrid == 0;
    link->timed.push_back(&flow);
  }
  flow.state = Flow::State::timed;
  alone ? set_timer(flow, flow.narrowest) : share_links_of(flow);
}

void Flows::leave(Flow& flow) {
  for (Link* link : flow.shared_links) {
    if (flow.state == Flow::State::in_simgrid) {
      --link->in_simgrid;
    } else {
      if (link->timed.back() != &flow) *std::ranges::find(link->timed, &flow) = link->timed.back();
      link->timed.pop_back();
    }
  }
  flow.timer.cancel();
  flow.activity = nullptr;
  flow.state = Flow::State::idle;
}

void Flows::finish(Flow& flow) {
  const bool timed = flow.state == Flow::State::timed;
  leave(flow);
  for (const Link* link : flow.shared_links) {
    link->meter->add_busy(flow.size / link->bandwidth, flow.lane);
  }
  flow.sent();
  if (timed && flow.state == Flow::State::idle && meets_others(flow)) share_links_of(flow);
  if (!timed) follow_simgrid();
}

void Flows::set_timer(Flow& flow, Bandwidth rate) {
  flow.rate = rate;
  flow.timer.set_after(flow.left / rate, [this, &flow] { finish(flow); });
}

void Flows::give_to_simgrid(Flow& flow) {
  for (Link* link : flow.shared_links) ++link->in_simgrid;
  flow.state = Flow::State::in_simgrid;
  flow.activity =
      activities_.transfer(flow.from, flow.to, flow.left, [this, &flow] { finish(flow); });
}

Bytes Flows::left_of(const Flow& flow) const {
  if (!flow.timer.pending()) return flow.left;
  const Seconds time = flow.timer.due() - scheduler_.calendar().now();
  return time > Seconds() ? time * flow.rate : Bytes();
}

void Flows::share_links_of(const Flow& flow) {
  if (share(links_of(flow))) follow_simgrid();
}

/// Returns whether that gave flows to SimGrid.
bool Flows::share(std::span<Link* const> links) {
  gather_around(links);
  if (group_.empty()) return false;
  if (!group_needs_simgrid()) {
    share_fairly();
    return false;
  }
  for (Flow* member : group_) {
    leave(*member);
    give_to_simgrid(*member);
  }
  return true;
}

Bandwidth Flows::load_now(const Link& link) {
  return link.in_simgrid > 0 ? activities_.load_on(*link.simgrid) : Bandwidth();
}

void Flows::follow_simgrid() {
  const auto stale = [this](const Link* link) { return link->simgrid_load != load_now(*link); };
  while (true) {
    std::erase_if(mixed_links_, [](const Link* link) { return link->timed.empty(); });
    const auto found = std::ranges::find_if(mixed_links_, stale);
    if (found == mixed_links_.end()) return;
    share(std::array{*found});
  }
}

void Flows::gather_around(std::span<Link* const> links) {
  ++visit_;
  group_.clear();
  group_links_.clear();
  const auto add = [this](std::span<Link* const> more) {
    for (Link* link : more) {
      if (std::exchange(link->visit, visit_) != visit_) group_links_.push_back(link);
    }
  };
  add(links);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t i = 0; i < group_links_.size(); ++i) {
    for (Flow* member : group_links_[i]->timed) {
      if (std::exchange(member->visit, visit_) == visit_) continue;
      member->left = left_of(*member);
      group_.push_back(member);
      add(links_of(*member));
    }
  }
}

bool Flows::group_needs_simgrid() {
  const auto lasting = std::ranges::count_if(
      group_, [](const Flow* flow) { return flow->left > flow->narrowest * lasting_transfer; });
  if (group_.size() > largest_timed_group || lasting > 1) return true;
  for (Link* link : group_links_) {
    link->simgrid_load = load_now(*link);
    if (link->in_simgrid == 0 || link->timed.empty()) continue;
    if (lasting > 0) return true;
    // SimGrid's flows keep their rates if together they take no more than one fair share.
    const auto shares = static_cast<double>(link->timed.size() + 1);
    if (link->simgrid_load * shares > link->bandwidth) return true;
    if (std::ranges::find(mixed_links_, link) == mixed_links_.end()) mixed_links_.push_back(link);
  }
  return false;
}

/// Progressive filling: the flows with the tightest limit get it, and the rest share what is left.
void Flows::share_fairly() {
  for (Link* link : group_links_) {
    link->unclaimed = link->bandwidth - link->simgrid_load;
    link->claimants = static_cast<double>(link->timed.size());
  }
  while (!group_.empty()) {
    Bandwidth tightest = Bandwidth::infinite();
    for (Flow* flow : group_) {
      flow->new_rate = flow->narrowest;
      for (const Link* link : flow->shared_links) {
        flow->new_rate = std::min(flow->new_rate, link->unclaimed / link->claimants);
      }
      tightest = std::min(tightest, flow->new_rate);
    }
    std::erase_if(group_, [&](Flow* flow) {
      if (flow->new_rate > tightest) return false;
      for (Link* link : flow->shared_links) {
        link->unclaimed -= tightest;
        --link->claimants;
      }
      if (!flow->timer.pending() || flow->rate != tightest) set_timer(*flow, tightest);
      return true;
    });
  }
}

}  // namespace spillway
