#include "spillway/sim/judge/backlog.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "spillway/sim/judge/bottleneck.hpp"
#include "spillway/sim/judge/examiner.hpp"

namespace spillway::judge {
namespace {

/// A backlog is level if it gains less than this share of the load. No cost is known so closely.
constexpr double level_within = 0.001;

/// The margin for a standard error that is itself only an estimate.
double margin_for(double error) {
  static const double of_one = trend_of(std::array{0.0, 0.0}, 1).margin;
  return of_one * error;
}

double share_through(const Evidence& evidence, const ResourceUse& use) {
  double share = 1;
  for (const Examiner* examiner : evidence.examiners)
    share = std::min(share, examiner->share_through(use));
  return share;
}

}  // namespace

Backlog::Backlog(const Evidence& evidence, const Flow& flow)
    : evidence_(evidence),
      flow_(flow),
      load_(evidence.scenario),
      repeats_(load_.period() > Seconds() && load_.period() * 2 <= evidence.end()),
      rhythm_(std::max(evidence.scenario.longest_cycle(), repeats_ ? load_.period() : Seconds())),
      settled_{start_of_draining(evidence.last_event_change()), evidence.end()} {}

Stretch Backlog::last_part(double share) const {
  Seconds length = settled_.length() * share;
  if (rhythm_ > Seconds()) length = rhythm_ * std::max(1.0, std::floor(length / rhythm_ + 1e-9));
  return {std::max(settled_.to - length, settled_.from), settled_.to};
}

/// Equal steps of whole cycles, about as many as there are moments, that end with the stretch.
std::vector<Seconds> Backlog::steps_of(Stretch stretch) const {
  const std::size_t intervals = evidence_.moment_at(stretch.to) - evidence_.moment_at(stretch.from);
  Seconds step = stretch.length() / std::max(static_cast<double>(intervals), 1.0);
  if (rhythm_ > Seconds() && rhythm_ <= stretch.length()) {
    step = rhythm_ * std::ceil(step / rhythm_ - 1e-9);
  }
  std::vector<Seconds> times;
  for (auto left = std::max(1, static_cast<int>(stretch.length() / step + 1e-6)); left >= 0; --left)
    times.push_back(stretch.to - step * left);
  return times;
}

std::vector<double> Backlog::levels_at(std::span<const Seconds> times) const {
  std::vector<double> levels;
  for (const Seconds time : times) levels.push_back(evidence_.counts_at(flow_, time).pending());
  return levels;
}

Trend Backlog::trend(std::span<const Seconds> times) const {
  const Counts counts = counts_in({times.front(), times.back()});
  Trend found = trend_of(levels_at(times), counts.offered + counts.finished());
  found.margin =
      std::hypot(found.margin, margin_for(evidence_.throughput_error / 2 * counts.finished()));
  return found;
}

/// So many messages are pending with no queue at all: on their way, or in a batch or a window.
double Backlog::in_progress(Stretch stretch) const {
  const Seconds stay =
      evidence_.scenario.longest_cycle() + std::min(evidence_.quickest_latency, evidence_.end());
  return few_messages + counts_in(stretch).offered * (stay / stretch.length());
}

double Backlog::deepest_fall(Stretch stretch) const {
  double highest = 0;
  double fall = 0;
  const std::size_t last = evidence_.moment_at(stretch.to);
  for (std::size_t i = evidence_.moment_at(stretch.from); i <= last; ++i) {
    highest = std::max(highest, flow_.counts[i].pending());
    fall = std::max(fall, highest - flow_.counts[i].pending());
  }
  return fall;
}

/// The top of a backlog that has since fallen as it never did before, or else `since`.
Seconds Backlog::start_of_draining(Seconds since) const {
  const auto first = flow_.counts.begin() + static_cast<long>(evidence_.moment_at(since));
  const auto top = std::ranges::max_element(first, flow_.counts.end(), {}, &Counts::pending);
  const Seconds time = std::max(since, evidence_.moments[top - flow_.counts.begin()].time);
  const Stretch after{time, evidence_.end()};
  if (time == after.to || after.length() < rhythm_) return since;
  const double ordinary = 2 * deepest_fall({since, time}) + in_progress({{}, after.to});
  return trend(std::array{time, after.to}).bounded(-ordinary) ? time : since;
}

Backlog::Demand Backlog::demand(Stretch stretch, bool ahead) const {
  // A disk is mostly busy in the background. When messages do wait for one, a pool shows it.
  using enum ResourceKind;
  const std::vector<ResourceUse> uses = evidence_.uses_in(stretch);
  const ResourceUse& use = *busiest(uses, {cpu, network, thread, window});
  const Counts counts = counts_in(stretch);
  const double finished = counts.finished();
  if (finished < 1) return {{.rise = 1}, use};

  // The work done so far, less what the messages finished so far take on average.
  const double work_each = use.utilization / finished;
  std::vector<double> surplus;
  for (const Seconds time : steps_of(stretch)) {
    const Stretch so_far{stretch.from, time};
    const double busy = evidence_.utilization(static_cast<std::size_t>(&use - uses.data()), so_far);
    surplus.push_back(busy * (so_far.length() / stretch.length()) -
                      work_each * counts_in(so_far).finished());
  }
  const double skipping =
      std::min(1 / std::sqrt(finished * evidence_.exact_fraction), evidence_.latency_error / 2);
  double margin = std::hypot(trend_of(surplus, work_each * use.utilization).margin,
                             margin_for(skipping * use.utilization));
  // A resource that is always busy shows no spread, though chance decides which messages visit it.
  const double share = share_through(evidence_, use);
  const double visits = std::max(finished * share, 1.0);
  margin = std::max(margin, chance_margin((1 - share) / visits) * use.utilization);
  // Costs are skewed, so a stretch that was lucky in its work also shows too little spread.
  if (ahead) margin *= 1 + std::min(1.0, margin / use.utilization);
  margin += 2 * few_messages * work_each;

  const double at_the_end =
      ahead && !repeats_ ? load_.at(stretch.to - microseconds(1)) * stretch.length() : 0;
  const double scale = std::max(counts.expected, at_the_end) / finished;
  return {{use.utilization * scale, margin * scale}, use};
}

bool Backlog::grows(Stretch stretch) const {
  if (counts_in(stretch).pending() <= in_progress(stretch)) return false;
  if (trend(steps_of(stretch)).growing()) return true;
  // A full resource sets its own pace, so the luck of the arrivals can be left out.
  const Demand asked = demand(stretch, false);
  return asked.resource.utilization >= full_utilization && asked.growing(1);
}

/// Whether what piled up in `rising` is more than a noticeable stall's work at the pace of
/// `served`, and more than chance unless an event or a change of load explains it.
bool Backlog::is_large(Stretch rising, Stretch served) const {
  const auto explains = [&](const Event& event) {
    const auto led_to_it = [&](Seconds change) {
      return change < rising.to && rising.from < change + evidence_.echo_of_an_event();
    };
    return led_to_it(event.at) || led_to_it(event.at + event.duration);
  };
  const bool explained =
      evidence_.scenario.peak.varies || std::ranges::any_of(evidence_.events, explains);
  const double work = counts_in(served).completed * (noticeable_stall / served.length());
  const double height = counts_in(rising).pending() - in_progress(rising);
  return height > std::max(work, explained ? few_messages : pile_by_chance);
}

std::optional<Stretch> Backlog::final_growth() const {
  // The last half has the rates that hold at the end. A late change shows only in a shorter part,
  // where it must stand out from the backlog's ordinary swings.
  const Stretch whole = last_part(1);
  const double swing = deepest_fall(settled_);
  const auto stands_out = [&](Stretch part) {
    return counts_in(part).pending() >= 2 * swing && grows(part);
  };
  if (stands_out(last_part(0.5))) return last_part(0.5);
  if (grows(whole)) return whole;
  for (int parts = 2 * 2; parts < std::ssize(evidence_.moments); parts *= 2) {
    const Stretch part = last_part(1.0 / parts);
    if (is_large(part, part) && stands_out(part)) return part;
  }
  // A few long stalls make too few batches, but each half then gains more than is ever made up.
  const Seconds middle = whole.from + whole.length() / 2;
  const double made_up = swing + in_progress(whole) + pile_by_chance;
  const bool in_steps = trend(std::array{whole.from, middle}).growing(made_up) &&
                        trend(std::array{middle, whole.to}).growing(made_up);
  return in_steps ? std::optional(whole) : std::nullopt;
}

bool Backlog::stays_bounded() const {
  // It may be growing again after a crash emptied it.
  const Stretch half = last_part(0.5);
  if (grows(half)) return false;
  const double of_the_whole = demand(last_part(1)).margin;
  for (int parts = 1; parts * closing_share < 0.5; parts *= 2) {
    const Stretch part = last_part(1.0 / parts);
    const Counts counts = counts_in(part);
    if (counts.expected < 1e-9 && flow_.counts.back().pending() == 0) return true;
    // The run may end in a pause, with a pile like those that it has cleared before.
    const double ordinary = deepest_fall(part) + chance_margin(counts.offered);
    const bool keeps_up = counts.pending() < in_progress(part) + ordinary;
    // A part that is steady by luck is held to the spread of the whole, up to that of exponential
    // costs. Any more than that may be the wake of an event.
    Demand asked = demand(part);
    asked.margin =
        std::max(asked.margin, std::min(of_the_whole * std::sqrt(parts),
                                        margin_for(asked.rise / std::sqrt(counts.finished()))));
    if (keeps_up && asked.bounded(1)) return true;
  }
  // A thread that batches can be busy all the time and still keep up. Then only the backlog can
  // tell, if most of it was simulated: it wanders far less than the arrivals do, and its first and
  // last deciles are close. It may take that level in the first half.
  const double share = share_through(evidence_, demand(half).resource);
  const auto is_level = [&](Stretch part) {
    const std::vector<Seconds> times = steps_of(part);
    const Trend found = trend(times);
    std::vector<double> levels = levels_at(times);
    std::ranges::sort(levels);
    const double spread = levels.rbegin()[std::ssize(levels) / 10] - levels[levels.size() / 10];
    const double simulated = counts_in(part).offered * evidence_.exact_fraction;
    return !found.growing() && found.margin < std::sqrt(simulated) &&
           spread + few_messages < level_within * simulated * share;
  };
  return evidence_.exact_fraction > 0.5 && (is_level(last_part(1)) || is_level(half));
}

bool Backlog::seems_to_grow() const {
  const Stretch half = last_part(0.5);
  const Counts counts = counts_in(half);
  if (flow_.counts.back().finished() == 0) return counts.pending() > few_messages;
  const double chance = demand(half).rise > 1 ? 0 : chance_margin(counts.offered);
  return counts.pending() > in_progress(half) + chance;
}

std::vector<Backlog::Pile> Backlog::piles() const {
  const double highest = std::ranges::max(flow_.counts, {}, &Counts::pending).pending();
  const double normal = 2 * (in_progress({{}, evidence_.end()}) + negligible_share * highest);
  const auto is_high = [&](std::size_t i) { return flow_.counts[i].pending() > normal; };
  std::vector<Pile> found;
  for (const Stretch high : evidence_.stretches_where(is_high)) {
    const std::size_t last = evidence_.moment_at(high.to);
    std::size_t top = last;
    for (std::size_t i = evidence_.moment_at(high.from) + 1; i < last; ++i) {
      if (flow_.counts[i].pending() > flow_.counts[top].pending()) top = i;
    }
    Pile pile{{high.from, evidence_.moments[top].time}, flow_.counts[top].pending()};
    if (last + 1 < evidence_.moments.size()) pile.cleared = evidence_.moments[last + 1].time;
    if (!is_large(pile.rising, {high.from, pile.cleared.value_or(high.to)})) continue;
    // A pile that comes at once has no trend. Chance goes with the root of the arrivals.
    const bool abrupt = pile.height * pile.height > pile_by_chance * counts_in(pile.rising).offered;
    if (abrupt || grows(pile.rising)) found.push_back(pile);
  }
  return found;
}

}  // namespace spillway::judge
