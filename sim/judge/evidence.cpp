#include "spillway/sim/judge/evidence.hpp"

#include <algorithm>

namespace spillway::judge {
namespace {

/// Where a time lies: `share` of the way from one sample to the next.
struct Between {
  std::size_t before;
  double share;
};

template <class Sample>
Between place_among(const std::vector<Sample>& samples, Seconds time) {
  const auto after = std::ranges::upper_bound(samples, time, {}, &Sample::time);
  if (after == samples.begin()) return {0, 0};
  const auto before = static_cast<std::size_t>(after - samples.begin()) - 1;
  if (after == samples.end()) return {before, 0};
  return {before, (time - samples[before].time) / (after->time - samples[before].time)};
}

double busy_by(const std::vector<MeterReading>& readings, std::size_t resource, Between place) {
  const auto read = [&](std::size_t index) {
    return resource < readings[index].busy.size() ? readings[index].busy[resource] : 0;
  };
  const double before = read(place.before);
  return place.share > 0 ? before + (read(place.before + 1) - before) * place.share : before;
}

}  // namespace

Counts Counts::plus(const Counts& other, double times) const {
  return {expected + times * other.expected,
          offered + times * other.offered,
          completed + times * other.completed,
          lost + times * other.lost,
          overflowed + times * other.overflowed,
          replayed + times * other.replayed,
          shed + times * other.shed,
          late + times * other.late,
          frozen + times * other.frozen};
}

std::size_t Evidence::moment_at(Seconds time) const {
  return place_among(moments, time).before;
}

Flow Evidence::total(bool with_closed_loops) const {
  Flow sum{.counts = std::vector<Counts>(moments.size())};
  for (const Flow& flow : flows) {
    if (flow.closed_loop && !with_closed_loops) continue;
    sum.closed_loop = sum.closed_loop || flow.closed_loop;
    for (std::size_t i = 0; i < moments.size(); ++i) {
      sum.counts[i] = sum.counts[i].plus(flow.counts[i]);
    }
  }
  return sum;
}

Counts Evidence::counts_at(const Flow& flow, Seconds time) const {
  const auto [before, share] = place_among(moments, time);
  const Counts& counts = flow.counts[before];
  return share > 0 ? counts.plus(flow.counts[before + 1].plus(counts, -1), share) : counts;
}

Counts Evidence::counts_in(const Flow& flow, Stretch stretch) const {
  return counts_at(flow, stretch.to).plus(counts_at(flow, stretch.from), -1);
}

double Evidence::utilization(std::size_t resource, Stretch stretch) const {
  const double busy = busy_by(readings, resource, place_among(readings, stretch.to)) -
                      busy_by(readings, resource, place_among(readings, stretch.from));
  return busy > 0 ? std::min(busy / stretch.length().value(), 1.0) : 0;
}

std::vector<ResourceUse> Evidence::uses_in(Stretch stretch) const {
  std::vector<ResourceUse> uses = resources;
  for (std::size_t i = 0; i < uses.size(); ++i) uses[i].utilization = utilization(i, stretch);
  return uses;
}

std::string Evidence::full_disk_in(Stretch stretch) const {
  const std::size_t last = moment_at(stretch.to);
  for (std::size_t i = moment_at(stretch.from); i <= last; ++i) {
    if (!moments[i].full_disk.empty()) return moments[i].full_disk;
  }
  return "";
}

Seconds Evidence::echo_of_an_event() const {
  // The default phi accrual detector takes about so long to convict a silent host.
  constexpr Seconds time_to_notice = seconds(20);
  return time_to_notice + timeout;
}

bool Evidence::keeps_away(const Event& event, const std::string& host) const {
  const bool in_force = event.at < end() && event.at + event.duration >= end();
  if (!in_force || !event.is<event::Down, event::Isolate>()) return false;
  // Nodes that an event added are among its `nodes`.
  return std::ranges::count(event.nodes, host) > 0 ||
         std::ranges::count(scenario.platform.hosts_in(event.hosts), host, &HostSpec::name) > 0;
}

Seconds Evidence::last_event_change() const {
  Seconds last;
  for (const Event& event : events) {
    for (const Seconds time : {event.at, event.at + event.duration}) {
      if (time < end()) last = std::max(last, time);
    }
  }
  return last;
}

}  // namespace spillway::judge
