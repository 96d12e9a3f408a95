#include "spillway/analysis/plan/question.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "spillway/analysis/plan/bounds.hpp"
#include "spillway/analysis/plan/prices.hpp"
#include "spillway/analysis/runner/progress_bar.hpp"
#include "spillway/io/text/text.hpp"
#include "spillway/io/text/values.hpp"
#include "spillway/io/yaml/yaml.hpp"
#include "spillway/models/core/formatting.hpp"
#include "spillway/sim/run/subsystems.hpp"
#include "spillway/sim/scenario/peak.hpp"

namespace spillway::plan {
namespace {

constexpr double most_levels = 100;
/// It limits what a lost host takes with it. With no host lost, any loss fails a candidate.
constexpr double default_loss = 0.001;
/// Above this share of a disk, the next large compaction may not fit.
constexpr double default_disk = 0.8;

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
  for (const SourceSpec& source : scenario.sources()) {
    const Load& load = *source.load;
    if (!load.rate) continue;
    const bool staggered = load.stagger > Seconds();
    const Seconds peak = scenario.peak.at - scenario.start.value_or(Seconds());
    const Rate rate = staggered ? load.rate->peak() : load.rate->at(peak + microseconds(1));
    settings.push_back(source.key + ".rate=" + exact_text(rate / scenario.load));
    if (staggered) settings.push_back(source.key + ".stagger=0s");
  }
  return settings;
}

/// A name that stands for no hosts by itself is that of a rack, in every group that has one.
std::vector<std::string> with_racks_by_group(const std::vector<std::string>& names,
                                             const Platform& platform) {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    if (!platform.hosts_in({name}).empty()) {
      all.push_back(name);
      continue;
    }
    std::set<std::string> racks;
    for (const HostSpec& host : platform.hosts) {
      if (host.rack == name) racks.insert(host.group + "/" + name);
    }
    all.insert(all.end(), racks.begin(), racks.end());
  }
  return all;
}

/// Tells a mistake in `choose` from a combination that merely cannot be, such as three replicas on
/// two hosts: a mistake is a value that is refused, at its own key, whatever goes with it.
void refuse_mistakes(const Grid& grid, const std::map<std::size_t, std::vector<Problem>>& faults) {
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> refusals;
  StudyProblems all;
  StudyProblems certain;
  for (const auto& [point, problems] : faults) {
    all.add(problems);
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
      const auto own = std::ranges::find_if(problems, [&](const Problem& problem) {
        return problem.where.key.starts_with(grid.axes()[axis].key());
      });
      if (own == problems.end()) continue;
      const std::size_t count = ++refusals[{axis, grid.position(point, axis)}];
      if (count == grid.size() / grid.values(axis).size()) certain.add({*own});
    }
  }
  certain.throw_any();
  if (faults.size() == grid.size()) all.throw_any();
}

}  // namespace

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
  if (!outline_of(base_).store_hosts.empty() && !slo_.disk) {
    slo_.disk = default_disk;
    conditions_.push_back("slo.disk=" + exact_text(default_disk));
  }
  slo_ = loosest_limits(slo_, base_);
  if ((purpose == Purpose::plan || !spec_.choose.empty()) &&
      std::ranges::any_of(base_.sources(), [](const SourceSpec& it) { return !it.load->rate; })) {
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

double Question::loss_limit() const {
  return base_.slo.value_or(Slo()).loss.value_or(default_loss);
}

void Question::lose_hosts() {
  Outline outline = outline_of(base_);
  std::vector<std::string> events;
  for (const std::string& group : with_racks_by_group(spec_.survive, base_.platform)) {
    // A group that is named twice loses two hosts.
    std::vector<const HostSpec*> left = base_.platform.hosts_in({group});
    for (const HostSpec* lost : base_.platform.hosts_in(lost_hosts_)) std::erase(left, lost);
    if (left.empty()) {
      throw BadInput({.file = scenario_.file(), .key = "plan.survive"},
                     in_quotes(group) + " has no further host to lose");
    }
    const HostSpec* host = left.front();
    lost_hosts_.push_back(group == host->group + "/" + host->rack ? group : host->name);
    events.push_back(fmt::format("{{at: {}, hosts: {}, down: true}}", exact_text(base_.warmup),
                                 to_flow_yaml(Node::scalar(lost_hosts_.back()))));
    recovery_ = std::max(recovery_, outline.recovery[host]);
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
  std::map<std::size_t, std::vector<Problem>> faults;
  Prices prices;
  ProgressBar bar("Checking", grid_.size(), true);
  for (std::size_t point = 0; point < grid_.size(); ++point) {
    bar.show(point);
    Candidate& candidate = candidates_.emplace_back(point);
    try {
      const Platform platform = scenario(point, loads_.back()).scenario.platform;
      candidate.cost_per_hour = hourly_cost(platform);
      candidate.rank = static_cast<double>(platform.hosts.size());
      prices.note(platform);
    } catch (const BadInput& error) {
      const Problem& first = error.problems().front();
      candidate.fault = Problem{{.key = first.where.key}, first.cause}.text();
      faults[point] = error.problems();
    }
  }
  refuse_mistakes(grid_, faults);

  prices.check(grid_, scenario_.file());
  if (prices.only_a_count_decides()) return;
  for (Candidate& candidate : candidates_) {
    if (candidate.fault.empty()) candidate.rank = candidate.cost_per_hour;
  }
}

Settings Question::with_own_costs(std::size_t point, const Settings& settings) const {
  Settings plain;
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.find("*=");
    if (sign == std::string::npos) {
      plain.push_back(setting);
      continue;
    }
    const auto [entry, is_new] = costs_.try_emplace(point);
    if (is_new) entry->second = grid_.load(scenario_, point).scenario.cost_origins;
    const auto cost = std::ranges::find(entry->second, setting.substr(0, sign), &CostOrigin::key);
    if (cost == entry->second.end()) continue;
    const auto [value, unit] = split_unit(cost->value);
    const double scaled = rounded_to_digits(value * std::stod(setting.substr(sign + 2)), 4);
    plain.push_back(fmt::format("{}={}{}", cost->key, exact_text(scaled), unit));
  }
  return plain;
}

LoadedScenario Question::scenario(std::size_t point, double load, const Settings& further) const {
  constexpr std::string_view load_key = "load=";
  double today = base_.load;
  for (const std::string_view setting : further) {
    if (setting.starts_with(load_key)) today = split_unit(setting.substr(load_key.size())).number;
  }
  LoadedScenario loaded = grid_.load(scenario_, point,
                                     conditions_ + with_own_costs(point, further) +
                                         Settings{fmt::format("load={:.9g}x", today * load)});
  loaded.scenario.outlook = spec_.horizon;
  return loaded;
}

}  // namespace spillway::plan
