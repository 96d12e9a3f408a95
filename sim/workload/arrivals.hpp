#pragma once

#include <cstdint>

#include "spillway/models/core/random.hpp"
#include "spillway/sim/scenario/workload.hpp"

namespace spillway {

/// A place in a source's sequence of arrivals. It can leap forward and find there just what it
/// would have found step by step, so a backlog needs no times of its own, and a skip changes no
/// arrival.
///
/// Arrivals are laid out at one per expected message, and the schedule maps that to time. Poisson
/// arrivals are counted for a long span, and dealt between its halves again and again down to small
/// blocks. Each draw is seeded on its own, so any block is found in a few steps.
class Arrivals {
 public:
  /// For source `index` of the `count` that share a name. `load` has a rate, and outlives this.
  Arrivals(const Load& load, RandomStream random, int index, int count);

  /// If nothing is due by `to`, all arrivals come so much sooner that the first is after `from`.
  void bring_one_within(Seconds from, Seconds to);

  /// The ID of the present arrival, and when it is due.
  [[nodiscard]] std::uint64_t id() const { return id_; }
  [[nodiscard]] Seconds due() const { return due_; }

  void advance_to(std::uint64_t id);
  /// Moves to the first arrival that is due after `time`.
  void advance_past(Seconds time);

  [[nodiscard]] Rate rate_at(Seconds time) const {
    return time < delay_ ? Rate() : schedule_->at(time - delay_);
  }
  [[nodiscard]] double expected_by(Seconds time) const;
  [[nodiscard]] Seconds next_change_after(Seconds time) const;

 private:
  void step();
  /// `reaches(block, id)` says whether the wanted arrival is in that block or a later one, given
  /// the ID of that block's first arrival.
  template <class Reaches>
  void open_block(Reaches reaches);
  void place_next();
  void note_time() { due_ = schedule_->time_of(position_ - head_start_) + delay_; }

  const RateSchedule* schedule_;
  ArrivalPattern pattern_;
  Seconds delay_;
  RandomStream blocks_;
  RandomStream in_block_;
  double phase_ = 0;
  std::uint64_t span_ = 0;
  std::uint64_t first_id_of_span_ = 0;
  std::uint64_t block_ = 0;
  std::uint64_t left_in_block_ = 0;  ///< The present arrival included.
  std::uint64_t id_ = 0;
  double position_ = 0;    ///< In expected messages.
  double head_start_ = 0;  ///< Likewise.
  Seconds due_;
};

}  // namespace spillway
