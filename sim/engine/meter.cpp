#include "spillway/sim/engine/meter.hpp"

#include <algorithm>
#include <utility>

namespace spillway {

Meter::Meter(ResourceId id, double capacity, const Clock& traffic, const Clock& background,
             Counter& traffic_busy, Counter* overhead)
    : id_(std::move(id)),
      capacity_(capacity),
      traffic_(traffic),
      background_(background),
      traffic_busy_(traffic_busy),
      overhead_(overhead) {}

void Meter::set_in_use(double count, Lane lane) {
  catch_up();
  (lane == Lane::traffic ? traffic_in_use_ : background_in_use_) = count;
}

void Meter::add_busy(Seconds time, Lane lane) {
  if (lane == Lane::traffic) {
    traffic_busy_.add(time.value());
  } else {
    background_busy_ += time;
  }
}

Seconds Meter::busy() {
  const Seconds traffic = traffic_totals().busy;
  return traffic + background_busy_;
}

void Meter::add_polling(double cores) {
  catch_up();
  // Rounding must not leave a little behind when the last thread stops.
  polling_ = polling_ + cores > 1e-9 ? polling_ + cores : 0;
}

void Meter::count_as_overhead(Seconds time) {
  traffic_busy_.add(-time.value() / capacity_);
  overhead_->add(time.value() / capacity_);
}

Seconds Meter::overhead() {
  catch_up();
  return Seconds(overhead_ != nullptr ? overhead_->value() : 0);
}

Meter::Totals Meter::traffic_totals() {
  catch_up();
  return {Seconds(traffic_busy_.value()), traffic_claimed_};
}

Meter::Load Meter::traffic_load_since(const Totals& before, Seconds length) {
  const Totals now = traffic_totals();
  const double utilization = (now.busy - before.busy) / length;
  return {utilization, std::max((now.claimed - before.claimed) / length, utilization * capacity_)};
}

void Meter::set_skipped(std::optional<Load> load) {
  catch_up();
  skipped_ = load;
}

double Meter::background_slowdown() const {
  const double jobs = background_in_use_ + 1;
  return skipped_ ? std::min(jobs, capacity_) / left_for(jobs) : 1;
}

double Meter::left_for(double jobs) const {
  // They get what traffic leaves idle, and never less than their share beside its threads.
  const double idle = capacity_ * (1 - skipped_->utilization);
  return std::min(jobs, std::max(idle, capacity_ * jobs / std::max(1.0, skipped_->claims + jobs)));
}

void Meter::catch_up() {
  const Seconds traffic_time = traffic_.now() - std::exchange(traffic_read_at_, traffic_.now());
  const Seconds background_time =
      background_.now() - std::exchange(background_read_at_, background_.now());
  // More threads than cores share them equally.
  const double claims = std::max(capacity_, traffic_in_use_ + background_in_use_);
  traffic_busy_.add(traffic_time.value() * traffic_in_use_ / claims);
  if (polling_ > 0) {
    const double idle = claims - traffic_in_use_ - background_in_use_;
    overhead_->add(traffic_time.value() * std::min(polling_, idle) / capacity_);
  }
  traffic_claimed_ += traffic_time * traffic_in_use_;
  background_busy_ += background_time * (skipped_ ? left_for(background_in_use_) / capacity_
                                                  : background_in_use_ / claims);
}

}  // namespace spillway
