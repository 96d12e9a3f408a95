#include "spillway/sim/skip/stratum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "spillway/models/core/trend.hpp"
#include "spillway/sim/skip/tuning.hpp"

namespace spillway::skip {
namespace {

std::vector<bool> saturated_in(const Slice& slice) {
  std::vector<bool> saturated;
  for (const SourceSample& source : slice.sources) saturated.push_back(source.found_empty == 0);
  return saturated;
}

/// Whether a longer run might reach `limit`, by the slowest message's lead over a quantile.
bool may_reach(const LatencyHistogram& latency, double quantile, Seconds limit) {
  const Seconds slowest = latency.quantile(1);
  return slowest + tail_reach * (slowest - latency.quantile(quantile)) > limit;
}

bool too_few(double occurrences) {
  return occurrences < enough_occurrences;
}

}  // namespace

Stratum::Stratum(const Run& run, const TrafficState& state, Seconds longest_pause)
    : run_(run),
      usual_(state),
      saturated_(state.rates.size()),
      longest_pause_(longest_pause),
      rate_band_(widest_rate_band) {}

Stratum::Stratum(const Stratum& base, const Pause& pause)
    : Stratum(base.run_, base.usual_, pause.expected) {
  saturated_ = base.saturated_;
  pause_kind_ = pause.kind;
}

Seconds Stratum::next_slice_length() const {
  return batch_length_ > Seconds() ? batch_length_ - open_.length
                                   : std::max(open_.length / 2, milliseconds(1));
}

bool Stratum::is_quiet(Rate rate) const {
  return batch_length_ > Seconds() && rate * batch_length_ * enough_occurrences < 1;
}

bool Stratum::has_quiet_messages(const Slice& slice) const {
  for (std::size_t i = 0; i < slice.sources.size(); ++i) {
    if (is_quiet(i) && slice.sources[i].offered + slice.sources[i].finished() > 0) return true;
  }
  return false;
}

bool Stratum::covers(const std::vector<Rate>& rates, double bands) const {
  for (std::size_t i = 0; i < rates.size(); ++i) {
    const double own = usual_.rates[i].value();
    const bool near = std::abs(rates[i].value() - own) <= bands * rate_band_ * own;
    if (!saturated_[i] && !(is_quiet(i) ? is_quiet(rates[i]) : near)) return false;
  }
  return true;
}

/// Pauses shape the tail, whose tolerance is twice the median's, and so is their band of rates.
bool Stratum::covers(const Pause& pause, const Stratum& base) const {
  const double ratio = pause.expected / longest_pause_;
  return pause.kind == pause_kind_ && std::max(ratio, 1 / ratio) <= pause_band &&
         saturated_ == base.saturated_ && base.covers(usual_.rates, 2);
}

bool Stratum::matches(const TrafficState& state) const {
  const std::size_t sources = saturated_.size();
  for (std::size_t i = 0; i < state.queues.size(); ++i) {
    const bool differs = i < sources && saturated_[i]
                             ? state.queues[i] == 0 && run_.ledger.sources()[i].arrivals()
                             : state.queues[i] > usual_.queues[i];
    if (differs) return false;
  }
  return state.queues[sources] >= least_in_flight_ && state.longest_wait <= 2 * usual_.longest_wait;
}

void Stratum::observe(const TrafficState& state) {
  std::ranges::transform(usual_.queues, state.queues, usual_.queues.begin(), std::ranges::max);
  usual_.longest_wait = std::max(usual_.longest_wait, state.longest_wait);
  least_in_flight_ = std::min(least_in_flight_, state.queues[saturated_.size()]);
}

void Stratum::add_pause(const Slice& slice) {
  total_.add(slice);
  total_.compact();
  const bool large = total_.messages() >= batch_messages * least_long_pauses;
  // A few pauses say too little of how often one loses messages.
  const bool loses = total_.failures() + total_.sum(&SourceSample::overflowed) > 0;
  if (++pause_slices_ >= (large ? least_long_pauses : least_batches) &&
      !(loses && too_few(static_cast<double>(pause_slices_))))
    error_.emplace();
}

Stratum::Outcome Stratum::add(const Slice& slice, const TrafficState& end) {
  if (has_quiet_messages(slice)) {
    leave_out(slice);
    return Outcome::undecided;
  }
  open_.add(slice);
  open_.compact();
  for (std::size_t i = 0; i < slice.sources.size(); ++i)
    usual_.queues[i] = std::max(usual_.queues[i], slice.sources[i].most_waiting);
  observe(end);
  if (batch_length_ <= Seconds()) {
    end_warm_up(end);
  } else if (next_slice_length() < an_instant) {
    return complete() ? audit() : close_batch(end);
  }
  return Outcome::undecided;
}

/// Warm-up is over when a batch of messages has finished, and as many as any queue holds.
void Stratum::end_warm_up(const TrafficState& end) {
  const std::span taken = std::span(end.queues).subspan(saturated_.size());
  const auto hosts = static_cast<double>(run_.scenario.platform.hosts.size());
  const double needed =
      std::max({batch_messages, batch_messages_a_host * hosts, std::ranges::max(taken)});
  if (open_.messages() < needed) return;
  batch_length_ = open_.length * (needed / open_.messages());
  const Seconds cycle = run_.scenario.longest_cycle();
  if (cycle > Seconds()) batch_length_ = cycle * std::ceil(batch_length_ / cycle);
  saturated_ = saturated_in(std::exchange(open_, {}));
  usual_.queues = end.queues;
  usual_.longest_wait = end.longest_wait;
  least_in_flight_ = taken.front();
}

Stratum::Outcome Stratum::close_batch(const TrafficState& end) {
  total_.add(open_);
  total_.compact();
  batches_.push_back({std::exchange(open_, {}), end.queues});
  for (std::size_t i = 0; i < saturated_.size(); ++i)
    usual_.rates[i] = total_.sources[i].expected / total_.length;
  // Waits grow as 1 / (1 − utilisation), so this change of rate moves them by what is tolerated.
  rate_band_ =
      std::clamp(tolerated.p50 * (1 / busiest() - 1), tolerated.throughput, widest_rate_band);

  if (saturated_ != saturated_in(total_)) return Outcome::unsteady;
  if (batches_.size() < least_batches) return Outcome::undecided;
  if (queues_drift()) return Outcome::unsteady;
  const bool sound = queues_balance() && is_long_enough(end) && has_rare_paths();
  if (sound) complete_if_precise();
  if (batches_.size() == 2 * least_batches) double_batches(sound);
  return Outcome::undecided;
}

/// Longer batches are nearer to independent. Unless the sample lacks only precision, something at
/// its start may be to blame: warm-up then takes the first pair, or all if the queues have moved.
void Stratum::double_batches(bool sound) {
  const auto tail = [this](const Batch& batch) { return figures_of(batch.traffic)[p99]; };
  const bool began_well = sound && std::ranges::max_element(batches_, {}, tail) != batches_.begin();
  if (!queues_balance()) usual_.queues = std::exchange(batches_, {}).back().queues;
  std::vector<Batch> pairs;
  total_ = {};
  for (std::size_t i = began_well ? 0 : 2; i < batches_.size(); i += 2) {
    Slice& pair = pairs.emplace_back(std::move(batches_[i + 1])).traffic;
    pair.add(batches_[i].traffic);
    pair.compact();
    total_.add(pair);
  }
  batches_ = std::move(pairs);
  batch_length_ = batch_length_ * 2;
}

/// A batch fails if it lies twice as far out as one in twenty would, and then by twice what is
/// tolerated, or if it points to a rare path that the sample lacks.
Stratum::Outcome Stratum::audit() {
  const auto agrees = [this, found = figures_of(open_)](Figure figure, double allowed) {
    const Estimate& sampled = figures_[figure];
    const double spread = sampled.margin * std::sqrt(sampled.count + 1);
    return std::abs(found[figure] - sampled.mean) <= 2 * (spread + allowed);
  };
  total_.add(std::exchange(open_, {}));
  total_.compact();
  const bool passed = agrees(throughput, tolerated.throughput) &&
                      agrees(p50, tolerated.p50 * figures_[p50].mean) && has_rare_paths();
  return passed ? Outcome::audit_passed : Outcome::audit_failed;
}

double Stratum::busiest() const {
  return std::ranges::max(total_.busy) / total_.length.value();
}

/// Throughput is a share of the sample's. Where a source keeps up, a jump counts its real arrivals,
/// so only its losses can be in error.
std::vector<double> Stratum::figures_of(const Slice& slice) const {
  std::vector<double> figures(first_account);
  for (std::size_t i = 0; i < saturated_.size(); ++i) {
    const SourceSample& source = slice.sources[i];
    const double count = saturated_[i] ? source.completed : -(source.failed + source.overflowed);
    figures[throughput] += count / total_.messages() * (total_.length / slice.length);
  }
  const auto or_zero = [](Seconds latency) { return std::fmax(latency.value(), 0); };
  LatencyHistogram all;
  for (std::size_t account = 0; account < slice.latencies.size(); ++account) {
    const LatencyHistogram own = slice.histogram(account);
    figures.push_back(or_zero(own.quantile(0.99)));
    all.add(own);
  }
  figures[mean_latency] = or_zero(all.mean());
  figures[p50] = or_zero(all.quantile(0.5));
  figures[p99] = or_zero(all.quantile(0.99));
  return figures;
}

bool Stratum::queues_drift() const {
  for (std::size_t i = 0; i < usual_.queues.size(); ++i) {
    if (i < saturated_.size() && saturated_[i]) continue;
    std::vector<double> lengths;
    for (const Batch& batch : batches_) lengths.push_back(batch.queues[i]);
    if (trend_of(lengths).drifts()) return true;
  }
  return false;
}

/// Whether what went into each queue has come out. If a queue fills during every flush and drains
/// after it, neither stratum can stand for its time without the other, and both are simulated.
bool Stratum::queues_balance() const {
  for (std::size_t i = 0; i < total_.queue_growth.size(); ++i) {
    if (i < saturated_.size() && saturated_[i]) continue;
    if (std::abs(total_.queue_growth[i]) > tolerated.throughput * total_.messages()) return false;
  }
  return true;
}

bool Stratum::is_long_enough(const TrafficState& end) const {
  // Whatever was waiting in its first half has finished or timed out.
  if (total_.messages() == 0 || end.longest_wait > total_.length / 2) return false;
  if (longest_pause_ > Seconds() && !total_.has_many_pauses()) return false;

  for (std::size_t i = 0; i < saturated_.size(); ++i) {
    if (!saturated_[i] || !run_.ledger.sources()[i].arrivals()) continue;
    std::vector<double> gaps;
    for (const Batch& batch : batches_)
      gaps.push_back(batch.traffic.sources[i].finished() - end.rates[i] * batch_length_);
    const Estimate gap = estimate_mean(gaps);
    if (gap.margin > backlog_error * std::abs(gap.mean)) return false;
  }
  return std::ranges::count(saturated_, true) > 0 || has_room();
}

/// A queue may be growing too slowly to see, unless every resource is short of full by the margin
/// of this sample's arrivals, and by as much again for the verdict to be sure of it. One that few
/// messages visit has a wider margin of its own.
bool Stratum::has_room() const {
  for (std::size_t i = 0; i < total_.busy.size(); ++i) {
    std::vector<double> uses;
    for (const Batch& batch : batches_)
      uses.push_back(batch.traffic.busy[i] / batch.traffic.length.value());
    if (estimate_mean(uses).high() > 1) return false;
  }
  return busiest() <= 1 - 2 * chance_margin(1 / total_.messages());
}

/// Whether it has met often enough each rare thing that the run may meet.
bool Stratum::has_rare_paths() const {
  const double times_longer = run_.scenario.duration / total_.length;
  for (const double expected : total_.rare_paths) {
    if (too_few(expected) && expected * times_longer * enough_occurrences > 1) return false;
  }
  // The longest queue grows with the logarithm of the number of messages.
  const double growth = 1 + std::log(times_longer) / std::log(total_.messages());
  for (std::size_t i = 0; i < saturated_.size(); ++i) {
    const SourceSample& source = total_.sources[i];
    const auto buffer = static_cast<double>(run_.ledger.sources()[i].capacity());
    const bool may_fill = source.overflowed > 0 || (source.most_waiting - 1) * growth > buffer - 1;
    if (!is_quiet(i) && too_few(source.finished())) return false;
    if (!saturated_[i] && may_fill && too_few(source.overflowed)) return false;
  }
  bool may_fail = total_.failures() > 0;
  for (std::size_t account = 0; account < total_.latencies.size(); ++account) {
    const LatencyHistogram latency = total_.histogram(account);
    may_fail = may_fail || may_reach(latency, 0.99, usual_.message_timeout);
    // Each source's p99 is judged alone. Near its limit, its slowest hundredth is a rare path.
    const std::optional<Seconds> limit =
        run_.scenario.slo.value_or(Slo()).of(run_.ledger.accounts()[account].name).p99;
    if (limit && may_reach(latency, 0.5, *limit) && latency.quantile(0.5) <= *limit &&
        too_few(total_.completed(account) / 100))
      return false;
  }
  return !(may_fail && too_few(total_.failures()));
}

void Stratum::complete_if_precise() {
  std::vector<std::vector<double>> by_figure(first_account + total_.latencies.size());
  for (const Batch& batch : batches_) {
    const std::vector<double> figures = figures_of(batch.traffic);
    for (std::size_t i = 0; i < figures.size(); ++i) by_figure[i].push_back(figures[i]);
  }
  figures_.clear();
  for (const std::vector<double>& values : by_figure) figures_.push_back(estimate_mean(values));

  // A backlog's wait has no error of sampling, and is part of every latency if each source has one.
  Seconds waited = Seconds::infinite();
  for (BufferedSource& source : run_.ledger.sources()) waited = std::min(waited, source.lag());
  const auto relative = [&](std::size_t figure) {
    return figures_[figure].margin / (figures_[figure].mean + (waited + an_instant).value());
  };
  SamplingError error{.throughput = figures_[throughput].margin,
                      .mean_latency = relative(mean_latency),
                      .p99 = relative(p99),
                      .p50 = relative(p50)};
  for (std::size_t account = 0; account < total_.latencies.size(); ++account) {
    if (total_.completed(account) > share_with_own_p99 * total_.messages())
      error.p99 = std::max(error.p99, relative(first_account + account));
  }
  // The sample itself is exact, so its error counts only for the time that is left to skip.
  const Seconds left = run_.scenario.duration - run_.now();
  const double worst = std::max({error.throughput / tolerated.throughput, error.p50 / tolerated.p50,
                                 error.p99 / tolerated.p99});
  if (worst * left > left + total_.length) return;
  error_ = error;
  batches_ = {};
}

}  // namespace spillway::skip
