#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "spillway/models/core/units.hpp"

namespace spillway {

// std::max and std::min return references, for which GCC takes branches that are hard to predict.
[[nodiscard]] constexpr Seconds later_of(Seconds one, Seconds other) {
  return Seconds(one.value() > other.value() ? one.value() : other.value());
}
[[nodiscard]] constexpr Seconds earlier_of(Seconds one, Seconds other) {
  return Seconds(other.value() < one.value() ? other.value() : one.value());
}

/// An event: something that waits for its time. A timer, a job on a core and a message on the wire
/// each are one, so the queue allocates nothing, and makes one indirect call for each.
class Alarm {
 public:
  Alarm() = default;
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  virtual ~Alarm() = default;

  [[nodiscard]] bool pending() const { return place_ != nowhere; }
  [[nodiscard]] Seconds due() const { return due_; }

  /// Its time has come, and it is no longer pending.
  virtual void ring() = 0;
  /// Its time will never come: the queue is being destroyed.
  virtual void abandon() {}

 private:
  friend class AlarmQueue;
  static constexpr std::uint32_t nowhere = UINT32_MAX;

  Seconds due_;
  Alarm* next_ = nullptr;  ///< These two join a bucket's alarms in a ring.
  Alarm* previous_ = nullptr;
  std::uint32_t place_ = nowhere;  ///< A bucket or, counting on from those, a place in the heap.
};

/// A clock's alarms, by time and then in the order they came.
///
/// Those that are due soon are on a timing wheel (Varghese and Lauck, 1987), where no step depends
/// on how many there are. The rest are in a heap. The number of buckets and their width follow
/// the run, and never change the order.
class AlarmQueue {
 public:
  AlarmQueue() = default;
  AlarmQueue(const AlarmQueue&) = delete;
  AlarmQueue& operator=(const AlarmQueue&) = delete;
  ~AlarmQueue();

  [[nodiscard]] Seconds next_due() const { return next_due_; }
  [[nodiscard]] std::uint64_t taken() const { return taken_; }

  /// `due` is no earlier than the last that was taken.
  void add(Alarm& alarm, Seconds due) {
    alarm.due_ = due;
    next_due_ = earlier_of(next_due_, due);
    const std::int64_t tick = tick_of(due);
    if (static_cast<std::uint64_t>(tick - present_tick_) > last_bucket_) return add_to_heap(alarm);
    const std::uint32_t bucket = alarm.place_ = bucket_of(tick);
    ++on_wheel_;
    if ((occupied_[bucket / 64] & bit(bucket)) != 0) return add_among_others(alarm);
    occupied_[bucket / 64] |= bit(bucket);
    buckets_[bucket] = alarm.next_ = alarm.previous_ = &alarm;
  }

  void remove(Alarm& alarm) {
    alarm.place_ < most_buckets ? remove_from_wheel(alarm) : remove_from_heap(alarm);
    alarm.place_ = Alarm::nowhere;
    if (alarm.due_ <= next_due_) next_due_ = earlier_of(heap_due_, wheel_due());
  }

  [[nodiscard]] Alarm& take_next() {
    if (++taken_ == next_tuning_) tune();
    present_tick_ = tick_of(next_due_);
    // Of two with one time, that in the heap was set from further off, and so first.
    Alarm& next =
        heap_due_ <= next_due_ ? *heap_.front().alarm : *buckets_[bucket_of(present_tick_)];
    remove(next);
    return next;
  }

 private:
  static constexpr std::uint32_t fewest_buckets = 1 << 9;
  static constexpr std::uint32_t most_buckets = 1 << 20;
  static constexpr std::uint64_t alarms_between_tunings = 1 << 12;

  struct Distant {
    Seconds due;
    std::uint64_t order;
    Alarm* alarm;

    [[nodiscard]] bool precedes(const Distant& other) const {
      return due != other.due ? due < other.due : order < other.order;
    }
  };

  static constexpr std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << index % 64; }
  [[nodiscard]] std::uint32_t bucket_of(std::int64_t tick) const {
    return static_cast<std::uint32_t>(tick) & last_bucket_;
  }
  [[nodiscard]] std::int64_t tick_of(Seconds time) const {
    return static_cast<std::int64_t>(std::min(time.value() * ticks_a_second_, 0x1p62));
  }

  [[nodiscard]] Seconds wheel_due() {
    std::uint32_t bucket = bucket_of(present_tick_);
    std::uint64_t ahead = occupied_[bucket / 64] >> bucket % 64;
    for (; ahead == 0; ahead = occupied_[bucket / 64]) {
      if (on_wheel_ == 0) return Seconds::infinite();
      bucket = ((bucket | 63) + 1) & last_bucket_;
      ++cost_of_narrow_;
    }
    return buckets_[bucket + std::countr_zero(ahead)]->due_;
  }

  /// Whether it has the bucket to itself is a matter of luck, so no branch asks.
  void remove_from_wheel(Alarm& alarm) {
    const std::uint32_t bucket = alarm.place_;
    Alarm* const next = alarm.next_;
    --on_wheel_;
    occupied_[bucket / 64] ^= static_cast<std::uint64_t>(next == &alarm) << bucket % 64;
    next->previous_ = alarm.previous_;
    alarm.previous_->next_ = next;
    if (buckets_[bucket] == &alarm) buckets_[bucket] = next;
  }

  void add_among_others(Alarm& alarm);
  void add_to_heap(Alarm& alarm);
  void remove_from_heap(const Alarm& alarm);
  void settle_in_heap(Distant entry, std::size_t hole);
  void tune();

  Seconds next_due_ = Seconds::infinite();
  Seconds heap_due_ = Seconds::infinite();
  double ticks_a_second_ = 0x1p20;
  std::int64_t present_tick_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t next_tuning_ = alarms_between_tunings;
  std::uint32_t last_bucket_ = fewest_buckets - 1;
  std::uint32_t on_wheel_ = 0;
  std::vector<std::uint64_t> occupied_ = std::vector<std::uint64_t>(fewest_buckets / 64);
  /// The earliest of each that is occupied.
  std::vector<Alarm*> buckets_ = std::vector<Alarm*>(fewest_buckets);
  std::vector<Distant> heap_;
  std::uint64_t added_to_heap_ = 0;
  // Steps since the last tuning: over empty buckets and in the heap, and within crowded buckets.
  std::uint64_t cost_of_narrow_ = 0;
  std::uint64_t cost_of_wide_ = 0;
};

}  // namespace spillway
