#include "spillway/sim/engine/alarm_queue.hpp"

#include <utility>

namespace spillway {

AlarmQueue::~AlarmQueue() {
  while (on_wheel_ > 0 || !heap_.empty()) take_next().abandon();
}

[[gnu::noinline]] void AlarmQueue::add_among_others(Alarm& alarm) {
  Alarm*& first = buckets_[alarm.place_];
  Alarm* before = first->previous_;
  if (before->due_ != alarm.due_) ++cost_of_wide_;
  if (alarm.due_ < first->due_) {
    first = &alarm;
  } else {
    for (; before->due_ > alarm.due_; before = before->previous_) ++cost_of_wide_;
  }
  alarm.previous_ = before;
  alarm.next_ = std::exchange(before->next_, &alarm);
  alarm.next_->previous_ = &alarm;
}

[[gnu::noinline]] void AlarmQueue::add_to_heap(Alarm& alarm) {
  heap_.emplace_back();
  cost_of_narrow_ += std::bit_width(heap_.size());
  settle_in_heap({alarm.due_, added_to_heap_++, &alarm}, heap_.size() - 1);
}

[[gnu::noinline]] void AlarmQueue::remove_from_heap(const Alarm& alarm) {
  const Distant last = heap_.back();
  heap_.pop_back();
  if (last.alarm != &alarm) return settle_in_heap(last, alarm.place_ - most_buckets);
  if (heap_.empty()) heap_due_ = Seconds::infinite();
}

/// The standard library's heap cannot tell an alarm its place, which cancelling it needs.
void AlarmQueue::settle_in_heap(Distant entry, std::size_t hole) {
  const auto fill_with = [&](const Distant& moved, std::size_t next_hole) {
    heap_[hole] = moved;
    moved.alarm->place_ = most_buckets + static_cast<std::uint32_t>(hole);
    hole = next_hole;
  };
  while (hole > 0 && entry.precedes(heap_[(hole - 1) / 2]))
    fill_with(heap_[(hole - 1) / 2], (hole - 1) / 2);
  for (std::size_t child = 2 * hole + 1; child < heap_.size(); child = 2 * hole + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].precedes(heap_[child])) ++child;
    if (!heap_[child].precedes(entry)) break;
    fill_with(heap_[child], child);
  }
  fill_with(entry, hole);
  heap_due_ = heap_.front().due;
}

[[gnu::noinline]] void AlarmQueue::tune() {
  const std::uint64_t narrow = std::exchange(cost_of_narrow_, 0);
  const std::uint64_t wide = std::exchange(cost_of_wide_, 0);
  const double factor = narrow > 2 * wide ? 0.5 : wide > 2 * narrow ? 2 : 1;
  const double ticks = std::clamp(ticks_a_second_ * factor, 1.0, 0x1p30);
  // With this many buckets for each alarm, most have one to themselves.
  const std::size_t count = std::clamp<std::size_t>(std::bit_ceil(8 * (on_wheel_ + heap_.size())),
                                                    buckets_.size(), most_buckets);
  next_tuning_ += std::max<std::uint64_t>(alarms_between_tunings, count / 4);
  if (ticks == ticks_a_second_ && count == buckets_.size()) return;

  std::vector<Alarm*> lifted;
  for (std::uint32_t word = 0; word < occupied_.size(); ++word) {
    while (occupied_[word] != 0)
      remove_from_wheel(
          *lifted.emplace_back(buckets_[word * 64 + std::countr_zero(occupied_[word])]));
  }
  buckets_.resize(count);
  occupied_.resize(count / 64);
  last_bucket_ = static_cast<std::uint32_t>(count - 1);
  ticks_a_second_ = ticks;
  present_tick_ = tick_of(next_due_);
  for (Alarm* alarm : lifted) add(*alarm, alarm->due_);
}

}  // namespace spillway
