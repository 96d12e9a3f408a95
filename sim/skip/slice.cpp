#include "spillway/sim/skip/slice.hpp"

#include <algorithm>

#include "spillway/sim/skip/tuning.hpp"

namespace spillway::skip {

std::vector<Rate> Run::rates_at(Seconds time) const {
  std::vector<Rate> rates;
  for (const BufferedSource& source : ledger.sources())
    rates.push_back(source.arrivals() ? source.arrivals()->rate_at(time) : Rate());
  return rates;
}

TrafficState Run::state() const {
  TrafficState state{.rates = rates_at(now() + an_instant)};
  const auto in_flight = static_cast<double>(ledger.balance().in_flight);
  for (const BufferedSource& source : ledger.sources())
    state.queues.push_back(static_cast<double>(source.waiting()));
  state.queues.push_back(in_flight);
  for (const auto& part : parts) part->describe(state);
  for (const auto& [from, to] : scenario.exact_during)
    state.unsettled = state.unsettled || (from <= now() && now() < to);
  return state;
}

std::vector<double> Run::room() const {
  std::vector<double> room;
  for (const auto& part : parts) part->list_room(room);
  return room;
}

Slice Slice::snapshot(const Run& run, const TrafficState& state) {
  Slice totals{.length = run.now(), .queue_growth = state.queues, .rare_paths = state.rare_paths};
  for (BufferedSource& source : run.ledger.sources()) totals.sources.push_back(source.snapshot());
  // Before the counters, since reading a meter brings its counter up to date.
  for (Meter& meter : run.engine.meters()) {
    const Meter::Load load = meter.traffic_load_since({}, seconds(1));
    totals.busy.push_back(load.utilization);
    totals.claimed.push_back(load.claims);
  }
  for (const Counter& counter : run.engine.slow_state().counters())
    totals.counters.push_back(counter.value());
  return totals;
}

void Slice::add(const Slice& other, double weight) {
  // A run gains counters and meters as it goes, always at the end of their lists.
  const auto add_each = [&](auto list, auto add_one) {
    (this->*list).resize(std::max((this->*list).size(), (other.*list).size()));
    for (std::size_t i = 0; i < (other.*list).size(); ++i)
      add_one((this->*list)[i], (other.*list)[i]);
  };
  for (const auto list :
       {&Slice::counters, &Slice::queue_growth, &Slice::rare_paths, &Slice::busy, &Slice::claimed})
    add_each(list, [=](double& total, double part) { total += part * weight; });
  add_each(&Slice::sources, [=](auto& total, const auto& part) { total.add(part, weight); });
  add_each(&Slice::latencies, [=](auto& total, const auto& part) {
    for (const auto& [latency, count] : part) total.push_back({latency, count * weight});
  });
  length += other.length * weight;
  paused += other.paused * weight;
  longest_pause = std::max(longest_pause, other.longest_pause);
}

void Slice::compact() {
  for (std::size_t account = 0; account < latencies.size(); ++account)
    latencies[account] = histogram(account).shares();
}

LatencyHistogram Slice::histogram(std::size_t account) const {
  LatencyHistogram all;
  for (const auto& [latency, count] : latencies[account]) all.add(latency, count);
  return all;
}

double Slice::completed(std::size_t account) const {
  double total = 0;
  for (const auto& bin : latencies[account]) total += bin.count;
  return total;
}

double Slice::sum(double SourceSample::*count) const {
  double total = 0;
  for (const SourceSample& source : sources) total += source.*count;
  return total;
}

bool Slice::has_many_pauses() const {
  return paused > longest_pause * static_cast<double>(least_batches);
}

}  // namespace spillway::skip
