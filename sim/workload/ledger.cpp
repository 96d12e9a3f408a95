#include "spillway/sim/workload/ledger.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/core.h>

namespace spillway {

Ledger::Balance& Ledger::Balance::operator+=(const Balance& other) {
  tally += other.tally;
  waiting += other.waiting;
  in_flight += other.in_flight;
  return *this;
}

Ledger::Balance Ledger::Account::balance() const {
  Balance sum;
  for (BufferedSource* source : sources) {
    sum += {source->tally(), source->waiting(), source->in_flight()};
  }
  return sum;
}

Source& Ledger::new_source(const std::string& name, const Load& load, int index, int count) {
  const auto found = std::ranges::find(accounts_, name, &Account::name);
  Account& account = found != accounts_.end() ? *found : accounts_.emplace_back(Account{name});
  const auto record = [this, &account](Seconds waited, Seconds served, double messages) {
    account.latency.add(waited + served, messages);
    for (const auto& observer : account.observers) observer(waited, served, messages);
    for (const auto& observer : observers_) observer(waited, served, messages);
  };
  account.sources.push_back(
      &sources_.emplace_back(engine_, name, load, index, count, record, slowest_));
  const auto [from, to] = heard_within_;
  const auto is_silent = [&, until = to](const BufferedSource* it) {
    return it->arrivals() && it->arrivals()->due() > until;
  };
  if (index + 1 == count && std::ranges::all_of(account.sources, is_silent))
    account.sources.front()->bring_one_within(from, to);
  return sources_.back();
}

void Ledger::start_measuring() {
  for (Account& account : accounts_) {
    account.in_warmup = account.balance().tally;
    account.latency.clear();
  }
  slowest_.forget();
  std::ignore = take_longest_lag();
}

Seconds Ledger::lag() {
  Seconds longest;
  for (BufferedSource& source : sources_) longest = std::max(longest, source.lag());
  return longest;
}

Seconds Ledger::take_longest_lag() {
  Seconds longest;
  for (BufferedSource& source : sources_) longest = std::max(longest, source.take_longest_lag());
  return longest;
}

std::span<const ColumnOf<Ledger>> Ledger::lag_columns() {
  static const auto all = std::to_array<ColumnOf<Ledger>>({
      {Column::level("lag_s",
                     "The age of the oldest message at a source. Only with `kafka` or `slo.lag`.",
                     Unit::seconds),
       [](Ledger& it) { return it.lag().value(); }},
  });
  return all;
}

Ledger::Balance Ledger::balance() const {
  Balance sum;
  for (const Account& account : accounts_) sum += account.balance();
  return sum;
}

void Ledger::audit() const {
  for (const Account& account : accounts_) {
    const Balance balance = account.balance();
    const Tally& tally = balance.tally;
    if (tally.offered == tally.completed + tally.lost() + balance.pending()) continue;
    throw std::logic_error(fmt::format(
        "the ledger of \"{}\" does not balance at {}: {} offered, but {} completed, {} lost, {} "
        "waiting and {} in flight",
        account.name, readable(engine_.calendar().now()), tally.offered, tally.completed,
        tally.lost(), balance.waiting, balance.in_flight));
  }
}

}  // namespace spillway
