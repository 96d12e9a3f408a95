#include "spillway/models/disco/round_account.hpp"

#include <algorithm>

namespace spillway::disco {

Seconds RoundAccount::Round::lost(const Progress& until) const {
  const Rate winner = winners_time > Seconds() ? winners_tuples / winners_time : best;
  if (winner == Rate()) return {};
  const Seconds length = until.time - start.time;
  const Seconds behind_winner = length - (until.tuples - start.tuples) / winner;

  // No codec could have done more than was offered.
  const double offered = until.offered - start.offered;
  if (offered <= 0) return behind_winner;
  return std::min(behind_winner, length * (1 - (until.completed - start.completed) / offered));
}

void RoundAccount::note(const compression::Report& report) {
  if (rounds_.empty()) return;
  Round& round = rounds_.back();
  if (!round.end) {
    round.best = std::max(round.best, report.throughput());
  } else if (round.winners_time < round.end->time - round.start.time) {
    round.winners_tuples += report.total.tuples;
    round.winners_time += report.duration;
  }
}

void RoundAccount::note(std::span<const Decision> decisions, const Progress& now) {
  for (const Decision& decision : decisions) {
    const bool open = !rounds_.empty() && !rounds_.back().end;
    if (decision.action == "profile" && !open) rounds_.push_back({now});
    if (decision.action == "choose" && open) rounds_.back().end = now;
  }
}

RoundAccount::Totals RoundAccount::totals(const Progress& now) const {
  Totals all;
  for (const Round& round : rounds_) {
    const Progress until = round.end.value_or(now);
    all.profiling += until.time - round.start.time;
    // Until a codec acts on something, every candidate is the same.
    if (until.compressed > 0) all.lost += round.lost(until);
  }
  all.lost = std::max(all.lost, Seconds());
  return all;
}

}  // namespace spillway::disco
