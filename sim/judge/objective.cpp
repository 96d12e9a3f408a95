#include "spillway/sim/judge/objective.hpp"

#include <algorithm>

namespace spillway::judge {
namespace {

constexpr double share_above_p99 = 0.01;

/// At least this many of the messages pending at a moment were older than `age`.
double overdue(const Evidence& evidence, const Flow& flow, std::size_t moment, Seconds age) {
  const Counts& then = flow.counts[evidence.moment_at(evidence.moments[moment].time - age)];
  const Counts& now = flow.counts[moment];
  return std::max(then.offered - now.finished() - now.frozen, 0.0);
}

/// `counts` end at `moment`. The percentile knows only of what completed, and an outage may have
/// let little complete, so overdue messages count too.
Standing against_p99(const Evidence& evidence, const Flow& flow, const SourceSlo& limits,
                     const Counts& counts, std::size_t moment) {
  const double never =
      overdue(evidence, flow, moment, *limits.p99) + (limits.loss ? 0 : counts.lost);
  const double messages = counts.completed + never;
  return {flow.name, "p99", counts.late + never, share_above_p99 * messages, messages};
}

}  // namespace

std::vector<Standing> standings(const Evidence& evidence, const Slo& slo) {
  std::vector<Standing> all;
  for (const Flow& flow : evidence.flows) {
    const SourceSlo limits = slo.of(flow.name);
    const Counts& total = flow.counts.back();
    if (limits.p99) {
      all.push_back(against_p99(evidence, flow, limits, total.plus(flow.in_warmup, -1),
                                flow.counts.size() - 1));
    }
    if (limits.loss)
      all.push_back({flow.name, "loss", total.lost, *limits.loss * total.offered, total.offered});
  }
  return all;
}

std::vector<std::string> missed_limits(const Evidence& evidence, const Slo& slo) {
  std::vector<std::string> missed;
  const std::vector<Standing> all = standings(evidence, slo);
  // A run that measured no message at all has not shown that it meets a limit on p99.
  const Counts total = evidence.total().counts.back();
  const bool empty = total.completed == 0 && total.lost == 0;
  for (const std::string limit : {"p99", "loss"}) {
    const auto misses = [&](const Standing& it) {
      return it.limit == limit && (it.missed() || (empty && limit == "p99"));
    };
    const double gone = evidence.lost_once_stored;
    const bool too_many_gone =
        limit == "loss" && slo.loss && gone > 0 && total.lost + gone > *slo.loss * total.offered;
    if (too_many_gone || std::ranges::any_of(all, misses)) missed.emplace_back(limit);
  }
  if (slo.lag && longest_lag(evidence) > *slo.lag) missed.emplace_back("lag");
  if (slo.disk && evidence.fullest_disk > *slo.disk) missed.emplace_back("disk");
  return missed;
}

Seconds longest_lag(const Evidence& evidence) {
  Seconds longest;
  for (const Moment& moment : evidence.moments) {
    if (moment.time > evidence.scenario.warmup) longest = std::max(longest, moment.lag);
  }
  return longest;
}

Seconds time_missed(const Evidence& evidence, const Slo& slo) {
  const auto is_missed = [&](std::size_t i) {
    if (slo.lag && evidence.moments[i].lag > *slo.lag) return true;
    if (slo.disk && evidence.moments[i].fullest_disk > *slo.disk) return true;
    return std::ranges::any_of(evidence.flows, [&](const Flow& flow) {
      const SourceSlo limits = slo.of(flow.name);
      const Counts counts = flow.counts[i].plus(flow.counts[i - 1], -1);
      return (limits.loss && counts.lost > *limits.loss * counts.finished()) ||
             (limits.p99 && against_p99(evidence, flow, limits, counts, i).missed());
    });
  };
  Seconds total;
  for (const auto [from, to] : evidence.stretches_where(is_missed)) {
    total += std::max(to - std::max(from, evidence.scenario.warmup), Seconds());
  }
  return total;
}

}  // namespace spillway::judge
