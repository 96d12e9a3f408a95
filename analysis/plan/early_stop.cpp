#include "spillway/analysis/plan/early_stop.hpp"

#include "spillway/analysis/plan/bounds.hpp"
#include "spillway/analysis/plan/outcome.hpp"
#include "spillway/models/core/trend.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

/// Fewer cost next to nothing, and may be too few to show the cause.
constexpr double least_messages_seen = 10'000;
constexpr double share_above_p99 = 0.01;

}  // namespace

EarlyStop::EarlyStop(const Scenario& scenario)
    : slo_(loosest_limits(scenario.slo.value_or(Slo()), scenario)),
      warmup_(scenario.warmup),
      most_messages_(TotalLoad(scenario).messages_by(scenario.duration)) {
  most_messages_ += chance_margin(most_messages_);
}

bool EarlyStop::operator()(Seconds now, const MessageCounts& messages) {
  const auto offered = static_cast<double>(messages.offered);
  if (now <= warmup_) offered_in_warmup_ = offered;
  const Seconds overdue_if_before = now - slo_.p99.value_or(Seconds()) * p99_luck;
  samples_.push_back({now, offered});
  while (samples_.size() > 1 && samples_[1].at <= overdue_if_before) samples_.pop_front();
  if (offered - offered_in_warmup_ < least_messages_seen) return false;

  const double may_lose = slo_.loss.value_or(1) * loss_luck * most_messages_;
  if (static_cast<double>(messages.lost) > may_lose) return true;
  // Each of these will be late or lost. Messages that completed late are left out, so that a
  // candidate that is slow but keeps up runs to its end and has a p99.
  const double overdue =
      static_cast<double>(messages.pending) - (offered - samples_.front().offered);
  return slo_.p99 && overdue > share_above_p99 * most_messages_ + may_lose;
}

}  // namespace spillway::plan
