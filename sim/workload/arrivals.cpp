#include "spillway/sim/workload/arrivals.hpp"

#include <algorithm>
#include <cmath>

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>

namespace spillway {
namespace {

/// In expected messages. A block is never empty in practice.
constexpr double block_size = 256;
constexpr std::uint64_t blocks_a_span = 1 << 22;

}  // namespace

template <class Reaches>
void Arrivals::open_block(Reaches reaches) {
  const auto count_in_span = [this] {
    RandomStream random = blocks_.branch(2 * span_ * blocks_a_span);
    return boost::random::poisson_distribution<std::int64_t>(block_size * blocks_a_span)(random);
  };
  std::int64_t count = count_in_span();
  while (reaches((span_ + 1) * blocks_a_span, first_id_of_span_ + count)) {
    first_id_of_span_ += count;
    ++span_;
    count = count_in_span();
  }

  block_ = span_ * blocks_a_span;
  id_ = first_id_of_span_;
  for (std::uint64_t half = blocks_a_span / 2; half > 0; half /= 2) {
    RandomStream random = blocks_.branch(2 * (block_ + half));
    const std::int64_t early = boost::random::binomial_distribution<std::int64_t>(count)(random);
    if (reaches(block_ + half, id_ + early)) {
      block_ += half;
      id_ += early;
      count -= early;
    } else {
      count = early;
    }
  }

  in_block_ = blocks_.branch(2 * block_ + 1);
  left_in_block_ = count;
  position_ = static_cast<double>(block_) * block_size;
  place_next();
}

Arrivals::Arrivals(const Load& load, RandomStream random, int index, int count)
    : schedule_(&*load.rate),
      pattern_(load.arrivals),
      delay_(load.stagger * index / count),
      blocks_(random.branch(index)),
      in_block_(blocks_) {
  if (pattern_ == ArrivalPattern::poisson) {
    open_block([](std::uint64_t /*block*/, std::uint64_t /*id*/) { return false; });
  } else {
    // Sources of one name take turns, so together they are periodic too.
    position_ = phase_ = (index + random.fraction()) / count;
  }
  note_time();
}

void Arrivals::bring_one_within(Seconds from, Seconds to) {
  if (due_ <= to || expected_by(to) <= expected_by(from)) return;
  head_start_ = position_ - (expected_by(from) + expected_by(to)) / 2;
  note_time();
}

double Arrivals::expected_by(Seconds time) const {
  return schedule_->messages_by(std::max(time - delay_, Seconds()));
}

Seconds Arrivals::next_change_after(Seconds time) const {
  return time < delay_ ? delay_ : schedule_->next_point_after(time - delay_) + delay_;
}

void Arrivals::advance_to(std::uint64_t id) {
  if (id <= id_) return;
  if (pattern_ == ArrivalPattern::periodic) {
    id_ = id;
    position_ = phase_ + static_cast<double>(id_);
  } else {
    if (id_ + left_in_block_ <= id) {
      open_block([=](std::uint64_t /*block*/, std::uint64_t first) { return first <= id; });
    }
    while (id_ < id) step();
  }
  note_time();
}

void Arrivals::advance_past(Seconds time) {
  // Most often one is due, or none.
  if (time >= due_) advance_to(id_ + 1);
  if (time < due_) return;
  const double reached = expected_by(time) + head_start_;
  if (pattern_ == ArrivalPattern::periodic) {
    advance_to(static_cast<std::uint64_t>(std::floor(reached - phase_) + 1));
    return;
  }
  const auto begun = [=](std::uint64_t block, std::uint64_t /*id*/) {
    return static_cast<double>(block) * block_size <= reached;
  };
  if (begun(block_ + 1, 0)) open_block(begun);
  while (position_ <= reached) step();
  note_time();
}

void Arrivals::step() {
  if (left_in_block_ == 1) {
    open_block(
        [next = block_ + 1](std::uint64_t block, std::uint64_t /*id*/) { return block <= next; });
    return;
  }
  ++id_;
  --left_in_block_;
  place_next();
}

void Arrivals::place_next() {
  // The least of the points that are left, all uniform over the rest of the block.
  const double rest = static_cast<double>(block_ + 1) * block_size - position_;
  position_ +=
      rest * (1 - std::pow(1 - in_block_.fraction(), 1 / static_cast<double>(left_in_block_)));
}

}  // namespace spillway
