#include "spillway/sim/engine/meter.hpp"

#include <algorithm>
#include <utility>

namespace spillway {

Meter::Meter(ResourceId id, double capacity, const Clock& traffic, const Clock& background,
             Counter& traffic_busy, Counter* overhead)
    : traffic_clock_(traffic),
      unclaimed_(capacity),
      capacity_(capacity),
      background_clock_(background),
      traffic_busy_(traffic_busy),
      overhead_(overhead),
      id_(std::move(id)) {}

void Meter::set_in_use(double count, Lane lane) {
  if (lane == Lane::traffic) return set_in_use(count);
  catch_up();
  unclaimed_ += std::exchange(background_in_use_, count) - count;
}

void Meter::add_busy(Seconds time, Lane lane) {
  if (lane == Lane::traffic) return traffic_busy_.add(time.value());
  background_busy_ += time;
}

Seconds Meter::busy() {
  const Seconds traffic = traffic_totals().busy;
  return traffic + background_busy_;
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

[[gnu::noinline]] void Meter::catch_up() {
  const Seconds now = traffic_clock_.now();
  const Seconds time = now - std::exchange(traffic_read_at_, now);
  const double idle = capacity_ - traffic_.now - background_in_use_;
  unclaimed_ = idle - polling_.now;
  // More threads than cores share them equally.
  const double share = 1 / (capacity_ - std::min(idle, 0.0));

  const Seconds claimed = time * traffic_.now + std::exchange(traffic_.correction, {});
  const Seconds moved = std::exchange(moved_to_overhead_, {}) / capacity_;
  traffic_claimed_ += claimed;
  traffic_busy_.add((claimed * share - moved).value());
  if (followed_ != nullptr)
    traffic_busy_.add((*followed_ - std::exchange(followed_to_, *followed_)).value());
  if (overhead_ != nullptr) {
    const Seconds polled =
        time * std::clamp(idle, 0.0, polling_.now) + std::exchange(polling_.correction, {});
    overhead_->add((polled * share + moved).value());
  }

  const Seconds background_time =
      background_clock_.now() - std::exchange(background_read_at_, background_clock_.now());
  background_busy_ += background_time * (skipped_ ? left_for(background_in_use_) / capacity_
                                                  : background_in_use_ * share);
}

}  // namespace spillway
