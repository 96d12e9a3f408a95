#pragma once

#include <deque>
#include <string>
#include <vector>

#include "spillway/models/core/histogram.hpp"
#include "spillway/sim/engine/probe.hpp"
#include "spillway/sim/workload/buffered_source.hpp"

namespace spillway {

/// Owns every source, and so knows what became of every message.
class Ledger {
 public:
  struct Balance {
    Tally tally;
    std::uint64_t waiting = 0;
    std::uint64_t in_flight = 0;

    [[nodiscard]] std::uint64_t pending() const { return waiting + in_flight; }
    Balance& operator+=(const Balance& other);
  };

  /// The sources of one spout or stream.
  struct Account {
    std::string name;
    std::vector<BufferedSource*> sources;
    Tally in_warmup;
    LatencyHistogram latency;  ///< Since warm-up ended.
    std::vector<BufferedSource::Observer> observers;

    [[nodiscard]] Balance balance() const;
  };

  /// A source that would be silent until the end of `heard_within` sends a message within it, since
  /// a run says nothing of a kind of message that it never met.
  explicit Ledger(Engine& engine, std::pair<Seconds, Seconds> heard_within = {})
      : engine_(engine), heard_within_(heard_within) {}

  [[nodiscard]] Source& new_source(const std::string& name, const Load& load, int index, int count);
  /// Adds an observer of every source's completions.
  void observe(BufferedSource::Observer observer) { observers_.push_back(std::move(observer)); }
  /// The same for one of accounts().
  void observe(std::size_t account, BufferedSource::Observer observer) {
    accounts_[account].observers.push_back(std::move(observer));
  }
  /// Warm-up has ended.
  void start_measuring();

  [[nodiscard]] Balance balance() const;
  /// The age of the oldest message that waits at any source.
  [[nodiscard]] Seconds lag();
  /// The longest that has been since the last call, or since the warm-up if that is later.
  [[nodiscard]] Seconds take_longest_lag();
  [[nodiscard]] static std::span<const ColumnOf<Ledger>> lag_columns();
  /// Throws std::logic_error unless offered = completed + lost + pending in every account.
  void audit() const;

  [[nodiscard]] Slowest& slowest() { return slowest_; }
  [[nodiscard]] std::deque<BufferedSource>& sources() { return sources_; }
  [[nodiscard]] const std::deque<Account>& accounts() const { return accounts_; }

 private:
  Engine& engine_;
  std::pair<Seconds, Seconds> heard_within_;
  Slowest slowest_{engine_};
  std::deque<BufferedSource> sources_;
  std::deque<Account> accounts_;
  std::vector<BufferedSource::Observer> observers_;
};

}  // namespace spillway
