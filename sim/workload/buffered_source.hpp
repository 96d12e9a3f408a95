#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "spillway/sim/engine/engine.hpp"
#include "spillway/sim/workload/arrivals.hpp"
#include "spillway/sim/workload/backlog.hpp"
#include "spillway/sim/workload/offsets.hpp"
#include "spillway/sim/workload/slowest.hpp"
#include "spillway/sim/workload/source.hpp"
#include "spillway/sim/workload/tally.hpp"

namespace spillway {

/// How a source fared over some time. Its counts are real numbers, so that they can be weighted.
struct SourceSample {
  double expected = 0;
  double offered = 0;
  double completed = 0;
  double failed = 0;
  double overflowed = 0;
  double replayed = 0;
  double found_empty = 0;
  std::array<Seconds, phase_count> time_in{};
  double most_waiting = 0;

  [[nodiscard]] double finished() const { return completed + failed; }
  void add(const SourceSample& other, double weight);
};

/// A source with a backlog. It sets no timer for an arrival unless its consumer is idle: otherwise
/// it works out what has arrived when it is next asked.
class BufferedSource final : public Source {
 public:
  /// Hears that `count` messages completed, after waiting at the source and then being served.
  using Observer = std::function<void(Seconds waited, Seconds served, double count)>;

  BufferedSource(Engine& engine, const std::string& name, Load load, int index, int count,
                 Observer observer, Slowest& slowest);
  BufferedSource(const BufferedSource&) = delete;
  BufferedSource& operator=(const BufferedSource&) = delete;

  /// Before the run, as in Arrivals.
  void bring_one_within(Seconds from, Seconds to);

  void attach(Consumer consumer) override;
  [[nodiscard]] std::optional<Message> take() override;
  void complete(const Message& message) override;
  void lose(const Message& message) override;
  void replay(const Message& message) override;
  [[nodiscard]] Offsets* offsets() override { return offsets_ ? &*offsets_ : nullptr; }
  [[nodiscard]] std::uint64_t pass_over(std::uint64_t most) override;
  [[nodiscard]] std::uint64_t next_id() override;
  [[nodiscard]] std::uint64_t offered() override { return tally().offered; }
  [[nodiscard]] std::uint64_t lost() override { return tally().lost(); }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }
  [[nodiscard]] const Tally& tally();
  /// Messages at the source, as of the last call of tally().
  [[nodiscard]] std::uint64_t waiting() const {
    return backlog_.size() + replays_.size() - duplicate_replays_;
  }
  [[nodiscard]] std::uint64_t in_flight() const;
  /// The age of the oldest message that has not been taken yet.
  [[nodiscard]] Seconds lag();
  /// The longest that has been since the last call.
  [[nodiscard]] Seconds take_longest_lag();
  /// Absent under `rate: max`.
  [[nodiscard]] const std::optional<Arrivals>& arrivals() const { return next_arrival_; }

  struct Shedding {
    Seconds max_wait = Seconds::infinite();  ///< A message that has waited longer is dropped.
    std::uint64_t max_in_flight = UINT64_MAX;
  };
  /// A source that sheds cannot be skipped.
  void shed(Shedding limits);

  /// The totals since the start, and the longest backlog since the last call.
  [[nodiscard]] SourceSample snapshot();
  [[nodiscard]] const Observer& observer() const { return observer_; }

  struct Jump {
    const SourceSample& sample;
    Seconds sample_length;
    bool saturated = false;
    Seconds elapsed;
    int groups = 1;  ///< The wait in a backlog moves, so it is worked out for so many groups.
    /// Hears of messages that completed. Their wait is zero unless the source is saturated.
    std::function<void(Seconds waited, double count)> completed;
  };
  void begin_skip();
  /// Moves on to the present as the source did in the sample. Returns how many messages finished.
  double jump(const Jump& jump);
  void end_skip();

 private:
  /// Rounds a run of fractional amounts to whole ones with the same sum.
  class Rounder {
   public:
    std::uint64_t operator()(double amount);

   private:
    double owed_ = 0.5;
  };

  /// Moves past the arrivals that are due, and returns how many they are.
  std::uint64_t count_arrivals();
  void admit_arrivals();
  /// Loses what has outlived Kafka's retention by `time`, but leaves at least `spared` waiting.
  void expire(Seconds time, std::uint64_t spared = 0);
  [[nodiscard]] std::optional<Message> next_message();
  [[nodiscard]] std::optional<Message> take_duplicate();
  [[nodiscard]] bool waits_for_commit(std::uint64_t waiting);
  [[nodiscard]] Message message_for(std::uint64_t id, Seconds waited) const;
  /// Notes that the consumer is done with a message. Returns whether the ledger counts it.
  [[nodiscard]] bool finish(const Message& message);
  void wake_when_ready();
  void wake_after(Seconds delay);
  Seconds wait_of_oldest(Seconds until);
  void drop_overdue();
  [[nodiscard]] bool holds_back();
  void stop_holding();
  std::uint64_t jump_keeping_up(const Jump& jump);
  std::uint64_t jump_backlogged(const Jump& jump, std::uint64_t most);
  void finish_as_sampled(const Jump& jump, std::uint64_t count, Seconds waited);

  std::string name_;
  Clock& traffic_;
  Clock& calendar_;
  SlowState& slow_state_;
  Load load_;
  RandomStream contents_;
  Observer observer_;
  Slowest& slowest_;
  bool traced_;
  Consumer consumer_;

  std::optional<Arrivals> next_arrival_;
  std::optional<Arrivals> oldest_waiting_;
  std::uint64_t capacity_ = 0;
  Backlog backlog_;
  std::deque<Message> replays_;
  std::optional<Offsets> offsets_;  ///< Kafka's.
  std::uint64_t duplicate_replays_ = 0;
  Seconds longest_lag_;
  Tally tally_;
  bool consumer_idle_ = true;
  Timer wake_up_{traffic_};

  std::optional<Shedding> shedding_;
  bool holding_ = false;

  std::uint64_t most_waiting_ = 0;
  bool skipping_ = false;
  Rounder round_departures_;
  Rounder round_overflows_;
  Rounder round_failures_;
  Rounder round_replays_;
};

}  // namespace spillway
