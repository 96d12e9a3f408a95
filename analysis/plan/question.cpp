#include "spillway/analysis/plan/question.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/plan/lasting_load.hpp"
#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

constexpr double most_levels = 100;
/// Without one, nothing would limit what a cluster loses while it recovers from a lost host.
constexpr double default_loss = 0.001;
/// For Nimbus to notice and reassign, for tuples to time out and replay, and for the backlog.
constexpr Seconds storm_recovery = seconds(300);

std::vector<double> levels_of(const Varied& load) {
  const Axis axis(load.name, load.values, load.where);
  if (axis.size() > most_levels) {
    throw BadInput(load.where, fmt::format("has {} levels, and the limit is {}",
                                           readable_count(axis.size()), most_levels));
  }
  std::set<double> levels;
  for (std::size_t i = 0; i < static_cast<std::size_t>(axis.size()); ++i) {
    const std::string text = axis[i];
    try {
      const auto [number, unit] = split_unit(text);
      if ((unit != "x" && unit != "X" && unit != "×") || number < 1e-3 || number > 1e3) {
        throw BadValue("");
      }
      levels.insert(number);
    } catch (const BadValue&) {
      throw BadInput(load.where, in_quotes(text) + " is not a multiple from 0.001x to 1000x");
    }
  }
  return {levels.begin(), levels.end()};
}

/// The warm-up and the recovery do not count.
bool measures_peak(const Scenario& scenario) {
  if (!scenario.peak.varies) return true;
  const Seconds last_moment = scenario.duration - milliseconds(1);
  return TotalLoad(scenario).peak(scenario.warmup, last_moment).rate >= scenario.peak.rate * 0.99;
}

/// Settings that keep each source at the rate that it has at the peak.
Settings holding_at_peak(const Scenario& scenario) {
  Settings settings;
  const auto hold = [&](const std::string& key, const Load& load) {
    if (!load.rate) return;
    const bool staggered = load.stagger > Seconds();
    const Seconds peak = scenario.peak.at - scenario.start.value_or(Seconds());
    const Rate rate = staggered ? load.rate->peak() : load.rate->at(peak + microseconds(1));
    settings.push_back(key + ".rate=" + exact_text(rate / scenario.load));
    if (staggered) settings.push_back(key + ".stagger=0s");
  };
  if (scenario.storm) {
    for (const SpoutSpec& spout : scenario.storm->spouts)
      hold("storm.spouts." + spout.name, spout.load);
  }
  for (const StreamSpec& stream : scenario.streams) hold("streams." + stream.name, stream.load);
  return settings;
}

/// Tells a mistake in `choose` from a combination that merely cannot be, such as three replicas on
/// two hosts: a mistake is a value that is refused, at its own key, whatever goes with it.
class Mistakes {
 public:
  explicit Mistakes(const Grid& grid) : grid_(grid) {}

  void note(std::size_t point, const std::vector<Problem>& problems) {
    ++invalid_;
    all_.add(problems);
    for (std::size_t axis = 0; axis < grid_.axes().size(); ++axis) {
      const auto own = std::ranges::find_if(problems, [&](const Problem& problem) {
        return problem.where.key.starts_with(grid_.axes()[axis].key());
      });
      if (own == problems.end()) continue;
      const std::size_t refusals = ++refusals_[{axis, grid_.position(point, axis)}];
      if (refusals == grid_.size() / grid_.values(axis).size()) certain_.add({*own});
    }
  }

  void throw_any() const {
    certain_.throw_any();
    if (invalid_ == grid_.size()) all_.throw_any();
  }

 private:
  const Grid& grid_;
  std::size_t invalid_ = 0;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> refusals_;
  StudyProblems all_;
  StudyProblems certain_;
};

}  // namespace

double hourly_cost(const Platform& platform) {
  double cost = 0;
  for (const HostSpec& host : platform.hosts) cost += host.price_per_hour;
  // Sums that are equal on paper must be equal here, to be decided by headroom.
  return std::round(cost * 1e6) / 1e6;
}

std::vector<HostGroup> hardware_of(const Platform& platform) {
  std::vector<HostGroup> groups;
  for (const HostSpec& host : platform.hosts) {
    auto group = std::ranges::find(groups, host.group, &HostGroup::name);
    if (group == groups.end())
      group =
          groups.insert(group, {host.group, 0, host.type, host.cores, host.memory, host.disk.size});
    ++group->count;
    group->cost_per_hour += host.price_per_hour;
  }
  return groups;
}

Question::Question(StudyScenario scenario, Purpose purpose)
    : scenario_(std::move(scenario)),
      base_(scenario_.load().scenario),
      spec_(base_.plan.value_or(PlanSpec())),
      grid_(axes_of(spec_.choose)),
      loads_(levels_of(spec_.load)),
      slo_(base_.slo.value_or(Slo())) {
  if (!slo_.loss) {
    slo_.loss = default_loss;
    conditions_.push_back("slo.loss=" + exact_text(default_loss));
  }
  if ((purpose == Purpose::plan || !spec_.choose.empty()) &&
      std::ranges::any_of(loads_of(base_), [](const Load* load) { return !load->rate; })) {
    throw BadInput({.file = scenario_.file()},
                   "a plan needs today's rates, and `rate: max` has none to multiply");
  }
  for (const Axis& axis : grid_.axes()) {
    if (axis.key() == "load" || axis.key() == "warmup" || axis.key() == "start" ||
        axis.key().starts_with("slo")) {
      throw BadInput(axis.where(), "is part of the question, and cannot be chosen");
    }
  }
  lose_hosts();
  reach_peak();
  price_candidates();
}

void Question::lose_hosts() {
  std::vector<std::string> events;
  for (const std::string& group : spec_.survive) {
    // A group that is named twice loses two hosts.
    std::vector<const HostSpec*> left = base_.platform.hosts_in({group});
    for (const HostSpec* lost : base_.platform.hosts_in(lost_hosts_)) std::erase(left, lost);
    if (left.empty()) {
      throw BadInput({.file = scenario_.file(), .key = "plan.survive"},
                     in_quotes(group) + " has no further host to lose");
    }
    const HostSpec* host = left.front();
    lost_hosts_.push_back(group == host->group + "/" + host->rack ? group : host->name);
    events.push_back(fmt::format("{{at: {}, hosts: {}, down: true}}", exact_text(time_of_loss()),
                                 to_flow_yaml(Node::scalar(lost_hosts_.back()))));
    if (base_.storm && std::ranges::count(base_.platform.hosts_in(base_.storm->hosts), host) > 0)
      recovery_ = storm_recovery;
  }
  if (events.empty()) return;

  if (base_.events.empty()) conditions_.emplace_back("events=[]");
  for (std::size_t i = 0; i < events.size(); ++i) {
    conditions_.push_back(fmt::format("events[{}]={}", base_.events.size() + i, events[i]));
  }
  recovery_ = spec_.recovery.value_or(recovery_);
  if (recovery_ == Seconds()) return;
  conditions_.push_back("warmup=" + exact_text(base_.warmup + recovery_));
  conditions_.push_back("duration=" + exact_text(base_.duration + recovery_));
}

void Question::reach_peak() {
  if (measures_peak(scenario_.load(conditions_).scenario)) return;
  conditions_.emplace_back("start=peak");
  const Scenario moved = scenario_.load(conditions_).scenario;
  // A peak that comes before the end of the warm-up cannot be moved later.
  const bool reached = measures_peak(moved);
  if (!reached) conditions_ = conditions_ + holding_at_peak(moved);
  warnings_.push_back(fmt::format(
      "the scenario's own run does not measure its load's peak of {} at {}, so the plan {}",
      readable(base_.peak.rate), readable(base_.peak.at),
      reached ? "runs each candidate with `start: peak`" : "holds each source at its rate then"));
}

void Question::price_candidates() {
  Mistakes mistakes(grid_);
  std::set<std::string> unpriced;
  ProgressBar bar("Checking", grid_.size());
  for (std::size_t point = 0; point < grid_.size(); ++point) {
    bar.show(point);
    Candidate& candidate = candidates_.emplace_back(point);
    try {
      const Platform platform = scenario(point, loads_.back()).scenario.platform;
      candidate.cost_per_hour = hourly_cost(platform);
      candidate.rank = static_cast<double>(platform.hosts.size());
      for (const HostSpec& host : platform.hosts) {
        if (host.price_per_hour == 0) unpriced.insert("platform.groups." + host.group);
      }
    } catch (const BadInput& error) {
      const Problem& first = error.problems().front();
      candidate.fault = Problem{{.key = first.where.key}, first.cause}.text();
      mistakes.note(point, error.problems());
    }
  }
  mistakes.throw_any();

  if (std::ranges::any_of(candidates_, [](const auto& one) { return one.cost_per_hour > 0; })) {
    for (Candidate& candidate : candidates_) {
      if (candidate.fault.empty()) candidate.rank = candidate.cost_per_hour;
    }
    for (const std::string& group : unpriced) {
      const auto chooses_it = [&](const Axis& axis) {
        return (axis.key() + ".").starts_with(group + ".");
      };
      if (std::ranges::any_of(grid_.axes(), chooses_it))
        warnings_.push_back(group + " has no `price`, so its hosts count as free");
    }
  } else if (grid_.size() > 1) {
    warnings_.emplace_back("no host has a `price`, so the fewest hosts count as the cheapest");
  }
}

LoadedScenario Question::scenario(std::size_t point, double load, const Settings& further) const {
  constexpr std::string_view load_key = "load=";
  double today = base_.load;
  for (const std::string_view setting : further) {
    if (setting.starts_with(load_key)) today = split_unit(setting.substr(load_key.size())).number;
  }
  return grid_.load(scenario_, point,
                    conditions_ + further + Settings{fmt::format("load={:.9g}x", today * load)});
}

}  // namespace spillway::plan
