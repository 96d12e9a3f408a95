#include "spillway/sim/skip/stalls.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spillway {
namespace {

/// A window is still calm if stalls of one kind take up no more of it than this, which is a tenth
/// of the tail that p99 cuts off.
constexpr double share_of_stalls_in_calm = 0.001;
/// After stalls of one kind have spoilt so many windows in a row, a window takes them in.
constexpr int most_spoilt_windows = 5;
/// Its stalls must then add up to so many of the longest.
constexpr double stalls_in_a_mixture = 8;

/// Short episodes are cheap, so more of them are recorded: until they hold so many batches.
constexpr int fewest_episodes = 3;
constexpr int most_episodes = 30;
constexpr double batches_in_episodes = 4;
constexpr std::size_t most_episodes_kept = 512;

/// Queues that are not back to normal after so many times the stall's length may never be.
constexpr double longest_aftermath = 50;
/// Of a jump's time. What is left over goes into the next jump.
constexpr double largest_share_of_episodes = 0.9;

StallRange range_of(const Stall& stall) {
  return {stall.kind, stall.expected, stall.expected};
}

bool fails_in(const Measurement& measured) {
  return std::ranges::any_of(measured.sources, [](const SourceSample& sample) {
    return sample.tally.lost() + sample.tally.replayed > 0;
  });
}

/// Adds `weight` times one sample to another, whose latencies are counts and not yet shares.
void add_weighted(SourceSample& sum, const SourceSample& part, double weight) {
  for (const auto count :
       {&Tally::offered, &Tally::completed, &Tally::overflowed, &Tally::failed, &Tally::replayed}) {
    sum.tally.*count += std::llround(static_cast<double>(part.tally.*count) * weight);
  }
  for (std::size_t phase = 0; phase < phase_count; ++phase) {
    sum.tally.time_in[phase] += part.tally.time_in[phase] * weight;
  }
  sum.length += part.length * weight;
  const double completed = static_cast<double>(part.tally.completed) * weight;
  for (const auto& share : part.latency) {
    sum.latency.push_back({share.latency, share.fraction * completed});
  }
}

/// Traffic that spends a share of its time as in each of `parts`, of which the first is the calm.
Measurement mixture_of(const std::vector<std::pair<const Measurement*, double>>& parts) {
  const Measurement& calm = *parts.front().first;
  // Only ratios count, and tallies are whole numbers, so it is made long enough to round well.
  Measurement sum{.length = calm.length * 1e6,
                  .sources = std::vector<SourceSample>(calm.sources.size()),
                  .counter_growth = std::vector<double>(calm.counter_growth.size()),
                  .error = calm.error};
  for (const auto& [part, share] : parts) {
    const double weight = share * (sum.length / part->length);
    sum.messages += part->messages * weight;
    for (std::size_t i = 0; i < std::min(sum.counter_growth.size(), part->counter_growth.size());
         ++i) {
      sum.counter_growth[i] += part->counter_growth[i] * weight;
    }
    for (std::size_t i = 0; i < sum.sources.size(); ++i) {
      if (!calm.sources[i].empty()) add_weighted(sum.sources[i], part->sources[i], weight);
    }
  }
  for (std::size_t i = 0; i < sum.sources.size(); ++i) {
    SourceSample& sample = sum.sources[i];
    sample.tally.found_empty = calm.sources[i].tally.found_empty;
    for (auto& share : sample.latency) {
      share.fraction /= std::max(1.0, static_cast<double>(sample.tally.completed));
    }
  }
  return sum;
}

}  // namespace

void Stalls::start(const Stall& stall) {
  std::erase_if(active_, [](const Active& one) { return !one.lasts.alive(); });
  active_.push_back({range_of(stall), stall.simulate()});
}

Seconds Stalls::time_in_window(std::string_view kind) const {
  Seconds total;
  for (const StallRange& stall : in_window_) {
    if (stall.kind == kind) total += stall.longest;
  }
  return total;
}

bool Stalls::simulate(const Stall& stall, Seconds window_length) {
  const auto pending = static_cast<double>(ledger_.balance().pending());
  start(stall);
  if (recording_) {
    if (recording_->calm->holds(range_of(stall))) return false;
    Episode& episode = recording_->episode;
    recording_->spoilt = recording_->spoilt || !episode.range.is_near(range_of(stall));
    ++episode.stalls;
    return false;
  }
  int& spoilt = spoilt_windows_[stall.kind];
  const bool still_calm =
      time_in_window(stall.kind) + stall.expected <= window_length * share_of_stalls_in_calm;
  if (still_calm || spoilt >= most_spoilt_windows) {
    in_window_.push_back(range_of(stall));
    return false;
  }
  ++spoilt;
  if (engine_.calendar().now() >= recovered_by_) pending_before_ = pending;
  spoiler_ = active_.back().lasts;
  recovered_by_ = engine_.calendar().now() + stall.expected * longest_aftermath;
  return true;
}

bool Stalls::recovering() {
  if (engine_.calendar().now() >= recovered_by_) return false;
  const auto pending = static_cast<double>(ledger_.balance().pending());
  if (spoiler_.alive() || pending > 2 * pending_before_ + 10) return true;
  recovered_by_ = {};
  return false;
}

bool Stalls::interrupt(const Measurement& measured) const {
  return std::ranges::any_of(
      active_, [&](const Active& one) { return one.lasts.alive() && !measured.holds(one.range); });
}

void Stalls::open_window() {
  in_window_.clear();
  for (const Active& one : active_) {
    if (one.lasts.alive()) in_window_.push_back(one.range);
  }
}

bool Stalls::close_window(Measurement& measured) {
  for (const StallRange& stall : in_window_) {
    const auto same = std::ranges::find(measured.stalls, stall.kind, &StallRange::kind);
    StallRange& range = same != measured.stalls.end() ? *same : measured.stalls.emplace_back(stall);
    range.shortest = std::min(range.shortest, stall.shortest);
    range.longest = std::max(range.longest, stall.longest);
  }
  const auto too_few = [&](const StallRange& range) {
    return time_in_window(range.kind) < range.longest * stalls_in_a_mixture;
  };
  // Those that left it calm are for episodes to stand for.
  std::erase_if(measured.stalls, [&](const StallRange& range) {
    return too_few(range) &&
           time_in_window(range.kind) <= measured.length * share_of_stalls_in_calm;
  });
  if (std::ranges::any_of(measured.stalls, too_few)) return false;
  if (measured.stalls.empty() && !calm_will_do_) return false;
  std::erase_if(spoilt_windows_, [&](const auto& entry) {
    return std::ranges::count(measured.stalls, entry.first, &StallRange::kind) == 0;
  });
  return true;
}

bool Stalls::pass_over(const Measurement& calm) {
  std::erase_if(queued_, [&](const Stall& stall) {
    const bool passed = !stall.count || calm.holds(range_of(stall)) || replay(stall, calm);
    if (passed) stall.count();
    return passed;
  });
  return !queued_.empty();
}

bool Stalls::replay(const Stall& stall, const Measurement& calm) {
  Episode* least_used = nullptr;
  int found = 0;
  double messages = 0;
  for (Episode& episode : episodes_) {
    if (!episode.range.is_near(range_of(stall)) || !calm.covers(episode.traffic.rates) ||
        !calm.can_follow(episode.traffic)) {
      continue;
    }
    ++found;
    messages += episode.traffic.messages;
    if (least_used == nullptr || episode.replays < least_used->replays) least_used = &episode;
  }
  const bool enough = messages >= batches_in_episodes * batch_messages_ || found >= most_episodes;
  if (found < fewest_episodes || !enough) return false;
  ++least_used->replays;
  least_used->owed += least_used->traffic.length / least_used->stalls;
  return true;
}

void Stalls::begin_episode(const Measurement& calm) {
  const Stall stall = std::move(queued_.front());
  queued_.pop_front();
  Episode episode{range_of(stall)};
  recording_.emplace(Recording{std::move(episode), &calm, engine_.calendar().now()});
  (void)engine_.meters();  // Reading a meter brings its counter up to date.
  for (const Counter& counter : engine_.slow_state().counters()) {
    recording_->counters_before.push_back(counter.value());
  }
  for (BufferedSource& source : ledger_.sources()) source.start_sample();
  start(stall);
}

std::optional<Seconds> Stalls::follow_episode() {
  const Measurement& calm = *recording_->calm;
  const Seconds expected = recording_->episode.range.longest;
  const Seconds lasted = engine_.calendar().now() - recording_->since;
  const bool over = !interrupt(calm) && calm.matches(Levels::now(ledger_, parts_), ledger_);
  if (!over && lasted < expected * longest_aftermath + calm.length) {
    return std::max(expected / 4, lasted / 16);
  }
  if (over && !recording_->spoilt) keep_episode();
  end_recording();
  return std::nullopt;
}

void Stalls::keep_episode() {
  const Measurement& calm = *recording_->calm;
  const Seconds now = engine_.calendar().now();
  Measurement& traffic = recording_->episode.traffic;
  traffic.length = now - recording_->since;
  traffic.rates = arrival_rates(ledger_, recording_->since, now);
  for (BufferedSource& source : ledger_.sources()) {
    traffic.sources.push_back(source.sample());
    traffic.messages += static_cast<double>(traffic.sources.back().tally.finished());
  }
  // A few episodes say too little of how often messages fail.
  if (fails_in(traffic) && !fails_in(calm)) return;

  (void)engine_.meters();
  const std::deque<Counter>& counters = engine_.slow_state().counters();
  for (const double before : recording_->counters_before) {
    traffic.counter_growth.push_back(counters[traffic.counter_growth.size()].value() - before);
  }
  if (episodes_.size() == most_episodes_kept) episodes_.pop_back();
  episodes_.push_front(std::move(recording_->episode));
}

void Stalls::end_recording() {
  for (BufferedSource& source : ledger_.sources()) source.stop_sample();
  recording_.reset();
}

std::optional<Measurement> Stalls::blend(const Measurement& calm, Seconds elapsed) {
  longest_jump_ = std::max(longest_jump_, elapsed);
  Seconds owed;
  for (Episode& episode : episodes_) {
    if (episode.owed > Seconds() && !calm.can_follow(episode.traffic)) episode.owed = {};
    owed += episode.owed;
  }
  if (owed <= Seconds()) return std::nullopt;

  const double paid = std::min(1.0, elapsed * largest_share_of_episodes / owed);
  std::vector<std::pair<const Measurement*, double>> parts{{&calm, 1 - owed * paid / elapsed}};
  for (Episode& episode : episodes_) {
    if (episode.owed <= Seconds()) continue;
    parts.emplace_back(&episode.traffic, episode.owed * paid / elapsed);
    episode.owed = episode.owed * (1 - paid);
  }
  return mixture_of(parts);
}

bool Stalls::crowded() const {
  Seconds owed;
  Seconds longest;
  for (const Episode& episode : episodes_) {
    owed += episode.owed;
    longest = std::max(longest, episode.traffic.length);
  }
  return owed > 2 * longest_jump_ + stalls_in_a_mixture * longest;
}

void Stalls::forget() {
  if (recording_) end_recording();
  for (const Stall& stall : std::exchange(queued_, {})) stall.count();
  episodes_.clear();
  longest_jump_ = {};
  calm_will_do_ = true;
  forgive();
}

}  // namespace spillway
