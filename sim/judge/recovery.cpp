#include "spillway/sim/judge/recovery.hpp"

#include <algorithm>
#include <cmath>

namespace spillway::judge {
namespace {

/// So many moments before an event show what is normal: one more seldom passes twice their worst.
constexpr std::size_t lead_up = 20;
/// An ordinary young collection can hold up so much traffic, and yet miss all those moments.
constexpr Seconds ordinary_pause = milliseconds(50);

/// The last of the moments that show what is normal for an event at `time`. Traffic that an earlier
/// event may have harmed does not, so events in close succession share the first one's.
std::size_t last_normal_moment(const Evidence& evidence, Seconds time) {
  const std::size_t before = evidence.moment_at(time);
  const Seconds since = evidence.moments[before - std::min(before, lead_up)].time;
  Seconds first = time;
  for (const Event& event : evidence.events) {
    const auto in_reach = [&](Seconds change) {
      return change < time && change + evidence.echo_of_an_event() > since;
    };
    if (in_reach(event.at) || in_reach(event.at + event.duration))
      first = std::min(first, event.at);
  }
  return first < time ? last_normal_moment(evidence, first) : before;
}

/// The first time from `time` on at which no outage or overload is going on.
Seconds end_of_trouble(std::span<const Finding> findings, Seconds time) {
  for (const Finding& found : findings) {
    const Seconds to = found.to.value_or(Seconds::infinite());
    const bool trouble = found.kind == FindingKind::outage || found.kind == FindingKind::overload;
    if (trouble && found.from < time && time < to) return end_of_trouble(findings, to);
  }
  return time;
}

}  // namespace

std::optional<Seconds> time_of_recovery(const Evidence& evidence, const Flow& all,
                                        std::span<const Finding> findings, Stretch aftermath,
                                        Seconds ended) {
  const std::vector<Moment>& moments = evidence.moments;
  const std::size_t before = evidence.moment_at(aftermath.from);
  const std::size_t last = evidence.moment_at(aftermath.to);
  if (before >= last) return std::nullopt;
  const auto a_second = [&](std::size_t i) {
    const Seconds interval = moments[i].time - moments[i - 1].time;
    return Counts().plus(all.counts[i].plus(all.counts[i - 1], -1), 1 / interval.value());
  };

  const std::size_t normal = last_normal_moment(evidence, aftermath.from);
  const std::size_t first = normal - std::min(normal, lead_up) + 1;
  double most_pending = 0;
  double most_lost = 0;
  double slowest = HUGE_VAL;
  double pace = 0;
  for (std::size_t i = first; i <= normal; ++i) {
    most_pending = std::max(most_pending, all.counts[i].pending());
    most_lost = std::max(most_lost, a_second(i).lost);
    slowest = std::min(slowest, a_second(i).completed);
    pace += a_second(i).completed / static_cast<double>(normal - first + 1);
  }
  if (normal == 0) {
    // Nothing came before, so normal is what is on its way when nothing queues.
    slowest = 0;
    pace = all.counts.back().offered / evidence.end().value();
    const Seconds stay = evidence.scenario.longest_cycle() + evidence.quickest_latency;
    most_pending = stay < evidence.end() ? pace * stay.value() : 0;
  }
  const double pending_limit = 2 * most_pending + pace * ordinary_pause.value() + few_messages;
  const double pace_limit = all.closed_loop ? (1 - 2 * notable_share) * slowest : 0;

  Seconds recovered = aftermath.from;
  for (std::size_t i = before + 1; i <= last; ++i) {
    if (moments[i - 1].time > std::max(recovered, ended) + evidence.echo_of_an_event()) break;
    const bool piled_up = all.counts[i].pending() > pending_limit;
    if (!piled_up && a_second(i).lost <= 2 * most_lost && a_second(i).completed >= pace_limit)
      continue;
    if (i == last) return std::nullopt;
    // A rate is of the interval before its moment, but a level still holds at it.
    recovered = moments[piled_up ? i + 1 : i].time;
  }
  const Seconds clear = end_of_trouble(findings, recovered);
  return clear <= moments[last].time ? std::optional(clear) : std::nullopt;
}

std::optional<Seconds> time_of_repair(const Evidence& evidence, Stretch aftermath) {
  const std::vector<Moment>& moments = evidence.moments;
  const std::size_t before = evidence.moment_at(aftermath.from);
  const auto owes = [&](std::size_t i) {
    return moments[i].repair_owed > moments[before].repair_owed;
  };
  std::size_t i = evidence.moment_at(aftermath.to);
  while (i > before && !owes(i)) --i;
  if (i == before) return aftermath.from;
  while (i < moments.size() && owes(i)) ++i;
  return i < moments.size() ? std::optional(moments[i].time) : std::nullopt;
}

}  // namespace spillway::judge
