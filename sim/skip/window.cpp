#include "spillway/sim/skip/window.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "spillway/models/core/estimate.hpp"

namespace spillway {
namespace {

/// About half of what `auto` promises: see docs/performance.md.
constexpr SamplingError tolerated{.throughput = 0.008, .p99 = 0.12, .p50 = 0.05};

/// How many times over the messages in the system must be replaced during a window.
constexpr double turnovers = 8;

/// A window's n arrivals give its utilisation to within 1 / √n. It must be below full by so many of
/// those errors, which leaves the verdict the 4.5 that it asks for.
constexpr double errors_below_full = 8;

/// A rare path is sampled once it has been taken this often. After `patience` messages a window
/// gives up on it, and reports it.
constexpr double enough_samples = 20;
constexpr double patience = 1e6;

/// Regimes that have taken turns this often are measured together, as the mixture that they are.
constexpr int changes_in_a_mixture = 8;

/// Waits grow as 1 / (1 − utilisation), so this change of rate moves them by about 5%.
double reach_at(double utilization) {
  return std::clamp(0.05 * (1 - utilization) / std::max(utilization, 0.01), 0.01, 0.06);
}
constexpr double widest_spread = 3;  ///< Of the rates in one window, in reaches.

double busiest(const Measurement& measured) {
  return std::ranges::max(measured.loads, {}, &Meter::Load::utilization).utilization;
}

bool is_quiet(const Measurement& measured, std::size_t source) {
  return !measured.sources[source].saturated() &&
         measured.rates[source] * measured.length <= most_arrivals_if_quiet;
}

}  // namespace

Window::Window(Engine& engine, Ledger& ledger, const SkippableParts& parts, Plan plan,
               Regime regime)
    : engine_(engine),
      ledger_(ledger),
      parts_(parts),
      plan_(plan),
      batches_(mark()),
      paths_before_(parts.rare_paths()),
      first_rates_(arrival_rates(ledger, engine.calendar().now(), end_of_batch())),
      regime_(std::move(regime)),
      regime_since_(engine.calendar().now()) {
  for (Meter& meter : engine.meters()) meters_before_.push_back(meter.traffic_totals());
  for (const Counter& counter : engine.slow_state().counters()) {
    counters_before_.push_back(counter.value());
  }
  for (BufferedSource& source : ledger.sources()) source.start_sample();
}

Window::~Window() {
  for (BufferedSource& source : ledger_.sources()) source.stop_sample();
}

Batches::Mark Window::mark() const {
  Batches::Mark now{.time = engine_.calendar().now(), .levels = Levels::now(ledger_, parts_)};
  for (BufferedSource& source : ledger_.sources()) now.tallies.push_back(source.tally());
  return now;
}

void Window::enter(const Regime& regime) {
  const Seconds now = engine_.calendar().now();
  time_in_[regime_] += now - std::exchange(regime_since_, now);
  if (std::exchange(regime_, regime) == regime) return;
  ++changes_of_regime_;
  last_change_of_regime_ = now;
}

Seconds Window::end_of_batch() const {
  return batches_.marks().back().time + plan_.batch_length;
}

Seconds Window::least_length() const {
  return plan_.batch_length *
         static_cast<double>(std::max(plan_.least_batches, batches_.size() + 1));
}

bool Window::left_behind() {
  const Seconds now = engine_.calendar().now();
  const std::vector<Rate> rates = arrival_rates(ledger_, now, now + plan_.batch_length);
  for (std::size_t i = 0; i < rates.size(); ++i) {
    // A change by less than a message a batch is lost in the noise.
    const Rate larger = std::max(rates[i], first_rates_[i]);
    const double change = std::abs((rates[i] - first_rates_[i]) * plan_.batch_length);
    if (change > 1) rate_spread_ = std::max(rate_spread_, change / (larger * plan_.batch_length));
  }
  return rate_spread_ > widest_spread * reach_at(0);
}

Window::Outcome Window::close_batch() {
  batches_.close(mark());
  if (batches_.size() < plan_.least_batches) return {};

  Measurement measured = measure();
  if (!is_steady(measured)) return {.steady = false};
  Outcome outcome;
  if (is_long_enough(measured) && is_precise(measured.error)) {
    measured.unsampled = unsampled(measured);
    if (measured.unsampled.empty() || measured.messages >= patience) {
      outcome.measurement = std::move(measured);
    }
  } else if (changes_of_regime_ > 0 && changes_of_regime_ < changes_in_a_mixture) {
    // A window of the present regime alone may do better, if that regime is one that lasts.
    outcome.steady = engine_.calendar().now() - last_change_of_regime_ < batches_.length() / 3;
  }

  if (batches_.size() == 2 * plan_.least_batches) {
    outcome.steady = outcome.steady && !batches_.began_unsettled();
    batches_.merge_pairs();
    plan_.batch_length = plan_.batch_length * 2;
  }
  return outcome;
}

Measurement Window::measure() {
  const Seconds now = engine_.calendar().now();
  Measurement measured{.length = batches_.length(),
                       .rates = arrival_rates(ledger_, batches_.marks().front().time, now)};
  for (BufferedSource& source : ledger_.sources()) {
    measured.sources.push_back(source.sample());
    measured.messages += static_cast<double>(measured.sources.back().tally.finished());
  }
  measured.error = batches_.error(measured.sources);

  // First, since reading a meter brings its counter up to date.
  std::deque<Meter>& meters = engine_.meters();
  meters_before_.resize(meters.size());
  for (std::size_t i = 0; i < meters.size(); ++i) {
    measured.loads.push_back(meters[i].traffic_load_since(meters_before_[i], measured.length));
  }
  const auto& counters = engine_.slow_state().counters();
  counters_before_.resize(counters.size());
  for (std::size_t i = 0; i < counters.size(); ++i) {
    measured.counter_growth.push_back(counters[i].value() - counters_before_[i]);
  }
  measured.reach = reach_at(busiest(measured));

  enter(regime_);
  const double least_share = changes_of_regime_ >= changes_in_a_mixture ? 0 : 0.2;
  for (const auto& [regime, time] : time_in_) {
    if (time / measured.length > least_share) measured.regimes[regime] = time / measured.length;
  }

  const std::vector<std::vector<double>> lengths = batches_.queue_lengths();
  measured.least_in_flight = std::ranges::min(lengths.front());
  measured.most.in_flight = std::ranges::max(lengths.front());
  for (std::size_t i = 1; i < lengths.size(); ++i) {
    measured.most.queues.push_back(std::ranges::max(lengths[i]));
  }
  for (const Batches::Mark& boundary : batches_.marks()) {
    measured.most.longest_wait = std::max(measured.most.longest_wait, boundary.levels.longest_wait);
  }
  return measured;
}

bool Window::is_steady(const Measurement& measured) const {
  if (batches_.any_queue_drifts()) return false;
  const std::vector<Batches::Mark>& marks = batches_.marks();
  for (std::size_t source = 0; source < measured.sources.size(); ++source) {
    const SourceSample& sample = measured.sources[source];
    if (sample.saturated() || sample.empty()) continue;
    // A quiet source's messages are simulated, so none may be in the counters as well.
    if (is_quiet(measured, source) || rate_spread_ > widest_spread * measured.reach) return false;
    // It must have kept up until the end, not only at first.
    const Tally late = marks.back().tallies[source] - marks[marks.size() * 2 / 3].tallies[source];
    if (late.found_empty == 0 && late.finished() > enough_samples) return false;
  }
  return true;
}

bool Window::is_long_enough(const Measurement& measured) const {
  // Whatever was waiting in its first half has finished or timed out.
  if (measured.messages == 0 || parts_.longest_wait() > measured.length / 2) return false;
  for (const std::vector<double>& lengths : batches_.queue_lengths()) {
    if (mean_of(lengths) * turnovers > measured.messages) return false;
  }

  bool paced_by_cluster = false;
  for (std::size_t source = 0; source < measured.sources.size(); ++source) {
    if (!measured.sources[source].saturated()) continue;
    paced_by_cluster = true;
    if (!ledger_.sources()[source].arrivals()) continue;
    // A backlog moves by the gap between two rates, which must be known to a tenth.
    const Estimate finished = estimate_mean(batches_.finished(source));
    const double gap = finished.mean - measured.rates[source] * plan_.batch_length;
    if (finished.margin > 0.1 * std::abs(gap)) return false;
  }
  return paced_by_cluster ||
         busiest(measured) <= 1 - errors_below_full / std::sqrt(measured.messages);
}

bool Window::is_precise(const SamplingError& error) const {
  // The window itself is exact, so its error counts only for the time that is left to skip.
  const Seconds left = plan_.end_of_run - engine_.calendar().now();
  const double weight = left / (left + batches_.length());
  return error.throughput * weight <= tolerated.throughput && error.p50 * weight <= tolerated.p50 &&
         error.p99 * weight <= tolerated.p99;
}

std::vector<std::string> Window::unsampled(const Measurement& measured) const {
  std::vector<std::string> names;
  const auto need = [&](double samples, const std::string& name) {
    if (samples < enough_samples) names.push_back(name);
  };

  const std::vector<Skippable::RarePath> paths = parts_.rare_paths();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (paths[i].chances > paths_before_[i].chances) {
      need(paths[i].taken - paths_before_[i].taken, paths[i].name);
    }
  }

  double failures = 0;
  for (std::size_t i = 0; i < measured.sources.size(); ++i) {
    const BufferedSource& source = ledger_.sources()[i];
    const Tally& tally = measured.sources[i].tally;
    failures += static_cast<double>(tally.failed + tally.replayed);
    if (is_quiet(measured, i)) continue;
    need(static_cast<double>(tally.finished()), "messages of " + source.name());
    if (!measured.sources[i].saturated() &&
        2 * measured.sources[i].most_waiting > source.capacity()) {
      need(static_cast<double>(tally.overflowed), "overflows of the buffer of " + source.name());
    }
  }

  // A small source's p99 is judged alone. Unless that is plainly on one side of its limit, the
  // slowest hundredth of its messages is a rare path.
  for (std::size_t account = 0; account < plan_.p99_limits.size(); ++account) {
    const Seconds limit = plan_.p99_limits[account];
    const auto [latency, count] = batches_.of_account(account);
    if (latency.quantile(1) > limit / 2 && latency.quantile(0.75) <= limit)
      need(count / 100, "slow messages of " + ledger_.accounts()[account].name);
  }

  // A longer run reaches further into the tail than the window has.
  const LatencyHistogram service = batches_.service();
  const Seconds slowest = service.quantile(1);
  if (failures > 0 || slowest + 3 * (slowest - service.quantile(0.99)) > parts_.message_timeout()) {
    need(failures, "messages that fail or time out");
  }
  return names;
}

}  // namespace spillway
