#include "spillway/sim/run/recorder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "spillway/sim/run/subsystems.hpp"

namespace spillway {

Seconds timeline_interval(Seconds duration) {
  const double fewest = duration.value() / 50;
  const double most = duration.value() / 1500;
  if (fewest >= 1 && most <= 1) return seconds(1);
  const double limit = fewest < 1 ? fewest : most * 2.5;
  const double decade = std::pow(10, std::floor(std::log10(limit)));
  return Seconds(decade * (limit >= 5 * decade ? 5 : limit >= 2 * decade ? 2 : 1));
}

Recorder::Recorder(const Wiring& run) : ledger_(run.ledger) {
  ledger_.observe([this](Seconds waited, Seconds served, double count) {
    latency_.add(waited + served, count);
  });

  probes_ = probes_of(*this, columns());
  for (const auto& subsystem : run.subsystems)
    std::ranges::move(subsystem->probes(), std::back_inserter(probes_));
  if (run.scenario.watches_lag())
    std::ranges::move(probes_of(ledger_, Ledger::lag_columns()), std::back_inserter(probes_));
  last_totals_.resize(probes_.size());

  timeline_.columns.emplace_back("time_s");
  for (const Probe& probe : probes_) timeline_.columns.push_back(std::string(probe.column.name));
}

std::span<const ColumnOf<Recorder>> Recorder::columns() {
  static const auto all = std::to_array<ColumnOf<Recorder>>({
      {Column::total("offered_per_s", "Messages offered."),
       [](Recorder& it) -> double { return it.balance_.tally.offered; }},
      {Column::total("completed_per_s", "Messages completed."),
       [](Recorder& it) -> double { return it.balance_.tally.completed; }},
      {Column::total("lost_per_s", "Messages lost."),
       [](Recorder& it) -> double { return it.balance_.tally.lost(); }},
      {Column::total("overflowed_per_s", "Messages that found a source's buffer full."),
       [](Recorder& it) -> double { return it.balance_.tally.overflowed; }},
      {Column::level("backlog", "Messages waiting at a source."),
       [](Recorder& it) -> double { return it.balance_.waiting; }},
      {Column::level("pending", "Messages that are neither completed nor lost."),
       [](Recorder& it) -> double { return it.balance_.pending(); }},
      {Column::level("p50_s", "The median latency of those completed.", Unit::seconds),
       [](Recorder& it) { return it.latency_.quantile(0.50).value(); }},
      {Column::level("p95_s", "Their 95th percentile.", Unit::seconds),
       [](Recorder& it) { return it.latency_.quantile(0.95).value(); }},
      {Column::level("p99_s", "Their 99th percentile.", Unit::seconds),
       [](Recorder& it) { return it.latency_.quantile(0.99).value(); }},
  });
  return all;
}

std::vector<Column> timeline_columns() {
  std::vector<Column> all{Column::level("time_s", "The end of the row's interval.", Unit::seconds)};
  add_columns(all, Recorder::columns());
  add_columns(all, Ledger::lag_columns());
  for (const SubsystemKind* kind : subsystem_kinds()) kind->list_columns(all);
  return all;
}

void Recorder::record(Seconds now) {
  const Seconds interval = now - last_time_;
  if (interval < microseconds(0.01)) return;
  last_time_ = now;
  balance_ = ledger_.balance();

  std::vector<double>& row = timeline_.rows.emplace_back(1, std::round(now.value() * 1e9) / 1e9);
  for (std::size_t i = 0; i < probes_.size(); ++i) {
    const double value = probes_[i].read();
    const double growth = value - std::exchange(last_totals_[i], value);
    row.push_back(probes_[i].column.kind == Column::Kind::total ? growth / interval.value()
                                                                : value);
  }
  latency_.clear();
}

}  // namespace spillway
