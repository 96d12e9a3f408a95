#include "spillway/models/disco/edge_forecast.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "spillway/models/core/full.hpp"

namespace spillway::disco {
namespace {

/// The mean of this many tuples is within about 20% of the truth, which feedback then corrects.
constexpr double tuples_to_settle = 30;
/// Reports are averaged for at least this long, which is brief beside a deadline of seconds.
constexpr Seconds shortest_average = milliseconds(500);
/// Enough that the mean size of web pages does not pass for another payload.
constexpr double tuples_to_rebase = 200;
/// A link that seems this many times slower than just before has changed.
constexpr double abrupt_fall = 3;
/// Assumed: a limit on pending tuples keeps a queue within this multiple of the wait last seen.
constexpr double most_growth = 4;
/// Connections share a link, so some clear much later than the mean.
constexpr double margin_on_a_drain = 2;
/// Assumed: bursts and flaps that are minutes apart are likely to come again.
constexpr Seconds half_life_of_the_worst = seconds(300);

}  // namespace

void EdgeForecast::add(const compression::Counts& counts, Seconds duration) {
  model_.learn_codec(codec_, counts);
  if ((unlearnt_ += counts).tuples >= tuples_to_rebase)
    model_.rebase(codec_, std::exchange(unlearnt_, {}));

  const Stretch latest{counts, duration};
  const bool fell = counts.sent > Bytes() && speed_in(latest) * abrupt_fall < speed_;
  if (fell) recent_.clear();
  recent_.push_back(latest);
  sum_ = {};
  auto oldest = recent_.end();
  while (oldest != recent_.begin() && !is_settled()) {
    --oldest;
    sum_.counts += oldest->counts;
    sum_.duration += oldest->duration;
    // An idle edge never settles.
    if (!has_traffic() && sum_.duration >= shortest_average) break;
  }
  recent_.erase(recent_.begin(), oldest);
  if (!has_traffic()) return;
  size_ = sum_.counts.raw / sum_.counts.tuples;
  if (fell || is_settled()) speed_ = speed_in(sum_);
  quickest_transit_ = std::min(quickest_transit_, sum_.counts.transit / sum_.counts.batches);
}

void EdgeForecast::add(const Period& period) {
  if (period.keeps_up && is_settled()) learn_latency(period.card_use);
  const Bandwidth flow = period.tuples * size_;
  // A pause or a slow receiver lengthens transit too, but leaves the cards idle.
  const double ratio = has_traffic() ? sum_.counts.sent / sum_.counts.raw : 0;
  const Bandwidth by_card = flow * ratio / std::max(period.card_use, 1e-9);
  const Bandwidth speed = std::max(speed_, by_card);
  least_speed_ = !period.keeps_up && period.card_use < full_utilization ? by_card : Bandwidth();
  // What waits at the spouts would come this way only if it is this edge that holds it back.
  const bool to_blame = has_traffic() && is_full(speed);
  const Bandwidth demand = flow * (to_blame ? period.held_back : std::min(period.held_back, 1.0));
  const double link_use = is_settled() ? demand / speed : 0;
  const double kept = std::exp2(-(period.length / half_life_of_the_worst));
  worst_demand_ = std::max(worst_demand_ * kept, std::min(demand, std::exchange(demand_, demand)));
  worst_link_use_ =
      std::max(worst_link_use_ * kept, std::min(link_use, std::exchange(link_use_, link_use)));
}

Seconds EdgeForecast::time_to_drain(const std::string& codec) const {
  // The queue has grown since the latest batches joined it, by as much as the link is overloaded.
  const double load = under(codec_).link;
  if (load <= full_utilization || under(codec).link >= load) return {};
  return queue() * std::min(load, most_growth) * margin_on_a_drain;
}

void EdgeForecast::switch_to(std::string codec) {
  codec_ = std::move(codec);
  recent_.clear();
  sum_ = {};
  unlearnt_ = {};
}

EdgeForecast::Outlook EdgeForecast::under(const std::string& codec) const {
  const compression::Counts& now = sum_.counts;
  compression::Counts then = codec == codec_ ? now : model_.under(codec, now);
  then.execute = now.execute;
  const Bandwidth flow = now.raw / sum_.duration;
  const Bandwidth speed = std::max(speed_, least_speed_);
  const bool unread = is_full(speed) || demand_ == Bandwidth();
  const Bandwidth demand = std::max({demand_, worst_demand_, unread ? flow : Bandwidth()});
  return {.link = std::max(demand / speed, worst_link_use_) * (then.sent / now.raw),
          .ends = model_.load(then, sum_.duration) * (demand / flow),
          .coding = (then.compress + then.decompress) / now.batches,
          .sending = then.sent / now.batches / speed};
}

bool EdgeForecast::is_full(Bandwidth speed) const {
  const double link = sum_.counts.sent / sum_.duration / speed;
  return std::max(link, model_.load({.compress = sum_.counts.compress}, sum_.duration)) >
         full_utilization;
}

bool EdgeForecast::is_settled() const {
  return sum_.counts.tuples >= tuples_to_settle && sum_.duration >= shortest_average;
}

Seconds EdgeForecast::link_time(const compression::Counts& counts) const {
  const Seconds transit = counts.transit / std::max(counts.batches, 1.0);
  return std::max({transit - latency_, transit / 100, microseconds(1)});
}

/// In M/M/1, a batch takes its size over the bandwidth that the flow leaves.
Bandwidth EdgeForecast::speed_in(const Stretch& stretch) const {
  const compression::Counts& counts = stretch.counts;
  return counts.sent / stretch.duration +
         counts.sent / counts.batches / link_time(counts) * model_.links();
}

/// Time in transit that the busiest card's queue cannot explain is the path's own.
void EdgeForecast::learn_latency(double card_use) {
  if (card_use > full_utilization) return;
  const Seconds queueing = sum_.duration * (model_.links() * card_use / (1 - card_use));
  latency_ = std::clamp((sum_.counts.transit - queueing) / sum_.counts.batches, Seconds(),
                        quickest_transit_);
}

}  // namespace spillway::disco
