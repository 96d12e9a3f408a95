#include "spillway/models/core/rate_schedule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spillway {

RateSchedule::RateSchedule(std::vector<Point> points, Seconds period)
    : points_(std::move(points)), period_(period) {
  if (points_.empty() || points_.front().at > Seconds()) points_.insert(points_.begin(), Point{});
  messages_by_point_.push_back(0);
  for (std::size_t i = 0; i + 1 < points_.size(); ++i) {
    messages_by_point_.push_back(messages_by_point_[i] + messages_since(i, points_[i + 1].at));
  }
  if (period_ < Seconds::infinite()) {
    messages_a_lap_ = messages_by_point_.back() + messages_since(points_.size() - 1, period_);
  }
}

RateSchedule::Position RateSchedule::locate(Seconds time) const {
  const double laps = std::floor(time / period_);
  const Seconds within_lap = laps > 0 ? std::max(time - period_ * laps, Seconds()) : time;
  const auto after = std::ranges::upper_bound(points_, within_lap, {}, &Point::at);
  return {laps, within_lap, static_cast<std::size_t>(after - points_.begin()) - 1};
}

double RateSchedule::slope_after(std::size_t point) const {
  if (point + 1 == points_.size() || !points_[point + 1].ramp) return 0;
  const Point& from = points_[point];
  const Point& to = points_[point + 1];
  return to.at > from.at ? ((to.rate - from.rate) / (to.at - from.at)).value() : 0;
}

double RateSchedule::messages_since(std::size_t point, Seconds time) const {
  const double elapsed = (time - points_[point].at).value();
  return elapsed * (points_[point].rate.value() + slope_after(point) * elapsed / 2);
}

Rate RateSchedule::at(Seconds time) const {
  const Position position = locate(time);
  const Point& point = points_[position.point];
  return point.rate + Rate(slope_after(position.point) * (position.within_lap - point.at).value());
}

Rate RateSchedule::peak() const {
  return std::ranges::max(points_, {}, &Point::rate).rate;
}

Seconds RateSchedule::next_point_after(Seconds time) const {
  // Looking a hair ahead keeps rounding in a later lap from returning `time` itself.
  const Position position = locate(time + microseconds(0.1));
  const Seconds next =
      position.point + 1 < points_.size() ? points_[position.point + 1].at : period_;
  return position.laps > 0 ? period_ * position.laps + next : next;
}

double RateSchedule::messages_by(Seconds time) const {
  const Position position = locate(time);
  return position.laps * messages_a_lap_ + messages_by_point_[position.point] +
         messages_since(position.point, position.within_lap);
}

Seconds RateSchedule::time_of(double messages) const {
  Seconds lap_start;
  if (messages_a_lap_ > 0) {
    const double laps = std::floor(messages / messages_a_lap_);
    messages = std::max(0.0, messages - laps * messages_a_lap_);
    lap_start = period_ * laps;
  }
  const auto after = std::ranges::upper_bound(messages_by_point_, messages);
  const auto point = static_cast<std::size_t>(after - messages_by_point_.begin()) - 1;
  const double remaining = messages - messages_by_point_[point];
  const double rate = points_[point].rate.value();
  const double slope = slope_after(point);
  if (rate == 0 && slope == 0) {
    return messages_a_lap_ > 0 ? lap_start + period_ : Seconds::infinite();
  }
  if (remaining == 0) return lap_start + points_[point].at;
  // The root of rate·t + slope·t²/2 = remaining, in the form that is stable as the slope nears 0.
  const double final_rate = std::sqrt(std::max(0.0, rate * rate + 2 * slope * remaining));
  return lap_start + points_[point].at + Seconds(2 * remaining / (rate + final_rate));
}

Rate RateSchedule::mean(Seconds until) const {
  if (period_ < Seconds::infinite()) return messages_a_lap_ / period_;
  const Seconds end = std::max(until, points_.back().at);
  return (messages_cut_ + messages_by(end)) / (time_cut_ + end);
}

RateSchedule RateSchedule::scaled(double factor) const {
  std::vector<Point> points = points_;
  for (Point& point : points) point.rate = point.rate * factor;
  RateSchedule result(std::move(points), period_);
  result.time_cut_ = time_cut_;
  result.messages_cut_ = messages_cut_ * factor;
  return result;
}

RateSchedule RateSchedule::from(Seconds start) const {
  const Seconds cut = locate(start).within_lap;
  std::vector<Point> points{{.rate = at(start)}};
  for (const Point& point : points_) {
    if (point.at > cut) points.push_back({point.at - cut, point.rate, point.ramp});
  }
  if (period_ == Seconds::infinite()) {
    RateSchedule rest(std::move(points));
    rest.time_cut_ = time_cut_ + start;
    rest.messages_cut_ = messages_cut_ + messages_by(start);
    return rest;
  }

  // What was cut from the front of the lap comes round at its end.
  for (const Point& point : points_) {
    if (point.at >= cut) {
      if (point.ramp) points.push_back({period_, at(start), true});
      break;
    }
    points.push_back({point.at + (period_ - cut), point.rate, point.ramp});
  }
  return RateSchedule(std::move(points), period_);
}

}  // namespace spillway
